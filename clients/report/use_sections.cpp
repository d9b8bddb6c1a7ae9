#include "base/bytes.h"
#include "base/text.h"
#include "clients/report/sections.h"
#include "proto/files.pb.h"
#include "proto/message.h"
#include "proto/rbbs.pb.h"

namespace throng::report {
namespace {

Markup code(const std::string& text) {
  return Markup::of("<code>{}</code>", text);
}

/// Lists the user's rule, mind and object files that are stored in the run.
Markup inputs_of(const proto::RunSpec& run) {
  Markup all;
  const auto add = [&](const std::string& path, const std::string& bytes) {
    if (!is_stock(path))
      all += Markup::of("{} {}<br>", code(format_hash(hash_bytes(bytes))),
                        Path(path).filename().string());
  };
  for (const proto::RuleFile& file : run.rule_files()) {
    add(file.path(), file.text());
  }
  for (const auto* files : {&run.mind_files(), &run.object_files()}) {
    std::ranges::for_each(*files,
                          [&](const proto::ObjectFile& file) { add(file.path(), file.bytes()); });
  }
  return all;
}

}  // namespace

Markup objects_and_buses(const Findings& run) {
  const Happenings& all = run.happenings;
  std::vector<TableRow> objects;
  std::vector<TableRow> lines;
  std::vector<TableRow> stops;
  for (const auto* entry : highest_of(all.uses, std::identity())) {
    objects.push_back({entry->first, spelt(entry->second)});
  }
  for (const auto* entry :
       highest_of(all.lines, [](const auto& any) { return std::pair(any.boarded, any.calls); })) {
    lines.push_back({entry->first, spelt(entry->second.calls), spelt(entry->second.boarded),
                     spelt(entry->second.fullest)});
  }
  for (const auto* entry :
       highest_of(all.stops, [](const auto& any) { return any.boarded + any.alighted; })) {
    stops.push_back({entry->first, spelt(entry->second.boarded), spelt(entry->second.alighted)});
  }
  const auto head = [](const char* name, std::size_t count) {
    return count > longest_table ? fmt::format("{}: the busiest of {}", name, spelt(count)) : name;
  };
  return section("objects", "Objects",
                 side_by_side(table({head("Object", all.uses.size()), "Uses"}, objects))) +
         section("buses", "Buses",
                 side_by_side(table({head("Line", all.lines.size()), "Calls at stops", "Riders",
                                     "Most aboard"},
                                    lines) +
                              table({head("Stop", all.stops.size()), "Got on", "Got off"}, stops)));
}

Markup provenance(const Findings& run) {
  constexpr std::size_t most_orders = 50;
  std::vector<TableRow> orders;
  std::size_t commands = 0;
  std::string city_hash;
  salvage_records(run.files.journal(), journal_format, [&](std::string_view record) {
    const auto entry = proto::parse<proto::JournalEntry>(record);
    if (entry.has_city_hash()) city_hash = format_hash(entry.city_hash());
    if (!entry.has_command() || ++commands > most_orders) return;
    const proto::Post& post = entry.command();
    const bool is_said = post.type() == proto::type_of<proto::Sentence>();
    orders.push_back({std::to_string(entry.tick()),
                      is_said ? code(proto::parse<proto::Sentence>(post.payload()).text())
                              : Markup(post.type())});
  });
  std::string command = "throng";
  for (const std::string& word : run.run.command()) {
    command += " " + shell_word(word);
  }
  std::vector<TableRow> rows{
      {"Command", code(command)},
      {"Program", "Throng " + run.run.version()},
      {"Seed", std::to_string(run.run.seed())},
      {"Ticks", std::to_string(run.measures.last().tick())},
      {"City", code(city_hash) + " " + Path(run.run.city_file()).filename().string()},
      {"State at the end", code(run.summary.state_hash)}};
  if (const Markup inputs = inputs_of(run.run); !inputs.empty())
    rows.push_back({"Rules, minds and objects", inputs});
  return table({}, rows, 2) +
         table({"Tick", commands > most_orders ? fmt::format("The first {} of {} commands",
                                                             most_orders, spelt(commands))
                                               : "Command from outside"},
               orders, 2) +
         note("Its directory holds all of its input. " + code("throng replay DIR") +
              " runs it again, on any number of threads, and says whether each tick is the same.");
}

}  // namespace throng::report
