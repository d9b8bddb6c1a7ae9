#include "crowd/population/residents.h"

#include "base/text.h"
#include "crowd/population/capacity.h"

namespace throng::crowd {
namespace {

bool has_door(const city::Place& place) {
  return static_cast<bool>(place.access_points.front().entrance);
}

/// In square metres.
constexpr float floor_per_person = 40;

/// How many people the building's floors hold. A place without a door holds only a few.
double capacity_of(const city::Place& place, const city::City& city) {
  constexpr float storey_height = 3.2F;
  constexpr float min_capacity = 4;
  constexpr float max_capacity = 1000;
  if (!has_door(place)) return min_capacity;
  const float height =
      city.solids[city.entrances[place.access_points.front().entrance].building].height;
  return std::clamp(place.shape.area() * height / storey_height / floor_per_person, min_capacity,
                    max_capacity);
}

std::string_view draw_occupation(Random& random) {
  const std::uint32_t percent = random.below(100);
  return percent < 80 ? "worker" : percent < 83 ? "night_worker" : "homemaker";
}

struct Household {
  struct Member {
    /// The role is also the name of the member's blueprint.
    std::string_view role;
    agentlib::Physique physique = agentlib::Physique::adult;
    /// Keyed by the word that schedules use: "home", "work" or "school".
    std::vector<std::pair<std::string, PlaceId>> places;
  };

  PlaceId home;
  std::vector<Member> members;
};

/// Assigns homes, workplaces and schools to households, among the compiled city's places.
class Housing {
 public:
  /// Throws InputError if the city has too few homes that can be reached. Many maps do not say
  /// what their buildings are for, so each pool falls back on wider criteria.
  Housing(const city::Atlas& atlas, std::uint32_t residents) : atlas_(atlas) {
    using city::Place;
    using city::PlaceActivity;
    constexpr city::PlaceActivities staffed =
        mask_of(PlaceActivity::work) | mask_of(PlaceActivity::shop) | mask_of(PlaceActivity::eat) |
        mask_of(PlaceActivity::learn) | mask_of(PlaceActivity::visit);
    const auto is_building = [](const Place& place) { return place.kind == "building"; };
    add_to(homes_, [](const Place& place) { return place.kind == "home"; });
    if (homes_.capacity() < residents) add_to(homes_, is_building);
    if (homes_.places.empty()) add_to(homes_, has_door);
    if (homes_.places.empty()) add_to(homes_, [](const Place&) { return true; });
    if (homes_.places.empty())
      throw InputError("residents need homes, and this city has no place that can be reached");
    // Homes may be overcrowded, but only until each person has one square metre.
    if (const double room = homes_.capacity() * floor_per_person; residents > room)
      throw InputError("this city's homes have room for only about {:.0f} residents, not {}", room,
                       residents);

    add_to(jobs_,
           [&](const Place& any) { return has_door(any) && (any.activities & staffed) != 0; });
    if (jobs_.capacity() < residents / 4.0) add_to(jobs_, is_building);
    if (jobs_.places.empty())
      add_to(jobs_, [](const Place& place) { return place.kind != "home"; });

    add_to(schools_, [](const Place& place) { return place.kind == "school"; });
    const auto teaches = [](const Place& any) {
      return (any.activities & mask_of(PlaceActivity::learn)) != 0;
    };
    if (schools_.places.empty()) add_to(schools_, teaches);
  }

  /// Draws a household of at most `most` people.
  Household draw(std::uint32_t most, Random& random) const {
    using agentlib::Physique;
    constexpr auto sizes = std::to_array<std::uint32_t>({1, 1, 1, 1, 2, 2, 2, 3, 4, 4});
    constexpr float share_retired = 0.3F;
    Household household{homes_.draw(random)};
    const std::uint32_t size = std::min(sizes.at(random.below(sizes.size())), most);
    const bool is_retired = size <= 2 && random.uniform() < share_retired;
    for (std::uint32_t index = 0; index < size; ++index) {
      Household::Member member{"retiree", Physique::senior};
      if (!is_retired) member = {draw_occupation(random)};
      if (index >= 2) member = {"pupil", Physique::child};
      member.places.emplace_back("home", household.home);
      const PlaceId work =
          member.role.ends_with("worker") ? work_for(household.home, random) : PlaceId();
      const PlaceId school = member.role == "pupil" ? school_for(household.home) : PlaceId();
      if (work) member.places.emplace_back("work", work);
      if (school) member.places.emplace_back("school", school);
      household.members.push_back(std::move(member));
    }
    return household;
  }

 private:
  /// Draws places with a probability proportional to their capacity.
  struct PlacePool {
    std::vector<PlaceId> places;
    std::vector<double> cumulative_capacity;

    double capacity() const { return cumulative_capacity.empty() ? 0 : cumulative_capacity.back(); }
    PlaceId draw(Random& random) const {
      const double sample = capacity() * random.bits() * 0x1p-32;
      return places[std::ranges::upper_bound(cumulative_capacity, sample) -
                    cumulative_capacity.begin()];
    }
  };

  void add_to(PlacePool& pool, auto&& is_wanted) const {
    for (const PlaceId id : atlas_.compiled_places()) {
      const city::Place& place = atlas_.city().places[id];
      if (place.access_points.empty() || !is_wanted(place)) continue;
      pool.places.push_back(id);
      pool.cumulative_capacity.push_back(pool.capacity() + capacity_of(place, atlas_.city()));
    }
  }

  /// Replaces `nearest`, a distance and its place, if `other` is nearer and can be walked to.
  void keep_nearer(std::pair<float, PlaceId>& nearest, PlaceId home, PlaceId other) const {
    const city::Place& from = atlas_.city().places[home];
    const city::Place& to = atlas_.city().places[other];
    if (home != other && from.access_points.front().network == to.access_points.front().network)
      nearest = std::min(nearest, {distance(from.position.point, to.position.point), other});
  }

  /// These two return an invalid id if no such place can be reached.
  PlaceId work_for(PlaceId home, Random& random) const {
    constexpr int max_tries = 20;
    constexpr float easy_walk_distance = 1500;
    std::pair<float, PlaceId> nearest{infinity, {}};
    for (int tried = 0;
         tried < max_tries && jobs_.capacity() > 0 && nearest.first > easy_walk_distance; ++tried) {
      keep_nearer(nearest, home, jobs_.draw(random));
    }
    return nearest.second;
  }

  PlaceId school_for(PlaceId home) const {
    std::pair<float, PlaceId> nearest{infinity, {}};
    for (const PlaceId school : schools_.places) {
      keep_nearer(nearest, home, school);
    }
    return nearest.second;
  }

  const city::Atlas& atlas_;
  PlacePool homes_;
  PlacePool jobs_;
  PlacePool schools_;
};

/// Existing tenants are kept, and get the current mind and schedule of their role.
void add_tenants(const agentlib::InhabitantRequest& request, const city::PlacedBuilding& building,
                 CrowdContext& context, Membership& membership) {
  std::uint64_t total = 0;
  for (const agentlib::InhabitantSpec& kind : request.inhabitants) {
    total += kind.count;
  }
  double floor_area = 0;
  for (std::size_t room = 0; room < building.rooms.size(); ++room) {
    floor_area += context.atlas.city().places[building.place_of(room)].shape.area();
  }
  require_room(total, floor_area);
  require_unused_ids(total, context);

  Roster& roster = context.roster;
  CrowdId crowd = roster.find_crowd(request.name);
  if (!crowd) crowd = roster.add_crowd({.name = request.name});
  std::vector<PersonId> existing_tenants = context.inhabitants_by_building[request.building];
  for (const agentlib::InhabitantSpec& kind : request.inhabitants) {
    mind::SocialRole social_role{kind.role, {}, request.building};
    for (std::size_t room = 0; room < building.rooms.size(); ++room) {
      social_role.places.emplace_back(fold(building.rooms[room].name), building.place_of(room));
    }
    const PlaceId own_room = kind.room.empty() ? building.room_for(std::array{fold(kind.role)})
                                               : social_role.place_named(fold(kind.room));
    for (const char* word : {"home", "work"}) {
      if (!social_role.place_named(word)) social_role.places.emplace_back(word, own_room);
    }
    const mind::BlueprintId blueprint = context.minds.library().blueprint_named(kind.mind);
    const auto assign_role = [&](PersonId person) {
      context.minds.assign(person, blueprint);
      context.minds.set_social_role(person, social_role);
      kind.schedule.empty() ? context.minds.drop_schedule(person)
                            : context.minds.set_schedule(person, kind.schedule);
    };
    for (std::uint32_t count = 0; count < kind.count; ++count) {
      const auto tenant = std::ranges::find_if(existing_tenants, [&](PersonId person) {
        const mind::Mind* mind = context.minds.find(person);
        return mind != nullptr && mind->social_role.role == kind.role;
      });
      if (tenant != existing_tenants.end()) {
        assign_role(*tenant);
        existing_tenants.erase(tenant);
        continue;
      }
      const GroupId group = roster.add_group("", crowd);
      const PersonId person =
          Spawner(context, kind.physique, kind.role).add_to_group(group, 1, own_room, {}).front();
      assign_role(person);
      context.inhabitants_by_building[request.building].push_back(person);
      membership.activate(group);
    }
  }
}

}  // namespace

void add_residents(std::uint32_t count, CrowdContext& context, Membership& membership) {
  Roster& roster = context.roster;
  const auto& places = context.atlas.city().places;
  if (roster.find_crowd("residents")) throw InputError("a crowd has the name residents already");
  require_unused_ids(count, context);
  const Housing housing(context.atlas, count);
  const CrowdId crowd = roster.add_crowd({.name = "residents"});
  for (std::uint32_t left = count; left > 0;) {
    Random random(context.seed, left, 0, "household");
    Household household = housing.draw(left, random);
    const GroupId group = roster.add_group_of(household.members.size(), crowd);
    const city::AccessPoint& door = places[household.home].access_points.front();
    roster.groups()[group].network = door.network;
    for (Household::Member& member : household.members) {
      Spawner spawner(context, member.physique, underscores_to_spaces(member.role));
      const PersonId person = door.entrance
                                  ? spawner.add_expected(group, {door.point})
                                  : spawner.add_to_group(group, 1, household.home, {}).front();
      context.minds.assign(person, context.minds.library().blueprint_named(member.role));
      context.minds.set_social_role(person,
                                    {underscores_to_spaces(member.role), std::move(member.places)});
      if (!door.entrance) continue;
      // Start people where their schedule has them, or they would all set out in the first tick.
      const PlaceId scheduled_place = context.minds.scheduled_place(person);
      const bool is_away =
          scheduled_place && places[scheduled_place].access_points.front().entrance;
      context.presence.place_indoors(person, is_away ? scheduled_place : household.home);
    }
    membership.activate(group);
    left -= static_cast<std::uint32_t>(household.members.size());
  }
}

void add_inhabitants(CrowdContext& context, Membership& membership) {
  std::erase_if(context.mailboxes.inhabitant_requests, [&](const auto& request) {
    const city::PlacedBuilding* building = context.atlas.building_named(request.name);
    try {
      if (building != nullptr) add_tenants(request, *building, context, membership);
    } catch (const InputError& error) {
      if (context.now() == 0) throw;
      context.outbox.events.push_back({"refused", request.name, "inhabitants", error.what()});
    }
    return building != nullptr;
  });
}

}  // namespace throng::crowd
