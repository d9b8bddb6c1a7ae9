#include "crowd/model/roster.h"

#include <charconv>
#include <ranges>

#include "base/text.h"

namespace throng::crowd {

GroupId Roster::add_group(const std::string& name, CrowdId crowd) {
  if (!name.empty() && find_group(name))
    throw InputError("there is a group named {} already", name);
  const GroupId id = groups_.add({.crowd = crowd});
  if (!name.empty()) rename(id, name);
  if (crowd) crowds_[crowd].groups.push_back(id);
  return id;
}

void Roster::rename(GroupId id, const std::string& name) {
  if (find_group(name)) throw InputError("there is a group named {} already", name);
  Group& group = groups_[id];
  if (group.number > 0) crowds_[group.crowd].numbered[std::exchange(group.number, 0) - 1] = {};
  by_name_.erase(fold(std::exchange(names_[id], name)));
  by_name_.emplace(fold(name), id);
}

GroupId Roster::add_group_of(std::size_t members, CrowdId crowd) {
  const GroupId id = add_group("", crowd);
  if (members <= 1) return id;
  std::vector<GroupId>& numbered = crowds_[crowd].numbered;
  while (find_group(numbered_name(crowd, numbered.size() + 1))) {
    numbered.emplace_back();
  }
  numbered.push_back(id);
  groups_[id].number = static_cast<std::uint32_t>(numbered.size());
  return id;
}

std::string Roster::name_of(GroupId id) const {
  if (groups_[id].number > 0) return numbered_name(groups_[id].crowd, groups_[id].number);
  const auto given = names_.find(id);
  return given == names_.end() ? "" : given->second;
}

GroupId Roster::find_group(const std::string& name) const {
  const std::string wanted = fold(name);
  if (const auto given = by_name_.find(wanted); given != by_name_.end()) return given->second;
  std::size_t number = 0;
  const std::size_t digits = wanted.find_last_not_of("0123456789") + 1;
  std::from_chars(wanted.data() + digits, wanted.data() + wanted.size(), number);
  for (const CrowdId crowd : crowds_.ids()) {
    const std::vector<GroupId>& numbered = crowds_[crowd].numbered;
    if (number > 0 && number <= numbered.size() && numbered[number - 1] &&
        fold(numbered_name(crowd, number)) == wanted)
      return numbered[number - 1];
  }
  return {};
}

CrowdId Roster::find_crowd(const std::string& name) const {
  for (const CrowdId id : crowds_.ids()) {
    if (fold(crowds_[id].name) == fold(name)) return id;
  }
  return {};
}

std::string Roster::hint_for_group(const std::string& name) const {
  constexpr std::size_t max_candidates = 10'000;
  if (find_crowd(name)) return fmt::format("; did you mean \"crowd {}\"?", name);
  NearMatch match(name);
  for (std::size_t back = 1; back <= std::min(max_candidates, groups_.size()); ++back) {
    const std::string other = name_of(GroupId::at(groups_.size() - back));
    if (!other.empty()) match.consider(other);
  }
  return match.hint();
}

std::vector<GroupId> Roster::groups_of(const Subject& subject) const {
  const auto non_empty = [&](const auto& ids) {
    std::vector<GroupId> found;
    for (const GroupId id : ids) {
      if (!groups_[id].members.empty()) found.push_back(id);
    }
    return found;
  };
  if (subject.group) return non_empty(std::array{subject.group});
  return subject.crowd ? non_empty(crowds_[subject.crowd].groups) : non_empty(groups_.ids());
}

std::vector<PersonId> Roster::people_of(const Subject& subject) const {
  if (subject.person) return {subject.person};
  std::vector<PersonId> people;
  for (const GroupId id : groups_of(subject)) {
    people.insert(people.end(), groups_[id].members.begin(), groups_[id].members.end());
  }
  return people;
}

BehaviourSettings& Roster::own_settings_of(const Subject& subject) {
  if (subject.person) return person_settings_[subject.person];
  return subject.group ? group_settings_[subject.group] : crowds_[subject.crowd].settings;
}

std::array<const BehaviourSettings*, 3> Roster::settings_levels_of(GroupId group,
                                                                   PersonId person) const {
  const auto own = person_settings_.find(person);
  const auto shared = group_settings_.find(group);
  const CrowdId crowd = groups_[group].crowd;
  return {own == person_settings_.end() ? nullptr : &own->second,
          shared == group_settings_.end() ? nullptr : &shared->second,
          crowd ? &crowds_[crowd].settings : nullptr};
}

const Reaction* Roster::reaction_to(const std::string& event, GroupId group,
                                    PersonId person) const {
  for (const BehaviourSettings* level : settings_levels_of(group, person)) {
    if (level != nullptr && level->reactions.contains(event)) return &level->reactions.at(event);
  }
  return nullptr;
}

std::set<std::string> Roster::events_reacted_to() const {
  std::set<std::string> events;
  for_each_settings(*this, [&](const BehaviourSettings& settings) {
    std::ranges::copy(std::views::keys(settings.reactions), std::inserter(events, events.end()));
  });
  return events;
}

void Roster::restore(StateReader& state) {
  state.read(section, *this);
  for (const auto& [id, name] : names_) {
    by_name_.emplace(fold(name), id);
  }
}

void Roster::validate(const agentlib::AgentDirectory& people) const {
  for (const CrowdId crowd : crowds_.ids()) {
    const auto is_in_crowd = [&](GroupId id) { return groups_[id].crowd == crowd; };
    THRONG_ASSERT(std::ranges::all_of(crowds_[crowd].groups, is_in_crowd));
  }
  for (const GroupId id : groups_.ids()) {
    const Group& group = groups_[id];
    THRONG_ASSERT(!group.crowd || crowds_.contains(group.crowd));
    THRONG_ASSERT(!group.merged_into || groups_.contains(group.merged_into));
    THRONG_ASSERT(group.number == 0 || (group.number <= crowds_[group.crowd].numbered.size() &&
                                        crowds_[group.crowd].numbered[group.number - 1] == id));
    for (const PersonId member : group.members) {
      // Reading the people of other ranks would take a message each.
      THRONG_ASSERT(people.is_distributed() ? people.contains(member) : people[member].group == id);
    }
  }
  THRONG_ASSERT(by_name_.size() == names_.size());
  for (const auto& [id, name] : names_) {
    THRONG_ASSERT(groups_[id].number == 0 && find_group(name) == id);
  }
}

}  // namespace throng::crowd
