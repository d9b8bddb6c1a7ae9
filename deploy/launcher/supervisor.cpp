#include "deploy/launcher/supervisor.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "base/memory.h"
#include "base/text.h"
#include "controller/storage/stored_run.h"
#include "deploy/launcher/companion_programs.h"
#include "deploy/launcher/progress_line.h"
#include "proto/service/launcher_protocol.h"

namespace throng::deploy {
namespace {

using namespace std::chrono_literals;

std::string worker_name(std::uint32_t number) {
  return fmt::format("a worker of CITY (started as number {})", number);
}

std::string describe_exit(const Processes::Exit& ended) {
  const char* signal = sigabbrev_np(ended.signal());
  if (ended.signal() != 0 && signal != nullptr)
    return fmt::format("{} was ended by SIG{}", ended.name, signal);
  if (ended.status == proto::exit_peer_unresponsive) return "a service hung";
  if (ended.status == proto::exit_checkpoint_refused) return "a checkpoint was refused";
  if (ended.status == proto::exit_peer_lost) return ended.name + " lost its connection";
  return ended.name + " failed";
}

}  // namespace

Supervisor::Supervisor(const RunDirectory& directory, const RunSettings& settings,
                       Verbosity verbosity)
    : settings_(settings),
      verbosity_(verbosity),
      directory_(directory),
      endpoint_(directory, settings) {
  const Path& hosts = settings.hosts;
  if (!hosts.empty()) placement_ = parse_hosts(read_file(hosts), hosts.string());
  if (!hosts.empty() || settings.ranks > 1) placement_ = place_ranks(placement_, settings.ranks);
  if (placement_.size() == 1 && placement_.front().slots == 1) placement_.clear();
  enable_huge_pages_for_children();
  setenv(proto::secret_variable, proto::make_key().secret_key.c_str(), 1);
  stop_signals_ = loop_.on_signals({SIGINT, SIGTERM}, [this] { stop(); });
  struct sigaction inherited_action{};
  sigaction(SIGHUP, nullptr, &inherited_action);
  if (inherited_action.sa_handler != SIG_IGN)
    hang_up_ = loop_.on_signals({SIGHUP}, [this] { stop(); });
  child_signals_ = loop_.on_signals({SIGCHLD}, [this] { reap(); });
  poll_timer_ = loop_.every(Watchdog::period, [this] { poll(); });
  start();
}

int Supervisor::run(const std::function<void()>& on_start) {
  loop_.run_until([this] { return status_ || has_ever_started_; });
  if (has_ever_started_ && on_start) on_start();
  loop_.run_until([this] { return status_.has_value(); });
  return *status_;
}

void Supervisor::start() {
  const std::string& endpoint = endpoint_.plain();
  std::vector<std::string> controller{
      "serve", "controller", "--stored=" + directory_.path().string(), "--for-launcher=" + endpoint,
      fmt::format("--patience={:.1f}s", std::chrono::duration<double>(settings_.patience).count())};
  if (!settings_.keys.empty())
    controller.insert(controller.end(),
                      {"--listen=" + settings_.listen, "--keys=" + settings_.keys.string()});
  if (const auto& programs = settings_.spec.allowed_programs(); !programs.empty())
    controller.push_back(fmt::format("--allow-program={}", fmt::join(programs, ",")));
  processes_.start("controller", std::move(controller));
  for (const char* name : {"city", "rbbs"}) {
    processes_.start(name, {"serve", name, "--connect", endpoint});
  }
  placement_.empty() ? processes_.start("world", {"serve", "world", "--connect", endpoint})
                     : processes_.start_mpirun("world", mpirun_command(placement_, endpoint));
  for (std::uint32_t number = 2; number <= settings_.city_workers; ++number) {
    processes_.start(worker_name(number), {"serve", "city", "--worker", "--connect", endpoint});
  }
  watchdog_.emplace(loop_, endpoint, std::bind_front(&Supervisor::on_cluster_started, this));
}

std::string Supervisor::command(std::string_view client) const {
  return fmt::format("{} {} {}", Path(program_invocation_name).lexically_normal().string(), client,
                     shell_quote(directory_.path().string()));
}

void Supervisor::on_cluster_started(const proto::ClockStatus& clock) {
  if (!settings_.spec.replay_of().empty()) return;
  clear_progress();
  started_at_ = WallClock::now();

  if (std::exchange(has_ever_started_, true)) {
    std::cerr << fmt::format("throng: the run is restored, {} tick {}\n",
                             clock.paused() ? "paused at" : "and goes on from", clock.tick());
    return;
  }
  if (verbosity_ == Verbosity::quiet) return;
  const char* display = secure_getenv("DISPLAY");
  try {
    if (!settings_.is_headless && display != nullptr && *display != '\0')
      window_.start("viewer", {"--connect", absolute(directory_.path())}, viewer_program("view"));
  } catch (const Failure& error) {
    std::cerr << fmt::format("throng: {}\n", error.what());
  }
  std::cout << fmt::format("{} in {}\nSteer it from another terminal with: {}\n",
                           clock.paused() ? "Paused" : "Running", directory_.path().string(),
                           command("console --connect"));
  if (window_.empty()) std::cout << fmt::format("Watch it with: {}\n", command("view --connect"));
  std::cout << std::flush;
}

// The first request stops cleanly. A second, or one while the cluster is not up, aborts at once.
void Supervisor::stop() {
  // timeout(1) signals a program and then its process group, which counts as one request.
  if (asked_to_stop_ && WallClock::now() < *asked_to_stop_ + 500ms) return;
  const bool is_up =
      started_at_ || (failures_ == 0 && std::filesystem::exists(directory_.files().cluster()));
  if (std::exchange(asked_to_stop_, WallClock::now()) || !is_up)
    return end(exit_failure, "the run was cut off");
  processes_.signal("controller", SIGTERM);
  deadline_ = loop_.after(3s, [] {
    clear_progress();
    std::cerr
        << "throng: stopping. A second Ctrl-C cuts the run off, and it can still be resumed\n";
  });
}

void Supervisor::poll() {
  if (status_ || has_controller_finished_) return;
  watchdog_->poll();
  const std::string stopped = processes_.find_stopped();
  stopped_for_ = stopped.empty() ? 0ms : stopped_for_ + Watchdog::period;
  if (std::max(stopped_for_, watchdog_->silence()) <= settings_.patience) return;
  recover(fmt::format("{} was silent for {:g} s", stopped.empty() ? "controller" : stopped,
                      std::chrono::duration<double>(settings_.patience).count()),
          true);
}

void Supervisor::reap() {
  if (window_.reap()) {
    clear_progress();
    std::cout << "The window has closed, and the run goes on until Ctrl-C. "
              << fmt::format("Watch it again with: {}\n", command("view --connect")) << std::flush;
  }
  while (const auto ended = processes_.reap()) {
    handle_exit(*ended);
  }
  if (has_controller_finished_ && processes_.empty()) end(0);
}

void Supervisor::handle_exit(const Processes::Exit& ended) {
  constexpr int not_found = 127;
  if (has_controller_finished_) return;
  if (ended.status == 0) {
    if (ended.name != "controller") return;
    has_controller_finished_ = true;
    for (std::uint32_t number = 2; number <= settings_.city_workers; ++number) {
      processes_.signal(worker_name(number), SIGKILL);
    }
    deadline_ = loop_.after(5s, [this] { end(0); });
  } else if (ended.status == proto::exit_peer_lost) {
    // The process at fault is about to exit too, so wait for its error message and status.
    if (!recovery_timer_)
      recovery_timer_ = loop_.after(3s, [this, ended] { recover(describe_exit(ended), false); });
  } else if (ended.status == not_found && ended.name == "world") {
    end(exit_failure, "several ranks need Open MPI's mpirun, which is not on the PATH");
  } else if (ended.status == exit_bad_input || ended.status == proto::exit_fatal) {
    end(ended.status == exit_bad_input ? exit_bad_input : exit_failure);
  } else if (ended.status == exit_failure && !has_ever_started_ &&
             !std::filesystem::exists(directory_.files().journal())) {
    end(exit_failure);  // The run failed during set-up, and the process has printed why.
  } else {
    recover(describe_exit(ended), ended.status == proto::exit_peer_unresponsive);
  }
}

void Supervisor::recover(const std::string& cause, bool has_hung) {
  processes_.kill_all();
  recovery_timer_ = nullptr;
  stopped_for_ = {};
  if (!directory_.is_in_place())
    return end(exit_failure, fmt::format("{}: has been deleted or replaced, so the run ends here",
                                         directory_.path().string()));
  if (started_at_ && directory_.has_ended_cleanly()) return end(0);
  if (asked_to_stop_)
    return end(exit_failure, fmt::format("{} while the run was stopping; `{}` takes it up again",
                                         cause, command("resume")));

  const Tick reached = controller::StoredRun(directory_.files().directory).reached;
  // A healthy run makes no progress while paused, so a long uptime also resets the count.
  const bool has_long_uptime =
      started_at_ && WallClock::now() - *started_at_ > 1min + 2 * settings_.patience;
  if (reached > std::exchange(reached_, reached) || has_long_uptime) failures_ = 0;
  started_at_.reset();
  if (++failures_ >= max_failures) {
    return end(exit_failure,
               fmt::format("{}. The run has now failed {} times without getting past tick {}, and "
                           "is given up. Its files are whole: `{}` tries again",
                           cause, failures_, reached, command("resume")));
  }
  // Doubling the timeout lets a process that is merely slow succeed eventually.
  if (has_hung)
    settings_.patience = std::min<std::chrono::milliseconds>(2 * settings_.patience, 24h);
  clear_progress();
  std::cerr << fmt::format("throng: {}; restoring the run\n", cause);
  start();
}

void Supervisor::end(int status, const std::string& why) {
  processes_.kill_all();
  recovery_timer_ = deadline_ = nullptr;
  if (status_) return;
  status_ = status;
  clear_progress();
  if (!why.empty()) std::cerr << fmt::format("throng: {}\n", why);
}

}  // namespace throng::deploy
