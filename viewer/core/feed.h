#pragma once

#include <chrono>
#include <functional>

#include "base/files.h"
#include "city/model/atlas.h"
#include "viewer/core/interest.h"
#include "viewer/core/snapshot.h"

namespace throng::viewer {

class Cluster;

using Seconds = std::chrono::duration<double>;

struct Clock {
  /// Ticks since midnight, at the run's first tick.
  Tick start = 0;
  bool is_paused = true;
  /// Times real time, or 0 for as fast as possible.
  double speed = 1;
  /// The last tick, if it is known.
  std::optional<Tick> end;
};

/// A person, or else a group by its name.
struct Subject {
  PersonId person;
  std::string group;

  bool operator==(const Subject&) const = default;
};

/// What is known of a person, or of a group's first member. Each text may be empty.
struct Dossier {
  /// Why there is nothing to tell.
  std::string absence;
  PersonId person;
  GroupId group;
  std::uint32_t group_size = 0;
  Position position;
  std::string group_name, crowd, physique, doing, control, goal, waiting;
  /// Null if they have none, and in a recording.
  std::shared_ptr<const proto::Mind> mind;
};

/// Where the viewer gets its world from: a running cluster, or a recording. Answers to questions
/// may come at once, later or, if the cluster is lost, never.
class Feed {
 public:
  static constexpr Tick trail_ticks = 20 * ticks_per_second;

  virtual ~Feed() = default;

  /// Takes in what has come, and lets that much real time pass for the moment.
  virtual void advance(Seconds elapsed) = 0;
  /// Sleeps, but takes in what comes meanwhile.
  virtual void wait(Seconds time) = 0;
  virtual void want(const Interest& interest) = 0;
  /// Returns once the moment is that tick, or the nearest that can still be had. A running
  /// cluster's clock then waits for the next call.
  virtual void go_to(double tick) = 0;
  /// Returns once the moment is the present, and has what is wanted.
  virtual void catch_up() = 0;

  /// Null until the city has come. It can change, if another run takes the place of a lost one.
  virtual std::shared_ptr<const city::Atlas> atlas() const = 0;
  virtual const Moment& moment() const = 0;
  /// Snapshots from the last `trail_ticks`, oldest first, if trails are wanted.
  virtual std::vector<SnapshotPtr> past() = 0;
  virtual Clock clock() const = 0;
  /// Why nothing is coming; empty if all is well.
  virtual std::string trouble() const = 0;

  virtual void set_paused(bool is_paused) = 0;
  /// Pauses after the next tick, or the next frame of a recording.
  virtual void step() = 0;
  virtual void set_speed(double speed) = 0;

  virtual void describe(const Subject& subject, std::function<void(const Dossier&)> then) = 0;
  virtual void find_groups(const std::string& part_of_name,
                           std::function<void(std::vector<std::string>)> then) = 0;
  /// Null for a recording.
  virtual Cluster* cluster() = 0;
};

/// As for `--connect` and `--key`. It goes on trying until the cluster is there.
std::unique_ptr<Feed> live_feed(const std::string& connect, const Path& key);
/// Throws InputError if the directory holds no recording.
std::unique_ptr<Feed> recorded_feed(const std::string& directory);

}  // namespace throng::viewer
