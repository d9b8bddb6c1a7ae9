#include "crowd/model/roster.h"

#include <charconv>
#include <ranges>

#include "base/text.h"

namespace throng::crowd {
namespace {

/// Returns the crowd's entry for a numbered group, or null if there is none.
auto* numbered_entry(auto& crowd, std::uint32_t number) {
  const auto entry = std::ranges::lower_bound(crowd.numbered, std::pair(number, GroupId{0}));
  return entry != crowd.numbered.end() && entry->first == number ? &entry->second : nullptr;
}

}  // namespace

GroupId Roster::add_group(const std::string& name, CrowdId crowd) {
  if (!name.empty() && is_taken(name)) throw InputError("there is a group named {} already", name);
  const GroupId id = groups_.add({.crowd = crowd});
  if (!name.empty()) rename(id, name);
  if (crowd) crowds_[crowd].groups.push_back(id);
  return id;
}

void Roster::rename(GroupId id, const std::string& name) {
  if (is_taken(name)) throw InputError("there is a group named {} already", name);
  Group& group = groups_[id];
  if (group.number > 0) *numbered_entry(crowds_[group.crowd], std::exchange(group.number, 0)) = {};
  by_name_.erase(fold(std::exchange(names_[id], name)));
  by_name_.emplace(fold(name), id);
}

GroupId Roster::add_group_of(std::size_t members, CrowdId crowd) {
  const GroupId id = add_group("", crowd);
  if (members <= 1) return id;
  std::uint32_t& number = crowds_[crowd].last_number;
  while (by_name_.contains(fold(numbered_name(crowd, ++number)))) {
    crowds_[crowd].numbered.emplace_back(number, GroupId());
  }
  crowds_[crowd].numbered.emplace_back(number, id);
  groups_[id].number = number;
  return id;
}

void Roster::discard_unfilled_groups(GroupId first) {
  std::vector<GroupId> unfilled;
  for (GroupId id = first; id.value < groups_.id_count(); ++id.value) {
    if (groups_[id].members.empty()) unfilled.push_back(id);
  }
  remove_groups(unfilled, false);
}

void Roster::remove_empty_groups(std::span<const GroupId> needed) {
  std::vector<GroupId> unneeded;
  for (const GroupId id : groups_.ids()) {
    Group& group = groups_[id];
    if (!group.members.empty()) continue;
    if (!std::ranges::binary_search(needed, id)) {
      unneeded.push_back(id);
      continue;
    }
    group.routine_run = group.order_run = {};
    group.is_guided = false;
    // The groups between this one and its successor may be about to go.
    if (group.merged_into) group.merged_into = successor_of(id);
  }
  remove_groups(unneeded, true);
}

void Roster::remove_groups(std::span<const GroupId> ids, bool keeps_names) {
  constexpr std::size_t max_former_names = 1000;
  if (ids.empty()) return;
  for (const GroupId id : ids) {
    groups_.take(id);
    group_settings_.erase(id);
    const auto name = names_.extract(id);
    if (name) by_name_.erase(fold(name.mapped()));
    if (name && keeps_names) by_name_[fold(former_names_.emplace_back(name.mapped()))] = {};
  }
  for (; former_names_.size() > max_former_names; former_names_.pop_front()) {
    by_name_.erase(fold(former_names_.front()));
  }
  const auto is_removed = [&](GroupId id) { return id && !groups_.contains(id); };
  for (Crowd& crowd : crowds_) {
    std::erase_if(crowd.groups, is_removed);
    std::erase_if(crowd.numbered, [&](const auto& entry) { return is_removed(entry.second); });
  }
}

void Roster::forget(std::span<const PersonId> people) {
  for (const PersonId id : people) {
    person_settings_.erase(id);
    sorts_.erase(id);
  }
}

GroupId Roster::successor_of(GroupId id) const {
  for (std::size_t merges = 0; groups_.contains(id) && groups_[id].merged_into; ++merges) {
    THRONG_ASSERT(merges < groups_.size());
    id = groups_[id].merged_into;
  }
  return id;
}

std::string Roster::name_of(GroupId id) const {
  if (groups_[id].number > 0) return numbered_name(groups_[id].crowd, groups_[id].number);
  const auto given = names_.find(id);
  return given == names_.end() ? "" : given->second;
}

std::pair<CrowdId, std::uint32_t> Roster::parse_numbered(const std::string& name) const {
  std::uint32_t number = 0;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::from_chars(name.data() + digits, name.data() + name.size(), number);
  for (const CrowdId crowd : crowds_.ids()) {
    if (number > 0 && number <= crowds_[crowd].last_number &&
        fold(numbered_name(crowd, number)) == name)
      return {crowd, number};
  }
  return {};
}

GroupId Roster::find_group(const std::string& name) const {
  const std::string wanted = fold(name);
  if (const auto given = by_name_.find(wanted); given != by_name_.end()) return given->second;
  const auto [crowd, number] = parse_numbered(wanted);
  const GroupId* entry = crowd ? numbered_entry(crowds_[crowd], number) : nullptr;
  return entry != nullptr ? *entry : GroupId();
}

std::string Roster::former_name(const std::string& name) const {
  const std::string wanted = fold(name);
  if (const auto given = by_name_.find(wanted); given != by_name_.end()) {
    const auto is_wanted = [&](const std::string& former) { return fold(former) == wanted; };
    return given->second ? "" : *std::ranges::find_if(former_names_, is_wanted);
  }
  const auto [crowd, number] = parse_numbered(wanted);
  const bool is_removed = crowd && numbered_entry(crowds_[crowd], number) == nullptr;
  return is_removed ? numbered_name(crowd, number) : "";
}

CrowdId Roster::find_crowd(const std::string& name) const {
  for (const CrowdId id : crowds_.ids()) {
    if (fold(crowds_[id].name) == fold(name)) return id;
  }
  return {};
}

std::string Roster::hint_for_group(const std::string& name) const {
  constexpr std::ptrdiff_t max_candidates = 10'000;
  if (find_crowd(name)) return fmt::format("; did you mean \"crowd {}\"?", name);
  NearMatch match(name);
  const std::vector<GroupId> all = groups_.ids();
  for (const GroupId id : all | std::views::reverse | std::views::take(max_candidates)) {
    const std::string other = name_of(id);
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
  for (const std::string& name : former_names_) {
    by_name_.emplace(fold(name), GroupId());
  }
}

void Roster::validate(const agentlib::AgentDirectory& people) const {
  groups_.validate();
  for (const CrowdId crowd : crowds_.ids()) {
    const std::vector<std::uint32_t>& sizes = crowds_[crowd].spawn_spec.group_sizes;
    THRONG_ASSERT(!sizes.empty() && std::ranges::min(sizes) > 0);
    THRONG_ASSERT(std::ranges::is_sorted(crowds_[crowd].numbered));
    for (const auto& [number, id] : crowds_[crowd].numbered) {
      THRONG_ASSERT(number <= crowds_[crowd].last_number && (!id || groups_[id].number == number));
    }
    const auto is_in_crowd = [&](GroupId id) { return groups_[id].crowd == crowd; };
    THRONG_ASSERT(std::ranges::all_of(crowds_[crowd].groups, is_in_crowd));
  }
  for (const GroupId id : groups_.ids()) {
    const Group& group = groups_[id];
    THRONG_ASSERT(!group.crowd || crowds_.contains(group.crowd));
    THRONG_ASSERT(!group.merged_into ||
                  (group.merged_into.value < groups_.id_count() && group.members.empty()));
    if (group.number > 0) {
      const GroupId* entry = numbered_entry(crowds_[group.crowd], group.number);
      THRONG_ASSERT(entry != nullptr && *entry == id);
    }
    for (const PersonId member : group.members) {
      // Reading the people of other ranks would take a message each.
      THRONG_ASSERT(people.is_distributed() ? people.contains(member) : people[member].group == id);
    }
  }
  THRONG_ASSERT(by_name_.size() == names_.size() + former_names_.size());
  for (const auto& [id, name] : names_) {
    THRONG_ASSERT(groups_[id].number == 0 && find_group(name) == id);
  }
}

}  // namespace throng::crowd
