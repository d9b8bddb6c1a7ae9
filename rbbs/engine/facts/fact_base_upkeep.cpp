// The parts of FactBase that go through all its rows: freeing them, and checking them.

#include <ranges>

#include "rbbs/engine/facts/fact_base.h"

namespace throng::rbbs {
namespace {

/// This many named groups are kept after they have left, for sentences that still name them.
constexpr std::size_t max_departed_groups = 256;

bool is_about_a_place(Predicate predicate) {
  return Trait{predicate.kind()}.is_place();
}

}  // namespace

void FactBase::forget_places(std::span<const std::uint32_t> sorted_places) {
  if (sorted_places.empty()) return;
  facts_.erase_if([&](Subject subject, std::vector<Fact>& facts) {
    std::erase_if(facts, [&](const Fact& fact) {
      const bool is_forgotten = is_about_a_place(fact.predicate) &&
                                std::ranges::binary_search(sorted_places, fact.predicate.key());
      if (is_forgotten) mark_changed(subject, fact.predicate);
      return is_forgotten;
    });
    return facts.empty();
  });
}

void FactBase::collect_garbage(References& used) {
  free_departed(used);
  add_references(used);
  vocabulary.remove_unused_words_and_names(used);
}

void FactBase::free_departed(References& used) {
  std::vector<GroupId> departed;
  for (const auto& [name, id] : group_named_) {
    if (!has_left(Subject::of(id))) continue;
    if (used.contains({Reference::Kind::name, name})) used.add(Subject::of(id));
    departed.push_back(id);
  }
  std::ranges::sort(departed, std::greater());
  for (const GroupId id : departed | std::views::take(max_departed_groups)) {
    used.add(Subject::of(id));
  }

  const auto is_garbage = [&](Subject subject) {
    return has_left(subject) && !used.contains(Reference::to(subject));
  };
  for (auto& [subject, edges] : edges_) {
    if (is_garbage(subject)) edges.clear();
    std::erase_if(edges, [&](RelationEdge edge) { return is_garbage(edge.other); });
  }
  std::erase_if(edges_, [](const auto& entry) { return entry.second.empty(); });
  std::erase_if(group_named_,
                [&](const auto& entry) { return is_garbage(Subject::of(entry.second)); });
  groups_.erase_if([&](GroupId id, const Group&) { return is_garbage(Subject::of(id)); });
  people_.erase_if([](PersonId, const Person& person) { return !person.group; });
  facts_.erase_if([](Subject, const std::vector<Fact>& facts) { return facts.empty(); });
}

void FactBase::add_references(References& used) const {
  const auto add_word = [&](std::uint32_t number) { used.add({Reference::Kind::word, number}); };
  const auto add_thing = [&](Subject subject) {
    if (subject.kind == Subject::Kind::thing) used.add(subject);
  };
  people_.for_each([&](PersonId, const Person& person) {
    std::ranges::for_each(person.moods | std::views::keys, add_word);
  });
  groups_.for_each([&](GroupId, const Group& group) {
    if (group.name) used.add({Reference::Kind::name, *group.name});
    if (group.crowd) used.add({Reference::Kind::name, *group.crowd});
  });
  facts_.for_each([&](Subject subject, const std::vector<Fact>& facts) {
    add_thing(subject);
    for (const auto& [predicate, origin] : facts) {
      if (!is_about_a_place(predicate)) add_word(predicate.key());
      used.add(origin.rule);
    }
  });
  for (const auto& [subject, edges] : edges_) {
    add_thing(subject);
    std::ranges::for_each(edges, add_word, &RelationEdge::relation);
  }
}

void FactBase::validate_membership() const {
  people_.validate();
  groups_.validate();
  people_.for_each([&](PersonId id, const Person& person) {
    THRONG_ASSERT(person.group ? std::ranges::binary_search(groups_[person.group].members, id)
                               : !person.is_present);
    for (const auto& [mood, is_felt] : person.moods) {
      THRONG_ASSERT(vocabulary.words().contains(mood));
    }
  });
  groups_.for_each([&](GroupId id, const Group& group) {
    THRONG_ASSERT(is_ascending(group.members));
    THRONG_ASSERT(!group.name || vocabulary.names().contains(*group.name));
    THRONG_ASSERT(!group.crowd || vocabulary.names().contains(*group.crowd));
    for (const PersonId member : group.members) {
      THRONG_ASSERT(people_[member].group == id);
    }
  });
  for (const auto& [name, id] : group_named_) {
    THRONG_ASSERT(groups_[id].name == name);
  }
}

void FactBase::validate(const std::function<bool(RuleId)>& is_known) const {
  vocabulary.validate();
  validate_membership();
  facts_.validate();
  facts_.for_each([&](Subject subject, const std::vector<Fact>& facts) {
    THRONG_ASSERT(subject.kind == Subject::Kind::person || subject.kind == Subject::Kind::thing);
    THRONG_ASSERT(contains(subject) && is_ascending(facts, &Fact::predicate));
    for (const auto& [predicate, origin] : facts) {
      THRONG_ASSERT(predicate.kind() < Trait::Kind::with);
      // CROWD reports on a place for a moment after it has been removed from the vocabulary.
      THRONG_ASSERT(is_about_a_place(predicate) || vocabulary.words().contains(predicate.key()));
      THRONG_ASSERT(!origin.rule || is_known(origin.rule));
    }
  });
  for (const auto& [subject, edges] : edges_) {
    THRONG_ASSERT(subject && contains(subject) && is_ascending(edges));
    for (const auto& [relation, other] : edges) {
      const RelationEdge back{converse_of(relation), subject};
      THRONG_ASSERT(vocabulary.words().contains(relation));
      THRONG_ASSERT(edges_.contains(other) && std::ranges::binary_search(edges_.at(other), back));
    }
  }
  for (const auto& [field, stored] : readings_) {
    THRONG_ASSERT(is_valid_text(stored.missing_reason));
  }
}

}  // namespace throng::rbbs
