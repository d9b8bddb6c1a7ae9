#include "viewer/studio/production.h"

#include <fmt/format.h>

#include "base/error.h"
#include "proto/run_files.h"

namespace throng::studio {
namespace {

/// An exit status of `throng apply`.
constexpr int needs_a_restart = 3;

std::vector<std::string> with_out(std::vector<std::string> arguments, const Path& directory) {
  arguments.insert(arguments.end(),
                   {"--headless", "--report", "false", "--out", directory.string()});
  return arguments;
}

/// A path that begins with a dash would be taken for an option.
std::string as_argument(const Path& path) {
  return path.string().starts_with('-') ? "./" + path.string() : path.string();
}

}  // namespace

Production::Run::Run(std::vector<std::string> arguments)
    : job(with_out(std::move(arguments), directory()), scratch.path() / "output") {}

void Production::report(std::string status, bool has_failed) {
  status_ = std::move(status);
  has_failed_ = has_failed;
}

void Production::dismiss(std::unique_ptr<Run>& run) {
  if (!run) return;
  run->feed.reset();
  run->job.ask_to_end();
  leaving_.push_back(std::move(run));
}

void Production::begin(std::vector<std::string> arguments, std::string status,
                       std::string greeting) {
  wanted_application_ = false;
  dismiss(coming_);
  coming_ = std::make_unique<Run>(std::move(arguments));
  coming_->greeting = std::move(greeting);
  report(std::move(status));
}

void Production::close() {
  view_.reset();
  application_.reset();
  wanted_application_ = false;
  dismiss(run_);
  dismiss(coming_);
  scenario_.clear();
  report("");
}

void Production::stage(const Path& scenario, viewer::Viewpoint viewpoint) {
  close();
  scenario_ = scenario;
  viewpoint_ = std::move(viewpoint);
  restart();
}

void Production::restart() {
  const double speed = run_ ? run_->feed->clock().speed : 1;
  begin({"run", as_argument(scenario_), "--duration", "3650d", "--record", "0", "--seeds", "none",
         "--paused=false", "--speed", speed == 0 ? "max" : fmt::to_string(speed)},
        "Starting…", "Running.");
}

void Production::apply(IfNeeded if_needed) {
  if (scenario_.empty()) return;
  if (!coming_ && (!run_ || run_->job.status())) return restart();
  if_needed_ = if_needed;
  wanted_application_ = true;
}

void Production::rewind(Tick tick) {
  if (!run_) return;
  begin({"resume", run_->directory().string(), "--paused", "--at",
         fmt::format("{:.1f}s", seconds_of(tick))},
        "Rewinding…", "Applying…");
  coming_->branches_at = tick;
}

void Production::adjust(PersonId person, const proto::Adjustment& adjustment) {
  if (!view_) return;
  viewer::Session& session = view_->session();
  proto::Order order;
  order.mutable_who()->set_person(person.value);
  *order.mutable_set()->add_attributes() = adjustment;
  session.feed.cluster()->order(order, session.noting_the_reply());
  adjustments_[{person, adjustment.attribute(), adjustment.aspect()}] = {
      static_cast<Tick>(session.feed.moment().tick), adjustment};
}

void Production::update(viewer::Seconds elapsed) {
  leaving_.remove_if([](const auto& run) { return run->job.status().has_value(); });
  if (coming_) watch_the_coming_run();
  if (application_) watch_the_application();
  if (run_) run_->feed->advance(elapsed);
  if (coming_ || application_ || !run_) return;
  if (run_->job.status()) {
    if (!std::exchange(run_->is_known_to_have_ended, true))
      report("The run has ended. " + run_->job.said(), true);
    if (wanted_application_) restart();
  } else if (std::exchange(wanted_application_, false)) {
    application_.emplace(std::vector<std::string>{"apply", as_argument(scenario_), "--connect",
                                                  run_->directory().string()},
                         scratch_.path() / "output");
  }
}

void Production::watch_the_coming_run() {
  if (coming_->job.status()) {
    report(coming_->job.said(), true);
    dismiss(coming_);
    // A change that was saved meanwhile may have fixed the error.
    if (std::exchange(wanted_application_, false)) apply(if_needed_);
    return;
  }
  if (!coming_->feed) {
    if (!std::filesystem::exists(proto::RunFiles{coming_->directory()}.cluster())) return;
    coming_->feed = viewer::live_feed(coming_->directory().string(), {});
  }
  coming_->feed->advance({});
  if (coming_->feed->atlas()) take_over();
}

void Production::take_over() {
  viewer::Options options{.viewpoint = {viewer::Viewpoint::Kind::air}};
  std::optional<viewer::Camera> camera;
  viewer::Selection selection;
  if (view_) {
    const viewer::Session& before = view_->session();
    const city::Origin& origin = coming_->feed->atlas()->city().origin;
    options.overlays = before.overlays;
    if (origin.x == before.atlas->city().origin.x && origin.y == before.atlas->city().origin.y)
      camera = before.camera;
    if (coming_->branches_at) selection = before.selection();
  }
  application_.reset();
  view_.reset();
  dismiss(run_);
  run_ = std::move(coming_);
  report(run_->greeting);
  viewer::Session& session = view_.emplace(*run_->feed, options, canvas_, gui_).session();
  view_->panels().shows_keys = false;
  session.select(selection);
  if (camera && camera->distance > 0) session.camera = *camera;
  try {
    if (viewpoint_) take_viewpoint(*std::exchange(viewpoint_, std::nullopt), session);
  } catch (const InputError& error) {
    report(fmt::format("--camera: {}", error.what()), true);
  }
  run_->branches_at ? apply(IfNeeded::ask) : adjustments_.clear();
}

void Production::watch_the_application() {
  const std::optional<int> status = application_->status();
  if (!status) return;
  const std::string said = application_->said();
  application_.reset();
  // The result is ignored. The job ran on only because the old run stays if the next one fails.
  if (coming_) return;
  if (status == needs_a_restart && if_needed_ == IfNeeded::restart) {
    restart();
    coming_->greeting = fmt::format("Restarted: {}.", said.substr(said.rfind('\n') + 1));
    return;
  }
  report(said, status != 0);
  if (const auto tick = std::exchange(run_->branches_at, std::nullopt)) go_on_from(*tick);
}

void Production::go_on_from(Tick tick) {
  for (const auto& [whose, made] : std::map(adjustments_)) {
    if (made.first >= tick) adjust(std::get<PersonId>(whose), made.second);
  }
  run_->feed->set_paused(false);
  status_ = fmt::format("Rewound to {}. {}", format_time_of_day(run_->feed->clock().start + tick),
                        status_);
}

}  // namespace throng::studio
