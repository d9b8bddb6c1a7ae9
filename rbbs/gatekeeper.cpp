#include "rbbs/gatekeeper.h"

#include "base/text.h"
#include "proto/limits.h"
#include "rbbs/engine/doubts.h"
#include "rbbs/wording.h"

namespace throng::rbbs {
namespace {

/// Returns the name of the group that an order creates, or "" if it creates none.
const std::string& new_group_in(const proto::Order& order) {
  return order.has_create() ? order.who().group() : order.split().new_group();
}

/// Whether an order only says to go to one named place.
bool is_plain(const proto::Order& order) {
  if (order.go().goals_size() != 1 || !order.go().goals(0).at().has_place()) return false;
  const proto::Goal& goal = order.go().goals(0);
  return !goal.has_formation() && !goal.has_action() && !goal.has_stay() && !goal.has_weight();
}

/// Returns an order that CROWD can check in place of the action. A subject that only the engine can
/// resolve becomes `everybody`. A non-order becomes `release`, which only needs people to exist.
proto::Order stand_in_for(const Deed& deed) {
  proto::Order order = deed.order;
  if (order.what_case() == proto::Order::WHAT_NOT_SET) order.set_release(true);
  if (const auto who = deed.who.who()) {
    *order.mutable_who() = *who;
  } else if (order.has_add()) {
    order.set_release(true);
  }
  if (!order.has_who()) order.mutable_who()->set_everybody(true);
  if (proto::Who* leader = leader_in(order); leader != nullptr && deed.other.who()) {
    *leader = *deed.other.who();
  } else if (leader != nullptr) {
    order.set_release(true);
  }
  return order;
}

std::string acknowledgement_of(const Sentence& sentence) {
  const Statement& said = sentence.statement;
  if (sentence.verb == Sentence::Verb::order) return describe(sentence.order);
  if (sentence.verb == Sentence::Verb::command) return describe(sentence.command);
  if (sentence.verb == Sentence::Verb::change) return describe_change(sentence.change);
  if (!said.forgets.empty()) return fmt::format("Forgetting rule \"{}\".", said.forgets);
  if (!said.sort.empty()) return fmt::format("Adding the sort {}.", said.sort);
  const std::string under = said.parent.empty() ? "" : fmt::format(" under \"{}\"", said.parent);
  if (!said.name.empty()) return fmt::format("Adding rule \"{}\"{}.", said.name, under);
  if (!under.empty()) return fmt::format("Adding that rule{}.", under);
  if (said.schedule) return "Adding that to the schedule.";
  return is_lasting(said) ? "Adding that rule." : "Making it so.";
}

void add_doubts(std::span<const Rule> rules, const Book& book, proto::Answer& answer) {
  for (const std::string& doubt : doubts_about(rules, book)) {
    *answer.mutable_text() += "\nBut " + doubt;
  }
}

std::vector<Rule> rules_of(const Book& book, auto&& is_wanted) {
  std::vector<Rule> found;
  std::ranges::copy_if(book.rules, std::back_inserter(found), is_wanted);
  return found;
}

}  // namespace

Gatekeeper::Gatekeeper(proto::Service& service, const Directory& directory, Library library)
    : service_(service), directory_(directory), library_(std::move(library)) {
  adopt(library_);
  read_journal();
}

void Gatekeeper::read_journal() {
  for (const proto::Post& command : service_.journal()) {
    const bool is_to_come = command.tick() >= service_.tick();
    if (command.type() == proto::type_of<proto::RuleFile>() && is_to_come) {
      try {
        Library changed = library_;
        changed.load(proto::parse<proto::RuleFile>(command.payload()));
        adopt(std::move(changed));
      } catch (const InputError&) {
        continue;  // The file needs another service's rules, which are yet to be posted again.
      }
    }
    if (command.type() != proto::type_of<proto::Sentence>()) continue;
    const Sentence sentence = parse_sentence(proto::parse<proto::Sentence>(command.payload()));
    if (is_lasting(sentence.statement)) {
      if (is_to_come) note(sentence.statement);
      continue;
    }
    for (const Deed& deed : sentence.statement.deeds) {
      if (deed.kind == Deed::Kind::change) note_promise(deed.change);
      if (deed.kind == Deed::Kind::order) note_promise(stand_in_for(deed));
    }
  }
}

void Gatekeeper::adopt(Library library) {
  Vocabulary vocabulary;
  book_ = Book(library, vocabulary, &directory_.names());
  vocabulary_ = std::move(vocabulary);
  library_ = std::move(library);
}

void Gatekeeper::note(const Statement& statement) {
  if (!is_lasting(statement)) return;
  try {
    Library changed = library_;
    changed.take(statement);
    adopt(std::move(changed));
  } catch (const InputError&) {
    return;  // The statement clashes with a pending one, which will then be refused.
  }
}

void Gatekeeper::admit(const proto::Sentence& said, const Sentence& sentence,
                       const Request& request) {
  proto::Answer answer = make_answer(0, acknowledgement_of(sentence));
  answer.set_rule(sentence.statement.name);
  if (service_.connection().origin().has_applied_at()) return submit(said, answer, request);
  if (is_lasting(sentence.statement)) {
    Library changed = library_;
    changed.take(sentence.statement);
    adopt(std::move(changed));
    add_doubts(
        rules_of(book_, [&](const Rule& rule) { return rule.text == sentence.statement.text; }),
        book_, answer);
    return submit(said, answer, request);
  }
  Vocabulary scratch = vocabulary_;
  const Rule errand =
      Resolver(scratch, book_.glossary, &directory_.names()).resolve(sentence.statement, nullptr);
  if (sentence.verb == Sentence::Verb::statement) add_doubts({&errand, 1}, book_, answer);
  check(std::make_shared<const Rule>(errand), 0, request, [=] { submit(said, answer, request); });
}

void Gatekeeper::admit(const proto::RuleFile& file, const Request& request) {
  if (file.text().size() > proto::largest_rule_file)
    throw InputError("{}: a rule file can have at most {} KiB", name_of(file),
                     proto::largest_rule_file >> 10);
  if (name_of(file).empty()) throw InputError("a rule file needs a name");
  if (!service_.connection().origin().has_applied_at()) {
    Library changed = library_;
    changed.load(file);
    adopt(std::move(changed));
  }
  const std::string size = counted(parse_rule_file(file).size(), "sentence", "sentences");
  proto::Answer answer = make_answer(0, fmt::format("Loading {}, with {}.", name_of(file), size));
  add_doubts(
      rules_of(book_,
               [&](const Rule& rule) { return rule.source.starts_with(name_of(file) + ":"); }),
      book_, answer);
  submit(file, answer, request);
}

void Gatekeeper::check(const std::shared_ptr<const Rule>& errand, std::size_t deed,
                       const Request& request, const Then& then) {
  if (deed == errand->deeds.size()) return then();
  check(errand->deeds[deed], request, [=, this] { check(errand, deed + 1, request, then); });
}

void Gatekeeper::check(const Deed& deed, const Request& request, const Then& then) {
  if (deed.kind == Deed::Kind::change) return check(deed.change, request, then);
  if (deed.kind == Deed::Kind::command) {
    proto::CheckObjectCommand question;
    *question.mutable_command() = deed.command;
    return request.ask<proto::Done>(question, [then](const proto::Done&) { then(); });
  }
  const proto::Order order = stand_in_for(deed);
  if (!deed.other.is_named() || order.go().has_follow()) return check(order, request, then);
  check(stand_in_for({.who = deed.other}), request, [=, this] { check(order, request, then); });
}

void Gatekeeper::check(const proto::Order& order, const Request& request, const Then& then) {
  // RBBS already knows the group and the place, so CROWD need not be asked.
  if (is_plain(order) && order.who().has_group() &&
      promised_groups_.contains(fold(order.who().group())))
    return then();
  proto::CheckOrder question;
  *question.mutable_order() = order;
  question.set_minds_promised(service_.tick() < minds_promised_until_);
  for (const std::string& name :
       {order.who().group(), order.merge_into(), order.go().follow().group(),
        order.set().plan().follow().group()}) {
    if (promised_groups_.contains(fold(name))) question.add_promised(name);
  }
  if (order.has_start_event() &&
      std::ranges::count(book_.events(), fold(order.start_event().name())) > 0)
    question.add_promised(order.start_event().name());
  request.ask<proto::Done>(question, [=, this](const proto::Done&) {
    if (!note_promise(order))
      throw InputError("there is a group named {} already", new_group_in(order));
    then();
  });
}

void Gatekeeper::check(const proto::Change& change, const Request& request, const Then& then) {
  const auto accept = [=, this](const proto::Done&) {
    note_promise(change);
    then();
  };
  // CITY may not yet have received the change that is to be lifted, or an earlier lifting of it.
  const auto promise = promised_changes_.find({change.kind(), fold(unquoted(change.name()))});
  if (change.lifts() && promise != promised_changes_.end()) {
    if (promise->second.is_in_force) return accept({});
    if (promise->second.tick + proto::window_ticks >= service_.tick())
      throw InputError("\"{}\" is being lifted already", unquoted(change.name()));
  }
  request.ask<proto::Done>(change, accept);
}

bool Gatekeeper::note_promise(const proto::Order& order) {
  if (order.set().has_mind() || order.has_add())
    minds_promised_until_ = service_.tick() + 2 * proto::window_ticks;
  if (order.has_merge_into() || (order.has_remove() && order.remove() == 0))
    promised_groups_.erase(fold(order.who().group()));
  if (new_group_in(order).empty()) return true;
  return promised_groups_.emplace(fold(new_group_in(order)), spot_of(order.create())).second;
}

void Gatekeeper::note_promise(const proto::Change& change) {
  promised_changes_[{change.kind(), fold(unquoted(change.name()))}] = {!change.lifts(),
                                                                       service_.tick()};
}

std::optional<proto::Point> Gatekeeper::promised_start_of(const std::string& group) const {
  const auto found = promised_groups_.find(fold(group));
  if (found == promised_groups_.end() ||
      (!found->second.has_point() && found->second.place().empty()))
    return std::nullopt;
  return directory_.point_of(found->second);
}

void Gatekeeper::submit(const proto::Message& command, const proto::Answer& answer,
                        const Request& request) {
  proto::Submit submission;
  submission.mutable_command()->set_type(command.GetTypeName());
  submission.mutable_command()->set_payload(command.SerializeAsString());
  request.ask<proto::ClockStatus>(submission, [=](const proto::ClockStatus& stamp) {
    proto::Answer stamped = answer;
    stamped.set_tick(stamp.tick());
    request.reply(stamped);
  });
}

}  // namespace throng::rbbs
