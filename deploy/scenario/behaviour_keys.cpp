#include "deploy/scenario/behaviour_keys.h"

#include "base/time.h"
#include "deploy/scenario/mind_tables.h"
#include "proto/limits.h"

namespace throng::deploy {
namespace {

using Keys = std::vector<std::string_view>;

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

const Keys stay_keys{"formation", "spacing", "facing", "on_arrival", "object",
                     "behaviour", "clip",    "stay",   "level"};
const Keys plan_keys =
    Keys{"goal", "goals", "choice", "follow", "repeat", "hurry", "by"} + stay_keys;

std::int32_t parse_level(const TomlValue& value) {
  constexpr double level_limit = 10'000;
  const double level = value.number(-level_limit, level_limit);
  if (level != std::round(level)) value.fail("must be a whole number");
  return static_cast<std::int32_t>(level);
}

/// Accepts `person 12`, or the name of a group or a crowd.
void read_who(const TomlValue& value, proto::Who& who) {
  constexpr std::string_view prefix = "person ";
  const std::string text = value.text();
  const auto number =
      fold(text).starts_with(prefix) ? parse_number(text.substr(prefix.size())) : std::nullopt;
  if (number && *number >= 0 && *number < proto::max_people)
    return who.set_person(static_cast<std::uint32_t>(*number));
  who.set_name(text);
}

std::optional<proto::Formation> read_formation(const TomlTable& table) {
  const auto kind = table.find("formation");
  const auto spacing = table.find("spacing");
  const auto facing = table.find("facing");
  if (!kind && !spacing && !facing) return std::nullopt;
  proto::Formation formation;
  if (facing) formation.set_kind(proto::Formation::FACE);
  if (kind)
    formation.set_kind(static_cast<proto::Formation::Kind>(
        kind->one_of({"spread", "line", "queue", "circle", "face"})));
  if (spacing) formation.set_spacing(static_cast<float>(spacing->number(0.6, 10)));
  if (facing) read_spot(*facing, read_level(table), *formation.mutable_facing());
  if (kind && formation.kind() == proto::Formation::FACE && !facing)
    kind->fail("needs the key \"facing\"");
  return formation;
}

std::optional<proto::Action> read_action(const TomlTable& table) {
  const auto kind = table.find("on_arrival");
  proto::Action action;
  const Keys kinds = {"stay", "wait", "sit", "applaud", "talk", "use", "enter", "leave", "play"};
  if (kind) action.set_kind(static_cast<proto::Action::Kind>(kind->one_of(kinds)));
  for (const auto& [key, word, wanted] :
       {std::tuple{"object", "use", proto::Action::USE}, {"clip", "play", proto::Action::PLAY}}) {
    if (action.kind() == wanted) {
      action.set_name(table.require(key).text());
    } else if (const auto stray = table.find(key)) {
      stray->fail(fmt::format("needs on_arrival = \"{}\"", word));
    }
  }
  if (const auto behaviour = table.find("behaviour")) {
    if (action.kind() != proto::Action::USE) behaviour->fail("needs on_arrival = \"use\"");
    action.set_behaviour(behaviour->text());
  }
  return kind ? std::optional(action) : std::nullopt;
}

/// Sets the formation, action and stay from `table`, unless the goal already has its own.
void read_stay(const TomlTable& table, proto::Goal& goal) {
  if (const auto formation = read_formation(table); formation && !goal.has_formation())
    *goal.mutable_formation() = *formation;
  if (const auto action = read_action(table); action && !goal.has_action())
    *goal.mutable_action() = *action;
  if (const auto stay = table.find("stay"); stay && !goal.has_stay())
    goal.set_stay(read_time(*stay));
}

proto::Goal::Means read_travel_mode(const TomlValue& value) {
  return static_cast<proto::Goal::Means>(value.one_of({"quickest", "foot", "bus"}));
}

void read_goal(const TomlValue& value, std::int32_t level, proto::Goal& goal) {
  if (!value.is_table()) return read_spot(value, level, *goal.mutable_at());
  const TomlTable table(value, Keys{"at", "weight", "by"} + stay_keys);
  if (const auto by = table.find("by")) goal.set_by(read_travel_mode(*by));
  if (const auto at = table.find("at"))
    read_spot(*at, table.find("level") ? read_level(table) : level, *goal.mutable_at());
  if (const auto weight = table.find("weight"))
    goal.set_weight(static_cast<float>(weight->number(1e-6, 1e9)));
  read_stay(table, goal);
}

std::optional<proto::Plan> read_plan(const TomlTable& table) {
  std::optional<proto::Plan> plan;
  for (const std::string_view key : {"goal", "goals", "choice", "follow"}) {
    const auto value = table.find(key);
    if (!value) continue;
    if (plan) value->fail("give only one of goal, goals, choice and follow");
    plan.emplace().set_chooses(key == "choice");
    if (key == "follow") {
      read_who(*value, *plan->mutable_follow());
      continue;
    }
    for (const TomlValue& goal : key == "goal" ? std::vector{*value} : value->list()) {
      proto::Goal& read = *plan->add_goals();
      if (const auto by = table.find("by")) read.set_by(read_travel_mode(*by));
      read_goal(goal, read_level(table), read);
    }
  }
  if (const auto by = table.find("by"); by && (!plan || plan->has_follow()))
    by->fail("needs a goal");
  for (const auto& [key, set] :
       {std::pair{"repeat", &proto::Plan::set_repeats}, {"hurry", &proto::Plan::set_hurries}}) {
    const auto value = table.find(key);
    if (value && !plan) value->fail("needs a goal");
    if (value && plan) ((*plan).*set)(value->flag());
  }
  return plan;
}

void read_reaction(const TomlValue& value, proto::Reaction& reaction) {
  const TomlTable table(value, Keys{"event", "flee", "delay", "delay_spread", "delay_shape",
                                    "urgency", "afterwards"} +
                                   plan_keys);
  reaction.set_event(table.require("event").text());
  proto::Plan& plan = *reaction.mutable_plan();
  plan = read_plan(table).value_or(proto::Plan());
  proto::Goal current_location;
  read_stay(table, current_location);
  if (plan.goals().empty() && current_location.ByteSizeLong() > 0) plan.add_goals();
  const bool is_last_only = !plan.chooses() && !plan.repeats();
  for (int i = is_last_only ? std::max(plan.goals_size() - 1, 0) : 0; i < plan.goals_size(); ++i) {
    read_stay(table, *plan.mutable_goals(i));
  }

  if (const auto flee = table.find("flee")) reaction.set_flees(flee->flag());
  if (const auto delay = table.find("delay")) reaction.set_delay(read_time(*delay));
  if (const auto spread = table.find("delay_spread")) {
    if (reaction.delay() == 0) spread->fail("needs a delay");
    reaction.set_delay_spread(read_time(*spread));
  }
  if (const auto shape = table.find("delay_shape"))
    reaction.set_delay_shape(
        static_cast<proto::Reaction::Shape>(shape->one_of({"lognormal", "normal", "uniform"})));
  if (const auto urgency = table.find("urgency"))
    reaction.set_urgency(static_cast<float>(urgency->number(0.2, 1)));
  if (const auto afterwards = table.find("afterwards"))
    reaction.set_gives_up(afterwards->one_of({"resume", "give up"}) == 1);
}

}  // namespace

std::int32_t read_level(const TomlTable& table) {
  const auto value = table.find("level");
  return value ? parse_level(*value) : 0;
}

std::uint32_t read_time(const TomlValue& value) {
  const std::string text = value.as_text();
  const bool is_zero =
      text.starts_with('0') && text.find_first_of("123456789") == std::string::npos;
  return is_zero ? 0 : value.with_location([&] { return parse_duration(text); });
}

void read_spot(const TomlValue& value, std::int32_t level, proto::Spot& spot) {
  constexpr double coordinate_limit = 1e9;
  if (!value.is_list()) return spot.set_place(value.text());
  const std::vector<TomlValue> numbers = value.list();
  if ((numbers.size() != 2 && numbers.size() != 3) || !parse_number(numbers[0].as_text()))
    value.fail("must be a place, or a point like [2.5, 4]; several places go under goals");
  spot.mutable_point()->set_x(numbers[0].number(-coordinate_limit, coordinate_limit));
  spot.mutable_point()->set_y(numbers[1].number(-coordinate_limit, coordinate_limit));
  spot.mutable_point()->set_level(numbers.size() == 3 ? parse_level(numbers[2]) : level);
}

Keys with_behaviour_keys(Keys others) {
  return std::move(others) + plan_keys + Keys{"flock",       "avoid",    "profile",  "control",
                                              "leader",      "reaction", "mind",     "attributes",
                                              "think_every", "schedule", "eagerness"};
}

void read_instructions(const TomlTable& table, proto::Instructions& instructions) {
  proto::Settings& settings = *instructions.mutable_settings();
  if (const auto plan = read_plan(table)) *settings.mutable_plan() = *plan;
  if (const auto formation = read_formation(table)) *settings.mutable_formation() = *formation;
  if (const auto action = read_action(table)) *settings.mutable_on_arrival() = *action;
  if (const auto stay = table.find("stay")) settings.set_stay(read_time(*stay));
  if (const auto flock = table.find("flock")) settings.set_flock(flock->flag());
  if (const auto avoid = table.find("avoid")) settings.set_avoid(avoid->flag());
  if (const auto eagerness = table.find("eagerness"))
    settings.set_eagerness(static_cast<float>(eagerness->number(0, 1)));
  if (const auto profile = table.find("profile")) settings.set_profile(profile->text());
  for (const TomlValue& reaction : table.all("reaction")) {
    read_reaction(reaction, *settings.add_reactions());
  }

  read_mind_keys(table, settings);

  const auto control = table.find("control");
  const auto leader = table.find("leader");
  instructions.set_is_autonomous(control && control->one_of({"autonomous", "guided"}) == 0);
  if (leader && instructions.is_autonomous())
    leader->fail("is for those who are guided; others can follow");
  if (control && !instructions.is_autonomous()) instructions.mutable_guidance();
  if (leader) read_who(*leader, *instructions.mutable_guidance()->mutable_follow());
}

}  // namespace throng::deploy
