#include "rbbs/engine/facts/fact_base.h"

#include <fmt/format.h>

#include "base/sort_unique.h"
#include "base/text.h"

namespace throng::rbbs {
namespace {

using News = proto::PeopleNews;
using Kind = Trait::Kind;

/// Predicates from this one on are observed by CROWD. Lower ones are facts that rules set.
constexpr Predicate first_observed = Predicate::of(Kind::in);

/// Whether the predicate holds for a group only if it holds for every member.
bool needs_all_members(Predicate predicate) {
  const Kind kind = predicate.kind();
  return kind == Kind::in || kind == Kind::at || kind == Kind::indoors ||
         (kind == Kind::doing && predicate.key() != word::walking);
}

}  // namespace

void FactBase::apply(const News& news) {
  for (const News::Group& wire : news.groups()) {
    Group& group = groups_.edit({wire.id()});
    if (!wire.crowd().empty()) group.crowd = vocabulary.name(wire.crowd());
    if (wire.name().empty()) continue;
    group.name = vocabulary.name(wire.name());
    group_named_[*group.name] = {wire.id()};
  }
  for (const News::Person& person : news.people()) {
    apply(person, news.tick());
  }
  for (const bool is_on : {false, true}) {
    for (const std::string& event : is_on ? news.events_started() : news.events_ended()) {
      set(Subject::thing(vocabulary.word(event)), Predicate::of(Kind::state, word::on), is_on,
          {{}, news.tick()});
    }
  }
}

void FactBase::apply(const proto::ObjectNews& news) {
  for (const proto::ObjectNews::Reading& reading : news.readings()) {
    readings_[reading.field()] = {reading.value().SerializeAsString(), reading.absence()};
  }
}

void FactBase::apply(const News::Person& news, Tick tick) {
  const PersonId id{news.id()};
  const Subject subject = Subject::of(id);
  Person& person = people_.edit(id);
  const GroupId group = news.presence() == News::GONE ? GroupId() : GroupId{news.group()};
  if (group && !person.group) assign_sorts(id, news, tick);
  const bool is_here = group && news.presence() != News::EXPECTED;
  if (person.group != group || person.is_present != is_here) {
    mark_partners_changed(subject);
    move_to_group(id, group);
    person.is_present = is_here;
    mark_changed(subject, presence);
    mark_partners_changed(subject);
  }
  set_proximity(id, news.has_stay() ? PlaceId{news.stay()} : PlaceId(),
                news.has_beside() ? PersonId{news.beside()} : PersonId());
  if (!group) {
    facts_.erase(subject);
    return people_.erase(id);
  }
  replace_observed(news, tick);
  apply_moods(news, tick);
}

void FactBase::move_to_group(PersonId id, GroupId to) {
  const GroupId from = std::exchange(people_.edit(id).group, to);
  if (from == to) return;
  if (from) erase_sorted(groups_.edit(from).members, id, std::identity());
  if (to) put_sorted(groups_.edit(to).members, id, std::identity());
  if (from) mark_changed(Subject::of(from), presence);
}

void FactBase::assign_sorts(PersonId id, const News::Person& news, Tick tick) {
  const auto assign = [&](std::uint32_t sort) {
    set_own(Subject::of(id), Predicate::of(Kind::sort, sort), true, {{}, tick});
  };
  if (news.physique() == "senior") assign(word::senior);
  const bool is_male = Random(seed_, id.value, 0, "man or woman").below(2) == 0;
  assign(news.physique() == "child" ? word::child : is_male ? word::man : word::woman);
  if (!news.sort().empty()) assign(vocabulary.word(news.sort()));
}

void FactBase::replace_observed(const News::Person& news, Tick tick) {
  const Subject person = Subject::of(PersonId{news.id()});
  std::vector<Predicate> predicates;
  const auto add_if = [&](bool holds, Kind kind, std::uint32_t key) {
    if (holds) predicates.push_back(Predicate::of(kind, key));
  };
  for (const auto& [kind, places] : {std::pair{Kind::in, &news.in()},
                                     {Kind::at, &news.at()},
                                     {Kind::going_to, &news.going_to()}}) {
    for (const std::uint32_t place : *places) {
      predicates.push_back(Predicate::of(kind, place));
    }
  }
  // A walker is "coming from" every place that they have been at since they last stood still.
  const bool walks = news.doing() == News::WALKING;
  for (const Fact& fact : facts_[person]) {
    const Kind kind = fact.predicate.kind();
    add_if(walks && (kind == Kind::at || kind == Kind::coming_from), Kind::coming_from,
           fact.predicate.key());
  }
  add_if(news.doing() != News::NOTHING, Kind::doing, int{word::walking} + news.doing() - 1);
  add_if(news.follows(), Kind::doing, word::following);
  add_if(news.heading() != News::NOWHERE, Kind::heading, int{word::north} + news.heading() - 1);
  add_if(news.hurries(), Kind::manner, word::quickly);
  add_if(true, Kind::manner, news.has_company() ? word::together : word::alone);
  add_if(news.presence() != News::EXPECTED, Kind::indoors,
         news.presence() == News::INDOORS ? word::indoors : word::outdoors);
  if (news.has_object()) {
    add_if(true, Kind::using_object, vocabulary.word(news.object().name()));
    add_if(true, Kind::using_object, vocabulary.word(news.object().kind()));
  }
  sort_unique(predicates);
  std::erase_if(facts_.edit(person), [&](const Fact& fact) {
    const bool is_over =
        fact.predicate >= first_observed && !std::ranges::binary_search(predicates, fact.predicate);
    if (is_over) mark_changed(person, fact.predicate);
    return is_over;
  });
  for (const Predicate predicate : predicates) {
    set_own(person, predicate, true, {{}, tick});
  }
}

// Only changes are applied, or news that predates a rule's action would undo that action.
void FactBase::apply_moods(const News::Person& news, Tick tick) {
  const PersonId id{news.id()};
  auto& moods = people_.edit(id).moods;
  const auto before = std::exchange(moods, {});
  for (const bool holds : {false, true}) {
    for (const std::string& mood : holds ? news.moods() : news.absent_moods()) {
      const auto reported = moods.emplace_back(vocabulary.word(mood), holds);
      if (std::ranges::count(before, reported) == 0)
        set_own(Subject::of(id), Predicate::of(Kind::mood, reported.first), holds, {{}, tick});
    }
  }
}

void FactBase::set_proximity(PersonId id, PlaceId stay_place, PersonId beside) {
  Person& person = people_.edit(id);
  if (person.stay_place == stay_place && person.beside == beside) return;
  for (const PersonId affected : {id, person.beside, beside}) {
    if (contains(Subject::of(affected)))
      mark_changed(Subject::of(affected), Predicate::of(Kind::with));
  }
  person.stay_place = stay_place;
  person.beside = beside;
}

void FactBase::set(Subject subject, Predicate predicate, bool holds, Origin origin) {
  if (subject.kind == Subject::Kind::thing) return set_own(subject, predicate, holds, origin);
  for (const PersonId id : people_in(subject)) {
    set_own(Subject::of(id), predicate, holds, origin);
  }
}

void FactBase::set_own(Subject subject, Predicate predicate, bool holds, Origin origin) {
  const bool is_a_sort = predicate.kind() == Kind::sort;
  if (holds && is_a_sort) {
    for (const std::uint32_t other : {word::man, word::woman, word::child}) {
      const auto is_this = [&](std::uint32_t sort) { return sorts.is_a(predicate.key(), sort); };
      if (!is_this(other) && (is_this(word::man) || is_this(word::woman) || is_this(word::child)))
        set_own(subject, Predicate::of(Kind::sort, other), false, origin);
    }
  }
  if (!holds && !has_own(subject, predicate)) return;
  std::vector<Fact>& facts = facts_.edit(subject);
  if (holds) {
    const auto place = std::ranges::lower_bound(facts, predicate, {}, &Fact::predicate);
    if (place != facts.end() && place->predicate == predicate) return;
    facts.insert(place, {predicate, origin});
    return mark_changed(subject, predicate);
  }
  if (!is_a_sort) {
    erase_sorted(facts, predicate, &Fact::predicate);
    return mark_changed(subject, predicate);
  }
  // Removing a sort also removes the sorts that derive from it.
  std::erase_if(facts, [&](const Fact& fact) {
    const bool ends =
        fact.predicate == predicate ||
        (fact.predicate.kind() == Kind::sort && sorts.is_a(fact.predicate.key(), predicate.key()));
    if (ends) mark_changed(subject, fact.predicate);
    return ends;
  });
}

void FactBase::set(Subject subject, RelationEdge edge, bool holds) {
  const auto set_one_way = [&](Subject from, std::uint32_t relation, Subject to) {
    std::vector<RelationEdge>& edges = edges_[from];
    const RelationEdge entry{relation, to};
    std::erase(edges, entry);
    if (holds) edges.insert(std::ranges::lower_bound(edges, entry), entry);
    if (edges.empty()) edges_.erase(from);
    for (const Subject affected : overlapping(from)) {
      mark_changed(affected, Predicate::of(Kind::relation, relation));
    }
  };
  if (!subject || !edge.other || subject == edge.other) return;
  set_one_way(subject, edge.relation, edge.other);
  set_one_way(edge.other, converse_of(edge.relation), subject);
}

void FactBase::for_each_edge(Subject subject, auto&& visit) const {
  if (edges_.empty()) return;
  for (const Subject each : overlapping(subject)) {
    const auto found = edges_.find(each);
    if (found != edges_.end()) std::ranges::for_each(found->second, visit);
  }
}

void FactBase::mark_partners_changed(Subject subject) {
  for_each_edge(subject, [&](RelationEdge edge) {
    for (const Subject partner : overlapping(edge.other)) {
      mark_changed(partner, Predicate::of(Kind::relation, converse_of(edge.relation)));
    }
  });
}

bool FactBase::has_own(Subject subject, Predicate predicate) const {
  const std::vector<Fact>& facts = facts_[subject];
  if (find_sorted(facts, predicate, &Fact::predicate) != nullptr) return true;
  if (predicate.kind() != Kind::sort) return false;
  // The sorts come first.
  for (const Fact& fact : facts) {
    if (fact.predicate.kind() != Kind::sort) break;
    if (sorts.is_a(fact.predicate.key(), predicate.key())) return true;
  }
  return false;
}

bool FactBase::holds(Subject subject, const Trait& trait) const {
  const Predicate predicate = Predicate::of(trait);
  if (trait.kind == Kind::relation)
    return std::ranges::count(edges_of(subject), trait.key, &RelationEdge::relation) > 0;
  const bool is_a_group = subject.kind == Subject::Kind::group;
  if (trait.kind == Kind::in_group || trait.kind == Kind::in_crowd) {
    if (!is_a_group && subject.kind != Subject::Kind::person) return false;
    const GroupId id = is_a_group ? GroupId{subject.id} : people_[{subject.id}].group;
    return id && (trait.kind == Kind::in_group ? groups_[id].name : groups_[id].crowd) == trait.key;
  }
  if (!is_a_group) return has_own(subject, predicate);
  const std::vector<PersonId>& members = groups_[{subject.id}].members;
  const auto has_it = [&](PersonId id) { return has_own(Subject::of(id), predicate); };
  return needs_all_members(predicate) ? !members.empty() && std::ranges::all_of(members, has_it)
                                      : std::ranges::any_of(members, has_it);
}

bool FactBase::holds(Subject subject, const Claim& claim) const {
  const auto has_trait = [&](const Trait& trait) { return holds(subject, trait); };
  return claim.is_negated != std::ranges::all_of(claim.traits, has_trait);
}

bool FactBase::satisfies(const std::vector<Claim>& claims, Subject subject) const {
  const auto is_true = [&](const Claim& claim) { return holds(subject, claim); };
  return std::ranges::all_of(claims, is_true) && is_present(subject);
}

bool FactBase::is_present(Subject subject) const {
  const auto is_here = [&](PersonId id) { return people_[id].is_present; };
  switch (subject.kind) {
    case Subject::Kind::person: return is_here({subject.id});
    case Subject::Kind::group: return std::ranges::any_of(groups_[{subject.id}].members, is_here);
    default: return true;
  }
}

bool FactBase::has_left(Subject subject) const {
  if (subject.kind == Subject::Kind::group) return groups_[{subject.id}].members.empty();
  return subject.kind == Subject::Kind::person && !people_[{subject.id}].group;
}

bool FactBase::are_together(Subject one, Subject other) const {
  const std::vector<PersonId> ones = people_in(one);
  const std::vector<PersonId> others = people_in(other);
  if (ones.empty() || others.empty()) return false;
  const auto follows = [&](const auto& followers, const auto& leaders) {
    return std::ranges::any_of(followers, [&](PersonId id) {
      return std::ranges::binary_search(leaders, people_[id].beside);
    });
  };
  const Person& first = people_[ones.front()];
  const Person& second = people_[others.front()];
  return (first.stay_place == second.stay_place &&
          (first.stay_place || first.group == second.group)) ||
         follows(ones, others) || follows(others, ones);
}

std::vector<RelationEdge> FactBase::edges_of(Subject subject) const {
  std::vector<RelationEdge> all;
  for_each_edge(subject, [&](RelationEdge edge) {
    if (is_present(edge.other)) all.push_back(edge);
  });
  return all;
}

std::vector<Subject> FactBase::possible_partners_of(Subject subject) const {
  std::vector<Subject> all;
  for_each_edge(subject, [&](RelationEdge edge) {
    std::ranges::copy(overlapping(edge.other), std::back_inserter(all));
  });
  return all;
}

const FactBase::Reading& FactBase::reading(std::uint32_t field) const {
  static const Reading unknown{"", "it has not been looked at yet"};
  return readings_.contains(field) ? readings_.at(field) : unknown;
}

Subject FactBase::group_named(std::uint32_t name) const {
  const auto found = group_named_.find(name);
  return found == group_named_.end() ? Subject() : Subject::of(found->second);
}

Subject FactBase::find(const std::string& name) const {
  constexpr std::string_view prefix = "person ";
  if (const auto key = vocabulary.names().find(fold(name)); key && group_named(*key))
    return group_named(*key);
  const double id =
      name.starts_with(prefix) ? parse_number(name.substr(prefix.size())).value_or(-1) : -1;
  const bool is_known = id >= 0 && id < people_.id_count();
  return is_known ? Subject{Subject::Kind::person, static_cast<std::uint32_t>(id)} : Subject();
}

std::string FactBase::name_of(Subject subject) const {
  if (subject.kind == Subject::Kind::thing) return vocabulary.words().spelling(subject.id);
  if (subject.kind == Subject::Kind::person) return fmt::format("person {}", subject.id);
  if (!subject) return "";
  const Group& group = groups_[{subject.id}];
  if (group.name) return vocabulary.names().spelling(*group.name);
  return group.members.empty() ? "nobody" : name_of(Subject::of(group.members.front()));
}

std::vector<PersonId> FactBase::people_in(Subject subject) const {
  if (subject.kind == Subject::Kind::group) return groups_[{subject.id}].members;
  const PersonId id{subject.id};
  if (subject.kind == Subject::Kind::person && people_[id].group) return {id};
  return {};
}

std::vector<Subject> FactBase::overlapping(Subject subject) const {
  std::vector<Subject> all{subject};
  for (const PersonId id : people_in(subject)) {
    all.push_back(subject.kind == Subject::Kind::group ? Subject::of(id)
                                                       : Subject::of(people_[id].group));
  }
  return all;
}

bool FactBase::contains(Subject subject) const {
  switch (subject.kind) {
    case Subject::Kind::city: return subject.id == 0;
    case Subject::Kind::person: return subject.id < people_.id_count();
    case Subject::Kind::group: return groups_.contains({subject.id});
    case Subject::Kind::thing: return vocabulary.words().contains(subject.id);
  }
  return false;
}

}  // namespace throng::rbbs
