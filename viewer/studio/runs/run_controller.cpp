#include "viewer/studio/runs/run_controller.h"

#include <fmt/format.h>

#include "base/error.h"
#include "proto/storage/run_files.h"

namespace throng::studio {
namespace {

/// An exit status of `throng apply`.
constexpr int exit_needs_restart = 3;

/// A path that begins with a dash would be taken for an option.
std::string as_argument(const Path& path) {
  return path.string().starts_with('-') ? "./" + path.string() : path.string();
}

}  // namespace

void RunController::stop(std::unique_ptr<Run>& run) {
  if (!run) return;
  run->feed.reset();
  run->process->terminate();
  stopping_runs_.push_back(std::move(run));
}

void RunController::launch(std::vector<std::string> arguments, std::string status,
                           std::string started_status) {
  is_apply_pending_ = false;
  stop(next_run_);
  auto run = std::make_unique<Run>();
  arguments.insert(arguments.end(),
                   {"--headless", "--report", "false", "--out", run->directory().string()});
  run->process.emplace(std::move(arguments), run->scratch.path() / "output");
  run->started_status = std::move(started_status);
  next_run_ = std::move(run);
  set_status(std::move(status));
}

void RunController::close() {
  view_.reset();
  apply_process_.reset();
  is_apply_pending_ = false;
  stop(run_);
  stop(next_run_);
  scenario_.clear();
  set_status("");
}

void RunController::start(const Path& scenario, viewer::Viewpoint viewpoint) {
  close();
  scenario_ = scenario;
  viewpoint_ = std::move(viewpoint);
  restart();
}

void RunController::restart() {
  const double speed = run_ ? run_->feed->clock().speed : 1;
  launch({"run", as_argument(scenario_), "--duration", "3650d", "--record", "0", "--seeds", "none",
          "--paused=false", "--speed", speed == 0 ? "max" : fmt::to_string(speed)},
         "Starting…", "Running.");
}

void RunController::apply(RestartPolicy restart_policy) {
  if (scenario_.empty()) return;
  if (!next_run_ && (!run_ || run_->process->status())) return restart();
  restart_policy_ = restart_policy;
  is_apply_pending_ = true;
}

void RunController::rewind(Tick tick) {
  if (!run_) return;
  launch({"resume", run_->directory().string(), "--paused", "--at",
          fmt::format("{:.1f}s", seconds_of(tick))},
         "Rewinding…", "Applying…");
  next_run_->branches_at = tick;
}

void RunController::adjust(PersonId person, const proto::Adjustment& adjustment) {
  if (!view_) return;
  viewer::Session& session = view_->session();
  proto::Order order;
  order.mutable_who()->set_person(person.value);
  *order.mutable_set()->add_attributes() = adjustment;
  session.feed.cluster()->send(order, session.reply_printer());
  adjustments_[{person, adjustment.attribute(), adjustment.aspect()}] = {
      static_cast<Tick>(session.feed.playback().tick), adjustment};
}

void RunController::update(viewer::Seconds elapsed) {
  stopping_runs_.remove_if([](const auto& run) { return run->process->status().has_value(); });
  if (next_run_) poll_next_run();
  if (apply_process_) poll_apply();
  if (run_) run_->feed->advance(elapsed);
  if (next_run_ || apply_process_ || !run_) return;
  if (run_->process->status()) {
    if (!std::exchange(run_->is_end_reported, true))
      set_status("The run has ended. " + run_->process->output_text(), true);
    if (is_apply_pending_) restart();
  } else if (std::exchange(is_apply_pending_, false)) {
    apply_process_.emplace(std::vector<std::string>{"apply", as_argument(scenario_), "--connect",
                                                    run_->directory().string()},
                           scratch_.path() / "output");
  }
}

void RunController::poll_next_run() {
  if (next_run_->process->status()) {
    set_status(next_run_->process->output_text(), true);
    stop(next_run_);
    // A change that was saved meanwhile may have fixed the error.
    if (std::exchange(is_apply_pending_, false)) apply(restart_policy_);
    return;
  }
  if (!next_run_->feed) {
    if (!std::filesystem::exists(proto::RunFiles{next_run_->directory()}.cluster())) return;
    next_run_->feed = viewer::live_feed(next_run_->directory().string(), {});
  }
  next_run_->feed->advance({});
  if (next_run_->feed->atlas()) switch_to_next_run();
}

void RunController::switch_to_next_run() {
  viewer::Options options{.viewpoint = {viewer::Viewpoint::Kind::air}};
  std::optional<viewer::Camera> camera;
  viewer::Selection selection;
  if (view_) {
    const viewer::Session& before = view_->session();
    const city::Origin& origin = next_run_->feed->atlas()->city().origin;
    options.overlays = before.overlays;
    if (origin.x == before.atlas->city().origin.x && origin.y == before.atlas->city().origin.y)
      camera = before.camera;
    if (next_run_->branches_at) selection = before.selection();
  }
  apply_process_.reset();
  view_.reset();
  stop(run_);
  run_ = std::move(next_run_);
  set_status(run_->started_status);
  viewer::Session& session = view_.emplace(*run_->feed, options, canvas_, gui_).session();
  view_->panels().shows_keys = false;
  session.select(selection);
  if (camera && camera->distance > 0) session.camera = *camera;
  try {
    if (viewpoint_) apply_viewpoint(*std::exchange(viewpoint_, std::nullopt), session);
  } catch (const InputError& error) {
    set_status(fmt::format("--camera: {}", error.what()), true);
  }
  run_->branches_at ? apply(RestartPolicy::ask) : adjustments_.clear();
}

void RunController::poll_apply() {
  const std::optional<int> status = apply_process_->status();
  if (!status) return;
  const std::string output = apply_process_->output_text();
  apply_process_.reset();
  // The result is ignored. The job ran on only because the old run stays if the next one fails.
  if (next_run_) return;
  if (status == exit_needs_restart && restart_policy_ == RestartPolicy::restart) {
    restart();
    next_run_->started_status =
        fmt::format("Restarted: {}.", output.substr(output.rfind('\n') + 1));
    return;
  }
  set_status(output, status != 0);
  if (!run_->branches_at) return;
  const Tick tick = *std::exchange(run_->branches_at, std::nullopt);
  for (const auto& [key, entry] : std::map(adjustments_)) {
    if (entry.first >= tick) adjust(std::get<PersonId>(key), entry.second);
  }
  run_->feed->set_paused(false);
  status_ = fmt::format("Rewound to {}. {}", format_time_of_day(run_->feed->clock().start + tick),
                        status_);
}

}  // namespace throng::studio
