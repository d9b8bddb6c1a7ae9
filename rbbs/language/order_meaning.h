#pragma once

// Semantic actions for words, orders, commands to objects and changes to the city.

#include <charconv>

#include "rbbs/language/question_grammar.h"
#include "rbbs/language/sentence_draft.h"
#include "rbbs/language/words.h"

namespace throng::rbbs::meaning {

namespace g = grammar;

// Words and numbers.

inline void interpret(Of<g::QuotedPlace>, SentenceDraft& d, std::string_view text) {
  d.place = '"' + strip_quotes(text) + '"';
}
inline void interpret(Of<g::BareGoal>, SentenceDraft& d, std::string_view text) {
  d.place = text;
}
inline void interpret(Of<g::Name>, SentenceDraft& d, std::string_view text) {
  d.name = strip_quotes(text);
}
inline void interpret(Of<g::ObjectName>, SentenceDraft& d, std::string_view text) {
  d.names.push_back(strip_quotes(text));
}
inline void interpret(Of<g::Behaviour>, SentenceDraft& d) {
  d.behaviour = d.name;
}
inline void interpret(Of<g::TimeText>, SentenceDraft& d, std::string_view text) {
  d.time = parse_duration(text);
}
inline void interpret(Of<g::OneUnit>, SentenceDraft& d, std::string_view text) {
  d.time = parse_duration(fmt::format("1 {}", split(fold(text), ' ').back()));
}
inline void interpret(Of<g::ClockText>, SentenceDraft& d, std::string_view text) {
  d.times_of_day.push_back(parse_spoken_time(text));
}
inline void interpret(Of<g::Number>, SentenceDraft& d, std::string_view text) {
  constexpr double out_of_any_range = 1e30;
  d.numbers.push_back(std::clamp(parse_number(text).value_or(out_of_any_range), -out_of_any_range,
                                 out_of_any_range));
}
inline void interpret(Of<g::Count>, SentenceDraft& d, std::string_view text) {
  if (std::from_chars(text.data(), text.data() + text.size(), d.count).ec != std::errc{})
    d.count = UINT32_MAX;
}
inline void interpret(Of<g::Size>, SentenceDraft& d) {
  d.size = d.count;
}
inline void interpret(Of<g::On>, SentenceDraft& d) {
  d.is_on = true;
}

// Destinations.

inline void interpret(Of<g::NamedSpot>, SentenceDraft& d) {
  d.spot.set_place(d.place);
}
inline void interpret(Of<g::Coordinates>, SentenceDraft& d) {
  const std::vector<double> numbers = std::exchange(d.numbers, {});
  proto::Spot::Coordinates& point = *d.spot.mutable_point();
  point.set_x(numbers[0]);
  point.set_y(numbers[1]);
  point.set_level(numbers.size() > 2 ? static_cast<std::int32_t>(std::clamp(numbers[2], -1e6, 1e6))
                                     : 0);
}

// A goal.

inline void set_formation(SentenceDraft& d, proto::Formation::Kind kind) {
  d.goal.mutable_formation()->set_kind(kind);
}
inline void set_goal_action(SentenceDraft& d, proto::Action::Kind kind,
                            const std::string& name = "") {
  if (d.goal.has_action())
    throw InputError("there can be one action at a goal; put \"then\" before the next");
  d.goal.mutable_action()->set_kind(kind);
  d.goal.mutable_action()->set_name(name);
}

inline void interpret(Of<g::Destination>, SentenceDraft& d) {
  *d.goal.mutable_at() = d.spot;
}
inline void interpret(Of<g::Walk>, SentenceDraft& d) {
  d.goal.set_by(proto::Goal::FOOT);
}
inline void interpret(Of<g::OnFoot>, SentenceDraft& d) {
  d.goal.set_by(proto::Goal::FOOT);
}
inline void interpret(Of<g::TakeTheBus>, SentenceDraft& d) {
  d.goal.set_by(proto::Goal::BUS);
}
inline void interpret(Of<g::ByBus>, SentenceDraft& d) {
  d.goal.set_by(proto::Goal::BUS);
}
inline void interpret(Of<g::Line>, SentenceDraft& d) {
  set_formation(d, proto::Formation::LINE);
}
inline void interpret(Of<g::Queue>, SentenceDraft& d) {
  set_formation(d, proto::Formation::QUEUE);
}
inline void interpret(Of<g::Ring>, SentenceDraft& d) {
  set_formation(d, proto::Formation::CIRCLE);
}
inline void interpret(Of<g::Spread>, SentenceDraft& d) {
  set_formation(d, proto::Formation::SPREAD);
}
inline void interpret(Of<g::Spacing>, SentenceDraft& d) {
  d.goal.mutable_formation()->set_spacing(d.take_number());
}
inline void interpret(Of<g::Facing>, SentenceDraft& d) {
  if (d.goal.formation().kind() == proto::Formation::SPREAD)
    set_formation(d, proto::Formation::FACE);
  *d.goal.mutable_formation()->mutable_facing() = d.spot;
}
inline void interpret(Of<g::Wait>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::WAIT);
}
inline void interpret(Of<g::Sit>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::SIT);
}
inline void interpret(Of<g::Applaud>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::APPLAUD);
}
inline void interpret(Of<g::Talk>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::TALK);
}
inline void interpret(Of<g::Enter>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::ENTER);
}
inline void interpret(Of<g::Leave>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::LEAVE);
}
inline void interpret(Of<g::Use>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::USE, d.names.back());
  d.goal.mutable_action()->set_behaviour(std::exchange(d.behaviour, ""));
}
inline void interpret(Of<g::Play>, SentenceDraft& d) {
  set_goal_action(d, proto::Action::PLAY, d.name);
}
inline void interpret(Of<g::Weight>, SentenceDraft& d) {
  d.goal.set_weight(d.take_number());
}
inline void interpret(Of<g::Stay>, SentenceDraft& d) {
  d.goal.set_stay(d.time);
}

// A plan.

inline void interpret(Of<g::FirstGoal>, SentenceDraft& d) {
  *d.plan.add_goals() = std::exchange(d.goal, {});
}
inline void interpret(Of<g::LaterGoal>, SentenceDraft& d) {
  if (d.is_in_order && d.plan.chooses())
    throw InputError("goals are joined either by \"then\" or by \"or\", not by both");
  *d.plan.add_goals() = std::exchange(d.goal, {});
}
inline void interpret(Of<g::Then>, SentenceDraft& d) {
  d.is_in_order = true;
}
inline void interpret(Of<g::Or>, SentenceDraft& d) {
  d.plan.set_chooses(true);
}
inline void interpret(Of<g::Quickly>, SentenceDraft& d) {
  d.plan.set_hurries(true);
}
inline void interpret(Of<g::Repeatedly>, SentenceDraft& d) {
  d.plan.set_repeats(true);
}

inline void interpret(Of<g::Leader>, SentenceDraft& d) {
  d.plan.mutable_follow();
  d.action.other = d.take_noun();
}
inline void interpret(Of<g::Companion>, SentenceDraft& d) {
  d.action.other = d.take_noun();
}
inline void interpret(Of<g::Together>, SentenceDraft& d) {
  d.action.together = true;
}
inline void interpret(Of<g::Separately>, SentenceDraft& d) {
  d.action.together = false;
}

// An order.

inline void interpret(Of<g::Order>, SentenceDraft& d) {
  if (!d.nouns.empty()) d.action.who = d.nouns.front();
}
inline void interpret(Of<g::IntakeSort>, SentenceDraft& d) {
  d.sort = d.name;
}
inline void interpret(Of<g::Go>, SentenceDraft& d) {
  *d.order().mutable_go() = d.plan;
}
inline void interpret(Of<g::Steer>, SentenceDraft& d) {
  d.order().mutable_steer()->set_north(d.take_number());
  d.order().mutable_steer()->set_east(d.take_number());
}
inline void interpret(Of<g::Guide>, SentenceDraft& d) {
  d.order().mutable_go();
}
inline void interpret(Of<g::Release>, SentenceDraft& d) {
  d.order().set_release(true);
}
inline void interpret(Of<g::SetPlan>, SentenceDraft& d) {
  *d.settings().mutable_plan() = d.plan;
}
inline void interpret(Of<g::SetFlock>, SentenceDraft& d) {
  d.settings().set_flock(d.is_on);
}
inline void interpret(Of<g::SetAvoid>, SentenceDraft& d) {
  d.settings().set_avoid(d.is_on);
}
inline void interpret(Of<g::SetSpeed>, SentenceDraft& d) {
  d.settings().set_speed(d.take_number());
}
inline void interpret(Of<g::SetProfile>, SentenceDraft& d) {
  d.settings().set_profile(d.name);
}
inline void interpret(Of<g::SetFormation>, SentenceDraft& d) {
  *d.settings().mutable_formation() = d.goal.formation();
}
inline void interpret(Of<g::SetArrival>, SentenceDraft& d) {
  *d.settings().mutable_on_arrival() = d.goal.action();
}
inline void interpret(Of<g::SetStay>, SentenceDraft& d) {
  d.settings().set_stay(d.time);
}
inline void interpret(Of<g::SetMind>, SentenceDraft& d) {
  d.settings().set_mind(d.name);
}
inline void interpret(Of<g::SetThinkEvery>, SentenceDraft& d) {
  d.settings().set_think_every(d.time);
}
inline void interpret(Of<g::AttributeProperty>, SentenceDraft& d, std::string_view text) {
  const std::string word = fold(text);
  d.order().mutable_adjust()->set_aspect(word == "optimum"  ? proto::Adjustment::OPTIMUM
                                         : word == "weight" ? proto::Adjustment::WEIGHT
                                                            : proto::Adjustment::TOLERANCE);
}
inline void interpret(Of<g::AttributeName>, SentenceDraft& d, std::string_view text) {
  d.order().mutable_adjust()->set_attribute(strip_quotes(text));
}
inline void interpret(Of<g::SetAttribute>, SentenceDraft& d) {
  d.order().mutable_adjust()->set_number(d.take_number());
}
inline void interpret(Of<g::Raise>, SentenceDraft& d) {
  d.order().mutable_adjust()->set_number(d.take_number());
  d.order().mutable_adjust()->set_is_relative(true);
}
inline void interpret(Of<g::Lower>, SentenceDraft& d) {
  d.order().mutable_adjust()->set_number(-d.take_number());
  d.order().mutable_adjust()->set_is_relative(true);
}
inline void interpret(Of<g::Tell>, SentenceDraft& d) {
  d.order().mutable_tell()->set_name(d.name);
  *d.order().mutable_tell()->mutable_value() = d.datum;
}
inline void interpret(Of<g::TakeOver>, SentenceDraft& d) {
  d.order().set_take_over(true);
}
inline void interpret(Of<g::Reset>, SentenceDraft& d) {
  d.order().set_reset(true);
}
inline void interpret(Of<g::Create>, SentenceDraft& d) {
  d.fill_intake(*d.order().mutable_create());
  if (d.spot.has_point()) *d.order().mutable_create()->mutable_point() = d.spot.point();
}
inline void interpret(Of<g::Add>, SentenceDraft& d) {
  d.fill_intake(*d.order().mutable_add());
}
inline void interpret(Of<g::Remove>, SentenceDraft& d) {
  if (d.size == 0U) throw InputError("at least one person must be removed");
  d.order().set_remove(d.size.value_or(0));
}
inline void interpret(Of<g::Split>, SentenceDraft& d) {
  d.order().mutable_split()->set_people(d.size.value_or(0));
  d.order().mutable_split()->set_new_group(d.nouns.back().name);
}
inline void interpret(Of<g::Merge>, SentenceDraft& d) {
  d.order().set_merge_into(d.nouns.back().name);
}
inline void interpret(Of<g::Radius>, SentenceDraft& d) {
  d.radius = d.take_number();
}
inline void interpret(Of<g::StartEvent>, SentenceDraft& d) {
  proto::Order::Event& event = *d.order().mutable_start_event();
  event.set_name(d.name);
  event.set_lasts(d.time);
  if (d.spot.has_place() || d.spot.has_point()) *event.mutable_at() = d.spot;
  if (d.radius) event.set_radius(*d.radius);
}
inline void interpret(Of<g::EndEvent>, SentenceDraft& d) {
  d.order().set_end_event(d.name);
}

// A command to an object.

inline void interpret(Of<g::Key>, SentenceDraft& d, std::string_view text) {
  d.names.push_back(strip_quotes(text));
}
inline void interpret(Of<g::Scalar>, SentenceDraft& d, std::string_view text) {
  const std::string word = fold(text);
  if (const auto number = parse_number(text)) {
    d.datum.set_number(*number);
  } else if (word == "true" || word == "false") {
    d.datum.set_truth(word == "true");
  } else {
    d.datum.set_text(strip_quotes(text));
  }
  d.numbers.clear();
}
inline void interpret(Of<g::Item>, SentenceDraft& d) {
  d.items.push_back(d.datum);
}
inline void interpret(Of<g::List>, SentenceDraft& d) {
  proto::Datum::Table& table = *d.datum.mutable_table();
  table.Clear();
  for (const proto::Datum& item : std::exchange(d.items, {})) {
    *table.add_values() = item;
    table.add_keys()->set_number(table.values_size());
  }
}
inline void set_named_datum(const SentenceDraft& d, const std::string& name,
                            proto::NamedDatum& named) {
  named.set_name(name);
  *named.mutable_value() = d.datum;
}
inline void interpret(Of<g::NewName>, SentenceDraft& d) {
  d.command().set_object(d.names.back());
}
inline void interpret(Of<g::InEntrance>, SentenceDraft& d) {
  d.command().mutable_place()->set_in_entrance(true);
}
inline void interpret(Of<g::Heading>, SentenceDraft& d) {
  d.command().mutable_place()->set_heading(d.take_number());
}
inline void interpret(Of<g::Assignment>, SentenceDraft& d) {
  set_named_datum(d, d.names.back(), *d.command().mutable_place()->add_settings());
}
inline void interpret(Of<g::PlaceObject>, SentenceDraft& d) {
  d.command().mutable_place()->set_kind(d.names.front());
  *d.command().mutable_place()->mutable_at() = d.spot;
}
inline void interpret(Of<g::RemoveObject>, SentenceDraft& d) {
  d.command().set_object(d.names.back());
  d.command().set_remove(true);
}
inline void interpret(Of<g::SetObject>, SentenceDraft& d) {
  d.command().set_object(d.names.back());
  set_named_datum(d, d.names[d.names.size() - 2], *d.command().mutable_set());
}
inline void interpret(Of<g::Send>, SentenceDraft& d) {
  d.command().set_object(d.names.back());
  set_named_datum(d, d.names.front(), *d.command().mutable_send());
}
inline void interpret(Of<g::Click>, SentenceDraft& d) {
  d.command().set_object(d.names.back());
  d.datum.set_text("click");
  set_named_datum(d, "click", *d.command().mutable_send());
}
inline void set_wire(SentenceDraft& d, proto::ObjectCommand::Wire& wire) {
  wire.set_port(d.names[0]);
  d.command().set_object(d.names[1]);
  wire.set_to_port(d.names[2]);
  wire.set_to_object(d.names[3]);
}
inline void interpret(Of<g::Connect>, SentenceDraft& d) {
  set_wire(d, *d.command().mutable_connect());
}
inline void interpret(Of<g::Disconnect>, SentenceDraft& d) {
  set_wire(d, *d.command().mutable_disconnect());
}

inline void interpret(Of<g::Command>, SentenceDraft& d) {
  d.action.kind = RuleAction::Kind::command;
}

// A change to the city.

inline void set_change(SentenceDraft& d, proto::Change::Kind kind, bool lifts) {
  d.action.kind = RuleAction::Kind::change;
  proto::Change& wire = d.action.change;
  wire.set_kind(kind);
  wire.set_lifts(lifts);
  wire.set_name(kind == proto::Change::CLOSURE ? d.place : d.name);
  if (!d.place.empty()) wire.set_target(d.place);
  if (d.numbers.empty()) return;
  wire.mutable_circle()->set_x(d.numbers[0]);
  wire.mutable_circle()->set_y(d.numbers[1]);
  wire.mutable_circle()->set_radius(static_cast<float>(d.numbers[2]));
  if (d.numbers.size() > 3)
    wire.set_level(static_cast<std::int32_t>(std::clamp(d.numbers[3], -1e6, 1e6)));
}
inline void interpret(Of<g::Close>, SentenceDraft& d) {
  set_change(d, proto::Change::CLOSURE, false);
}
inline void interpret(Of<g::Reopen>, SentenceDraft& d) {
  set_change(d, proto::Change::CLOSURE, true);
}
inline void interpret(Of<g::AddObstacle>, SentenceDraft& d) {
  set_change(d, proto::Change::OBSTACLE, false);
}
inline void interpret(Of<g::RemoveObstacle>, SentenceDraft& d) {
  set_change(d, proto::Change::OBSTACLE, true);
}
inline void interpret(Of<g::Tag>, SentenceDraft& d) {
  set_change(d, proto::Change::TAG, false);
}
inline void interpret(Of<g::Untag>, SentenceDraft& d) {
  set_change(d, proto::Change::TAG, true);
}

}  // namespace throng::rbbs::meaning
