#pragma once

#include <list>

#include "viewer/app/view.h"
#include "viewer/studio/runs/command_process.h"

namespace throng::studio {

/// Keeps a scenario running in its own cluster, and owns the view of it. It works only through
/// `throng` commands, and never blocks on one. A run stays in view until the next has started.
class RunController {
 public:
  /// What to do about edits that cannot be applied to a running city.
  enum class RestartPolicy : std::uint8_t { ask, restart };

  RunController(viewer::Canvas& canvas, viewer::Gui& gui) : canvas_(canvas), gui_(gui) {}

  /// Closes the current scenario and starts another, with the camera at `viewpoint`.
  void start(const Path& scenario, viewer::Viewpoint viewpoint);

  void close();
  const Path& scenario() const { return scenario_; }

  void restart();
  /// Applies the files on disk to the run.
  void apply(RestartPolicy restart_policy);
  /// Resumes from `tick` with the current files, and repeats the adjustments made since then.
  void rewind(Tick tick);
  void adjust(PersonId person, const proto::Adjustment& adjustment);

  /// Call between GUI frames.
  void update(viewer::Seconds elapsed);

  /// Returns null until a run has started.
  viewer::View* view() { return view_ ? &*view_ : nullptr; }
  /// Returns an empty path until a run has started.
  Path run_directory() const { return run_ ? run_->directory() : Path(); }
  bool is_busy() const { return next_run_ || apply_process_ || is_apply_pending_; }
  /// The outcome of the last command, as a message for the user.
  const std::string& status() const { return status_; }
  bool has_failed() const { return has_failed_; }

 private:
  struct Run {
    Path directory() const { return scratch.path() / "run"; }

    ScratchDirectory scratch;
    std::optional<CommandProcess> process;
    std::unique_ptr<viewer::Feed> feed;
    /// The tick at which this run branches from the previous one, if it is a rewind.
    std::optional<Tick> branches_at;
    /// The status to show once the run has started.
    std::string started_status;
    bool is_end_reported = false;
  };

  void launch(std::vector<std::string> arguments, std::string status, std::string started_status);
  void stop(std::unique_ptr<Run>& run);
  void set_status(std::string status, bool has_failed = false) {
    status_ = std::move(status);
    has_failed_ = has_failed;
  }
  void poll_next_run();
  void switch_to_next_run();
  void poll_apply();

  viewer::Canvas& canvas_;
  viewer::Gui& gui_;
  ScratchDirectory scratch_;
  Path scenario_;
  /// The initial viewpoint. Unset once it has been applied.
  std::optional<viewer::Viewpoint> viewpoint_;
  std::list<std::unique_ptr<Run>> stopping_runs_;
  std::unique_ptr<Run> run_, next_run_;
  std::optional<viewer::View> view_;
  std::optional<CommandProcess> apply_process_;
  RestartPolicy restart_policy_ = RestartPolicy::ask;
  bool is_apply_pending_ = false;
  /// The latest adjustment and its tick, by person, attribute and aspect.
  std::map<std::tuple<PersonId, std::string, int>, std::pair<Tick, proto::Adjustment>> adjustments_;
  std::string status_;
  bool has_failed_ = false;
};

}  // namespace throng::studio
