#pragma once

// Semantic actions for words, orders, commands to objects and changes to the city.

#include <charconv>

#include "rbbs/language/draft.h"
#include "rbbs/language/question_grammar.h"
#include "rbbs/language/words.h"

namespace throng::rbbs::meaning {

namespace g = grammar;

// Words and numbers.

inline void mean(Of<g::QuotedPlace>, Draft& d, std::string_view text) {
  d.place = '"' + inside_quotes(text) + '"';
}
inline void mean(Of<g::BareGoal>, Draft& d, std::string_view text) {
  d.place = text;
}
inline void mean(Of<g::Name>, Draft& d, std::string_view text) {
  d.name = inside_quotes(text);
}
inline void mean(Of<g::Thing>, Draft& d, std::string_view text) {
  d.things.push_back(inside_quotes(text));
}
inline void mean(Of<g::Behaviour>, Draft& d) {
  d.behaviour = d.name;
}
inline void mean(Of<g::TimeText>, Draft& d, std::string_view text) {
  d.time = parse_duration(text);
}
inline void mean(Of<g::OneUnit>, Draft& d, std::string_view text) {
  d.time = parse_duration(fmt::format("1 {}", split(fold(text), ' ').back()));
}
inline void mean(Of<g::ClockText>, Draft& d, std::string_view text) {
  d.times_of_day.push_back(parse_spoken_time(text));
}
inline void mean(Of<g::Number>, Draft& d, std::string_view text) {
  constexpr double out_of_any_range = 1e30;
  d.numbers.push_back(std::clamp(parse_number(text).value_or(out_of_any_range), -out_of_any_range,
                                 out_of_any_range));
}
inline void mean(Of<g::Count>, Draft& d, std::string_view text) {
  if (std::from_chars(text.data(), text.data() + text.size(), d.count).ec != std::errc{})
    d.count = UINT32_MAX;
}
inline void mean(Of<g::Size>, Draft& d) {
  d.size = d.count;
}
inline void mean(Of<g::On>, Draft& d) {
  d.is_on = true;
}

// Destinations.

inline void mean(Of<g::NamedSpot>, Draft& d) {
  d.spot.set_place(d.place);
}
inline void mean(Of<g::Coordinates>, Draft& d) {
  const std::vector<double> numbers = std::exchange(d.numbers, {});
  proto::Spot::Coordinates& point = *d.spot.mutable_point();
  point.set_x(numbers[0]);
  point.set_y(numbers[1]);
  point.set_level(numbers.size() > 2 ? static_cast<std::int32_t>(std::clamp(numbers[2], -1e6, 1e6))
                                     : 0);
}

// A goal.

inline void form(Draft& d, proto::Formation::Kind kind) {
  d.goal.mutable_formation()->set_kind(kind);
}
inline void act(Draft& d, proto::Action::Kind kind, const std::string& name = "") {
  if (d.goal.has_action())
    throw InputError("there can be one action at a goal; put \"then\" before the next");
  d.goal.mutable_action()->set_kind(kind);
  d.goal.mutable_action()->set_name(name);
}

inline void mean(Of<g::Destination>, Draft& d) {
  *d.goal.mutable_at() = d.spot;
}
inline void mean(Of<g::Walk>, Draft& d) {
  d.goal.set_by(proto::Goal::FOOT);
}
inline void mean(Of<g::OnFoot>, Draft& d) {
  d.goal.set_by(proto::Goal::FOOT);
}
inline void mean(Of<g::TakeTheBus>, Draft& d) {
  d.goal.set_by(proto::Goal::BUS);
}
inline void mean(Of<g::ByBus>, Draft& d) {
  d.goal.set_by(proto::Goal::BUS);
}
inline void mean(Of<g::Line>, Draft& d) {
  form(d, proto::Formation::LINE);
}
inline void mean(Of<g::Queue>, Draft& d) {
  form(d, proto::Formation::QUEUE);
}
inline void mean(Of<g::Ring>, Draft& d) {
  form(d, proto::Formation::CIRCLE);
}
inline void mean(Of<g::Spread>, Draft& d) {
  form(d, proto::Formation::SPREAD);
}
inline void mean(Of<g::Spacing>, Draft& d) {
  d.goal.mutable_formation()->set_spacing(d.take_number());
}
inline void mean(Of<g::Facing>, Draft& d) {
  if (d.goal.formation().kind() == proto::Formation::SPREAD) form(d, proto::Formation::FACE);
  *d.goal.mutable_formation()->mutable_facing() = d.spot;
}
inline void mean(Of<g::Wait>, Draft& d) {
  act(d, proto::Action::WAIT);
}
inline void mean(Of<g::Sit>, Draft& d) {
  act(d, proto::Action::SIT);
}
inline void mean(Of<g::Applaud>, Draft& d) {
  act(d, proto::Action::APPLAUD);
}
inline void mean(Of<g::Talk>, Draft& d) {
  act(d, proto::Action::TALK);
}
inline void mean(Of<g::Enter>, Draft& d) {
  act(d, proto::Action::ENTER);
}
inline void mean(Of<g::Leave>, Draft& d) {
  act(d, proto::Action::LEAVE);
}
inline void mean(Of<g::Use>, Draft& d) {
  act(d, proto::Action::USE, d.things.back());
  d.goal.mutable_action()->set_behaviour(std::exchange(d.behaviour, ""));
}
inline void mean(Of<g::Play>, Draft& d) {
  act(d, proto::Action::PLAY, d.name);
}
inline void mean(Of<g::Weight>, Draft& d) {
  d.goal.set_weight(d.take_number());
}
inline void mean(Of<g::Stay>, Draft& d) {
  d.goal.set_stay(d.time);
}

// A plan.

inline void mean(Of<g::FirstGoal>, Draft& d) {
  *d.plan.add_goals() = std::exchange(d.goal, {});
}
inline void mean(Of<g::LaterGoal>, Draft& d) {
  if (d.is_in_order && d.plan.chooses())
    throw InputError("goals are joined either by \"then\" or by \"or\", not by both");
  *d.plan.add_goals() = std::exchange(d.goal, {});
}
inline void mean(Of<g::Then>, Draft& d) {
  d.is_in_order = true;
}
inline void mean(Of<g::Or>, Draft& d) {
  d.plan.set_chooses(true);
}
inline void mean(Of<g::Quickly>, Draft& d) {
  d.plan.set_hurries(true);
}
inline void mean(Of<g::Repeatedly>, Draft& d) {
  d.plan.set_repeats(true);
}

inline void mean(Of<g::Leader>, Draft& d) {
  d.plan.mutable_follow();
  d.deed.other = d.take_noun();
}
inline void mean(Of<g::Company>, Draft& d) {
  d.deed.other = d.take_noun();
}
inline void mean(Of<g::Together>, Draft& d) {
  d.deed.together = true;
}
inline void mean(Of<g::Separately>, Draft& d) {
  d.deed.together = false;
}

// An order.

inline void mean(Of<g::Order>, Draft& d) {
  if (!d.people.empty()) d.deed.who = d.people.front();
}
inline void mean(Of<g::Recruits>, Draft& d) {
  d.sort = d.name;
}
inline void mean(Of<g::Go>, Draft& d) {
  *d.order().mutable_go() = d.plan;
}
inline void mean(Of<g::Steer>, Draft& d) {
  d.order().mutable_steer()->set_north(d.take_number());
  d.order().mutable_steer()->set_east(d.take_number());
}
inline void mean(Of<g::Guide>, Draft& d) {
  d.order().mutable_go();
}
inline void mean(Of<g::Release>, Draft& d) {
  d.order().set_release(true);
}
inline void mean(Of<g::SetPlan>, Draft& d) {
  *d.settings().mutable_plan() = d.plan;
}
inline void mean(Of<g::SetFlock>, Draft& d) {
  d.settings().set_flock(d.is_on);
}
inline void mean(Of<g::SetAvoid>, Draft& d) {
  d.settings().set_avoid(d.is_on);
}
inline void mean(Of<g::SetSpeed>, Draft& d) {
  d.settings().set_speed(d.take_number());
}
inline void mean(Of<g::SetProfile>, Draft& d) {
  d.settings().set_profile(d.name);
}
inline void mean(Of<g::SetFormation>, Draft& d) {
  *d.settings().mutable_formation() = d.goal.formation();
}
inline void mean(Of<g::SetArrival>, Draft& d) {
  *d.settings().mutable_on_arrival() = d.goal.action();
}
inline void mean(Of<g::SetStay>, Draft& d) {
  d.settings().set_stay(d.time);
}
inline void mean(Of<g::SetMind>, Draft& d) {
  d.settings().set_mind(d.name);
}
inline void mean(Of<g::SetThinking>, Draft& d) {
  d.settings().set_think_every(d.time);
}
inline void mean(Of<g::Aspect>, Draft& d, std::string_view text) {
  const std::string word = fold(text);
  d.order().mutable_adjust()->set_aspect(word == "optimum"  ? proto::Adjustment::OPTIMUM
                                         : word == "weight" ? proto::Adjustment::WEIGHT
                                                            : proto::Adjustment::TOLERANCE);
}
inline void mean(Of<g::AttributeName>, Draft& d, std::string_view text) {
  d.order().mutable_adjust()->set_attribute(inside_quotes(text));
}
inline void mean(Of<g::SetAttribute>, Draft& d) {
  d.order().mutable_adjust()->set_number(d.take_number());
}
inline void mean(Of<g::Raise>, Draft& d) {
  d.order().mutable_adjust()->set_number(d.take_number());
  d.order().mutable_adjust()->set_is_relative(true);
}
inline void mean(Of<g::Lower>, Draft& d) {
  d.order().mutable_adjust()->set_number(-d.take_number());
  d.order().mutable_adjust()->set_is_relative(true);
}
inline void mean(Of<g::Tell>, Draft& d) {
  d.order().mutable_tell()->set_name(d.name);
  *d.order().mutable_tell()->mutable_value() = d.datum;
}
inline void mean(Of<g::TakeOver>, Draft& d) {
  d.order().set_take_over(true);
}
inline void mean(Of<g::Reset>, Draft& d) {
  d.order().set_reset(true);
}
inline void mean(Of<g::Create>, Draft& d) {
  d.take_intake(*d.order().mutable_create());
  if (d.spot.has_point()) *d.order().mutable_create()->mutable_point() = d.spot.point();
}
inline void mean(Of<g::Add>, Draft& d) {
  d.take_intake(*d.order().mutable_add());
}
inline void mean(Of<g::Remove>, Draft& d) {
  if (d.size == 0U) throw InputError("at least one person must be removed");
  d.order().set_remove(d.size.value_or(0));
}
inline void mean(Of<g::Split>, Draft& d) {
  d.order().mutable_split()->set_people(d.size.value_or(0));
  d.order().mutable_split()->set_new_group(d.people.back().name);
}
inline void mean(Of<g::Merge>, Draft& d) {
  d.order().set_merge_into(d.people.back().name);
}
inline void mean(Of<g::Radius>, Draft& d) {
  d.radius = d.take_number();
}
inline void mean(Of<g::StartEvent>, Draft& d) {
  proto::Order::Event& event = *d.order().mutable_start_event();
  event.set_name(d.name);
  event.set_lasts(d.time);
  if (d.spot.has_place() || d.spot.has_point()) *event.mutable_at() = d.spot;
  if (d.radius) event.set_radius(*d.radius);
}
inline void mean(Of<g::EndEvent>, Draft& d) {
  d.order().set_end_event(d.name);
}

// A command to an object.

inline void mean(Of<g::Key>, Draft& d, std::string_view text) {
  d.things.push_back(inside_quotes(text));
}
inline void mean(Of<g::Scalar>, Draft& d, std::string_view text) {
  const std::string word = fold(text);
  if (const auto number = parse_number(text)) {
    d.datum.set_number(*number);
  } else if (word == "true" || word == "false") {
    d.datum.set_truth(word == "true");
  } else {
    d.datum.set_text(inside_quotes(text));
  }
  d.numbers.clear();
}
inline void mean(Of<g::Item>, Draft& d) {
  d.items.push_back(d.datum);
}
inline void mean(Of<g::List>, Draft& d) {
  proto::Datum::Table& table = *d.datum.mutable_table();
  table.Clear();
  for (const proto::Datum& item : std::exchange(d.items, {})) {
    *table.add_values() = item;
    table.add_keys()->set_number(table.values_size());
  }
}
inline void name_datum(const Draft& d, const std::string& name, proto::NamedDatum& named) {
  named.set_name(name);
  *named.mutable_value() = d.datum;
}
inline void mean(Of<g::NewName>, Draft& d) {
  d.command().set_object(d.things.back());
}
inline void mean(Of<g::InEntrance>, Draft& d) {
  d.command().mutable_place()->set_in_entrance(true);
}
inline void mean(Of<g::Heading>, Draft& d) {
  d.command().mutable_place()->set_heading(d.take_number());
}
inline void mean(Of<g::Assignment>, Draft& d) {
  name_datum(d, d.things.back(), *d.command().mutable_place()->add_settings());
}
inline void mean(Of<g::PlaceObject>, Draft& d) {
  d.command().mutable_place()->set_kind(d.things.front());
  *d.command().mutable_place()->mutable_at() = d.spot;
}
inline void mean(Of<g::RemoveObject>, Draft& d) {
  d.command().set_object(d.things.back());
  d.command().set_remove(true);
}
inline void mean(Of<g::SetObject>, Draft& d) {
  d.command().set_object(d.things.back());
  name_datum(d, d.things[d.things.size() - 2], *d.command().mutable_set());
}
inline void mean(Of<g::Send>, Draft& d) {
  d.command().set_object(d.things.back());
  name_datum(d, d.things.front(), *d.command().mutable_send());
}
inline void mean(Of<g::Click>, Draft& d) {
  d.command().set_object(d.things.back());
  d.datum.set_text("click");
  name_datum(d, "click", *d.command().mutable_send());
}
inline void join(Draft& d, proto::ObjectCommand::Wire& wire) {
  wire.set_port(d.things[0]);
  d.command().set_object(d.things[1]);
  wire.set_to_port(d.things[2]);
  wire.set_to_object(d.things[3]);
}
inline void mean(Of<g::Connect>, Draft& d) {
  join(d, *d.command().mutable_connect());
}
inline void mean(Of<g::Disconnect>, Draft& d) {
  join(d, *d.command().mutable_disconnect());
}

inline void mean(Of<g::Command>, Draft& d) {
  d.deed.kind = Deed::Kind::command;
}

// A change to the city.

inline void change(Draft& d, proto::Change::Kind kind, bool lifts) {
  d.deed.kind = Deed::Kind::change;
  proto::Change& wire = d.deed.change;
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
inline void mean(Of<g::Close>, Draft& d) {
  change(d, proto::Change::CLOSURE, false);
}
inline void mean(Of<g::Reopen>, Draft& d) {
  change(d, proto::Change::CLOSURE, true);
}
inline void mean(Of<g::AddObstacle>, Draft& d) {
  change(d, proto::Change::OBSTACLE, false);
}
inline void mean(Of<g::RemoveObstacle>, Draft& d) {
  change(d, proto::Change::OBSTACLE, true);
}
inline void mean(Of<g::Tag>, Draft& d) {
  change(d, proto::Change::TAG, false);
}
inline void mean(Of<g::Untag>, Draft& d) {
  change(d, proto::Change::TAG, true);
}

}  // namespace throng::rbbs::meaning
