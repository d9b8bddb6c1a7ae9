#include "crowd/traffic/driving/lane_changes.h"

#include "crowd/traffic/driving/path_planning.h"

namespace throng::traffic {
namespace {

/// The savings in lane cost, in seconds, that justify a change and a wait for a gap.
constexpr float min_saving_to_change = 2.5F;
constexpr float min_saving_to_wait = 30;

class LaneChoice {
 public:
  LaneChoice(Streets& streets, VehicleId id)
      : streets_(streets),
        id_(id),
        own_(streets[id]),
        leg_(own_.legs.front()),
        lanes_(streets.network[own_.route[leg_.step]].lanes),
        lane_(streets.network[leg_.track].lane),
        along_(static_cast<float>(own_.offset - leg_.start)),
        min_change_length_(2 * own_.type().length + 6),
        costs_(lane_costs(streets, own_, leg_.step)) {}

  void choose(Tick now) {
    constexpr Tick max_gap_wait = 8 * ticks_per_second;
    std::size_t best = lane_;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
      if (costs_[lane] + changes_to(lane) < costs_[best] + changes_to(best)) best = lane;
    }
    if (costs_[lane_] - costs_[best] < min_saving_to_change) return try_to_overtake();
    const TrackId towards = lanes_[best > lane_ ? lane_ + 1 : lane_ - 1];
    if (try_to_change(towards) || costs_[lane_] - costs_[best] < min_saving_to_wait ||
        now > own_.moved_at + max_gap_wait)
      return;
    const float last = last_change_point(towards, changes_to(best));
    if (last >= along_ - 0.2F && own_.can_stop_at(leg_.start + last, firm_braking))
      own_.lane_change_by = leg_.start + last;
  }

 private:
  float changes_to(std::size_t lane) const {
    return static_cast<float>(std::max(lane, lane_) - std::min(lane, lane_));
  }

  float along_in(TrackId lane, float along) const {
    return streets_.network[lane].nearest_to(streets_.network[leg_.track].at(along).point);
  }

  /// Whether both lanes are parallel and free of conflicts for `metres` from `along`.
  bool has_room_to_change(TrackId lane, float along, float metres) const {
    const Track& from = streets_.network[leg_.track];
    const Track& to = streets_.network[lane];
    const float there = along_in(lane, along);
    return there > 0 && along + metres < from.length && there + metres < to.length &&
           streets_.is_uncontested(leg_.track, own_.kind, {along, along + metres}) &&
           streets_.is_uncontested(lane, own_.kind, {there, there + metres}) &&
           std::abs(along_in(lane, along + metres) - there - metres) < 0.5F;
  }

  /// Returns a negative number if there is no room to change.
  float last_change_point(TrackId lane, float changes) const {
    constexpr float stride = 4;
    const float metres = changes * (min_change_length_ + 1);
    for (float along = streets_.network[leg_.track].length - metres; along > along_ - stride;
         along -= stride) {
      if (has_room_to_change(lane, along, metres)) return along;
    }
    return -1;
  }

  bool try_to_change(TrackId lane) {
    constexpr float seconds = 2.5F;
    const float metres = std::max(min_change_length_, seconds * own_.speed);
    const float there = along_in(lane, along_);
    // The next reservation on the new lane may begin where the change ends.
    const float braking = square(own_.speed) / (2 * firm_braking);
    if (!has_room_to_change(lane, along_, std::max(metres, braking)) ||
        !streets_.has_gap(lane, there, own_.kind, own_.speed, id_))
      return false;
    const TrackPoint target = streets_.network[lane].at(there);
    const Vec2 aside = streets_.footprint_at(own_, own_.offset).hull.centre - target.point;
    own_.lane_change = {own_.offset, own_.offset + metres, cross(target.heading, aside)};
    streets_.vacate_lane(id_, leg_, own_.lane_change.end);
    streets_.drop_legs(id_, 0);
    streets_.add_leg(id_, lane, own_.offset - there, leg_.step, leg_.junctions);
    find_next_reservation(streets_, own_);
    plan_ahead(streets_, id_);
    return true;
  }

  void try_to_overtake() {
    constexpr float overtaking_range = 40;
    constexpr float slow_speed_ratio = 0.6F;
    const Neighbour leader = streets_.leader_of(id_);
    if (leader.vehicle == nullptr || own_.metres_to(leader.offset()) > overtaking_range) return;
    const bool is_slow = leader.vehicle->type().overtaking_rank < own_.type().overtaking_rank ||
                         leader.vehicle->stop_reason == StopReason::bus_stop ||
                         leader.vehicle->speed < slow_speed_ratio * own_.speed;
    // The vehicle must not get stuck behind its leader half way through the change.
    const float room =
        own_.metres_to(leader.offset()) - queue_spacing(own_.kind, leader.vehicle->kind);
    if (!is_slow || room + 2 * leader.vehicle->speed < min_change_length_) return;
    for (const std::size_t lane : {lane_ + 1, lane_ - 1}) {
      if (lane >= lanes_.size() || costs_[lane] - costs_[lane_] >= min_saving_to_change) continue;
      const bool is_clearer =
          std::ranges::none_of(streets_.queue_on(lanes_[lane]), [&](const Streets::Entry& entry) {
            const auto ahead = static_cast<float>(streets_[entry.id].offset - entry.start) - along_;
            return ahead > 0 && ahead < own_.metres_to(leader.offset()) + min_change_length_;
          });
      if (is_clearer && try_to_change(lanes_[lane])) return;
    }
  }

  Streets& streets_;
  VehicleId id_;
  Vehicle& own_;
  PathLeg leg_;
  const std::vector<TrackId>& lanes_;
  std::size_t lane_;
  float along_;
  /// The metres that a lane change takes at the lowest speed.
  float min_change_length_;
  LaneCosts costs_;
};

}  // namespace

void update_lane_choice(Streets& streets, VehicleId id, Tick now) {
  Vehicle& vehicle = streets[id];
  vehicle.lane_change_by = far_away;
  const PathLeg& leg = vehicle.legs.front();
  const Track& track = streets.network[leg.track];
  if (track.is_connector || streets.network[track.way].lanes.size() == 1 ||
      vehicle.type().keeps_to_kerb || !vehicle.vacated_lanes.empty() ||
      vehicle.offset < vehicle.reserved.end() || vehicle.next_stop.step == leg.step)
    return;
  LaneChoice(streets, id).choose(now);
}

}  // namespace throng::traffic
