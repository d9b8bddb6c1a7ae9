#include "rbbs/engine/knowledge.h"

#include "base/error.h"
#include "base/text.h"

namespace throng::rbbs {
namespace {

using News = proto::PeopleNews;
using Aspect = Trait::Kind;

/// Predicates from this one on are observed by CROWD. Lower ones are facts that rules set.
constexpr Topic first_observed = Topic::of(Aspect::in);

/// Whether the predicate holds for a group only if it holds for every member.
bool needs_everybody(Topic topic) {
  const Aspect kind = topic.kind();
  return kind == Aspect::in || kind == Aspect::at || kind == Aspect::indoors ||
         (kind == Aspect::doing && topic.key() != word::walking);
}

std::uint32_t converse_of(std::uint32_t relation) {
  const bool is_a_call = relation == word::caller || relation == word::callee;
  return is_a_call ? word::caller + word::callee - relation : relation;
}

}  // namespace

void Knowledge::take(const News& news) {
  for (const News::Group& wire : news.groups()) {
    if (!groups_.contains({wire.id()})) groups_.resize(wire.id() + 1);
    Group& group = groups_[{wire.id()}];
    if (!wire.crowd().empty()) group.crowd = vocabulary.name(wire.crowd());
    if (wire.name().empty()) continue;
    group.name = vocabulary.name(wire.name());
    group_named_[*group.name] = {wire.id()};
  }
  for (const News::Person& person : news.people()) {
    take(person, news.tick());
  }
  for (const bool is_on : {false, true}) {
    for (const std::string& event : is_on ? news.events_started() : news.events_ended()) {
      set(Subject::thing(vocabulary.word(event)), Topic::of(Aspect::state, word::on), is_on,
          {{}, news.tick()});
    }
  }
}

void Knowledge::take(const proto::ObjectNews& news) {
  for (const proto::ObjectNews::Reading& reading : news.readings()) {
    readings_[reading.field()] = {reading.value().SerializeAsString(), reading.absence()};
  }
}

void Knowledge::take(const News::Person& news, Tick tick) {
  const PersonId id{news.id()};
  const Subject subject = Subject::of(id);
  if (!people_.contains(id)) people_.resize(id.value + 1);
  const bool has_left = news.presence() == News::GONE;
  if (!has_left && !people_[id].group) give_sorts(id, news, tick);
  const GroupId group = has_left ? GroupId() : GroupId{news.group()};
  const bool is_present = !has_left && news.presence() != News::EXPECTED;
  if (people_[id].group != group || people_[id].is_present != is_present) {
    note_change_for_partners(subject);
    move(id, group);
    people_[id].is_present = is_present;
    note_change(subject, presence);
    note_change_for_partners(subject);
  }
  keep_company(id, news.has_stay() ? PlaceId{news.stay()} : PlaceId(),
               news.has_beside() ? PersonId{news.beside()} : PersonId());
  if (has_left) {
    facts_.edit(subject) = {};
  } else {
    replace_observed(subject, topics_in(news), tick);
    take_moods(news, tick);
  }
}

void Knowledge::move(PersonId id, GroupId to) {
  const GroupId from = std::exchange(people_[id].group, to);
  if (from == to) return;
  if (from) std::erase(groups_[from].members, id);
  if (to) groups_[to].members.insert(std::ranges::lower_bound(groups_[to].members, id), id);
  if (from) note_change(Subject::of(from), presence);
}

void Knowledge::give_sorts(PersonId id, const News::Person& news, Tick tick) {
  const auto give = [&](std::uint32_t sort) {
    set_own(Subject::of(id), Topic::of(Aspect::sort, sort), true, {{}, tick});
  };
  if (news.physique() == "senior") give(word::senior);
  if (news.physique() == "child") {
    give(word::child);
  } else {
    give(Random(seed_, id.value, 0, "man or woman").below(2) == 0 ? word::man : word::woman);
  }
  if (!news.sort().empty()) give(vocabulary.word(news.sort()));
}

std::vector<Topic> Knowledge::topics_in(const News::Person& news) {
  std::vector<Topic> topics;
  const auto add_if = [&](bool holds, Aspect kind, std::uint32_t key) {
    if (holds) topics.push_back(Topic::of(kind, key));
  };
  for (const auto& [kind, places] : {std::pair{Aspect::in, &news.in()},
                                     {Aspect::at, &news.at()},
                                     {Aspect::going_to, &news.going_to()}}) {
    for (const std::uint32_t place : *places) {
      topics.push_back(Topic::of(kind, place));
    }
  }
  // A walker is "coming from" every place that they have been at since they last stood still.
  const bool walks = news.doing() == News::WALKING;
  for (const Fact& fact : facts_[Subject::of(PersonId{news.id()})]) {
    const Aspect kind = fact.topic.kind();
    add_if(walks && (kind == Aspect::at || kind == Aspect::coming_from), Aspect::coming_from,
           fact.topic.key());
  }
  add_if(news.doing() != News::NOTHING, Aspect::doing, int{word::walking} + news.doing() - 1);
  add_if(news.follows(), Aspect::doing, word::following);
  add_if(news.heading() != News::NOWHERE, Aspect::heading, int{word::north} + news.heading() - 1);
  add_if(news.hurries(), Aspect::manner, word::quickly);
  add_if(true, Aspect::manner, news.has_company() ? word::together : word::alone);
  add_if(news.presence() != News::EXPECTED, Aspect::indoors,
         news.presence() == News::INDOORS ? word::indoors : word::outdoors);
  if (news.has_object()) {
    topics.push_back(Topic::of(Aspect::using_object, vocabulary.word(news.object().name())));
    topics.push_back(Topic::of(Aspect::using_object, vocabulary.word(news.object().kind())));
  }
  return topics;
}

void Knowledge::replace_observed(Subject person, std::vector<Topic> topics, Tick tick) {
  std::ranges::sort(topics);
  topics.erase(std::unique(topics.begin(), topics.end()), topics.end());
  std::erase_if(facts_.edit(person), [&](const Fact& fact) {
    const bool is_over =
        fact.topic >= first_observed && !std::ranges::binary_search(topics, fact.topic);
    if (is_over) note_change(person, fact.topic);
    return is_over;
  });
  for (const Topic topic : topics) {
    set_own(person, topic, true, {{}, tick});
  }
}

// Only changes are applied, or news that predates a rule's action would undo that action.
void Knowledge::take_moods(const News::Person& news, Tick tick) {
  const PersonId id{news.id()};
  const auto before = std::exchange(people_[id].moods, {});
  for (const bool holds : {false, true}) {
    for (const std::string& mood : holds ? news.moods() : news.absent_moods()) {
      const auto told = people_[id].moods.emplace_back(vocabulary.word(mood), holds);
      if (std::ranges::count(before, told) == 0)
        set_own(Subject::of(id), Topic::of(Aspect::mood, told.first), holds, {{}, tick});
    }
  }
}

void Knowledge::keep_company(PersonId id, PlaceId stay, PersonId beside) {
  Person& person = people_[id];
  if (person.stay == stay && person.beside == beside) return;
  for (const PersonId concerned : {id, person.beside, beside}) {
    if (people_.contains(concerned)) note_change(Subject::of(concerned), Topic::of(Aspect::with));
  }
  person.stay = stay;
  person.beside = beside;
}

void Knowledge::set(Subject subject, Topic topic, bool holds, Origin origin) {
  if (subject.kind == Subject::Kind::thing) return set_own(subject, topic, holds, origin);
  for (const PersonId id : people_in(subject)) {
    set_own(Subject::of(id), topic, holds, origin);
  }
}

void Knowledge::set_own(Subject subject, Topic topic, bool holds, Origin origin) {
  const bool is_a_sort = topic.kind() == Aspect::sort;
  if (holds && is_a_sort) {
    for (const std::uint32_t other : {word::man, word::woman, word::child}) {
      const auto is_this = [&](std::uint32_t sort) { return sorts.is_a(topic.key(), sort); };
      if (!is_this(other) && (is_this(word::man) || is_this(word::woman) || is_this(word::child)))
        set_own(subject, Topic::of(Aspect::sort, other), false, origin);
    }
  }
  if (!holds && !has_own(subject, topic)) return;
  std::vector<Fact>& facts = facts_.edit(subject);
  if (holds) {
    const auto place = std::ranges::lower_bound(facts, topic, {}, &Fact::topic);
    if (place != facts.end() && place->topic == topic) return;
    facts.insert(place, {topic, origin});
    return note_change(subject, topic);
  }
  // Removing a sort also removes the sorts that derive from it.
  std::erase_if(facts, [&](const Fact& fact) {
    const bool ends = fact.topic == topic || (is_a_sort && fact.topic.kind() == Aspect::sort &&
                                              sorts.is_a(fact.topic.key(), topic.key()));
    if (ends) note_change(subject, fact.topic);
    return ends;
  });
}

void Knowledge::set(Subject subject, Tie tie, bool holds) {
  const auto set_one_way = [&](Subject from, std::uint32_t relation, Subject to) {
    std::vector<Tie>& ties = ties_[from];
    const Tie entry{relation, to};
    std::erase(ties, entry);
    if (holds) ties.insert(std::ranges::lower_bound(ties, entry), entry);
    if (ties.empty()) ties_.erase(from);
    for (const Subject concerned : overlapping(from)) {
      note_change(concerned, Topic::of(Aspect::relation, relation));
    }
  };
  if (subject == tie.other) return;
  set_one_way(subject, tie.relation, tie.other);
  set_one_way(tie.other, converse_of(tie.relation), subject);
}

void Knowledge::note_change_for_partners(Subject subject) {
  if (ties_.empty()) return;
  for (const Subject each : overlapping(subject)) {
    const auto found = ties_.find(each);
    if (found == ties_.end()) continue;
    for (const Tie tie : found->second) {
      for (const Subject partner : overlapping(tie.other)) {
        note_change(partner, Topic::of(Aspect::relation, converse_of(tie.relation)));
      }
    }
  }
}

void Knowledge::note_change(Subject subject, Topic topic) {
  if (topic.kind() != Aspect::sort || !sorts.contains(topic.key()))
    return changes_.push_back({subject, topic});
  for (const std::uint32_t sort : sorts.lineages().at(topic.key())) {
    changes_.push_back({subject, Topic::of(Aspect::sort, sort)});
  }
}

bool Knowledge::has_own(Subject subject, Topic topic) const {
  for (const Fact& fact : facts_[subject]) {
    if (fact.topic == topic) return true;
    if (fact.topic.kind() > topic.kind()) break;
    if (topic.kind() == Aspect::sort && sorts.is_a(fact.topic.key(), topic.key())) return true;
  }
  return false;
}

bool Knowledge::holds(Subject subject, const Trait& trait) const {
  const Topic topic = Topic::of(trait);
  if (trait.kind == Aspect::relation) {
    const std::vector<Tie> ties = ties_of(subject);
    return std::ranges::find(ties, trait.key, &Tie::relation) != ties.end();
  }
  const bool is_a_group = subject.kind == Subject::Kind::group;
  if (trait.kind == Aspect::in_group || trait.kind == Aspect::in_crowd) {
    if (!is_a_group && subject.kind != Subject::Kind::person) return false;
    const GroupId id = is_a_group ? GroupId{subject.id} : people_[{subject.id}].group;
    return id &&
           (trait.kind == Aspect::in_group ? groups_[id].name : groups_[id].crowd) == trait.key;
  }
  if (!is_a_group) return has_own(subject, topic);
  const std::vector<PersonId>& members = groups_[{subject.id}].members;
  const auto has_it = [&](PersonId id) { return has_own(Subject::of(id), topic); };
  return needs_everybody(topic) ? !members.empty() && std::ranges::all_of(members, has_it)
                                : std::ranges::any_of(members, has_it);
}

bool Knowledge::holds(Subject subject, const Claim& claim) const {
  return claim.is_denied != std::ranges::all_of(claim.traits, [&](const Trait& trait) {
           return holds(subject, trait);
         });
}

bool Knowledge::is_present(Subject subject) const {
  const auto is_here = [&](PersonId id) { return people_.contains(id) && people_[id].is_present; };
  switch (subject.kind) {
    case Subject::Kind::person: return is_here({subject.id});
    case Subject::Kind::group: return std::ranges::any_of(groups_[{subject.id}].members, is_here);
    default: return true;
  }
}

bool Knowledge::are_together(Subject one, Subject other) const {
  const std::vector<PersonId> ones = people_in(one);
  const std::vector<PersonId> others = people_in(other);
  if (ones.empty() || others.empty()) return false;
  const auto trails = [&](const std::vector<PersonId>& followers,
                          const std::vector<PersonId>& leaders) {
    return std::ranges::any_of(followers, [&](PersonId id) {
      return std::ranges::binary_search(leaders, people_[id].beside);
    });
  };
  const Person& first = people_[ones.front()];
  const Person& second = people_[others.front()];
  return (first.stay == second.stay && (first.stay || first.group == second.group)) ||
         trails(ones, others) || trails(others, ones);
}

std::vector<Tie> Knowledge::ties_of(Subject subject) const {
  std::vector<Tie> all;
  if (ties_.empty()) return all;
  for (const Subject each : overlapping(subject)) {
    const auto found = ties_.find(each);
    if (found == ties_.end()) continue;
    std::ranges::copy_if(found->second, std::back_inserter(all),
                         [&](Tie tie) { return is_present(tie.other); });
  }
  return all;
}

std::vector<Subject> Knowledge::whose_partner(Subject subject) const {
  std::vector<Subject> all;
  if (ties_.empty()) return all;
  for (const Subject each : overlapping(subject)) {
    const auto found = ties_.find(each);
    if (found == ties_.end()) continue;
    for (const Tie tie : found->second) {
      std::ranges::copy(overlapping(tie.other), std::back_inserter(all));
    }
  }
  return all;
}

const Knowledge::Reading& Knowledge::reading(std::uint32_t field) const {
  static const Reading unknown{"", "it has not been looked at yet"};
  return readings_.contains(field) ? readings_.at(field) : unknown;
}

Subject Knowledge::group_named(std::uint32_t name) const {
  const auto found = group_named_.find(name);
  return found == group_named_.end() ? Subject() : Subject::of(found->second);
}

Subject Knowledge::find(const std::string& name) const {
  constexpr std::string_view prefix = "person ";
  if (const auto key = vocabulary.names().find(fold(name)); key && group_named(*key))
    return group_named(*key);
  const double id =
      name.starts_with(prefix) ? parse_number(name.substr(prefix.size())).value_or(-1) : -1;
  const bool is_known = id >= 0 && id < static_cast<double>(people_.size());
  return is_known ? Subject{Subject::Kind::person, static_cast<std::uint32_t>(id)} : Subject();
}

std::string Knowledge::name_of(Subject subject) const {
  if (subject.kind == Subject::Kind::thing) return vocabulary.words().spelling(subject.id);
  if (subject.kind == Subject::Kind::person) return fmt::format("person {}", subject.id);
  if (!subject) return "";
  const Group& group = groups_[{subject.id}];
  if (group.name) return vocabulary.names().spelling(*group.name);
  return group.members.empty() ? "nobody" : name_of(Subject::of(group.members.front()));
}

std::vector<PersonId> Knowledge::people_in(Subject subject) const {
  if (subject.kind == Subject::Kind::group) return groups_[{subject.id}].members;
  const PersonId id{subject.id};
  if (subject.kind == Subject::Kind::person && people_.contains(id) && people_[id].group)
    return {id};
  return {};
}

std::vector<Subject> Knowledge::overlapping(Subject subject) const {
  std::vector<Subject> all{subject};
  for (const PersonId id : people_in(subject)) {
    all.push_back(subject.kind == Subject::Kind::group ? Subject::of(id)
                                                       : Subject::of(people_[id].group));
  }
  return all;
}

}  // namespace throng::rbbs
