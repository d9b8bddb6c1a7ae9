#include "rbbs/answers/answer_text.h"

#include <fmt/format.h>

#include <cmath>

#include "base/place_names.h"
#include "base/text.h"
#include "base/time.h"

namespace throng::rbbs {
namespace {

using proto::Mind;

std::string summarise_mind(const Mind& mind) {
  const bool has_role =
      !mind.role().empty() && mind.role() != underscores_to_spaces(mind.blueprint());
  return fmt::format("Its mind: {}{}{}.", mind.blueprint(),
                     has_role ? ", in the role of " + mind.role() : "",
                     mind.is_asleep() ? ", asleep" : "");
}

std::string explain_demon(const Mind::Demon& demon, const Mind& mind) {
  std::vector<std::string_view> held;
  for (const Mind::Resource& resource : mind.resources()) {
    if (std::ranges::count(resource.holdings(), demon.name(), &Mind::Resource::Holding::demon) > 0)
      held.emplace_back(resource.name());
  }
  std::string line =
      fmt::format("{} {} (loudness {:.2f}) ", demon.kind() == "outside" ? "Its" : "Demon",
                  demon.name(), demon.loudness());
  if (demon.performance() == 0)
    return line + (demon.behaviour().empty() && demon.state().empty() && demon.kind() != "outside"
                       ? "has nothing to do."
                       : "waits for what louder ones have.");
  line += held.empty() ? "acts" : fmt::format("has the {}", fmt::join(held, ", "));
  if (demon.performance() < 1)
    line += fmt::format(", and does {:.0f} % as well", 100 * demon.performance());
  if (!demon.behaviour().empty()) line += ": " + demon.behaviour();
  if (!demon.state().empty())
    line += (demon.behaviour().empty() ? ": " : ", in the state ") + demon.state();
  return line + ".";
}

std::string explain_election(const Mind::Election& election) {
  std::vector<std::string> voters;
  voters.reserve(election.voters_size());
  const Mind::Election::Nominee& winner = election.nominees(static_cast<int>(election.winner()));
  for (int index = 0; index < election.voters_size(); ++index) {
    voters.push_back(fmt::format("{} gave {:.2f} with motivation {:.2f}",
                                 election.voters(index).name(), winner.votes(index),
                                 election.voters(index).motivation()));
  }
  const std::string turn = std::abs(winner.turn()) < 0.5F
                               ? "straight on"
                               : fmt::format("{:.0f}° to the {}", std::abs(winner.turn()),
                                             winner.turn() > 0 ? "left" : "right");
  const std::string pace = fmt::format(" at {:.0f} % of its pace", 100 * winner.speed());
  return fmt::format(
      "The vote on its {}: {}{}; {}.{}", election.group(), turn,
      election.group() == "move" ? pace : "", fmt::join(voters, ", "),
      election.is_overruled() ? " It has lost patience, and keeps to its route." : "");
}

void add_list(std::string_view title, const auto& entries, std::vector<std::string>& lines) {
  std::vector<std::string> items;
  for (const proto::NamedDatum& entry : entries) {
    const proto::Datum& value = entry.value();
    items.push_back(entry.name() + " " + (value.has_text() ? value.text() : format_datum(value)));
  }
  if (!items.empty()) lines.push_back(fmt::format("{}: {}.", title, fmt::join(items, ", ")));
}

}  // namespace

proto::Spot spot_of(const proto::Order::Intake& intake) {
  proto::Spot spot;
  spot.set_place(intake.place());
  if (intake.has_point()) *spot.mutable_point() = intake.point();
  return spot;
}

std::string format_datum(const proto::Datum& datum) {
  if (datum.has_truth()) return datum.truth() ? "true" : "false";
  if (datum.has_number()) return fmt::format("{:.10g}", datum.number());
  if (datum.has_text()) return '"' + datum.text() + '"';
  if (!datum.has_table()) return "nothing";
  std::vector<std::string> items;
  for (int index = 0; index < std::min(datum.table().keys_size(), datum.table().values_size());
       ++index) {
    const proto::Datum& key = datum.table().keys(index);
    items.push_back((key.number() == index + 1 ? "" : format_datum(key) + " = ") +
                    format_datum(datum.table().values(index)));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string describe(const proto::Who& who) {
  if (who.has_person()) return fmt::format("person {}", who.person());
  return who.has_group()   ? "group " + who.group()
         : who.has_crowd() ? "crowd " + who.crowd()
                           : "everybody";
}

std::string describe(const proto::Spot& spot) {
  return spot.has_point() ? fmt::format("{:g}, {:g}", spot.point().x(), spot.point().y())
                          : std::string(unquoted(spot.place()));
}

std::string describe(const proto::Order& order) {
  using proto::Order;
  const std::string who = describe(order.who());
  const proto::Plan& plan = order.go();
  const auto people = [](std::uint32_t count) { return format_count(count, "person", "people"); };
  switch (order.what_case()) {
    case Order::kGo:
      if (plan.has_follow())
        return fmt::format("Telling {} to follow {}.", who, describe(plan.follow()));
      if (plan.goals().empty()) return fmt::format("Holding {} until the next order.", who);
      if (plan.chooses())
        return fmt::format("Sending {} to one of {} goals.", who, plan.goals_size());
      if (!plan.goals(0).has_at() && plan.goals(0).action().kind() == proto::Action::USE)
        return fmt::format("Sending {} for {}.", who, plan.goals(0).action().name());
      if (!plan.goals(0).has_at()) return fmt::format("Telling {} what to do there.", who);
      return fmt::format("Sending {} to {}{}.", who, describe(plan.goals(0).at()),
                         plan.goals_size() > 1 ? ", and on" : "");
    case Order::kSteer: return fmt::format("Steering {}.", who);
    case Order::kRelease: return fmt::format("Releasing {}.", who);
    case Order::kSet: return fmt::format("Changing that setting of {}.", who);
    case Order::kReset: return fmt::format("Forgetting the settings of {}.", who);
    case Order::kCreate:
      return fmt::format("Creating {} of {} at {}.", who, order.create().people(),
                         describe(spot_of(order.create())));
    case Order::kAdd: return fmt::format("Adding {} to {}.", people(order.add().people()), who);
    case Order::kRemove:
      if (order.remove() == 0) return fmt::format("Removing {}.", who);
      return fmt::format("Removing {} from {}.", people(order.remove()), who);
    case Order::kSplit:
      return fmt::format("Splitting group {} off {}.", order.split().new_group(), who);
    case Order::kMergeInto:
      return fmt::format("Merging {} into group {}.", who, order.merge_into());
    case Order::kStartEvent: return fmt::format("Starting event {}.", order.start_event().name());
    case Order::kEndEvent: return fmt::format("Ending event {}.", order.end_event());
    case Order::kTakeOver: return fmt::format("Taking {} over.", who);
    case Order::kAdjust: return fmt::format("Changing {} of {}.", order.adjust().attribute(), who);
    case Order::kTell: return fmt::format("Telling {} \"{}\".", who, order.tell().name());
    case Order::kFeel: return fmt::format("Changing the mood of {}.", who);
    case Order::WHAT_NOT_SET: break;
  }
  return "";
}

std::string describe(const proto::ObjectCommand& command) {
  using proto::ObjectCommand;
  const std::string& name = command.object();
  switch (command.what_case()) {
    case ObjectCommand::kPlace:
      return fmt::format(
          "Placing {} at {}.",
          name.empty() ? "a new " + underscores_to_spaces(command.place().kind()) : name,
          describe(command.place().at()));
    case ObjectCommand::kRemove: return fmt::format("Removing {}.", name);
    case ObjectCommand::kSet:
      return fmt::format("Changing the {} of {}.", command.set().name(), name);
    case ObjectCommand::kSend:
      return fmt::format("Sending {} to {}.", format_datum(command.send().value()), name);
    case ObjectCommand::kConnect:
      return fmt::format("Connecting {} to {}.", name, command.connect().to_object());
    case ObjectCommand::kDisconnect:
      return fmt::format("Disconnecting {} from {}.", name, command.disconnect().to_object());
    case ObjectCommand::WHAT_NOT_SET: break;
  }
  return "";
}

std::string describe(const proto::ObjectList::Object& object) {
  std::string text = object.summary() + ".";
  if (!object.offers().empty())
    text += fmt::format(" It offers {}.", fmt::join(object.offers(), ", "));
  if (!object.behaviours().empty())
    text += fmt::format(" Its behaviours just now: {}.", fmt::join(object.behaviours(), ", "));
  for (const proto::NamedDatum& entry : object.values()) {
    text += fmt::format("\n  {} = {}", entry.name(), format_datum(entry.value()));
  }
  for (const proto::ObjectList::Port& port : object.ports()) {
    text += fmt::format("\n  {} {}", port.is_input() ? "input" : "output", port.name());
    if (!port.wires().empty()) text += fmt::format(", to {}", fmt::join(port.wires(), ", "));
    if (port.waiting() > 0)
      text += fmt::format(": {} waiting, {} first", port.waiting(), format_datum(port.oldest()));
  }
  return text;
}

std::string describe(const proto::ObjectList& list) {
  constexpr std::size_t max_lines = 25;
  std::vector<std::string> lines;
  for (const proto::ObjectList::Object& object : list.objects()) {
    if (lines.size() == max_lines) break;
    lines.push_back(object.summary() +
                    (object.walk() > 0 ? fmt::format(", {:.0f} m on foot", object.walk()) : ""));
  }
  if (list.total() > lines.size())
    lines.push_back(fmt::format("and {} more", list.total() - lines.size()));
  return lines.empty() ? "There is none." : fmt::to_string(fmt::join(lines, "\n"));
}

std::string describe_change(const proto::Change& change) {
  constexpr std::array<std::array<const char*, 2>, 3> verbs{
      {{"Closing", "Reopening"},
       {"Adding obstacle", "Removing obstacle"},
       {"Tagging that ground as", "Taking away the tag"}}};
  return fmt::format("{} {}.", verbs.at(change.kind())[change.lifts() ? 1 : 0],
                     unquoted(change.name()));
}

std::string describe_time(const proto::ClockStatus& clock) {
  return fmt::format("{} (tick {})", format_time_of_day(clock.time_of_day()), clock.tick());
}

std::string describe_run(const proto::ClockStatus& clock, const proto::Census& census) {
  const std::string speed_text =
      clock.speed() == 0 ? "running at full speed" : fmt::format("running at {:g}x", clock.speed());
  const proto::Census::Vehicles& vehicles = census.vehicles();
  std::string traffic;
  if (vehicles.cars() + vehicles.bicycles() + vehicles.buses() != 0)
    traffic =
        fmt::format(" On the road: {}, {} and {}.", format_count(vehicles.cars(), "car", "cars"),
                    format_count(vehicles.bicycles(), "bicycle", "bicycles"),
                    format_count(vehicles.buses(), "bus", "buses"));
  return fmt::format(
      "{}, {}. {} outdoors and {} indoors. Trips: {} started, {} arrived, {} failed.{}",
      describe_time(clock), clock.paused() ? "paused" : speed_text,
      format_count(census.outdoors(), "person", "people"), census.indoors(), census.trips_started(),
      census.trips_arrived(), census.trips_failed(), traffic);
}

std::string describe_activity(const proto::Whereabouts& found) {
  if (found.object().empty()) return found.doing();
  const bool is_held = found.doing() == "waiting" || found.doing() == "queueing";
  return fmt::format("{}{} {}", found.doing(), is_held ? " for" : "", found.object());
}

std::string describe_location(const proto::Location& location) {
  std::string text;
  for (const proto::Label& label : location.places()) {
    const bool is_uninformative =
        label.kind() == "block" || (label.name().empty() && !text.empty());
    if (label.kind() == "city" || is_uninformative) continue;
    const std::string kind = underscores_to_spaces(label.kind());
    text += label.name().empty() ? kind
            : kind.empty()       ? label.name()
                                 : fmt::format("{} ({})", label.name(), kind);
    text += ", ";
  }
  return text + fmt::format("x {:.1f}, y {:.1f}", location.x(), location.y());
}

std::vector<std::string> explain_mind(const Mind& mind) {
  std::vector<std::string> lines{summarise_mind(mind)};
  for (const Mind::Attribute& attribute : mind.attributes()) {
    if (std::abs(attribute.value() - attribute.optimum()) > attribute.tolerance())
      lines.push_back(fmt::format("Its {} is {:.2f}, which is more than {:g} from {:g}.",
                                  attribute.name(), attribute.value(), attribute.tolerance(),
                                  attribute.optimum()));
  }
  for (const Mind::Resource& resource : mind.resources()) {
    if (resource.available() < 1)
      lines.push_back(fmt::format("Stress leaves {:.0f} % of its {}.", 100 * resource.available(),
                                  resource.name()));
  }
  for (const Mind::Demon& demon : mind.demons()) {
    if (demon.loudness() > 0) lines.push_back(explain_demon(demon, mind));
  }
  std::ranges::transform(mind.elections(), std::back_inserter(lines), explain_election);
  if (!mind.thought().empty()) lines.push_back(fmt::format("It thinks: {}", mind.thought()));
  for (const std::string& fault : mind.faults()) {
    lines.push_back("A script of its has failed: " + fault);
  }
  return lines;
}

std::vector<std::string> describe_mind(const Mind& mind) {
  std::vector<std::string> lines{summarise_mind(mind)};
  for (const Mind::Attribute& attribute : mind.attributes()) {
    lines.push_back(fmt::format("{} is {:.2f}: optimum {:g}, tolerance {:g}, weight {:g}.",
                                attribute.name(), attribute.value(), attribute.optimum(),
                                attribute.tolerance(), attribute.weight()));
  }
  add_list("Its places", mind.places(), lines);
  add_list("It carries", mind.goods(), lines);
  add_list("Its variables", mind.variables(), lines);
  return lines;
}

}  // namespace throng::rbbs
