#include "rbbs/service/question_handler.h"

#include <fmt/format.h>

#include <ranges>

#include "base/text.h"
#include "proto/limits.h"
#include "rbbs/answers/answer_text.h"
#include "rbbs/answers/explanation.h"
#include "rbbs/answers/help.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {
namespace {

void add_lines(const Lines& lines, std::string_view indent, proto::Answer& answer) {
  for (const std::string& line : lines) {
    answer.add_lines(line);
    *answer.mutable_text() += answer.text().empty() ? line : fmt::format("\n{}{}", indent, line);
  }
}

void add_facts_and_mind(const Lines& facts, proto::Answer& answer) {
  add_lines(facts, "  ", answer);
  if (answer.whereabouts().has_mind())
    add_lines(describe_mind(answer.whereabouts().mind()), "  ", answer);
}

void reply_with_objects(const proto::Message& question, bool is_in_full, const Request& request) {
  request.ask<proto::ObjectList>(question, [=](const proto::ObjectList& list) {
    proto::Answer answer =
        make_answer(list.tick(), is_in_full ? describe(list.objects(0)) : describe(list));
    *answer.mutable_objects() = list;
    request.reply(answer);
  });
}

void reply_with_status(const Request& request) {
  request.ask<proto::Census>(proto::GetCensus(), [=](const proto::Census& census) {
    request.ask<proto::ClockStatus>(proto::GetClock(), [=](const proto::ClockStatus& clock) {
      proto::Answer answer = make_answer(clock.tick(), describe_run(clock, census));
      *answer.mutable_clock() = clock;
      *answer.mutable_census() = census;
      request.reply(answer);
    });
  });
}

/// Adds the count, and a line such as `3 people are there, among them group G, group H.` The news
/// about a place lists everybody, and the news about a point only those who are near it.
void add_people_present(const proto::PeopleNews& news, bool is_a_point, proto::Answer& answer) {
  constexpr std::size_t max_named = 5;
  std::set<std::uint32_t> groups;
  answer.set_count(0);
  for (const proto::PeopleNews::Person& person : news.people()) {
    if (!is_a_point && person.at().empty()) continue;
    answer.set_count(answer.count() + 1);
    groups.insert(person.group());
  }
  if (answer.count() == 0) return add_lines({"Nobody is there."}, "", answer);
  std::vector<std::string> names;
  for (const proto::PeopleNews::Group& group : news.groups()) {
    if ((is_a_point || groups.contains(group.id())) && !group.name().empty() &&
        names.size() < max_named)
      names.push_back("group " + group.name());
  }
  const std::string count = format_count(answer.count(), "person is", "people are");
  const char* among = names.empty() ? "" : ", among them ";
  add_lines({fmt::format("{} there{}{}.", count, among, fmt::join(names, ", "))}, "", answer);
}

}  // namespace

void QuestionHandler::answer(const Sentence& question, const Request& request) const {
  using Verb = Sentence::Verb;
  switch (question.verb) {
    case Verb::where: return find(*question.about.to_address(), request, [](proto::Answer&) {});
    case Verb::why_here: return explain_whereabouts(question.about, request);
    case Verb::why_not_fired: return explain_rule(question, request);
    case Verb::how_many: return count(question.about, request);
    case Verb::what_is_at: return describe_spot(question.spot, request);
    case Verb::describe: return describe_facts(question.about, request);
    case Verb::describe_object:
    case Verb::list_objects: {
      proto::ListObjects wanted;
      wanted.set_what(question.name);
      wanted.set_by_name(question.verb == Sentence::Verb::describe_object);
      return reply_with_objects(wanted, wanted.by_name(), request);
    }
    case Verb::find_object: return find_object(question, request);
    case Verb::list_groups: return list_groups(question.name, request);
    case Verb::list_rules: return request.reply(list_rules());
    case Verb::status: return reply_with_status(request);
    default: return request.reply(make_answer(service_.tick(), help_on(question.name)));
  }
}

void QuestionHandler::find(const proto::Who& who, const Request& request,
                           const Amend& amend) const {
  proto::GetWhereabouts question;
  *question.mutable_who() = who;
  request.ask<proto::Whereabouts>(question, [=, this](proto::Whereabouts found) {
    const auto start = found.absence().starts_with("there is no")
                           ? validator_.pending_start_of(who.group())
                           : std::nullopt;
    if (start) {
      *found.mutable_position() = *start;
      found.set_doing("expected");
    } else if (!found.absence().empty()) {
      throw InputError("{}", found.absence());
    }
    std::string subject =
        who.has_group() && !found.group().empty() ? "group " + found.group() : describe(who);
    subject.front() = static_cast<char>(std::toupper(subject.front()));
    const std::string* outcome = order_outcomes_.find(who);
    std::string after = found.control() == "reacting" ? " It is reacting to an event."
                        : outcome == nullptr          ? ""
                                                      : " " + *outcome;
    if (found.waiting().starts_with("waits for a way"))
      after += fmt::format(" It {}.", found.waiting());
    proto::Locate spot;
    *spot.mutable_point() = found.position();
    request.ask<proto::Location>(spot, [=](const proto::Location& location) {
      const std::string text =
          fmt::format("{} is {}{} {}.{}", subject, describe_activity(found),
                      found.doing() == "inside" ? "" : " at", describe_location(location), after);
      proto::Answer answer = make_answer(found.tick(), text);
      *answer.mutable_location() = location;
      *answer.mutable_whereabouts() = found;
      amend(answer);
      request.reply(answer);
    });
  });
}

Subject QuestionHandler::subject_of(const Noun& who) const {
  return engine_.fact_base().find(who.kind == Noun::Kind::person ? fmt::format("person {}", who.key)
                                                                 : who.name);
}

void QuestionHandler::explain_whereabouts(const Noun& who, const Request& request) const {
  if (who.kind == Noun::Kind::crowd)
    throw InputError("each group of a crowd has its own reasons; ask about a group or a person");
  find(*who.to_address(), request, [=, this](proto::Answer& answer) {
    const proto::Whereabouts& found = answer.whereabouts();
    const Subject subject = subject_of(who);
    Lines lines = subject ? explain_history(engine_, subject) : Lines();
    if (found.has_mind()) std::ranges::move(explain_mind(found.mind()), std::back_inserter(lines));
    if (found.control() == "taken over") lines.emplace_back("An operator has taken it over.");
    const std::string plan = ", and follows its own plan or that of crowd " + found.crowd();
    if (found.control() == "autonomous" && !found.has_mind())
      lines.push_back("It has no order just now" + (found.crowd().empty() ? "" : plan) + ".");
    if (found.control() == "guided" && lines.empty())
      lines.emplace_back("It follows an order that no rule gave.");
    if (!found.goal().empty()) lines.push_back(fmt::format("Its goal is {}.", found.goal()));
    if (found.eagerness() > 0)
      lines.push_back(fmt::format("Its eagerness is {:g}.", found.eagerness()));
    if (!found.waiting().empty()) lines.push_back(fmt::format("Just now: {}.", found.waiting()));
    add_lines(lines, "  ", answer);
  });
}

void QuestionHandler::explain_rule(const Sentence& question, const Request& request) const {
  const Rule& accepted = validator_.rule_set().rule_named(question.name);
  const std::vector<Rule>& running = engine_.rule_set().rules;
  const auto rule = std::ranges::find(running, accepted.key, &Rule::key);
  const Subject subject = question.about.is_named() ? subject_of(question.about) : Subject();
  if (question.about.kind == Noun::Kind::crowd) throw InputError("ask about a group or a person");
  if (question.about.is_named() && !subject && engine_.is_awake())
    throw InputError("there is no {}", describe(*question.about.to_address()));
  proto::Answer answer = make_answer(service_.tick(), "");
  const Lines not_yet{fmt::format("Rule {} joins the base at the next tick.", accepted.title())};
  add_lines(rule == running.end() ? not_yet : explain_not_fired(engine_, *rule, subject), "",
            answer);
  request.reply(answer);
}

void QuestionHandler::describe_facts(const Noun& who, const Request& request) const {
  if (who.kind == Noun::Kind::crowd)
    throw InputError("ask about a group or a person, or say `how many people are in crowd {}`",
                     who.name);
  if (who.kind == Noun::Kind::thing) {
    const auto word = engine_.fact_base().vocabulary.words().find(stem_of(who.name));
    const Lines facts =
        word ? list_facts(engine_, engine_.fact_base(), Subject::thing(*word)) : Lines();
    const std::string unknown = fmt::format(
        "The rules know nothing of \"{0}\". For an object, say `describe object {0}`.", who.name);
    proto::Answer answer = make_answer(service_.tick(), facts.empty() ? unknown : "");
    add_lines(facts, "", answer);
    return request.reply(answer);
  }
  proto::GetPeople question;
  *question.mutable_who() = *who.to_address();
  if (const Subject subject = subject_of(who); subject)
    return find(*who.to_address(), request, [=, this](proto::Answer& answer) {
      add_facts_and_mind(list_facts(engine_, engine_.fact_base(), subject), answer);
    });
  request.ask<proto::PeopleNews>(question, [=, this](const proto::PeopleNews& news) {
    FactBase fresh_facts(service_.run().seed());
    fresh_facts.apply(news);
    const Subject subject = who.kind == Noun::Kind::person ? Subject::of(PersonId{who.key})
                                                           : fresh_facts.find(who.name);
    const Lines facts = list_facts(engine_, fresh_facts, subject);
    find(*who.to_address(), request, std::bind_front(add_facts_and_mind, facts));
  });
}

// The engine tracks only the places that rules name, so this updates a copy of the fact base.
void QuestionHandler::count(Noun noun, const Request& request) const {
  const auto known = std::make_shared<FactBase>(engine_.fact_base());
  const StringInterner& watched = engine_.fact_base().vocabulary.places();
  Resolver(known->vocabulary, engine_.rule_set().glossary, &directory_.names())
      .resolve_qualifiers(noun);
  for (const Claim& claim : noun.qualifiers) {
    for (const Trait& trait : claim.traits) {
      if (trait.kind == Trait::Kind::coming_from &&
          !(engine_.is_awake() && watched.contains(trait.key)))
        throw InputError("who comes from a place is known only if some rule names it");
    }
  }
  proto::GetPeople question;
  for (const std::string& place : known->vocabulary.places().words()) {
    question.add_places(place);
  }
  request.ask<proto::PeopleNews>(question, [=](const proto::PeopleNews& news) {
    known->apply(news);
    const auto is_counted = [&](const auto& item) {
      return known->satisfies(noun.qualifiers, {kind_of(noun), item.id()});
    };
    const std::size_t total = noun.are_groups ? std::ranges::count_if(news.groups(), is_counted)
                                              : std::ranges::count_if(news.people(), is_counted);
    const std::string text = noun.are_groups ? format_count(total, "group", "groups")
                                             : format_count(total, "person", "people");
    proto::Answer answer = make_answer(news.tick(), text + ".");
    answer.set_count(static_cast<std::uint32_t>(total));
    request.reply(answer);
  });
}

void QuestionHandler::describe_spot(const proto::Spot& spot, const Request& request) const {
  constexpr float nearby = 10;
  proto::Locate where;
  *where.mutable_point() = directory_.point_of(spot);
  proto::GetPeople who;
  if (spot.has_point()) {
    *who.mutable_near() = where.point();
    who.set_radius(nearby);
  } else {
    who.add_places(spot.place());
  }
  proto::ListObjects what;
  *what.mutable_near() = where.point();
  what.set_radius(nearby);
  request.ask<proto::Location>(where, [=](const proto::Location& location) {
    request.ask<proto::PeopleNews>(who, [=](const proto::PeopleNews& news) {
      request.ask<proto::ObjectList>(what, [=](const proto::ObjectList& objects) {
        proto::Answer answer = make_answer(news.tick(), describe_location(location) + ".");
        add_people_present(news, spot.has_point(), answer);
        if (objects.total() > 0) *answer.mutable_text() += "\n" + describe(objects);
        *answer.mutable_location() = location;
        *answer.mutable_objects() = objects;
        request.reply(answer);
      });
    });
  });
}

void QuestionHandler::find_object(const Sentence& question, const Request& request) const {
  proto::FindObjects search;
  search.set_what(question.name);
  if (!question.about.is_named()) {
    *search.mutable_near() = directory_.point_of(question.spot);
    return reply_with_objects(search, false, request);
  }
  proto::GetWhereabouts where;
  *where.mutable_who() = *question.about.to_address();
  request.ask<proto::Whereabouts>(where, [=](const proto::Whereabouts& found) {
    if (!found.absence().empty()) throw InputError("{}", found.absence());
    proto::FindObjects group_search = search;
    *group_search.mutable_near() = found.departure();
    for (auto left = std::min(found.size(), proto::max_group_size); left > 0; --left) {
      group_search.add_people(found.physique());
    }
    reply_with_objects(group_search, false, request);
  });
}

void QuestionHandler::list_groups(const std::string& part_of_name, const Request& request) const {
  proto::ListGroups question;
  question.set_name(part_of_name);
  question.set_with_total(true);
  request.ask<proto::GroupList>(question, [=, this](const proto::GroupList& list) {
    proto::Answer answer = make_answer(service_.tick(), list.total() == 0 ? "There is none." : "");
    for (int index = 0; index < list.names_size(); ++index) {
      const std::string size = format_count(list.sizes(index), "person", "people");
      add_lines({fmt::format("{}: {}", list.names(index), size)}, "", answer);
    }
    if (const auto more = list.total() - list.names_size(); more > 0)
      *answer.mutable_text() +=
          fmt::format("\nand {} more; narrow it down with `list groups named ...`", more);
    answer.set_count(list.total());
    request.reply(answer);
  });
}

proto::Answer QuestionHandler::list_rules() const {
  constexpr int max_listed = 500;
  const std::vector<Rule>& rules = validator_.rule_set().rules;
  std::map<std::string_view, std::uint64_t> firings;
  for (const Rule& rule : engine_.rule_set().rules) {
    firings[rule.key] = engine_.state().rule_states[rule.id].firings;
  }
  proto::Answer answer = make_answer(service_.tick(), "");
  std::vector<std::pair<Rule::Index, std::size_t>> pending;
  for (auto index = static_cast<Rule::Index>(rules.size()); index-- > 0;) {
    if (!rules[index].parent_index) pending.emplace_back(index, 0);
  }
  while (!pending.empty() && answer.lines_size() < max_listed) {
    const auto [index, depth] = pending.back();
    pending.pop_back();
    const Rule& rule = rules[index];
    add_lines({fmt::format("{:{}}{} ({}): fired {}", "", 2 * depth, rule.title(),
                           rule.source.empty() ? "typed" : rule.source,
                           format_count(firings[rule.key], "time", "times"))},
              "", answer);
    for (const Rule::Index child : rule.children | std::views::reverse) {
      pending.emplace_back(child, depth + 1);
    }
  }
  if (!pending.empty())
    *answer.mutable_text() += fmt::format("\nand {} more", rules.size() - max_listed);
  answer.set_count(static_cast<std::uint32_t>(rules.size()));
  return answer;
}

}  // namespace throng::rbbs
