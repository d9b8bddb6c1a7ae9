#include "deploy/launcher.h"

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <csignal>
#include <iostream>

#include "base/text.h"
#include "base/time.h"
#include "deploy/processes.h"
#include "deploy/progress_line.h"
#include "deploy/run_directory.h"
#include "deploy/viewer_program.h"
#include "proto/cluster.pb.h"
#include "proto/connection.h"
#include "proto/crowd.pb.h"
#include "proto/discovery.h"
#include "proto/run_files.h"

namespace throng::deploy {
namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

/// A client of the cluster that says when it is up, and keeps the progress line.
class Onlooker {
 public:
  Onlooker(proto::EventLoop& loop, const std::string& endpoint,
           const std::function<void(const proto::ClockStatus&)>& on_start)
      : loop_(loop), connection_(loop, endpoint, 60s) {
    const auto start = [this, on_start](const proto::ClockStatus& clock) {
      on_start(clock);
      last_tick_ = clock.tick();
      last_look_ = WallClock::now();
      look_again();
    };
    connection_.ask<proto::ClockStatus>(proto::AwaitStart(), start, ignore);
  }

 private:
  /// The supervisor reports on a cluster that has gone.
  static void ignore(const proto::Error&) {}

  void look_again() {
    if (!is_progress_shown()) return;
    timer_ = loop_.after(1s, [this] {
      connection_.ask<proto::Census>(
          proto::GetCensus(),
          [this](const proto::Census& census) {
            connection_.ask<proto::ClockStatus>(
                proto::GetClock(), [this, census](const auto& clock) { show(clock, census); },
                ignore);
          },
          ignore);
    });
  }

  void show(const proto::ClockStatus& clock, const proto::Census& census) {
    const std::chrono::duration<double> elapsed = WallClock::now() - last_look_;
    const double speed = seconds_of(clock.tick() - last_tick_) / elapsed.count();
    last_look_ = WallClock::now();
    last_tick_ = clock.tick();
    show_progress(fmt::format(
        "{}  {}  {} ({} outdoors)  {} trips done", format_time_of_day(clock.time_of_day()),
        clock.paused() && speed == 0 ? "paused" : fmt::format("{:.1f}x real time", speed),
        counted(census.outdoors() + census.indoors(), "person", "people"), census.outdoors(),
        census.trips_arrived()));
    look_again();
  }

  proto::EventLoop& loop_;
  proto::Connection connection_;
  proto::EventLoop::Subscription timer_;
  WallClock::time_point last_look_;
  Tick last_tick_ = 0;
};

class Supervisor {
 public:
  Supervisor(const Path& directory, const RunSettings& settings)
      : files_{directory}, wants_window_(!settings.is_headless && has_display()) {
    const std::string endpoint =
        settings.listen.empty() ? proto::private_endpoint() : settings.listen;
    stop_signals_ = loop_.on_signals({SIGINT, SIGTERM}, [this] { stop(); });
    child_signals_ = loop_.on_signals({SIGCHLD}, [this] { reap(); });
    processes_.start("controller",
                     {"serve", "controller", "--stored", directory.string(), "--listen", endpoint});
    for (const char* name : {"city", "world", "rbbs"}) {
      processes_.start(name, {"serve", name, "--connect", endpoint});
    }
    onlooker_.emplace(loop_, endpoint, [this](const proto::ClockStatus& clock) { greet(clock); });
  }

  int run() {
    loop_.run_until([this] { return processes_.empty(); });
    clear_progress();
    std::filesystem::remove(files_.cluster());
    return status_;
  }

 private:
  std::string command(std::string_view client) const {
    return fmt::format("{} {} --connect {}",
                       Path(program_invocation_name).lexically_normal().string(), client,
                       files_.directory.string());
  }

  void greet(const proto::ClockStatus& clock) {
    clear_progress();
    try {
      if (wants_window_) window_.emplace(files_.directory);
    } catch (const Failure& error) {
      std::cerr << fmt::format("throng: {}\n", error.what());
    }
    std::cout << fmt::format("{} in {}\nSteer it from another terminal with: {}\n",
                             clock.paused() ? "Paused" : "Running", files_.directory.string(),
                             command("console"));
    if (!window_) std::cout << fmt::format("Watch it with: {}\n", command("view"));
    std::cout << std::flush;
  }

  /// The first time, in good order; the second, or before the run has started, at once.
  void stop() {
    // timeout(1) signals a program and then its process group, which is one request.
    if (deadline_ && WallClock::now() < asked_to_stop_ + 500ms) return;
    asked_to_stop_ = WallClock::now();
    if (deadline_ || !std::filesystem::exists(files_.cluster()))
      return abandon("the run was cut off");
    processes_.signal("controller", SIGTERM);
    deadline_ = loop_.after(20s, [this] { abandon("the cluster did not stop when asked"); });
  }

  void reap() {
    if (window_ && window_->reap()) {
      clear_progress();
      std::cout << fmt::format(
                       "The window has closed, and the run goes on until Ctrl-C. "
                       "Watch it again with: {}\n",
                       command("view"))
                << std::flush;
    }
    while (const auto ended = processes_.reap()) {
      if (ended->status == 0) continue;
      // The first to be reaped need not be the first to have failed.
      std::vector<Processes::Exit> all = processes_.kill_all();
      all.push_back(*ended);
      clear_progress();
      for (const auto& [name, status] : all) {
        status_ = std::max(status_, WIFEXITED(status) ? WEXITSTATUS(status) : exit_failure);
        // One that exited has said why.
        if (WIFSIGNALED(status))
          std::cerr << fmt::format("throng: {} was ended by SIG{}\n", name,
                                   sigabbrev_np(WTERMSIG(status)));
      }
    }
  }

  void abandon(std::string_view why) {
    processes_.kill_all();
    status_ = exit_failure;
    clear_progress();
    std::cerr << "throng: " << why << '\n';
  }

  proto::RunFiles files_;
  bool wants_window_;
  proto::EventLoop loop_;
  proto::EventLoop::Subscription stop_signals_, child_signals_, deadline_;
  Processes processes_;
  std::optional<Onlooker> onlooker_;
  std::optional<ViewerWindow> window_;
  WallClock::time_point asked_to_stop_;
  int status_ = 0;
};

void print_summary(const proto::RunFiles& files) {
  const auto summary = nlohmann::json::parse(read_file(files.summary()));
  const auto number = [&](const char* key) { return summary.at(key).get<std::uint64_t>(); };
  std::cout << fmt::format(
      "Ran {:.1f} s with {}: {} started, {} arrived, {} failed. Results are in {}\n",
      seconds_of(static_cast<Tick>(number("ticks"))), counted(number("people"), "person", "people"),
      counted(number("trips_started"), "trip", "trips"), number("trips_arrived"),
      number("trips_failed"), files.directory.string());
}

int supervise(const Path& directory, const RunSettings& settings) {
  const int status = Supervisor(directory, settings).run();
  const proto::RunFiles files{directory};
  if (status == 0 && std::filesystem::exists(files.summary())) print_summary(files);
  return status;
}

}  // namespace

int launch(const RunSettings& settings) {
  NewRunDirectory directory(settings);
  if (settings.spec.people() == 0 && settings.spec.crowds().empty() && !settings.has_people) {
    std::cout << "The city starts empty; --people N fills it.\n";
  }
  const int status = supervise(directory.path(), settings);
  // The controller opens its journal once set-up is over.
  if (std::filesystem::exists(proto::RunFiles{directory.path()}.journal())) directory.keep();
  return status;
}

int resume(const Path& directory, const GivenOptions& options) {
  return supervise(directory, reopen_run_directory(directory, options));
}

}  // namespace throng::deploy
