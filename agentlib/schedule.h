// A loose plan of somebody's day.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "agentlib/pose.h"
#include "base/random.h"

namespace throng::inline base {
class TomlValue;
}

namespace throng::agentlib {

/// Somewhere to be from a time of day, until the next one comes.
struct Appointment {
  /// Since midnight. Each day it is up to `spread` earlier or later.
  Tick at = 0;
  Tick spread = 0;
  /// Of those who have it, how many keep it on any one day.
  float share = 1;
  /// One is drawn: a place of their own, such as `home`, or else a kind or a name.
  std::vector<std::string> places;
  /// Instead of a place, what an object offers, or its kind or name.
  std::string object;
  /// After this the one before holds again.
  Tick lasts = never;
  Pose pose = Pose::standing;
  /// The members of a group draw alike, and walk together if they set out from one spot.
  bool is_together = false;
  bool sleeps = false;

  bool operator==(const Appointment&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.at, self.spread, self.share, self.places, self.object, self.lasts,
                    self.pose, self.is_together, self.sleeps);
  }
};

using Schedule = std::vector<Appointment>;

/// From `[[schedule]]` tables. Throws InputError, with the file and line.
Schedule read_schedule(const std::vector<TomlValue>& tables);

/// How a schedule falls out for one person. It follows from the time alone, so whoever comes back
/// to their day after an interruption does what is due now.
struct Diary {
  struct Page {
    /// The appointment that holds; none if there is none.
    std::optional<std::uint32_t> appointment;
    /// Tells this keeping of it from that of another day, and draws its place.
    std::uint32_t lot = 0;
    /// When another may hold.
    Tick until = never;

    static auto fields(auto& self) { return std::tie(self.appointment, self.lot, self.until); }
  };

  const Schedule& schedule;
  Seed seed = 0;
  PersonId person;
  GroupId group;
  /// The time of day at tick 0.
  Tick start = 0;
  /// Whether the day before the run counts, as it does for somebody who lives here.
  bool has_a_past = false;
  /// Appointments that they cannot keep are passed over.
  std::function<bool(const Appointment&)> can_keep = [](const Appointment&) { return true; };

  Page page_at(Tick now) const;
};

}  // namespace throng::agentlib
