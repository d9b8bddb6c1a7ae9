#include "crowd/traffic/crossings.h"

namespace throng::traffic {
namespace {

using Aspect = agentlib::Signal::Aspect;

/// A vehicle that is this many metres past its stop line is committed to crossing.
constexpr float over_the_line = 0.3F;

// The side with the right of way keeps it until the other side has waited this long.
constexpr Tick drivers_patience = 12 * ticks_per_second;
constexpr Tick walkers_patience = 15 * ticks_per_second;
/// After this long, vehicles edge past any people who are still on the crossing.
constexpr Tick longest_clearing = 8 * ticks_per_second;
constexpr Tick vehicles_turn = 12 * ticks_per_second;
/// Two adjacent crossings might never give vehicles a turn at the same time, so a vehicle that has
/// stood this long gets a turn at each immediately.
constexpr Tick longest_stand = 45 * ticks_per_second;

bool is_peoples_turn(const Crossing& crossing, Tick now) {
  if (crossing.turn_since != never) return crossing.clear_since == never;
  if (crossing.is_occupied) return true;
  if (crossing.awaited_since == never) return false;
  const bool have_priority = crossing.light ? crossing.lets_people_cross : crossing.is_zebra;
  return have_priority || now >= crossing.awaited_since + walkers_patience;
}

bool is_held_at_stop(const Crossing& crossing, Tick now) {
  constexpr Tick longest_red = 90 * ticks_per_second;
  return crossing.aspect != Aspect::go && now > crossing.aspect_since + longest_red;
}

void keep_since(Tick& since, bool holds, Tick now) {
  since = holds ? std::min(since, now) : never;
}

}  // namespace

Crossings::Crossings(const city::Atlas& atlas, const Network& network)
    : atlas_(atlas), network_(network) {
  meetings_.resize(network.tracks().count);
  for (const auto& [area, level, is_zebra] : atlas.city().roads.crossings) {
    add_meetings(all_.add({area, level, atlas.height_at({area.centre, level}), is_zebra}));
  }
}

void Crossings::add_meetings(CrossingId id) {
  constexpr float beyond_the_kerb = 0.5F;
  const Crossing& crossing = all_[id];
  const Oblong& area = crossing.area;
  by_x_.emplace(area.centre.x, id);
  const Vec2 half = area.half + Vec2{beyond_the_kerb, 0};
  for (const TrackId near : network_.tracks_near(area.grown(1).bounds())) {
    const Track& track = network_[near];
    if (std::ranges::count(track.levels, crossing.level) == 0) continue;
    for (std::size_t index = 1; index < track.knots.size(); ++index) {
      const Segment piece{area.to_own(track.knots[index - 1].point),
                          area.to_own(track.knots[index].point)};
      const bool is_alongside =
          track.travellers == just(Traveller::bicycle) && std::abs(piece.direction().x) > 0.7F;
      const Vec2 end = is_alongside ? Vec2{0, half.y} : Vec2{half.x, 0};
      const auto share = piece.crossing({-end, end});
      if (!share) continue;
      const Meeting meeting{id, track.knots[index - 1].along + *share * piece.length(),
                            is_alongside ? area.half.x : area.half.y, is_alongside};
      std::vector<Meeting>& meetings = meetings_[near];
      meetings.insert(std::ranges::upper_bound(meetings, meeting.along, {}, &Meeting::along),
                      meeting);
      break;
    }
  }
}

bool Crossings::take_signal(ObjectId light, const std::optional<agentlib::Signal>& signal,
                            Tick now) {
  constexpr float same_crossing = 1.5F;
  const auto distance_to = [&](CrossingId id) {
    return signal && all_[id].level == signal->level
               ? distance(all_[id].area.centre, signal->area.centre)
               : infinity;
  };
  if (const auto former = lit_by_.find(light);
      former != lit_by_.end() && distance_to(former->second) > same_crossing) {
    all_[former->second].light = {};
    lit_by_.erase(former);
  }
  if (!signal) return false;
  const std::size_t count = all_.size();
  CrossingId& id = lit_by_[light];
  if (!id) {
    std::pair best{same_crossing, CrossingId()};
    for (auto next = by_x_.lower_bound(signal->area.centre.x - same_crossing);
         next != by_x_.end() && next->first < signal->area.centre.x + same_crossing; ++next) {
      if (!all_[next->second].light)
        best = std::min(best, {distance_to(next->second), next->second});
    }
    id = best.second;
    if (!id) {
      id = all_.add(
          {signal->area, signal->level, atlas_.height_at({signal->area.centre, signal->level})});
      add_meetings(id);
    }
  }
  Crossing& crossing = all_[id];
  crossing.light = light;
  if (std::exchange(crossing.aspect, signal->aspect) != signal->aspect) crossing.aspect_since = now;
  crossing.lets_people_cross = signal->lets_people_cross;
  return all_.size() > count;
}

// A junction has a light on each arm. A vehicle that one light has let in ignores the light on its
// exit arm and only yields to people there, unless that light is being held at stop.
bool Crossings::obeys(const Mark& mark, const Mark* entry, Tick now) const {
  constexpr float widest_junction = 40;
  constexpr float same_line = 2;

  const Crossing& crossing = all_[mark.crossing];
  if (!crossing.light) return false;
  if (entry == nullptr || mark.is_alongside) return true;
  const bool is_the_way_out = mark.junctions != entry->junctions &&
                              (mark.line < entry->line + widest_junction ||
                               (mark.complex == entry->complex && mark.complex != far_away));
  if (!is_the_way_out && mark.line > entry->line + same_line) return true;
  return is_held_at_stop(crossing, now);
}

RedLight Crossings::red_light_for(const Vehicle& vehicle, Tick now) const {
  constexpr float braking_for_red = 5;
  RedLight red;
  const Mark* entry = nullptr;
  for (const Mark& mark : vehicle.marks) {
    if (!obeys(mark, entry, now)) continue;
    if (!mark.is_alongside) entry = &mark;
    if (vehicle.at > mark.line + over_the_line) continue;
    const Crossing& crossing = all_[mark.crossing];
    const bool says_stop =
        mark.is_alongside ? !crossing.lets_people_cross : crossing.aspect != Aspect::go;
    if (says_stop &&
        vehicle.can_stop_at(mark.line,
                            crossing.aspect == Aspect::stop ? braking_for_red : firm_braking)) {
      red.line = mark.line;
      red.is_held = is_held_at_stop(crossing, now);
      break;
    }
    red.line_before = mark.line;
  }
  return red;
}

// People do not step out in front of a vehicle that is within this distance.
float Crossings::watching_distance(const Vehicle& vehicle) {
  constexpr float gap_seconds = 5;
  return std::max(vehicle.stopping_distance() + vehicle.speed, gap_seconds * vehicle.speed) + 3;
}

void Crossings::watch(const Vehicle& vehicle, Tick now, std::vector<CrossingId>& watched) {
  const Mileage horizon = vehicle.at + watching_distance(vehicle);
  for (const Mark& mark : vehicle.marks) {
    if (mark.line > horizon) break;
    if (mark.is_alongside || mark.end < vehicle.at) continue;
    Crossing& crossing = all_[mark.crossing];
    if (crossing.watched_at == now) continue;
    if (std::exchange(crossing.watched_at, now) + 1 != now) {
      crossing.awaited_since = crossing.held_up_since = crossing.turn_since = crossing.clear_since =
          never;
      crossing.holds_up = false;
    }
    watched.push_back(mark.crossing);
  }
}

Box Crossings::surroundings_of(CrossingId id) const {
  return all_[id].area.grown(agentlib::Hazard::range).bounds();
}

void Crossings::note_people(CrossingId id, std::span<const agentlib::Passer> people, Tick now) {
  Crossing& crossing = all_[id];
  const Oblong& area = crossing.area;
  bool is_awaited = false;
  crossing.is_occupied = false;
  for (const agentlib::Passer& person : people) {
    const Vec2 own = area.to_own(person.position);
    if (std::abs(own.y) > area.half.y + 1 ||
        std::abs(person.z - crossing.z) > agentlib::Hazard::headroom)
      continue;
    const float gap = std::abs(own.x) - area.half.x;
    const Vec2 way = area.to_own(person.aim) - own;
    const float inwards = own.x > 0 ? -way.x : way.x;
    if (gap < -0.3F) {
      crossing.is_occupied = crossing.is_occupied || person.is_walking;
    } else if (gap < agentlib::Hazard::range && inwards > gap + 1 && inwards > 0.4F * length(way)) {
      is_awaited = true;
    }
  }
  keep_since(crossing.awaited_since, is_awaited, now);
  keep_since(crossing.held_up_since,
             std::exchange(crossing.holds_up, false) && crossing.turn_since == never, now);
  if (crossing.held_up_since != never && now >= crossing.held_up_since + drivers_patience)
    crossing.turn_since = now;
  if (crossing.turn_since != never &&
      (!crossing.is_occupied || now >= crossing.turn_since + longest_clearing))
    crossing.clear_since = std::min(crossing.clear_since, now);
  if (crossing.clear_since != never && now >= crossing.clear_since + vehicles_turn)
    crossing.turn_since = crossing.clear_since = never;
  crossing.is_shut = crossing.turn_since != never && crossing.clear_since == never;
}

Mileage Crossings::yield_to_people(const Vehicle& vehicle, Mileage limit, Tick now) {
  const Mileage horizon = std::min(vehicle.at + watching_distance(vehicle), limit + over_the_line);
  for (const Mark& mark : vehicle.marks) {
    if (mark.line > horizon) break;
    Crossing& crossing = all_[mark.crossing];
    if (mark.is_alongside || mark.end < vehicle.at || crossing.watched_at != now) continue;
    const bool is_on_it = vehicle.at > mark.line + over_the_line;
    if (!is_on_it && is_peoples_turn(crossing, now) &&
        vehicle.can_stop_at(mark.line, firm_braking)) {
      const bool is_at_it = vehicle.stands() && vehicle.metres_to(mark.line) < 2;
      crossing.holds_up = crossing.holds_up || is_at_it;
      if (is_at_it && now > vehicle.moved_at + longest_stand)
        crossing.turn_since = std::min(crossing.turn_since, now);
      return mark.line;
    }
    const bool goes_over = is_on_it
                               ? !vehicle.stands()
                               : std::min(limit, vehicle.assured) > mark.line + 2 * over_the_line;
    if (goes_over) crossing.is_shut = true;
  }
  return far_away;
}

void Crossings::restore(ArchiveReader& archive) {
  const std::size_t compiled = all_.size();
  auto state = std::tie(all_, lit_by_);
  archive.read(state);
  for (std::size_t index = compiled; index < all_.size(); ++index) {
    add_meetings(CrossingId::at(index));
  }
}

}  // namespace throng::traffic
