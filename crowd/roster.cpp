#include "crowd/roster.h"

#include <charconv>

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

std::string Roster::numbered_name(CrowdId crowd, std::size_t number) const {
  return fmt::format("{}-{}", crowds_[crowd].name, number);
}

std::string Roster::name_of(GroupId id) const {
  if (groups_[id].number > 0) return numbered_name(groups_[id].crowd, groups_[id].number);
  const auto given = names_.find(id);
  return given == names_.end() ? "" : given->second;
}

void Roster::enrol(PersonId person, GroupId group) {
  groups_[group].members.insert(person);
}

void Roster::strike_off(PersonId person, GroupId group) {
  groups_[group].members.erase(person);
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

std::vector<GroupId> Roster::groups_with_in_name(const std::string& text, std::size_t most) const {
  const std::string wanted = fold(text);
  std::vector<GroupId> found;
  for (const GroupId id : groups_.ids()) {
    if (found.size() == most) break;
    const std::string name = groups_[id].members.empty() ? "" : name_of(id);
    if (!name.empty() && fold(name).find(wanted) != std::string::npos) found.push_back(id);
  }
  return found;
}

std::string Roster::hint_for_group(const std::string& name) const {
  constexpr std::size_t newest_considered = 10'000;
  if (find_crowd(name)) return fmt::format("; did you mean \"crowd {}\"?", name);
  NearMatch match(name);
  for (std::size_t back = 1; back <= std::min(newest_considered, groups_.size()); ++back) {
    const std::string other = name_of(GroupId::at(groups_.size() - back));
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
  for (const auto& [id, name] : names_) {
    by_name_.emplace(fold(name), id);
  }
}

}  // namespace throng::crowd
