#include "deploy/scenario/crowd_tables.h"

#include "agentlib/core/physique.h"
#include "base/region/region.h"
#include "base/text.h"
#include "deploy/scenario/behaviour_keys.h"
#include "deploy/scenario/run_options.h"
#include "proto/geometry.h"
#include "proto/limits.h"
#include "rbbs/language/sentence.h"

namespace throng::deploy {
namespace {

namespace model = agentlib::model;

std::uint32_t read_count(const TomlValue& value, std::uint32_t max) {
  const std::string text = value.as_text();
  return static_cast<std::uint32_t>(
      value.with_location([&] { return parse_whole_number(text, 1, max); }));
}

float read_speed(const TomlValue& value) {
  return static_cast<float>(value.number(model::slowest_speed * 0.9999999, model::fastest_speed));
}

void read_people(const TomlTable& table, const proto::Georeference& origin,
                 proto::CrowdSpec& crowd) {
  const auto positions = table.find("positions");
  if (!positions) {
    crowd.set_people(read_count(table.require("people"), proto::max_people));
    return read_shape(table.require("area"), origin, *crowd.mutable_area());
  }
  if (table.find("people") || table.find("area"))
    positions->fail("give either positions, or people with an area");
  for (const TomlValue& position : positions->list()) {
    const std::vector<TomlValue> pair = position.list();
    if (pair.size() != 2) position.fail("each must be a pair like [2.5, 4]");
    const auto shifted = [](const TomlValue& number, double zero) {
      return static_cast<float>(number.number(zero - max_coordinate, zero + max_coordinate) - zero);
    };
    proto::to_wire(Vec2{shifted(pair[0], origin.x()), shifted(pair[1], origin.y())},
                   *crowd.add_positions());
  }
  if (crowd.positions().empty()) positions->fail("must list at least one");
  crowd.set_people(crowd.positions_size());
}

void read_arrivals(const TomlValue& value, proto::CrowdSpec& crowd) {
  for (const TomlValue& entry : value.list()) {
    const std::vector<TomlValue> pair = entry.list();
    if (pair.size() != 2) entry.fail("each must be a time and a rate, like [\"5m\", 20]");
    const std::uint32_t at = read_time(pair[0]);
    if (!crowd.arrivals().empty() && at <= crowd.arrivals().rbegin()->at())
      entry.fail("each time must be later than the one before");
    proto::CrowdSpec::Knot& rate_point = *crowd.add_arrivals();
    rate_point.set_at(at);
    rate_point.set_rate(pair[1].number(0, 1e6));
  }
  const auto has_rate = [](const auto& point) { return point.rate() > 0; };
  if (crowd.arrivals_size() < 2 || std::ranges::none_of(crowd.arrivals(), has_rate))
    value.fail("needs two times or more, and a rate above 0");
}

void read_mix(const TomlValue& value, proto::CrowdSpec& crowd) {
  std::vector<std::string_view> names;
  std::ranges::transform(agentlib::physiques, std::back_inserter(names),
                         &agentlib::PhysiqueTraits::name);
  const TomlTable table(value, names);
  for (const std::string_view name : names) {
    crowd.add_mix(number_at(table, name, 0, 1e9, 0));
  }
  if (std::ranges::max(crowd.mix()) == 0) value.fail("needs a share above 0");
}

void read_group_or_person(const TomlValue& value, bool is_group, std::uint32_t people,
                          proto::CrowdSpec::Part& part) {
  const TomlTable table(value, is_group ? with_behaviour_keys({"number", "name", "speed"})
                                        : with_behaviour_keys({"number", "speed"}));
  part.set_source(to_valid_utf8(value.source()));
  part.set_number(read_count(table.require("number"), people));
  if (const auto name = table.find("name")) part.set_name(name->text());
  read_instructions(table, *part.mutable_instructions());
  if (const auto speed = table.find("speed"))
    part.mutable_instructions()->mutable_settings()->set_speed(read_speed(*speed));
}

}  // namespace

void read_shape(const TomlValue& value, const proto::Georeference& origin, proto::Polygons& into) {
  const std::string text = value.text();
  proto::to_wire(
      value.with_location([&] { return WktPolygon(text).relative_to(origin.x(), origin.y()); }),
      into);
}

void read_crowd(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(
      value, with_behaviour_keys({"name", "people", "area", "positions", "rate", "arrivals", "mix",
                                  "speed", "speed_spread", "group_size", "group", "person"}));
  proto::CrowdSpec crowd;
  crowd.set_source(to_valid_utf8(value.source()));
  const auto name = table.find("name");
  crowd.set_name(name ? name->text() : fmt::format("crowd{}", run.crowds_size() + 1));
  read_people(table, run.origin(), crowd);
  std::uint64_t people = crowd.people();
  for (const proto::CrowdSpec& other : run.crowds()) {
    if (fold(other.name()) == fold(crowd.name()))
      value.fail(fmt::format("the name \"{}\" is taken by another crowd", crowd.name()));
    people += other.people();
  }
  if (people > proto::max_people)
    value.fail(fmt::format("a run can have at most {} people", proto::max_people));

  crowd.set_level(read_level(table));
  for (const TomlValue& size : table.all("group_size")) {
    crowd.add_group_sizes(read_count(size, proto::max_group_size));
  }
  if (const auto rate = table.find("rate")) crowd.set_rate(rate->number(1e-6, 1e6));
  if (const auto arrivals = table.find("arrivals")) {
    if (table.find("rate")) arrivals->fail("give either a rate or arrivals");
    read_arrivals(*arrivals, crowd);
  }
  if (const auto mix = table.find("mix")) read_mix(*mix, crowd);
  if (const auto speed = table.find("speed")) crowd.set_speed(read_speed(*speed));
  if (const auto spread = table.find("speed_spread"))
    crowd.set_speed_spread(static_cast<float>(spread->number(0, 1)));

  read_instructions(table, *crowd.mutable_instructions());
  for (const TomlValue& group : table.all("group")) {
    read_group_or_person(group, true, crowd.people(), *crowd.add_groups());
  }
  for (const TomlValue& person : table.all("person")) {
    read_group_or_person(person, false, crowd.people(), *crowd.add_members());
  }
  const bool has_goals = crowd.instructions().settings().has_plan() || !crowd.groups().empty() ||
                         !crowd.members().empty();
  for (const std::string_view key : {"on_arrival", "formation", "stay"}) {
    const auto unused = has_goals ? std::nullopt : table.find(key);
    if (unused) unused->fail("needs a goal to arrive at; goal = {} is where they are");
  }
  *run.add_crowds() = std::move(crowd);
}

void read_event(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"name", "at", "lasts", "centre", "radius"});
  proto::Order& order = *schedule(value, table.find("at"), *run.add_orders()).mutable_order();
  proto::Order::Event& event = *order.mutable_start_event();
  event.set_name(table.require("name").text());
  if (const auto lasts = table.find("lasts")) event.set_lasts(std::max(read_time(*lasts), 1U));
  if (const auto centre = table.find("centre")) read_spot(*centre, 0, *event.mutable_at());
  if (const auto radius = table.find("radius"))
    event.set_radius(static_cast<float>(radius->number(0.1, 2 * max_coordinate)));
}

void read_order(const TomlValue& value, proto::RunSpec& run) {
  const TomlTable table(value, {"at", "say"});
  const TomlValue say = table.require("say");
  const std::string text = say.text();
  if (text.size() > proto::max_sentence_bytes)
    say.fail(fmt::format("a sentence can be at most {} bytes long", proto::max_sentence_bytes));
  const rbbs::Sentence sentence = say.with_location([&] { return rbbs::parse_sentence(text); });
  if (sentence.verb == rbbs::Sentence::Verb::command) {
    *schedule(value, table.find("at"), *run.add_object_commands()).mutable_command() =
        sentence.command;
    return;
  }
  if (sentence.verb != rbbs::Sentence::Verb::order)
    say.fail(
        "must be one order to people or objects that it names, or start or end an event; for the "
        "city, use [[change]], and for anything else a rule file");
  *schedule(value, table.find("at"), *run.add_orders()).mutable_order() = sentence.order;
}

}  // namespace throng::deploy
