// Crowds: creating the town's residents and the inhabitants of smart buildings.

#include "base/text.h"
#include "crowd/crowds.h"
#include "crowd/housing.h"

namespace throng::crowd {

void Crowds::add_residents() {
  Roster& roster = stage_.roster;
  if (roster.find_crowd("residents")) throw InputError("a crowd has the name residents already");
  const Housing housing(stage_.atlas, run_.residents());
  const CrowdId crowd = roster.add_crowd({.name = "residents"});
  for (std::uint32_t left = run_.residents(); left > 0;) {
    Random random(stage_.seed, left, 0, "household");
    Household household = housing.draw(left, random);
    const GroupId group = roster.add_group_of(household.members.size(), crowd);
    const city::Access& door = stage_.atlas.city().places[household.home].accesses.front();
    roster.groups()[group].network = door.network;
    for (Household::Member& member : household.members) {
      Recruiter recruiter(stage_, member.physique, spaced(member.role));
      const PersonId person = door.entrance
                                  ? recruiter.add_expected(group, {door.point})
                                  : recruiter.add_to_group(group, 1, household.home, {}).front();
      minds_.give(person, minds_.library().blueprint_named(member.role));
      minds_.set_station(person, {spaced(member.role), std::move(member.places)});
      if (!door.entrance) continue;
      // Start people where their schedule has them, or they would all set out in the first tick.
      const PlaceId due = minds_.place_due(person);
      const bool is_away = due && stage_.atlas.city().places[due].accesses.front().entrance;
      stage_.population.house(person, is_away ? due : household.home);
    }
    welcome(std::array{Recruiter::Recruits{group}});
    left -= static_cast<std::uint32_t>(household.members.size());
  }
}

void Crowds::add_inhabitants() {
  std::erase_if(stage_.population.tenancies(), [&](const agentlib::Tenancy& tenancy) {
    const city::Annex* annex = stage_.atlas.annex_named(tenancy.name);
    try {
      if (annex != nullptr) move_in(tenancy, *annex);
    } catch (const InputError& error) {
      if (stage_.now() == 0) throw;
      stage_.outbox.events.push_back({"refused", tenancy.name, "inhabitants", error.what()});
    }
    return annex != nullptr;
  });
}

void Crowds::move_in(const agentlib::Tenancy& tenancy, const city::Annex& annex) {
  Roster& roster = stage_.roster;
  CrowdId crowd = roster.find_crowd(tenancy.name);
  if (!crowd) crowd = roster.add_crowd({.name = tenancy.name});
  std::vector<PersonId> earlier = stage_.population.tenants()[tenancy.building];
  for (const agentlib::Inhabitants& kind : tenancy.inhabitants) {
    mind::Station station{kind.role, {}, tenancy.building};
    for (std::size_t room = 0; room < annex.rooms.size(); ++room) {
      station.places.emplace_back(fold(annex.rooms[room].name), annex.place_of(room));
    }
    const PlaceId own = kind.room.empty() ? annex.room_for(std::array{fold(kind.role)})
                                          : station.place_called(fold(kind.room));
    for (const char* word : {"home", "work"}) {
      if (!station.place_called(word)) station.places.emplace_back(word, own);
    }
    const mind::BlueprintId blueprint = minds_.library().blueprint_named(kind.mind);
    const auto instate = [&](PersonId person) {
      minds_.give(person, blueprint);
      minds_.set_station(person, station);
      kind.schedule.empty() ? minds_.drop_schedule(person)
                            : minds_.set_schedule(person, kind.schedule);
    };
    for (std::uint32_t count = 0; count < kind.count; ++count) {
      const auto tenant = std::ranges::find_if(earlier, [&](PersonId person) {
        return minds_.find(person) != nullptr && minds_.find(person)->station.role == kind.role;
      });
      if (tenant != earlier.end()) {
        instate(*tenant);
        earlier.erase(tenant);
        continue;
      }
      const GroupId group = roster.add_group("", crowd);
      const PersonId person =
          Recruiter(stage_, kind.physique, kind.role).add_to_group(group, 1, own, {}).front();
      instate(person);
      stage_.population.tenants()[tenancy.building].push_back(person);
      welcome(std::array{Recruiter::Recruits{group}});
    }
  }
}

}  // namespace throng::crowd
