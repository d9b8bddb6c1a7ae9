#pragma once

// Semantic actions for words, orders, commands to objects and changes to the city.

#include <charconv>

#include "rbbs/language/question_grammar.h"
#include "rbbs/language/sentence_draft.h"
#include "rbbs/language/words.h"

namespace throng::rbbs::meaning {

namespace g = grammar;

inline std::int32_t to_level(double number) {
  return static_cast<std::int32_t>(std::clamp(number, -1e6, 1e6));
}

inline void set_formation(Draft& d, proto::Formation::Kind kind) {
  d.goal.mutable_formation()->set_kind(kind);
}

inline void set_goal_action(Draft& d, proto::Action::Kind kind, const std::string& name = "") {
  if (d.goal.has_action())
    throw InputError("there can be one action at a goal; put \"then\" before the next");
  d.goal.mutable_action()->set_kind(kind);
  d.goal.mutable_action()->set_name(name);
}

inline void adjust_by(Draft& d, float amount) {
  d.adjustment().set_number(amount);
  d.adjustment().set_is_relative(true);
}

inline void set_datum(const Draft& d, const std::string& name, proto::NamedDatum& named) {
  named.set_name(name);
  *named.mutable_value() = d.datum;
}

/// Addresses the command to the object that was named last.
inline proto::ObjectCommand& to_object(Draft& d) {
  d.command().set_object(d.names.back());
  return d.command();
}

inline void set_wire(Draft& d, proto::ObjectCommand::Wire& wire) {
  wire.set_port(d.names[0]);
  d.command().set_object(d.names[1]);
  wire.set_to_port(d.names[2]);
  wire.set_to_object(d.names[3]);
}

inline void set_change(Draft& d, proto::Change::Kind kind, bool lifts) {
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
  if (d.numbers.size() > 3) wire.set_level(to_level(d.numbers[3]));
}

constexpr Meanings order_meanings{
    // Words and numbers.
    [](Of<g::QuotedPlace>, Draft& d) { d.place = '"' + strip_quotes(d.text) + '"'; },
    [](AnyOf<g::BareGoal, g::BareMidClausePlace>, Draft& d) { d.place = d.text; },
    [](AnyOf<g::Name, g::DutyText>, Draft& d) { d.name = strip_quotes(d.text); },
    [](AnyOf<g::ObjectName, g::Key>, Draft& d) { d.names.push_back(strip_quotes(d.text)); },
    [](Of<g::Behaviour>, Draft& d) { d.behaviour = d.name; },
    [](Of<g::TimeText>, Draft& d) { d.time = parse_duration(d.text); },
    [](Of<g::OneUnit>, Draft& d) {
      d.time = parse_duration(fmt::format("1 {}", split(fold(d.text), ' ').back()));
    },
    [](Of<g::ClockText>, Draft& d) { d.times.push_back(parse_spoken_time(d.text)); },
    [](Of<g::Number>, Draft& d) {
      constexpr double too_large = 1e30;
      d.numbers.push_back(
          std::clamp(parse_number(d.text).value_or(too_large), -too_large, too_large));
    },
    [](Of<g::Count>, Draft& d) {
      if (std::from_chars(d.text.data(), d.text.data() + d.text.size(), d.count).ec != std::errc{})
        d.count = UINT32_MAX;
    },
    [](Of<g::Size>, Draft& d) { d.size = d.count; },
    [](Of<g::On>, Draft& d) { d.is_on = true; },

    // Destinations.
    [](Of<g::NamedSpot>, Draft& d) { d.spot.set_place(d.place); },
    [](Of<g::Coordinates>, Draft& d) {
      const std::vector<double> numbers = std::exchange(d.numbers, {});
      d.spot.mutable_point()->set_x(numbers[0]);
      d.spot.mutable_point()->set_y(numbers[1]);
      d.spot.mutable_point()->set_level(numbers.size() > 2 ? to_level(numbers[2]) : 0);
    },

    // A goal.
    [](Of<g::Destination>, Draft& d) { *d.goal.mutable_at() = d.spot; },
    [](AnyOf<g::Walk, g::OnFoot>, Draft& d) { d.goal.set_by(proto::Goal::FOOT); },
    [](AnyOf<g::TakeTheBus, g::ByBus>, Draft& d) { d.goal.set_by(proto::Goal::BUS); },
    [](Of<g::Line>, Draft& d) { set_formation(d, proto::Formation::LINE); },
    [](Of<g::Queue>, Draft& d) { set_formation(d, proto::Formation::QUEUE); },
    [](Of<g::Ring>, Draft& d) { set_formation(d, proto::Formation::CIRCLE); },
    [](Of<g::Spread>, Draft& d) { set_formation(d, proto::Formation::SPREAD); },
    [](Of<g::Spacing>, Draft& d) { d.goal.mutable_formation()->set_spacing(d.take_number()); },
    [](Of<g::Facing>, Draft& d) {
      if (d.goal.formation().kind() == proto::Formation::SPREAD)
        set_formation(d, proto::Formation::FACE);
      *d.goal.mutable_formation()->mutable_facing() = d.spot;
    },
    [](Of<g::Wait>, Draft& d) { set_goal_action(d, proto::Action::WAIT); },
    [](Of<g::Sit>, Draft& d) { set_goal_action(d, proto::Action::SIT); },
    [](Of<g::Applaud>, Draft& d) { set_goal_action(d, proto::Action::APPLAUD); },
    [](Of<g::Talk>, Draft& d) { set_goal_action(d, proto::Action::TALK); },
    [](Of<g::Enter>, Draft& d) { set_goal_action(d, proto::Action::ENTER); },
    [](Of<g::Leave>, Draft& d) { set_goal_action(d, proto::Action::LEAVE); },
    [](Of<g::Use>, Draft& d) {
      set_goal_action(d, proto::Action::USE, d.names.back());
      d.goal.mutable_action()->set_behaviour(std::exchange(d.behaviour, ""));
    },
    [](Of<g::Play>, Draft& d) { set_goal_action(d, proto::Action::PLAY, d.name); },
    [](Of<g::Weight>, Draft& d) { d.goal.set_weight(d.take_number()); },
    [](Of<g::Stay>, Draft& d) { d.goal.set_stay(d.time); },

    // A plan.
    [](Of<g::FirstGoal>, Draft& d) { *d.plan.add_goals() = std::exchange(d.goal, {}); },
    [](Of<g::LaterGoal>, Draft& d) {
      if (d.is_in_order && d.plan.chooses())
        throw InputError("goals are joined either by \"then\" or by \"or\", not by both");
      *d.plan.add_goals() = std::exchange(d.goal, {});
    },
    [](Of<g::Then>, Draft& d) { d.is_in_order = true; },
    [](Of<g::Or>, Draft& d) { d.plan.set_chooses(true); },
    [](Of<g::Quickly>, Draft& d) { d.plan.set_hurries(true); },
    [](Of<g::Repeatedly>, Draft& d) { d.plan.set_repeats(true); },
    [](Of<g::Leader>, Draft& d) {
      d.plan.mutable_follow();
      d.action.other = d.take_noun();
    },
    [](AnyOf<g::Companion, g::Giver>, Draft& d) { d.action.other = d.take_noun(); },
    [](Of<g::Together>, Draft& d) { d.action.together = true; },
    [](Of<g::Separately>, Draft& d) { d.action.together = false; },

    // An order.
    [](Of<g::Order>, Draft& d) {
      if (!d.nouns.empty()) d.action.who = d.nouns.front();
    },
    [](Of<g::IntakeSort>, Draft& d) { d.sort = d.name; },
    [](Of<g::Go>, Draft& d) { *d.order().mutable_go() = d.plan; },
    [](Of<g::Steer>, Draft& d) {
      d.order().mutable_steer()->set_north(d.take_number());
      d.order().mutable_steer()->set_east(d.take_number());
    },
    [](Of<g::Guide>, Draft& d) { d.order().mutable_go(); },
    [](Of<g::Release>, Draft& d) { d.order().set_release(true); },
    [](Of<g::SetPlan>, Draft& d) { *d.settings().mutable_plan() = d.plan; },
    [](Of<g::SetFlock>, Draft& d) { d.settings().set_flock(d.is_on); },
    [](Of<g::SetAvoid>, Draft& d) { d.settings().set_avoid(d.is_on); },
    [](Of<g::SetSpeed>, Draft& d) { d.settings().set_speed(d.take_number()); },
    [](Of<g::Eager>, Draft& d) { d.numbers.push_back(1); },
    [](Of<g::Calm>, Draft& d) { d.numbers.push_back(0); },
    [](AnyOf<g::SetEagerness, g::MakeEager>, Draft& d) {
      d.settings().set_eagerness(d.take_number());
    },
    [](Of<g::SetProfile>, Draft& d) { d.settings().set_profile(d.name); },
    [](Of<g::SetFormation>, Draft& d) { *d.settings().mutable_formation() = d.goal.formation(); },
    [](Of<g::SetArrival>, Draft& d) { *d.settings().mutable_on_arrival() = d.goal.action(); },
    [](Of<g::SetStay>, Draft& d) { d.settings().set_stay(d.time); },
    [](Of<g::SetMind>, Draft& d) { d.settings().set_mind(d.name); },
    [](Of<g::SetThinkEvery>, Draft& d) { d.settings().set_think_every(d.time); },
    [](Of<g::AttributeProperty>, Draft& d) {
      const std::string word = fold(d.text);
      d.adjustment().set_aspect(word == "optimum"  ? proto::Adjustment::OPTIMUM
                                : word == "weight" ? proto::Adjustment::WEIGHT
                                                   : proto::Adjustment::TOLERANCE);
    },
    [](Of<g::AttributeName>, Draft& d) { d.adjustment().set_attribute(strip_quotes(d.text)); },
    [](Of<g::SetAttribute>, Draft& d) { d.adjustment().set_number(d.take_number()); },
    [](Of<g::Raise>, Draft& d) { adjust_by(d, d.take_number()); },
    [](Of<g::Lower>, Draft& d) { adjust_by(d, -d.take_number()); },
    [](Of<g::Tell>, Draft& d) {
      d.order().mutable_tell()->set_name(d.name);
      *d.order().mutable_tell()->mutable_value() = d.datum;
    },
    [](Of<g::TakeOver>, Draft& d) { d.order().set_take_over(true); },
    [](Of<g::Reset>, Draft& d) { d.order().set_reset(true); },
    [](Of<g::Create>, Draft& d) {
      d.fill_intake(*d.order().mutable_create());
      if (d.spot.has_point()) *d.order().mutable_create()->mutable_point() = d.spot.point();
    },
    [](Of<g::Add>, Draft& d) { d.fill_intake(*d.order().mutable_add()); },
    [](Of<g::Remove>, Draft& d) {
      if (d.size == 0U) throw InputError("at least one person must be removed");
      d.order().set_remove(d.size.value_or(0));
    },
    [](Of<g::Split>, Draft& d) {
      d.order().mutable_split()->set_people(d.size.value_or(0));
      d.order().mutable_split()->set_new_group(d.nouns.back().name);
    },
    [](Of<g::Merge>, Draft& d) { d.order().set_merge_into(d.nouns.back().name); },
    [](Of<g::Radius>, Draft& d) { d.radius = d.take_number(); },
    [](Of<g::StartEvent>, Draft& d) {
      proto::Order::Event& event = *d.order().mutable_start_event();
      event.set_name(d.name);
      event.set_lasts(d.time);
      if (d.spot.has_place() || d.spot.has_point()) *event.mutable_at() = d.spot;
      if (d.radius) event.set_radius(*d.radius);
    },
    [](Of<g::EndEvent>, Draft& d) { d.order().set_end_event(d.name); },

    // A command to an object.
    [](Of<g::Scalar>, Draft& d) {
      const std::string word = fold(d.text);
      if (const auto number = parse_number(d.text)) {
        d.datum.set_number(*number);
      } else if (word == "true" || word == "false") {
        d.datum.set_truth(word == "true");
      } else {
        d.datum.set_text(strip_quotes(d.text));
      }
      d.numbers.clear();
    },
    [](Of<g::Item>, Draft& d) { d.items.push_back(d.datum); },
    [](Of<g::List>, Draft& d) {
      proto::Datum::Table& table = *d.datum.mutable_table();
      table.Clear();
      for (const proto::Datum& item : std::exchange(d.items, {})) {
        *table.add_values() = item;
        table.add_keys()->set_number(table.values_size());
      }
    },
    [](Of<g::NewName>, Draft& d) { to_object(d); },
    [](Of<g::InEntrance>, Draft& d) { d.command().mutable_place()->set_in_entrance(true); },
    [](Of<g::Heading>, Draft& d) { d.command().mutable_place()->set_heading(d.take_number()); },
    [](Of<g::Assignment>, Draft& d) {
      set_datum(d, d.names.back(), *d.command().mutable_place()->add_settings());
    },
    [](Of<g::PlaceObject>, Draft& d) {
      d.command().mutable_place()->set_kind(d.names.front());
      *d.command().mutable_place()->mutable_at() = d.spot;
    },
    [](Of<g::RemoveObject>, Draft& d) { to_object(d).set_remove(true); },
    [](Of<g::SetObject>, Draft& d) {
      set_datum(d, d.names[d.names.size() - 2], *to_object(d).mutable_set());
    },
    [](Of<g::Send>, Draft& d) { set_datum(d, d.names.front(), *to_object(d).mutable_send()); },
    [](Of<g::Click>, Draft& d) {
      d.datum.set_text("click");
      set_datum(d, "click", *to_object(d).mutable_send());
    },
    [](Of<g::Connect>, Draft& d) { set_wire(d, *d.command().mutable_connect()); },
    [](Of<g::Disconnect>, Draft& d) { set_wire(d, *d.command().mutable_disconnect()); },
    [](Of<g::Command>, Draft& d) { d.action.kind = RuleAction::Kind::command; },

    // A change to the city.
    [](Of<g::Close>, Draft& d) { set_change(d, proto::Change::CLOSURE, false); },
    [](Of<g::Reopen>, Draft& d) { set_change(d, proto::Change::CLOSURE, true); },
    [](Of<g::AddObstacle>, Draft& d) { set_change(d, proto::Change::OBSTACLE, false); },
    [](Of<g::RemoveObstacle>, Draft& d) { set_change(d, proto::Change::OBSTACLE, true); },
    [](Of<g::Tag>, Draft& d) { set_change(d, proto::Change::TAG, false); },
    [](Of<g::Untag>, Draft& d) { set_change(d, proto::Change::TAG, true); },
};

}  // namespace throng::rbbs::meaning
