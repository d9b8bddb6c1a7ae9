#pragma once

#include <list>

#include "proto/orders.pb.h"
#include "viewer/studio/job.h"
#include "viewer/view.h"

namespace throng::studio {

/// A scenario, kept running in a cluster of its own, and the view of that. It does all through
/// `throng`'s commands, and never waits for one. A run stays in view until the next has started.
class Production {
 public:
  /// Whether edits that a running city cannot take start it again.
  enum class IfNeeded : std::uint8_t { ask, restart };

  Production(viewer::Canvas& canvas, viewer::Gui& gui) : canvas_(canvas), gui_(gui) {}

  /// Another one, which is first seen from there.
  void stage(const Path& scenario, viewer::Viewpoint viewpoint);

  void close();
  const Path& scenario() const { return scenario_; }

  void restart();
  /// Brings the run in line with the files on the disk.
  void apply(IfNeeded if_needed);
  /// Goes back, and on from there with the files as they are and with the adjustments since.
  void rewind(Tick tick);
  void adjust(PersonId person, const proto::Adjustment& adjustment);

  /// Between two frames of the GUI.
  void update(viewer::Seconds elapsed);

  /// Null until a run has started.
  viewer::View* view() { return view_ ? &*view_ : nullptr; }
  /// Empty until then.
  Path run_directory() const { return run_ ? run_->directory() : Path(); }
  bool is_busy() const { return coming_ || application_ || wanted_application_; }
  /// How the last command went, in words.
  const std::string& status() const { return status_; }
  bool has_failed() const { return has_failed_; }

 private:
  struct Run {
    /// `--out` is added to the arguments.
    explicit Run(std::vector<std::string> arguments);
    Path directory() const { return scratch.path() / "run"; }

    ScratchDirectory scratch;
    Job job;
    std::unique_ptr<viewer::Feed> feed;
    /// Where it parts from the run before, if it is a branch of that.
    std::optional<Tick> branches_at;
    /// What the status becomes once it has started.
    std::string greeting;
    bool is_known_to_have_ended = false;
  };

  void begin(std::vector<std::string> arguments, std::string status, std::string greeting);
  void dismiss(std::unique_ptr<Run>& run);
  void report(std::string status, bool has_failed = false);
  void watch_the_coming_run();
  void take_over();
  void watch_the_application();
  void go_on_from(Tick tick);

  viewer::Canvas& canvas_;
  viewer::Gui& gui_;
  ScratchDirectory scratch_;
  Path scenario_;
  /// Unset once it has been taken.
  std::optional<viewer::Viewpoint> viewpoint_;
  std::list<std::unique_ptr<Run>> leaving_;
  std::unique_ptr<Run> run_, coming_;
  std::optional<viewer::View> view_;
  std::optional<Job> application_;
  IfNeeded if_needed_ = IfNeeded::ask;
  bool wanted_application_ = false;
  /// The last of each aspect of each person's attributes, and its tick.
  std::map<std::tuple<PersonId, std::string, int>, std::pair<Tick, proto::Adjustment>> adjustments_;
  std::string status_;
  bool has_failed_ = false;
};

}  // namespace throng::studio
