#include "crowd/population/residents.h"

#include "base/text.h"
#include "crowd/population/housing.h"

namespace throng::crowd {
namespace {

/// Existing tenants are kept, and get the current mind and schedule of their role.
void add_tenants(const agentlib::InhabitantRequest& request, const city::PlacedBuilding& building,
                 CrowdContext& context, Membership& membership) {
  Roster& roster = context.roster;
  CrowdId crowd = roster.find_crowd(request.name);
  if (!crowd) crowd = roster.add_crowd({.name = request.name});
  std::vector<PersonId> existing_tenants =
      context.population.inhabitants_by_building()[request.building];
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
      context.population.inhabitants_by_building()[request.building].push_back(person);
      membership.activate(group);
    }
  }
}

}  // namespace

void add_residents(std::uint32_t count, CrowdContext& context, Membership& membership) {
  Roster& roster = context.roster;
  const auto& places = context.atlas.city().places;
  if (roster.find_crowd("residents")) throw InputError("a crowd has the name residents already");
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
      context.population.place_indoors(person, is_away ? scheduled_place : household.home);
    }
    membership.activate(group);
    left -= static_cast<std::uint32_t>(household.members.size());
  }
}

void add_inhabitants(CrowdContext& context, Membership& membership) {
  std::erase_if(context.population.inhabitant_requests(), [&](const auto& request) {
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
