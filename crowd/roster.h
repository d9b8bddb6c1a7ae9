#pragma once

#include <set>
#include <unordered_map>

#include "agentlib/person.h"
#include "base/archive.h"
#include "base/large_table.h"
#include "crowd/conduct.h"

namespace throng::crowd {

/// What a crowd's people are like, and where they come in.
struct Recipe {
  /// With neither, they start on the built-up streets.
  Shape area;
  std::vector<Vec2> positions;
  Level level = ground_level;
  /// Shares, by physique.
  std::array<float, agentlib::physiques.size()> mix{1};
  /// For the adults.
  float mean_speed = agentlib::model::mean_speed;
  float speed_spread = agentlib::model::speed_spread;
  /// Each is as likely as any other.
  std::vector<std::uint32_t> group_sizes{1};
  bool children_are_accompanied = false;

  static auto fields(auto& self) {
    return std::tie(self.area, self.positions, self.level, self.mix, self.mean_speed,
                    self.speed_spread, self.group_sizes, self.children_are_accompanied);
  }
};

struct Crowd {
  std::string name;
  /// The file and line that describe it, for errors.
  std::string source;
  Recipe recipe;
  Conduct conduct;
  /// While the whole crowd is guided, the order for those who join it.
  std::optional<Plan> guidance;
  std::vector<GroupId> groups;
  /// Those that are called `friends-1`, `friends-2` and so on. None for a number that is not in
  /// use.
  std::vector<GroupId> numbered;

  /// `source` is left out: moving a scenario must not change a run's hash.
  static auto fields(auto& self) {
    return std::tie(self.name, self.recipe, self.conduct, self.guidance, self.groups,
                    self.numbered);
  }
};

struct Group {
  /// What follows its crowd's name in its own, or zero. Text would take more room than all the
  /// rest.
  std::uint32_t number = 0;
  /// None for a group that was created by an order.
  CrowdId crowd;
  /// Those who have not left the world.
  agentlib::Members members;
  /// Its pursuits: of its own plan, and of its last order if it has had one.
  PartyId routine;
  PartyId orders;
  bool is_guided = false;
  /// Zero once it has entered the world.
  Tick expected_at = 0;
  /// Where its errands lie.
  NetworkId network{0};
  GroupId merged_into;

  bool is_expected() const { return expected_at > 0; }
  static auto fields(auto& self) {
    return std::tie(self.number, self.crowd, self.members, self.routine, self.orders,
                    self.is_guided, self.expected_at, self.network, self.merged_into);
  }
};

/// Whom an order is for. The narrowest level that is set counts, and with none it is everybody.
struct Subject {
  CrowdId crowd;
  GroupId group;
  PersonId person;
};

/// Who belongs to which group and crowd, and what has been set for each.
class Roster {
 public:
  CrowdId add_crowd(Crowd crowd) { return crowds_.add(std::move(crowd)); }
  /// Throws InputError if the name is taken.
  GroupId add_group(const std::string& name, CrowdId crowd);
  /// The same, and also frees the old name.
  void rename(GroupId id, const std::string& name);
  /// With more than one member it is called the next free one of `friends-1`, `friends-2` and so
  /// on.
  GroupId add_group_of(std::size_t members, CrowdId crowd);
  /// Empty for somebody who is alone.
  std::string name_of(GroupId id) const;
  void enrol(PersonId person, GroupId group);
  void strike_off(PersonId person, GroupId group);
  /// What rules are to know somebody as.
  void set_sort(PersonId person, const std::string& sort) { sorts_[person] = sort; }
  /// Null unless they were created with one.
  const std::string* sort_of(PersonId person) const {
    const auto found = sorts_.find(person);
    return found == sorts_.end() ? nullptr : &found->second;
  }

  Table<CrowdId, Crowd>& crowds() { return crowds_; }
  const Table<CrowdId, Crowd>& crowds() const { return crowds_; }
  LargeTable<GroupId, Group>& groups() { return groups_; }
  const LargeTable<GroupId, Group>& groups() const { return groups_; }
  /// None if there is no such thing.
  GroupId find_group(const std::string& name) const;
  CrowdId find_crowd(const std::string& name) const;
  /// The oldest of those that are not empty.
  std::vector<GroupId> groups_with_in_name(const std::string& text, std::size_t most) const;
  std::string hint_for_group(const std::string& name) const;
  /// Those that are not empty. For a person, theirs.
  std::vector<GroupId> groups_of(const Subject& subject) const;
  std::vector<PersonId> people_of(const Subject& subject) const;

  /// A level's own settings.
  Conduct& conduct_of(const Subject& subject);
  bool has_own_plan(PersonId person) const;
  static void for_each_conduct(auto& self, auto&& visit) {
    std::ranges::for_each(self.crowds_, [&](auto& crowd) { visit(crowd.conduct); });
    std::ranges::for_each(self.of_groups_, [&](auto& entry) { visit(entry.second); });
    std::ranges::for_each(self.of_people_, [&](auto& entry) { visit(entry.second); });
  }

  /// A setting as it holds for a group, or for one member; null if no level has it.
  template <class Value>
  const Value* setting(std::optional<Value> Conduct::* key, GroupId group,
                       PersonId person = {}) const {
    for (const Conduct* level : levels_of(group, person)) {
      if (level != nullptr && level->*key) return &*(level->*key);
    }
    return nullptr;
  }
  /// Narrowest first; null for a level with no settings.
  std::array<const Conduct*, 3> levels_of(GroupId group, PersonId person) const;
  const Reaction* reaction_to(const std::string& event, GroupId group, PersonId person) const;

  /// The folded names of the events that anybody has a reaction to.
  std::set<std::string> events_reacted_to() const;

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  static auto fields(auto& self) {
    return std::tie(self.crowds_, self.groups_, self.of_groups_, self.of_people_, self.sorts_,
                    self.names_);
  }

  std::string numbered_name(CrowdId crowd, std::size_t number) const;

  Table<CrowdId, Crowd> crowds_;
  LargeTable<GroupId, Group> groups_;
  std::map<GroupId, Conduct> of_groups_;
  std::map<PersonId, Conduct> of_people_;
  std::map<PersonId, std::string> sorts_;
  /// Of the groups that were given one, and the same by folded name.
  std::map<GroupId, std::string> names_;
  std::unordered_map<std::string, GroupId> by_name_;
};

}  // namespace throng::crowd
