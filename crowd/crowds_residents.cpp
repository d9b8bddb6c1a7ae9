// Crowds: creating the town's residents and the inhabitants of smart buildings.

#include "base/text.h"
#include "crowd/crowds.h"
#include "crowd/population/housing.h"

namespace throng::crowd {

void Crowds::add_residents() {
  Roster& roster = context_.roster;
  if (roster.find_crowd("residents")) throw InputError("a crowd has the name residents already");
  const Housing housing(context_.atlas, run_.residents());
  const CrowdId crowd = roster.add_crowd({.name = "residents"});
  for (std::uint32_t left = run_.residents(); left > 0;) {
    Random random(context_.seed, left, 0, "household");
    Household household = housing.draw(left, random);
    const GroupId group = roster.add_group_of(household.members.size(), crowd);
    const city::AccessPoint& door =
        context_.atlas.city().places[household.home].access_points.front();
    roster.groups()[group].network = door.network;
    for (Household::Member& member : household.members) {
      Spawner spawner(context_, member.physique, underscores_to_spaces(member.role));
      const PersonId person = door.entrance
                                  ? spawner.add_expected(group, {door.point})
                                  : spawner.add_to_group(group, 1, household.home, {}).front();
      minds_.assign(person, minds_.library().blueprint_named(member.role));
      minds_.set_social_role(person,
                             {underscores_to_spaces(member.role), std::move(member.places)});
      if (!door.entrance) continue;
      // Start people where their schedule has them, or they would all set out in the first tick.
      const PlaceId scheduled_place = minds_.scheduled_place(person);
      const bool is_away =
          scheduled_place &&
          context_.atlas.city().places[scheduled_place].access_points.front().entrance;
      context_.population.place_indoors(person, is_away ? scheduled_place : household.home);
    }
    activate(std::array{Spawner::SpawnedGroup{group}});
    left -= static_cast<std::uint32_t>(household.members.size());
  }
}

void Crowds::add_inhabitants() {
  std::erase_if(context_.population.inhabitant_requests(),
                [&](const agentlib::InhabitantRequest& inhabitant_request) {
                  const city::PlacedBuilding* placed_building =
                      context_.atlas.building_named(inhabitant_request.name);
                  try {
                    if (placed_building != nullptr)
                      add_tenants(inhabitant_request, *placed_building);
                  } catch (const InputError& error) {
                    if (context_.now() == 0) throw;
                    context_.outbox.events.push_back(
                        {"refused", inhabitant_request.name, "inhabitants", error.what()});
                  }
                  return placed_building != nullptr;
                });
}

void Crowds::add_tenants(const agentlib::InhabitantRequest& inhabitant_request,
                         const city::PlacedBuilding& placed_building) {
  Roster& roster = context_.roster;
  CrowdId crowd = roster.find_crowd(inhabitant_request.name);
  if (!crowd) crowd = roster.add_crowd({.name = inhabitant_request.name});
  std::vector<PersonId> existing_tenants =
      context_.population.inhabitants_by_building()[inhabitant_request.building];
  for (const agentlib::InhabitantSpec& kind : inhabitant_request.inhabitants) {
    mind::SocialRole social_role{kind.role, {}, inhabitant_request.building};
    for (std::size_t room = 0; room < placed_building.rooms.size(); ++room) {
      social_role.places.emplace_back(fold(placed_building.rooms[room].name),
                                      placed_building.place_of(room));
    }
    const PlaceId own_room = kind.room.empty()
                                 ? placed_building.room_for(std::array{fold(kind.role)})
                                 : social_role.place_named(fold(kind.room));
    for (const char* word : {"home", "work"}) {
      if (!social_role.place_named(word)) social_role.places.emplace_back(word, own_room);
    }
    const mind::BlueprintId blueprint = minds_.library().blueprint_named(kind.mind);
    const auto assign_role = [&](PersonId person) {
      minds_.assign(person, blueprint);
      minds_.set_social_role(person, social_role);
      kind.schedule.empty() ? minds_.drop_schedule(person)
                            : minds_.set_schedule(person, kind.schedule);
    };
    for (std::uint32_t count = 0; count < kind.count; ++count) {
      const auto tenant = std::ranges::find_if(existing_tenants, [&](PersonId person) {
        return minds_.find(person) != nullptr && minds_.find(person)->social_role.role == kind.role;
      });
      if (tenant != existing_tenants.end()) {
        assign_role(*tenant);
        existing_tenants.erase(tenant);
        continue;
      }
      const GroupId group = roster.add_group("", crowd);
      const PersonId person =
          Spawner(context_, kind.physique, kind.role).add_to_group(group, 1, own_room, {}).front();
      assign_role(person);
      context_.population.inhabitants_by_building()[inhabitant_request.building].push_back(person);
      activate(std::array{Spawner::SpawnedGroup{group}});
    }
  }
}

}  // namespace throng::crowd
