#include "rbbs/answers/mind_text.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "rbbs/answers/answer_text.h"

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
  return fmt::format(
      "The vote on its {}: {}{}; {}.{}", election.group(), turn,
      election.group() == "move" ? fmt::format(" at {:.0f} % of its pace", 100 * winner.speed())
                                 : "",
      fmt::join(voters, ", "),
      election.is_overruled() ? " It has lost patience, and keeps to its route." : "");
}

void add_list(std::string_view title, const auto& entries, std::vector<std::string>& lines) {
  std::vector<std::string> items;
  for (const proto::NamedDatum& entry : entries) {
    items.push_back(
        fmt::format("{} {}", entry.name(),
                    entry.value().has_text() ? entry.value().text() : format_datum(entry.value())));
  }
  if (!items.empty()) lines.push_back(fmt::format("{}: {}.", title, fmt::join(items, ", ")));
}

}  // namespace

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
