#include "rbbs/service/order_outcomes.h"

#include <fmt/format.h>

#include "base/text.h"
#include "rbbs/answers/answer_text.h"
#include "rbbs/engine/facts/vocabulary.h"

namespace throng::rbbs {
namespace {

constexpr Section outcomes_section{"order outcomes"};
constexpr Section asked_section{"order outcomes asked about"};

std::string outcome_key_of(const proto::Who& who) {
  return fold(who.has_group() ? who.group() : describe(who));
}

}  // namespace

void OrderOutcomes::note(const proto::Order& order) {
  // An earlier group may have had the name.
  if (order.has_create()) outcomes_.erase(outcome_key_of(order.who()));
  if (order.who().has_group_id() || (!order.has_go() && !order.has_steer() && !order.has_release()))
    return;
  if (!order.go().chooses() && !order.go().goals().empty() && order.go().goals(0).has_at()) {
    set(outcome_key_of(order.who()),
        fmt::format("It was sent to {}.", describe(order.go().goals(0).at())));
  } else {
    outcomes_.erase(outcome_key_of(order.who()));
  }
}

void OrderOutcomes::note(const proto::GroupReport& report) {
  if (report.wait() == proto::GroupReport::BEGINS)
    return set(fold(report.group()), fmt::format("Its way to {} was blocked.", report.place()));
  if (report.wait() == proto::GroupReport::ENDS)
    return set(fold(report.group()), fmt::format("It has gone on to {}.", report.place()));
  set(fold(report.group()), report.arrived()
                                ? fmt::format("It has arrived at {}.", report.place())
                                : fmt::format("Its last order failed: {}.", report.failure()));
}

void OrderOutcomes::set(const std::string& key, std::string outcome) {
  outcomes_[key] = std::move(outcome);
  asked_.erase(key);
}

const std::string* OrderOutcomes::find(const proto::Who& who) const {
  const auto found = outcomes_.find(outcome_key_of(who));
  return found == outcomes_.end() ? nullptr : &found->second;
}

std::optional<proto::FindAbsent> OrderOutcomes::take_question(Tick now) {
  constexpr Tick period = 60 * ticks_per_second;
  constexpr std::size_t too_few_to_ask = 32;
  if (now % period != 0 || outcomes_.size() <= too_few_to_ask) return std::nullopt;
  proto::FindAbsent question;
  for (const auto& [key, outcome] : outcomes_) {
    question.add_names(key);
    asked_.insert(asked_.end(), key);
  }
  return question;
}

void OrderOutcomes::remove(const proto::Absent& absent) {
  for (const std::string& key : absent.names()) {
    if (asked_.contains(key)) outcomes_.erase(key);
  }
  asked_.clear();
}

void OrderOutcomes::save(StateWriter& state) const {
  state.write(outcomes_section, outcomes_);
  state.write(asked_section, asked_);
}

void OrderOutcomes::restore(StateReader& state) {
  state.read(outcomes_section, outcomes_);
  state.read(asked_section, asked_);
}

void OrderOutcomes::validate() const {
  for (const auto& [key, outcome] : outcomes_) {
    THRONG_ASSERT(is_valid_text(key) && is_valid_text(outcome));
  }
}

}  // namespace throng::rbbs
