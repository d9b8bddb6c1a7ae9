// Daily schedules.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "agentlib/core/pose.h"
#include "base/random.h"

namespace throng::inline base {
class TomlValue;
}

namespace throng::agentlib {

/// A place to be from a given time of day until the next appointment begins.
struct Appointment {
  /// The time since midnight. Each day it is shifted earlier or later by up to `spread`.
  Tick at = 0;
  Tick spread = 0;
  /// The probability that a person keeps the appointment on any one day.
  float probability = 1;
  /// One entry is chosen at random. Each is a personal place such as `home`, a kind or a name.
  std::vector<std::string> places;
  /// An object to use instead of a place, given by its name, its kind or what it offers.
  std::string object;
  /// After this duration, the previous appointment applies again.
  Tick duration = never;
  Pose pose = Pose::standing;
  /// If true, a group's members get the same random draws, and walk together from a shared spot.
  bool is_together = false;
  bool sleeps = false;

  bool operator==(const Appointment&) const = default;
  THRONG_FIELDS(at, spread, probability, places, object, duration, pose, is_together, sleeps);
};

using Schedule = std::vector<Appointment>;

/// Reads `[[schedule]]` tables. Throws InputError, with the file and line.
Schedule read_schedule(const std::vector<TomlValue>& tables);

/// Evaluates a schedule for one person. The result depends only on the time, so a person who
/// returns from an interruption does whatever is due now.
struct ScheduleEvaluator {
  struct ScheduleState {
    /// The index of the current appointment, if there is one.
    std::optional<std::uint32_t> appointment;
    /// A random number that selects the place, and differs from one day to the next.
    std::uint32_t place_draw = 0;
    /// The first tick at which another appointment may apply.
    Tick until = never;

    THRONG_FIELDS(appointment, place_draw, until);
  };

  const Schedule& schedule;
  Seed seed = 0;
  PersonId person;
  GroupId group;
  /// The time of day at tick 0.
  Tick start = 0;
  /// Whether the appointments of the day before the run count, as they do for a resident.
  bool includes_previous_day = false;
  /// Appointments for which this returns false are skipped.
  std::function<bool(const Appointment&)> can_keep = [](const Appointment&) { return true; };

  ScheduleState state_at(Tick now) const;
};

}  // namespace throng::agentlib
