#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "base/files.h"
#include "city/model/atlas.h"
#include "proto/cluster.pb.h"
#include "proto/crowd.pb.h"
#include "proto/geometry.h"
#include "proto/message.h"
#include "viewer/core/frame/snapshot.h"

namespace throng::viewer {

using Seconds = std::chrono::duration<double>;
using WallClock = std::chrono::steady_clock;

struct ClockState {
  /// The time of day of the run's first tick, in ticks since midnight.
  Tick start = 0;
  bool is_paused = true;
  /// A multiple of real time, or 0 for as fast as possible.
  double speed = 1;
  /// The run's last tick, if it is known.
  std::optional<Tick> end;
};

/// Refers to a group by name or, if `group` is empty, to a person.
struct Subject {
  PersonId person;
  std::string group;

  void to_wire(proto::Who& who) const {
    group.empty() ? who.set_person(person.value) : who.set_group(group);
  }
  bool operator==(const Subject&) const = default;
};

/// What is known of a person, or of a group's first member. `absence` is empty if they were found.
/// A recording gives only some of the fields, and never a mind.
using PersonDetails = proto::Whereabouts;

/// The area of interest: the part of the world for which the viewer needs frames.
struct AreaOfInterest {
  /// The most people to draw outside the foreground.
  static constexpr std::uint32_t max_people = 40'000;

  /// Empty for the whole city.
  Box region;
  /// The area in which people are never thinned out, however many are in the region.
  Box foreground;
  std::vector<PersonId> people;
  /// How many routes are wanted in addition to those of `people`.
  std::uint32_t routes = 0;
  bool wants_trails = false;

  /// Returns a larger copy, so that the camera can move a little without a new subscription.
  AreaOfInterest with_margin() const {
    return {with_margin(region), with_margin(foreground), people, routes, wants_trails};
  }

  /// Whether this interest includes `needed` without being much larger than it.
  bool covers(const AreaOfInterest& needed) const {
    return covers(region, needed.region) && covers(foreground, needed.foreground) &&
           people == needed.people && routes == needed.routes;
  }

 private:
  static Box with_margin(const Box& box) {
    return box.empty() ? box : box.grown(10 + 0.1F * std::max(box.size().x, box.size().y));
  }
  static bool covers(const Box& box, const Box& needed) {
    const auto area_of = [](const Box& any) { return any.size().x * any.size().y; };
    return needed.empty() || (box.contains(needed.low) && box.contains(needed.high) &&
                              area_of(box) < 2 * area_of(with_margin(needed)));
  }
};

struct MessageCount {
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
};

/// Sends requests that only a running cluster can answer, and a recording cannot.
class ClusterClient {
 public:
  struct Reply {
    bool is_accepted = false;
    std::string text;
  };
  using ReplyHandler = std::function<void(const Reply&)>;

  virtual void send_sentence(const std::string& sentence, ReplyHandler on_reply) = 0;
  /// Sends a proto::Order or a proto::ObjectCommand. The reply to an accepted one has no text.
  virtual void send(const proto::Message& command, ReplyHandler on_reply) = 0;
  /// Requests the counts of the cluster's messages so far, by sender, recipient and type.
  virtual void request_traffic(std::function<void(const proto::Traffic&)> on_reply) = 0;
  /// Counts what this viewer has received on the frame channel so far.
  virtual MessageCount frames_received() const = 0;

 protected:
  ~ClusterClient() = default;
};

/// The viewer's source of frames: a running cluster or a recording. Callbacks may be called at
/// once, later or, if the connection is lost, never.
class Feed {
 public:
  using DetailsHandler = std::function<void(const PersonDetails&)>;
  using NamesHandler = std::function<void(std::vector<std::string>)>;
  static constexpr Tick trail_ticks = 20 * ticks_per_second;

  virtual ~Feed() = default;

  /// Handles received messages, and advances playback by `elapsed` real time.
  virtual void advance(Seconds elapsed) = 0;
  /// Sleeps for `time`, handling any messages that arrive meanwhile.
  virtual void wait(Seconds time) = 0;
  virtual void set_interest(const AreaOfInterest& interest) = 0;
  /// Blocks until playback is at `tick`, or at the nearest tick that is still available. A running
  /// cluster's clock is then held until the next call.
  virtual void seek(double tick) = 0;
  /// Blocks until playback is at the present tick, with a frame that covers the interest.
  virtual void catch_up() = 0;

  /// Null until the city has arrived. It changes if a lost run is replaced by one in another city.
  virtual std::shared_ptr<const city::Atlas> atlas() const = 0;
  virtual const PlaybackState& playback() const = 0;
  /// Snapshots of the last `trail_ticks`, oldest first. A live feed keeps them only for trails.
  virtual std::vector<SnapshotPtr> recent_snapshots() = 0;
  ClockState clock() const { return clock_; }
  /// Why no frames are arriving. Empty if the feed is working.
  const std::string& error() const { return error_; }

  virtual void set_paused(bool is_paused) = 0;
  /// Pauses after the next tick, or the next frame of a recording.
  virtual void step() = 0;
  virtual void set_speed(double speed) = 0;

  virtual void request_details(const Subject& subject, DetailsHandler on_reply) = 0;
  virtual void find_groups(const std::string& part_of_name, NamesHandler on_reply) = 0;
  /// Returns null for a recording.
  virtual ClusterClient* cluster() { return nullptr; }

 protected:
  ClockState clock_;
  std::string error_;
};

/// The arguments are those of `--connect` and `--key`. The feed retries until it is connected.
std::unique_ptr<Feed> live_feed(const std::string& connect, const Path& key);
/// Throws InputError if the directory holds no recording.
std::unique_ptr<Feed> recorded_feed(const std::string& directory);

}  // namespace throng::viewer
