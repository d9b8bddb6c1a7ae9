// Streets: turning a vehicle's route into lanes, connectors and reservations.

#include "crowd/traffic/streets.h"

namespace throng::traffic {
namespace {

/// How many steps of its route a driver thinks of when choosing a lane.
constexpr std::uint32_t steps_foreseen = 4;
/// A longer reservation is split: instead of waiting for room beyond all of it, the vehicle may
/// stop inside, where that obstructs least.
constexpr float longest_passage = 36;
/// A reservation extends this many metres beyond its conflicts, at both ends.
constexpr float leeway = 0.05F;

Mileage horizon_of(const Vehicle& vehicle) {
  constexpr float least = 70;
  constexpr float beyond_a_passage = 20;
  const Mileage seen = vehicle.at + least + 2 * vehicle.stopping_distance();
  return vehicle.next.entry > seen ? seen : std::max(seen, vehicle.next.end() + beyond_a_passage);
}

/// Merges the first of the sorted `parts` with all that follow too closely to stop in between.
Passage first_run_of(std::span<const Passage> parts) {
  constexpr float least_gap = 1.5F;
  Passage run = parts.empty() ? Passage() : parts.front();
  for (const Passage& part : parts) {
    if (part.entry < run.exit + least_gap) run.exit = std::max(run.exit, part.exit);
  }
  return run;
}

}  // namespace

float Streets::cost_of(const Vehicle& vehicle, TrackId connector, const LaneCosts& onward) const {
  constexpr float improper_turn = 60;
  constexpr float swerve = 3;
  constexpr float lane_change = 2;
  constexpr float room_for_a_change = 35;
  const Track& track = network[connector];
  const Carriageway& way = network[track.way];
  const float room = network[way.lanes.front()].length - 2 * vehicle.build().length;
  float least = onward[track.lane];
  for (std::size_t lane = 0; lane < way.lanes.size(); ++lane) {
    const auto changes = static_cast<float>(std::abs(static_cast<int>(lane) - track.lane));
    if (changes * room_for_a_change < room)
      least = std::min(least, onward[lane] + changes * lane_change);
  }
  // In a turn, one target lane is nearly as good as another.
  return least + (track.is_improper ? improper_turn : 0) +
         static_cast<float>(track.swerve) * (track.turn == Track::Turn::none ? swerve : 0.5F);
}

Streets::LaneCosts Streets::lane_costs(const Vehicle& vehicle, std::uint32_t step) const {
  LaneCosts costs{};
  if (network[vehicle.route[step]].lanes.size() == 1) return costs;
  for (std::size_t next = std::min<std::size_t>(step + steps_foreseen, vehicle.route.size() - 1);
       next > step; --next) {
    const LaneCosts onward = costs;
    costs.fill(infinity);
    for (const TrackId lane : network[vehicle.route[next - 1]].lanes) {
      for (const TrackId connector : network[lane].onward) {
        if (network[connector].way != vehicle.route[next] ||
            !has(network[connector].travellers, vehicle.kind))
          continue;
        float& cost = costs[network[lane].lane];
        cost = std::min(cost, cost_of(vehicle, connector, onward));
      }
    }
  }
  return costs;
}

TrackId Streets::choose_connector(const Vehicle& vehicle) const {
  const Leg& last = vehicle.legs.back();
  const LaneCosts onward = lane_costs(vehicle, last.step + 1);
  const auto queueing_on = [&](TrackId lane) {
    constexpr float seconds_a_metre = 0.4F;
    constexpr float most = 20;
    float metres = 0;
    for (const Entry& entry : expected_[lane]) {
      metres +=
          vehicles_[entry.id].speed < 3 ? 2 + std::floor(vehicles_[entry.id].build().length) : 0;
    }
    return std::min(metres * seconds_a_metre, most);
  };
  std::pair best{infinity, TrackId()};
  for (const TrackId connector : network[last.track].onward) {
    if (network[connector].way == vehicle.route[last.step + 1] &&
        has(network[connector].travellers, vehicle.kind))
      best = std::min(best, {cost_of(vehicle, connector, onward) +
                                 queueing_on(network[connector].onward.front()),
                             connector});
  }
  if (!best.second)
    throw Failure("a {} has a route that its lane does not lead along", name_of(vehicle.kind));
  return best.second;
}

void Streets::add_marks(Vehicle& vehicle, const Leg& leg) const {
  constexpr float short_of_the_paint = 0.6F;
  const Track& track = network[leg.track];
  for (const auto& [crossing, along, reach, is_alongside] : crossings.on(leg.track)) {
    const Mileage middle = leg.start + along;
    const float half = reach + vehicle.build().length / 2;
    // The crossing may already be listed from the lane that the vehicle has changed from.
    const bool is_known = std::ranges::any_of(vehicle.marks, [&, id = crossing](const Mark& mark) {
      return mark.crossing == id && mark.end > middle;
    });
    if (is_known) continue;
    const Mark mark{crossing, middle - half - short_of_the_paint, middle + half,
                    leg.junctions + (track.is_in_junction && along > track.length / 2 ? 1 : 0),
                    is_alongside};
    vehicle.marks.insert(std::ranges::upper_bound(vehicle.marks, mark.line, {}, &Mark::line), mark);
  }
}

void Streets::add_leg(VehicleId id, TrackId track, Mileage start, std::uint32_t step,
                      std::uint32_t junctions) {
  Vehicle& vehicle = vehicles_[id];
  add_marks(vehicle, vehicle.legs.emplace_back(
                         Leg{track, start, start + network[track].length, step, junctions}));
  expected_[track].push_back({id, start});
}

void Streets::drop_legs(VehicleId id, std::size_t kept) {
  Vehicle& vehicle = vehicles_[id];
  for (; vehicle.legs.size() > kept; vehicle.legs.pop_back()) {
    leave(expected_[vehicle.legs.back().track], id, vehicle.legs.back().start);
  }
  std::erase_if(vehicle.marks, [&](const Mark& mark) {
    return mark.line > std::max(vehicle.at, vehicle.claimed.exit);
  });
  for (const Leg& leg : vehicle.legs) {
    add_marks(vehicle, leg);
  }
}

void Streets::mark_crossings_afresh() {
  for (const VehicleId id : on_the_road_) {
    drop_legs(id, vehicles_[id].legs.size());
    find_next_passage(vehicles_[id]);
  }
}

std::optional<Mileage> Streets::point_to_cut(const Vehicle& vehicle, const Passage& passage) const {
  constexpr float shortest_piece = 8;
  constexpr float usual_piece = 18;
  if (passage.exit - passage.entry <= longest_passage) return std::nullopt;
  const auto first_free_from = [&](Mileage point) {
    for (const Leg& leg : vehicle.legs) {
      for (const Span span : conflicts.of(leg.track, vehicle.kind).crossed) {
        if (leg.start + span.from - 1 < point)
          point = std::max(point, leg.start + span.to + leeway);
      }
    }
    return point;
  };
  Mileage cut = first_free_from(passage.entry + usual_piece);
  for (const Mark& mark : vehicle.marks) {
    const bool is_a_stop_line =
        crossings[mark.crossing].light && mark.line > passage.entry + shortest_piece;
    if (is_a_stop_line && mark.line < cut + usual_piece && first_free_from(mark.line) == mark.line)
      return mark.line;
  }
  return cut < passage.exit - shortest_piece ? std::optional(cut) : std::nullopt;
}

void Streets::find_next_passage(Vehicle& vehicle) const {
  const Mileage from = std::max(vehicle.at, vehicle.claimed.exit);
  std::vector<Passage> contested;
  for (const Leg& leg : vehicle.legs) {
    if (leg.end < from) continue;
    for (const Span span : conflicts.of(leg.track, vehicle.kind).contested) {
      if (leg.start + span.to > from)
        contested.push_back({leg.start + span.from - leeway, leg.start + span.to + leeway});
    }
  }
  std::vector<Passage> parts = contested;
  for (const Mark& mark : vehicle.marks) {
    if (mark.end > from) parts.push_back({mark.line, mark.end + leeway});
  }
  std::ranges::sort(parts, {}, &Passage::entry);
  Passage whole = first_run_of(parts);
  const bool is_inside =
      whole.entry < from - 1 || (vehicle.claimed.is_cut() && whole.entry < from + 1);
  if (!is_inside) vehicle.complex = whole.entry;
  for (Mark& mark : vehicle.marks) {
    if (mark.end > from && mark.line < whole.exit) mark.complex = vehicle.complex;
  }
  const Passage core = first_run_of(contested);
  if (is_inside && core.entry < whole.exit) {
    whole.entry = std::max(core.entry, from);
  } else if (is_inside) {
    std::erase_if(parts, [&](const Passage& part) { return part.entry < whole.exit; });
    whole = first_run_of(parts);
  }
  const bool is_too_long = whole.exit - whole.entry > longest_passage && core.entry < whole.exit;
  vehicle.next = {whole.entry, is_too_long ? core.exit : whole.exit};
  if (const auto cut = point_to_cut(vehicle, vehicle.next); cut && *cut < vehicle.next.exit)
    vehicle.next.rest = std::exchange(vehicle.next.exit, *cut);
  const bool leaves =
      vehicle.is_on_last_route && vehicle.legs.back().step + 1 == vehicle.route.size();
  vehicle.cleared =
      std::max(from, std::min(vehicle.next.entry, leaves ? far_away : vehicle.legs.back().end));
}

bool Streets::needs_more_route(const Vehicle& vehicle) {
  return !vehicle.is_on_last_route &&
         vehicle.legs.back().step + steps_foreseen >= vehicle.route.size();
}

void Streets::plan_ahead(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  const auto can_see_more = [&] {
    return vehicle.legs.back().end < horizon_of(vehicle) &&
           vehicle.legs.back().step + 1 < vehicle.route.size();
  };

  while (can_see_more()) {
    const Leg last = vehicle.legs.back();
    const TrackId connector = choose_connector(vehicle);
    add_leg(id, connector, last.end, last.step + 1, last.junctions);
    add_leg(id, network[connector].onward.front(), vehicle.legs.back().end, last.step + 1,
            last.junctions + (network[connector].is_in_junction ? 1 : 0));
    find_next_passage(vehicle);
  }
}

std::size_t Streets::last_bound_leg(const Vehicle& vehicle) const {
  const Mileage braked = vehicle.at + square(vehicle.speed) / (2 * firm_braking);
  const Mileage bound = std::max(braked, std::max(vehicle.claimed.end(), vehicle.at - 1) + 1);
  std::size_t leg = 0;
  while (leg + 1 < vehicle.legs.size() &&
         (vehicle.legs[leg].end < bound || network[vehicle.legs[leg].track].is_connector)) {
    ++leg;
  }
  return leg;
}

void Streets::cut_route(VehicleId id, std::size_t leg) {
  Vehicle& vehicle = vehicles_[id];
  drop_legs(id, leg + 1);
  vehicle.route.resize(vehicle.legs.back().step + 1);
  vehicle.is_on_last_route = false;
  vehicle.changes_by = far_away;
  find_next_passage(vehicle);
}

void Streets::end_route(VehicleId id) {
  vehicles_[id].is_on_last_route = true;
  find_next_passage(vehicles_[id]);
}

void Streets::change_lane(VehicleId id, TrackId lane, float along, float metres) {
  Vehicle& vehicle = vehicles_[id];
  const Leg left = vehicle.legs.front();
  const Knot there = network[lane].at(along);
  const float aside =
      cross(there.heading, footprint_at(vehicle, vehicle.at).hull.centre - there.point);
  vehicle.change = {vehicle.at, vehicle.at + metres, aside};
  leave_trail(id, left, vehicle.change.end);
  drop_legs(id, 0);
  add_leg(id, lane, vehicle.at - along, left.step, left.junctions);
  join_queue(lane, {id, vehicle.legs.front().start});
  find_next_passage(vehicle);
  plan_ahead(id);
}

void Streets::claim(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  vehicle.claimed_before = std::exchange(vehicle.claimed, vehicle.next);
  vehicle.waits_since = vehicle.starves_since = never;
  vehicle.is_eager = false;
  find_next_passage(vehicle);
  plan_ahead(id);
}

void Streets::release(VehicleId id) {
  Vehicle& vehicle = vehicles_[id];
  vehicle.claimed = {-far_away, vehicle.claimed_before.exit, vehicle.claimed_before.rest};
  find_next_passage(vehicle);
}

Mileage Streets::mileage_of(const Vehicle& vehicle, const Halt& halt) const {
  if (halt.step > vehicle.legs.back().step) return far_away;
  for (const Leg& leg : vehicle.legs) {
    if (leg.step == halt.step && !network[leg.track].is_connector)
      return std::min(leg.start + halt.along, leg.end);
  }
  return vehicle.at;
}

}  // namespace throng::traffic
