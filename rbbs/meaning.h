#pragma once

// What each rule of the grammar adds to a sentence when it matches. Only sentence.cpp includes
// this.

#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "rbbs/object_grammar.h"
#include "rbbs/sentence.h"

namespace throng::rbbs {

/// A sentence, and the parts that wait for the rule that they belong to.
struct Draft : Sentence {
  std::vector<proto::Who> people;
  /// Objects, their ports and their kinds, in the order in which they were named.
  std::vector<std::string> things;
  std::string behaviour;
  proto::Datum datum;
  std::vector<proto::Datum> items;
  proto::Goal goal;
  proto::Plan plan;
  std::optional<std::uint32_t> size;
  std::optional<float> radius;
  Tick time = 0;
  bool is_on = false;
  bool is_in_order = false;

  float take_number() {
    const double number = numbers.back();
    numbers.pop_back();
    return static_cast<float>(number);
  }
  proto::Settings& settings() { return *order.mutable_set(); }
  void take_intake(proto::Order::Intake& intake) const {
    intake.set_people(size.value_or(0));
    intake.set_place(place);
    intake.set_over(time);
  }
};

inline std::string inside_quotes(std::string_view text) {
  const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
  return std::string(trim(is_quoted ? text.substr(1, text.size() - 2) : text));
}

namespace meaning {

namespace g = grammar;
using Verb = Sentence::Verb;

/// A rule has a meaning if there is an overload of `mean` for it. Some also want its text.
template <class Rule>
struct Of {};

// Words and numbers.

inline void mean(Of<g::QuotedPlace>, Draft& d, std::string_view text) {
  d.place = '"' + inside_quotes(text) + '"';
}
inline void mean(Of<g::BarePlace>, Draft& d, std::string_view text) {
  d.place = text;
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

// Who and where.

inline void mean(Of<g::Group>, Draft& d) {
  d.people.emplace_back().set_group(d.name);
}
inline void mean(Of<g::Crowd>, Draft& d) {
  d.people.emplace_back().set_crowd(d.name);
}
inline void mean(Of<g::Person>, Draft& d) {
  d.people.emplace_back().set_person(d.count);
}
inline void mean(Of<g::Everybody>, Draft& d) {
  d.people.emplace_back().set_everybody(true);
}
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
inline void mean(Of<g::Follow>, Draft& d) {
  *d.plan.mutable_follow() = d.people.back();
}

// An order.

inline void mean(Of<g::Go>, Draft& d) {
  *d.order.mutable_go() = d.plan;
}
inline void mean(Of<g::Steer>, Draft& d) {
  d.order.mutable_steer()->set_north(d.take_number());
  d.order.mutable_steer()->set_east(d.take_number());
}
inline void mean(Of<g::Guide>, Draft& d) {
  d.order.mutable_go();
}
inline void mean(Of<g::Release>, Draft& d) {
  d.order.set_release(true);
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
inline void mean(Of<g::Reset>, Draft& d) {
  d.order.set_reset(true);
}
inline void mean(Of<g::Create>, Draft& d) {
  d.take_intake(*d.order.mutable_create());
  if (d.spot.has_point()) *d.order.mutable_create()->mutable_point() = d.spot.point();
}
inline void mean(Of<g::Add>, Draft& d) {
  d.take_intake(*d.order.mutable_add());
}
inline void mean(Of<g::Remove>, Draft& d) {
  if (d.size == 0U) throw InputError("at least one person must be removed");
  d.order.set_remove(d.size.value_or(0));
}
inline void mean(Of<g::Split>, Draft& d) {
  d.order.mutable_split()->set_people(d.size.value_or(0));
  d.order.mutable_split()->set_new_group(d.people.back().group());
}
inline void mean(Of<g::Merge>, Draft& d) {
  d.order.set_merge_into(d.people.back().group());
}
inline void mean(Of<g::Radius>, Draft& d) {
  d.radius = d.take_number();
}
inline void mean(Of<g::StartEvent>, Draft& d) {
  proto::Order::Event& event = *d.order.mutable_start_event();
  event.set_name(d.name);
  event.set_lasts(d.time);
  if (d.spot.has_place() || d.spot.has_point()) *event.mutable_at() = d.spot;
  if (d.radius) event.set_radius(*d.radius);
}
inline void mean(Of<g::EndEvent>, Draft& d) {
  d.order.set_end_event(d.name);
}

// A command to an object, or a question about some.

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
  d.command.set_object(d.things.back());
}
inline void mean(Of<g::InEntrance>, Draft& d) {
  d.command.mutable_place()->set_in_entrance(true);
}
inline void mean(Of<g::Heading>, Draft& d) {
  d.command.mutable_place()->set_heading(d.take_number());
}
inline void mean(Of<g::Assignment>, Draft& d) {
  name_datum(d, d.things.back(), *d.command.mutable_place()->add_settings());
}
inline void mean(Of<g::PlaceObject>, Draft& d) {
  d.command.mutable_place()->set_kind(d.things.front());
  *d.command.mutable_place()->mutable_at() = d.spot;
}
inline void mean(Of<g::RemoveObject>, Draft& d) {
  d.command.set_object(d.things.back());
  d.command.set_remove(true);
}
inline void mean(Of<g::SetObject>, Draft& d) {
  d.command.set_object(d.things.back());
  name_datum(d, d.things[d.things.size() - 2], *d.command.mutable_set());
}
inline void mean(Of<g::Send>, Draft& d) {
  d.command.set_object(d.things.back());
  name_datum(d, d.things.front(), *d.command.mutable_send());
}
inline void mean(Of<g::Click>, Draft& d) {
  d.command.set_object(d.things.back());
  d.datum.set_text("click");
  name_datum(d, "click", *d.command.mutable_send());
}
inline void join(Draft& d, proto::ObjectCommand::Wire& wire) {
  wire.set_port(d.things[0]);
  d.command.set_object(d.things[1]);
  wire.set_to_port(d.things[2]);
  wire.set_to_object(d.things[3]);
}
inline void mean(Of<g::Connect>, Draft& d) {
  join(d, *d.command.mutable_connect());
}
inline void mean(Of<g::Disconnect>, Draft& d) {
  join(d, *d.command.mutable_disconnect());
}
inline void mean(Of<g::Command>, Draft& d) {
  d.verb = Verb::command;
}

inline void ask_about(Draft& d, Verb verb) {
  d.verb = verb;
  d.name = d.things.empty() ? "" : d.things.back();
}
inline void mean(Of<g::DescribeObject>, Draft& d) {
  ask_about(d, Verb::describe_object);
}
inline void mean(Of<g::ListObjects>, Draft& d) {
  ask_about(d, Verb::list_objects);
}
inline void mean(Of<g::FindObject>, Draft& d) {
  ask_about(d, Verb::find_object);
  if (!d.people.empty()) *d.order.mutable_who() = d.people.front();
}

// A sentence.

inline void mean(Of<g::Order>, Draft& d) {
  d.verb = Verb::order;
  if (!d.people.empty()) *d.order.mutable_who() = d.people.front();
}
inline void mean(Of<g::Where>, Draft& d) {
  d.verb = Verb::where;
  *d.order.mutable_who() = d.people.front();
}
inline void mean(Of<g::Close>, Draft& d) {
  d.verb = Verb::close;
}
inline void mean(Of<g::Reopen>, Draft& d) {
  d.verb = Verb::reopen;
}
inline void mean(Of<g::AddObstacle>, Draft& d) {
  d.verb = Verb::add_obstacle;
}
inline void mean(Of<g::RemoveObstacle>, Draft& d) {
  d.verb = Verb::remove_obstacle;
}
inline void mean(Of<g::Tag>, Draft& d) {
  d.verb = Verb::tag;
}
inline void mean(Of<g::Untag>, Draft& d) {
  d.verb = Verb::untag;
}
inline void mean(Of<g::Pause>, Draft& d) {
  d.verb = Verb::pause;
}
inline void mean(Of<g::Resume>, Draft& d) {
  d.verb = Verb::resume;
}
inline void mean(Of<g::Step>, Draft& d) {
  d.verb = Verb::step;
}
inline void mean(Of<g::Speed>, Draft& d) {
  if (!d.numbers.empty() && d.numbers.front() == 0)
    throw InputError("the speed cannot be 0; say `pause`");
  d.verb = Verb::speed;
}
inline void mean(Of<g::Checkpoint>, Draft& d) {
  d.verb = Verb::checkpoint;
}
inline void mean(Of<g::Stop>, Draft& d) {
  d.verb = Verb::stop;
}
inline void mean(Of<g::Status>, Draft& d) {
  d.verb = Verb::status;
}
inline void mean(Of<g::Help>, Draft& d) {
  d.verb = Verb::help;
}

}  // namespace meaning

/// PEGTL's action for every rule.
template <class Rule>
struct Meaning : tao::pegtl::nothing<Rule> {};

template <class Rule>
  requires requires(Draft& draft) { mean(meaning::Of<Rule>(), draft); }
struct Meaning<Rule> {
  static void apply0(Draft& draft, const auto&) { mean(meaning::Of<Rule>(), draft); }
};

template <class Rule>
  requires requires(Draft& draft) { mean(meaning::Of<Rule>(), draft, ""); }
struct Meaning<Rule> {
  static void apply(const auto& matched, Draft& draft, const auto&) {
    mean(meaning::Of<Rule>(), draft, matched.string_view());
  }
};

}  // namespace throng::rbbs
