#include "crowd/roster.h"

#include "base/text.h"

namespace throng::crowd {
namespace {

std::size_t key_of(const std::string& name) {
  return std::hash<std::string>()(fold(name));
}

}  // namespace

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
  if (!groups_[id].name->empty()) {
    const auto [first, end] = by_name_.equal_range(key_of(*groups_[id].name));
    by_name_.erase(std::find_if(first, end, [&](const auto& entry) { return entry.second == id; }));
  }
  by_name_.emplace(key_of(name), id);
  groups_[id].name.edit() = name;
}

std::string Roster::next_name_in(CrowdId crowd) {
  while (true) {
    std::string name = fmt::format("{}-{}", crowds_[crowd].name, ++crowds_[crowd].groups_named);
    if (!find_group(name)) return name;
  }
}

void Roster::enrol(PersonId person, GroupId group) {
  groups_[group].members.insert(person);
}

void Roster::strike_off(PersonId person, GroupId group) {
  groups_[group].members.erase(person);
}

GroupId Roster::find_group(const std::string& name) const {
  for (auto [entry, end] = by_name_.equal_range(key_of(name)); entry != end; ++entry) {
    if (fold(*groups_[entry->second].name) == fold(name)) return entry->second;
  }
  return {};
}

CrowdId Roster::find_crowd(const std::string& name) const {
  for (const CrowdId id : crowds_.ids()) {
    if (fold(crowds_[id].name) == fold(name)) return id;
  }
  return {};
}

std::vector<GroupId> Roster::groups_with_in_name(const std::string& text, std::size_t most) const {
  const std::string wanted = fold(text);
  std::vector<GroupId> found;
  for (const GroupId id : groups_.ids()) {
    const Group& group = groups_[id];
    if (found.size() < most && !group.name->empty() && !group.members.empty() &&
        fold(*group.name).find(wanted) != std::string::npos)
      found.push_back(id);
  }
  return found;
}

std::string Roster::hint_for_group(const std::string& name) const {
  constexpr std::size_t newest_considered = 10'000;
  if (find_crowd(name)) return fmt::format("; did you mean \"crowd {}\"?", name);
  NearMatch match(name);
  for (std::size_t back = 1; back <= std::min(newest_considered, groups_.size()); ++back) {
    const std::string& other = *groups_[GroupId::at(groups_.size() - back)].name;
    if (!other.empty()) match.consider(other);
  }
  return match.hint();
}

std::vector<GroupId> Roster::groups_of(const Subject& subject) const {
  std::vector<GroupId> found;
  if (subject.group) {
    found = {subject.group};
  } else if (subject.crowd) {
    found = crowds_[subject.crowd].groups;
  } else {
    for (const GroupId id : groups_.ids()) {
      found.push_back(id);
    }
  }
  std::erase_if(found, [&](GroupId id) { return groups_[id].members.empty(); });
  return found;
}

std::vector<PersonId> Roster::people_of(const Subject& subject) const {
  if (subject.person) return {subject.person};
  std::vector<PersonId> people;
  for (const GroupId id : groups_of(subject)) {
    people.insert(people.end(), groups_[id].members.begin(), groups_[id].members.end());
  }
  return people;
}

Conduct& Roster::conduct_of(const Subject& subject) {
  if (subject.person) return of_people_[subject.person];
  return subject.group ? of_groups_[subject.group] : crowds_[subject.crowd].conduct;
}

bool Roster::has_own_plan(PersonId person) const {
  const auto own = of_people_.find(person);
  return own != of_people_.end() && own->second.plan;
}

std::array<const Conduct*, 3> Roster::levels_of(GroupId group, PersonId person) const {
  const auto own = of_people_.find(person);
  const auto shared = of_groups_.find(group);
  const CrowdId crowd = groups_[group].crowd;
  return {own == of_people_.end() ? nullptr : &own->second,
          shared == of_groups_.end() ? nullptr : &shared->second,
          crowd ? &crowds_[crowd].conduct : nullptr};
}

const Reaction* Roster::reaction_to(const std::string& event, GroupId group,
                                    PersonId person) const {
  for (const Conduct* level : levels_of(group, person)) {
    if (level != nullptr && level->reactions.contains(event)) return &level->reactions.at(event);
  }
  return nullptr;
}

std::set<std::string> Roster::events_reacted_to() const {
  std::set<std::string> events;
  const auto note = [&](const Conduct& conduct) {
    for (const auto& [event, reaction] : conduct.reactions) {
      events.insert(event);
    }
  };
  std::for_each(crowds_.begin(), crowds_.end(), [&](const Crowd& crowd) { note(crowd.conduct); });
  std::for_each(of_groups_.begin(), of_groups_.end(),
                [&](const auto& entry) { note(entry.second); });
  std::for_each(of_people_.begin(), of_people_.end(),
                [&](const auto& entry) { note(entry.second); });
  return events;
}

void Roster::save(ArchiveWriter& archive) const {
  archive.write(fields(*this));
}

void Roster::restore(ArchiveReader& archive) {
  auto state = fields(*this);
  archive.read(state);
  for (const GroupId id : groups_.ids()) {
    if (!groups_[id].name->empty()) by_name_.emplace(key_of(*groups_[id].name), id);
  }
}

}  // namespace throng::crowd
