#include "rbbs/service/command_validator.h"

#include <ranges>

#include "base/text.h"
#include "proto/limits.h"
#include "rbbs/answers/answer_text.h"
#include "rbbs/engine/rules/rule_lint.h"

namespace throng::rbbs {
namespace {

/// An accepted command has reached its service after this long, even if it had to wait in a job.
constexpr Tick max_pending_ticks = group_wait_ticks + 3 * round_trip_ticks;

/// Returns the name of the group that an order creates, or "" if it creates none.
const std::string& created_group_name(const proto::Order& order) {
  return order.has_create() ? order.who().group() : order.split().new_group();
}

/// Whether an order only says to go to one named place.
bool is_simple_go(const proto::Order& order) {
  if (order.go().goals_size() != 1 || !order.go().goals(0).at().has_place()) return false;
  const proto::Goal& goal = order.go().goals(0);
  return !goal.has_formation() && !goal.has_action() && !goal.has_stay() && !goal.has_weight();
}

/// Returns an order that CROWD can check in place of the action. A subject that only the engine can
/// resolve becomes `everybody`. A non-order becomes `release`, which only needs people to exist.
proto::Order proxy_order_for(const RuleAction& action) {
  proto::Order order = action.order;
  if (order.what_case() == proto::Order::WHAT_NOT_SET) order.set_release(true);
  const std::optional<proto::Who> who = action.who.to_address();
  if (who) *order.mutable_who() = *who;
  if (!who && order.has_add()) order.set_release(true);
  if (!order.has_who()) order.mutable_who()->set_everybody(true);
  if (follow_target(order) != nullptr && !action.other.to_address()) order.set_release(true);
  if (proto::Who* leader = follow_target(order)) *leader = *action.other.to_address();
  return order;
}

std::string acknowledgement_of(const Sentence& sentence) {
  const Statement& statement = sentence.statement;
  if (sentence.verb == Sentence::Verb::order) return describe(sentence.order);
  if (sentence.verb == Sentence::Verb::command) return describe(sentence.command);
  if (sentence.verb == Sentence::Verb::change) return describe_change(sentence.change);
  if (!statement.rule_to_forget.empty())
    return fmt::format("Forgetting rule \"{}\".", statement.rule_to_forget);
  if (!statement.sort.empty()) return fmt::format("Adding the sort {}.", statement.sort);
  const std::string under =
      statement.parent.empty() ? "" : fmt::format(" under \"{}\"", statement.parent);
  if (!statement.name.empty()) return fmt::format("Adding rule \"{}\"{}.", statement.name, under);
  if (!under.empty()) return fmt::format("Adding that rule{}.", under);
  if (statement.schedule) return "Adding that to the schedule.";
  return is_persistent(statement) ? "Adding that rule." : "Making it so.";
}

void add_lint_warnings(auto&& rules, const RuleSet& rule_set, proto::Answer& answer) {
  for (const std::string& warning :
       lint_rules(std::vector<Rule>(rules.begin(), rules.end()), rule_set)) {
    *answer.mutable_text() += "\nBut " + warning;
  }
}

}  // namespace

CommandValidator::CommandValidator(proto::Service& service, const PlaceDirectory& directory,
                                   RuleLibrary library)
    : service_(service), directory_(directory), library_(std::move(library)) {
  set_library(library_);
  // The journal holds the commands that were accepted earlier, some of which are still pending.
  for (const proto::Post& command : service_.journal()) {
    if (command.tick() + max_pending_ticks > service_.tick()) replay(command);
  }
}

void CommandValidator::replay(const proto::Post& command) {
  const bool is_future = command.tick() >= service_.tick();
  if (command.type() == proto::type_of<proto::RuleFile>() && is_future) {
    try {
      set_library(library_.with(proto::parse<proto::RuleFile>(command.payload())));
    } catch (const InputError&) {
      return;  // The file needs another service's rules, which are yet to be posted again.
    }
  }
  if (command.type() != proto::type_of<proto::Sentence>()) return;
  const Sentence sentence = parse_sentence(proto::parse<proto::Sentence>(command.payload()));
  if (is_persistent(sentence.statement)) {
    if (is_future) record(sentence.statement);
    return;
  }
  for (const RuleAction& action : sentence.statement.actions) {
    if (action.kind == RuleAction::Kind::change) add_pending(action.change, command.tick());
    if (action.kind == RuleAction::Kind::order)
      add_pending(proxy_order_for(action), command.tick());
  }
}

void CommandValidator::set_library(RuleLibrary library) {
  Vocabulary vocabulary;
  rule_set_ = RuleSet(library, vocabulary, &directory_.names());
  vocabulary_ = std::move(vocabulary);
  library_ = std::move(library);
}

void CommandValidator::record(const Statement& statement) {
  if (!is_persistent(statement)) return;
  try {
    set_library(library_.with(statement));
  } catch (const InputError&) {
    return;  // The statement clashes with a pending one, which will then be refused.
  }
}

void CommandValidator::record(const proto::Order& order) {
  add_pending(order, service_.tick());
  // The order is on its way now, so it cannot be held up any more.
  if (const auto group = new_groups_.find(fold(created_group_name(order)));
      group != new_groups_.end())
    group->second.pending_until = service_.tick() + round_trip_ticks;
}

void CommandValidator::remove_spent(std::multiset<std::string> texts) {
  if (texts.empty()) return;
  library_.remove_typed(std::move(texts));
  set_library(library_);
}

void CommandValidator::accept(const proto::Sentence& message, const Sentence& sentence,
                              const Request& request) {
  proto::Answer answer = make_answer(0, acknowledgement_of(sentence));
  answer.set_rule(sentence.statement.name);
  if (service_.connection().origin().has_applied_at()) return submit(message, answer, request);
  if (is_persistent(sentence.statement)) {
    set_library(library_.with(sentence.statement));
    const auto is_new = [&](const Rule& rule) { return rule.text == sentence.statement.text; };
    add_lint_warnings(rule_set_.rules | std::views::filter(is_new), rule_set_, answer);
    return submit(message, answer, request);
  }
  Vocabulary scratch = vocabulary_;
  const Rule one_shot = Resolver(scratch, rule_set_.glossary, &directory_.names())
                            .resolve(sentence.statement, nullptr);
  if (sentence.verb == Sentence::Verb::statement)
    add_lint_warnings(std::span(&one_shot, 1), rule_set_, answer);
  check(std::make_shared<const Rule>(one_shot), 0, request,
        [=] { submit(message, answer, request); });
}

void CommandValidator::accept(const proto::RuleFile& file, const Request& request) {
  if (file.text().size() > proto::max_rule_file_bytes)
    throw InputError("{}: a rule file can have at most {} KiB", name_of(file),
                     proto::max_rule_file_bytes >> 10);
  if (name_of(file).empty()) throw InputError("a rule file needs a name");
  if (!service_.connection().origin().has_applied_at()) set_library(library_.with(file));
  const std::string size = format_count(parse_rule_file(file).size(), "sentence", "sentences");
  proto::Answer answer = make_answer(0, fmt::format("Loading {}, with {}.", name_of(file), size));
  const auto is_new = [&](const Rule& rule) {
    return rule.source.starts_with(name_of(file) + ":");
  };
  add_lint_warnings(rule_set_.rules | std::views::filter(is_new), rule_set_, answer);
  submit(file, answer, request);
}

void CommandValidator::check(const std::shared_ptr<const Rule>& one_shot, std::size_t action,
                             const Request& request, const Continuation& then) {
  if (action == one_shot->actions.size()) return then();
  check(one_shot->actions[action], request,
        [=, this] { check(one_shot, action + 1, request, then); });
}

void CommandValidator::check(const RuleAction& action, const Request& request,
                             const Continuation& then) {
  if (action.kind == RuleAction::Kind::change) return check(action.change, request, then);
  if (action.kind == RuleAction::Kind::command) {
    proto::CheckObjectCommand question;
    *question.mutable_command() = action.command;
    return request.ask<proto::Done>(question, [then](const proto::Done&) { then(); });
  }
  const proto::Order order = proxy_order_for(action);
  if (!action.other.is_named() || order.go().has_follow()) return check(order, request, then);
  check(proxy_order_for({.who = action.other}), request,
        [=, this] { check(order, request, then); });
}

void CommandValidator::check(const proto::Order& order, const Request& request,
                             const Continuation& then) {
  // RBBS already knows the group and the place, so CROWD need not be asked.
  if (is_simple_go(order) && order.who().has_group() &&
      new_groups_.contains(fold(order.who().group())))
    return then();
  proto::CheckOrder question;
  *question.mutable_order() = order;
  question.set_minds_promised(service_.tick() < minds_pending_until_);
  for (const std::string& name :
       {order.who().group(), order.merge_into(), order.go().follow().group(),
        order.set().plan().follow().group()}) {
    if (pending_group(name) != nullptr) question.add_promised(name);
  }
  if (order.has_start_event() &&
      std::ranges::count(rule_set_.events(), fold(order.start_event().name())) > 0)
    question.add_promised(order.start_event().name());
  request.ask<proto::Done>(question, [=, this](const proto::Done&) {
    if (pending_group(created_group_name(order)) != nullptr)
      throw InputError("there is a group named {} already", created_group_name(order));
    add_pending(order, service_.tick());
    then();
  });
}

void CommandValidator::check(const proto::Change& change, const Request& request,
                             const Continuation& then) {
  const auto on_checked = [=, this](const proto::Done&) {
    add_pending(change, service_.tick());
    then();
  };
  // CITY may not yet have received the change that is to be lifted, or an earlier lifting of it.
  const auto pending = pending_changes_.find({change.kind(), fold(unquoted(change.name()))});
  if (change.lifts() && pending != pending_changes_.end()) {
    if (pending->second.is_in_force) return on_checked({});
    if (pending->second.tick + proto::window_ticks >= service_.tick())
      throw InputError("\"{}\" is being lifted already", unquoted(change.name()));
  }
  request.ask<proto::Done>(change, on_checked);
}

void CommandValidator::add_pending(const proto::Order& order, Tick tick) {
  if (order.set().has_mind() || order.has_add())
    minds_pending_until_ = std::max(minds_pending_until_, tick + round_trip_ticks);
  if (order.has_merge_into() || (order.has_remove() && order.remove() == 0))
    new_groups_.erase(fold(order.who().group()));
  const std::string name = fold(created_group_name(order));
  if (name.empty()) return;
  remove_settled();
  new_groups_[name] = {spot_of(order.create()), tick + max_pending_ticks};
}

void CommandValidator::add_pending(const proto::Change& change, Tick tick) {
  remove_settled();
  pending_changes_[{change.kind(), fold(unquoted(change.name()))}] = {!change.lifts(), tick};
}

// A settled entry only saves a question to CROWD or CITY, so a few are worth keeping.
void CommandValidator::remove_settled() {
  constexpr std::size_t slack = 256;
  const auto size = [&] { return new_groups_.size() + pending_changes_.size(); };
  if (size() < remove_settled_at_) return;
  const Tick now = service_.tick();
  std::erase_if(new_groups_, [&](const auto& entry) { return entry.second.pending_until <= now; });
  std::erase_if(pending_changes_,
                [&](const auto& entry) { return entry.second.tick + max_pending_ticks <= now; });
  remove_settled_at_ = 2 * size() + slack;
}

const CommandValidator::NewGroup* CommandValidator::pending_group(const std::string& name) const {
  const auto found = new_groups_.find(fold(name));
  const bool is_pending =
      found != new_groups_.end() && service_.tick() < found->second.pending_until;
  return is_pending ? &found->second : nullptr;
}

std::optional<proto::Point> CommandValidator::pending_start_of(const std::string& name) const {
  const NewGroup* group = pending_group(name);
  if (group == nullptr || (!group->start.has_point() && group->start.place().empty()))
    return std::nullopt;
  return directory_.point_of(group->start);
}

void CommandValidator::submit(const proto::Message& command, const proto::Answer& answer,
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
