#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "agentlib/shards/agent_directory.h"
#include "base/sections.h"
#include "base/sparse_table.h"
#include "crowd/model/behaviour_settings.h"

namespace throng::crowd {

/// What a crowd's people are like, and where they appear.
struct SpawnSpec {
  /// If `area` and `positions` are both empty, people start on the built-up streets.
  Shape area;
  std::vector<Vec2> positions;
  Level level = ground_level;
  /// The relative share of each physique.
  std::array<float, agentlib::physiques.size()> mix{1};
  /// The speeds are in metres a second, and apply to adults only.
  float mean_speed = agentlib::model::mean_speed;
  float speed_spread = agentlib::model::speed_spread;
  /// A group's size is drawn uniformly from this list.
  std::vector<std::uint32_t> group_sizes{1};
  bool children_are_accompanied = false;

  THRONG_FIELDS(area, positions, level, mix, mean_speed, speed_spread, group_sizes,
                children_are_accompanied);
};

struct Crowd {
  std::string name;
  /// The file and line that define the crowd, for error messages.
  std::string source;
  SpawnSpec spawn_spec;
  BehaviourSettings settings;
  /// While the whole crowd is guided, the order that new groups receive.
  std::optional<Plan> guidance;
  std::vector<GroupId> groups;
  /// The groups named `friends-1`, `friends-2` and so on, in order of number. A group that was
  /// renamed has an invalid id, and one that was removed has no entry.
  std::vector<std::pair<std::uint32_t, GroupId>> numbered;
  std::uint32_t last_number = 0;

  /// `source` is left out: moving a scenario must not change a run's hash.
  THRONG_FIELDS(name, spawn_spec, settings, guidance, groups, numbered, last_number);
};

struct Group {
  /// The N of a name like `friends-N`, or zero. A string would be larger than all the other fields.
  std::uint32_t number = 0;
  /// Invalid for a group that was created by an order.
  CrowdId crowd;
  /// The members who have not left the world.
  agentlib::Members members;
  /// The plan runs of the group's own plan, and of its last order if it has had one.
  PartyId routine_run;
  PartyId order_run;
  bool is_guided = false;
  /// The tick at which the group will enter the world, or zero once it has.
  Tick expected_at = 0;
  /// The walking network on which the group's errands are chosen.
  NetworkId network{0};
  GroupId merged_into;

  bool is_expected() const { return expected_at > 0; }
  THRONG_FIELDS(number, crowd, members, routine_run, order_run, is_guided, expected_at, network,
                merged_into);
};

/// The recipient of an order: the narrowest level that is set, or everybody if none is.
struct Subject {
  CrowdId crowd;
  GroupId group;
  PersonId person;
};

/// The membership and the settings of groups and crowds.
class Roster {
 public:
  CrowdId add_crowd(Crowd crowd) { return crowds_.add(std::move(crowd)); }
  /// Throws InputError if the name is taken.
  GroupId add_group(const std::string& name, CrowdId crowd);
  /// Frees the old name. Throws InputError if the new name is taken.
  void rename(GroupId id, const std::string& name);
  /// A group of two or more gets the next free name of `friends-1`, `friends-2` and so on.
  GroupId add_group_of(std::size_t members, CrowdId crowd);
  /// Undoes adding the groups from `first` on that have got no members, and frees their names.
  void discard_unfilled_groups(GroupId first);
  /// Removes the empty groups that are not in the sorted list `needed`. Those that are lose their
  /// plan runs, since nobody can join an empty group.
  void remove_empty_groups(std::span<const GroupId> needed);
  /// Drops the settings and sorts of people who have left.
  void forget(std::span<const PersonId> people);
  /// Follows merges to the group that has this one's members now. It may have been removed.
  GroupId successor_of(GroupId id) const;

  /// Empty for an unnamed group, such as a person who was spawned alone.
  std::string name_of(GroupId id) const;
  /// A sort is a label that rules can test.
  void set_sort(PersonId person, const std::string& sort) { sorts_[person] = sort; }
  /// Null unless the person was created with a sort.
  const std::string* sort_of(PersonId person) const {
    const auto found = sorts_.find(person);
    return found == sorts_.end() ? nullptr : &found->second;
  }

  Table<CrowdId, Crowd>& crowds() { return crowds_; }
  const Table<CrowdId, Crowd>& crowds() const { return crowds_; }
  SparseTable<GroupId, Group>& groups() { return groups_; }
  const SparseTable<GroupId, Group>& groups() const { return groups_; }
  /// These two return an invalid id for an unknown name.
  GroupId find_group(const std::string& name) const;
  CrowdId find_crowd(const std::string& name) const;
  /// The spelling of the name if a removed group had it, or else an empty string.
  std::string former_name(const std::string& name) const;
  bool is_taken(const std::string& name) const {
    return find_group(name) || !former_name(name).empty();
  }
  std::string hint_for_group(const std::string& name) const;
  /// The subject's non-empty groups. For a person, that is the person's group.
  std::vector<GroupId> groups_of(const Subject& subject) const;
  std::vector<PersonId> people_of(const Subject& subject) const;

  /// The subject's own settings, without inherited values.
  BehaviourSettings& own_settings_of(const Subject& subject);
  static void for_each_settings(auto& self, auto&& visit) {
    std::ranges::for_each(self.crowds_, [&](auto& crowd) { visit(crowd.settings); });
    std::ranges::for_each(self.group_settings_, [&](auto& entry) { visit(entry.second); });
    std::ranges::for_each(self.person_settings_, [&](auto& entry) { visit(entry.second); });
  }

  /// The effective value of a setting for a group or one member, or null if no level sets it.
  template <class Value>
  const Value* setting(std::optional<Value> BehaviourSettings::* key, GroupId group,
                       PersonId person = {}) const {
    for (const BehaviourSettings* level : settings_levels_of(group, person)) {
      if (level != nullptr && level->*key) return &*(level->*key);
    }
    return nullptr;
  }
  /// The settings of the person, group and crowd, in that order. Null for a level without any.
  std::array<const BehaviourSettings*, 3> settings_levels_of(GroupId group, PersonId person) const;
  const Reaction* reaction_to(const std::string& event, GroupId group, PersonId person) const;

  /// The case-folded names of the events that anybody has a reaction to.
  std::set<std::string> events_reacted_to() const;

  void save(StateWriter& state) const { state.write(section, *this); }
  void restore(StateReader& state);
  void validate(const agentlib::AgentDirectory& people) const;
  THRONG_FIELDS(crowds_, groups_, group_settings_, person_settings_, sorts_, names_, former_names_);

 private:
  static constexpr Section section{"roster"};

  std::string numbered_name(CrowdId crowd, std::size_t number) const {
    return fmt::format("{}-{}", crowds_[crowd].name, number);
  }

  /// The crowd and the number of a case-folded name like `friends-2`, if that number has been used.
  std::pair<CrowdId, std::uint32_t> parse_numbered(const std::string& name) const;
  void remove_groups(std::span<const GroupId> ids, bool keeps_names);

  Table<CrowdId, Crowd> crowds_;
  SparseTable<GroupId, Group> groups_;
  std::map<GroupId, BehaviourSettings> group_settings_;
  std::map<PersonId, BehaviourSettings> person_settings_;
  std::map<PersonId, std::string> sorts_;
  /// The explicit names of groups, and those of the most recently removed groups.
  std::map<GroupId, std::string> names_;
  std::deque<std::string> former_names_;
  /// Indexes both by case-folded name. A former name has an invalid id.
  std::unordered_map<std::string, GroupId> by_name_;
};

}  // namespace throng::crowd
