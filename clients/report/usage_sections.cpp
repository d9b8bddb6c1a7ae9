#include "clients/report/usage_sections.h"

#include "base/bytes.h"
#include "base/text.h"
#include "proto/files.pb.h"
#include "proto/message.h"
#include "proto/rbbs.pb.h"

namespace throng::report {
namespace {

Html code(const std::string& text) {
  return Html::of("<code>{}</code>", text);
}

/// Lists the entries with the highest scores. Each of `columns` picks a count from an entry.
Html busiest(TableRow headings, const auto& totals, auto score, auto... columns) {
  std::vector<TableRow> rows;
  for (const auto* entry : top_entries(totals, score)) {
    rows.push_back({entry->first, format_number(std::invoke(columns, entry->second))...});
  }
  if (totals.size() > rows.size())
    headings[0] += ": the busiest of " + format_number(totals.size());
  return table(headings, rows);
}

/// Lists the user's rule, mind and object files that are stored in the run.
Html inputs_of(const proto::RunSpec& run) {
  Html all;
  const auto add = [&](const std::string& path, const std::string& bytes) {
    if (!is_stock(path))
      all += Html::of("{} {}<br>", code(format_hash(hash_bytes(bytes))),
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

Html usage_sections(const RunResults& run) {
  using Line = EventTotals::BusLine;
  using Stop = EventTotals::BusStop;
  const EventTotals& all = run.event_totals;
  const auto line_score = [](const Line& line) { return std::pair(line.boarded, line.calls); };
  const auto stop_score = [](const Stop& stop) { return stop.boarded + stop.alighted; };
  const Html objects = busiest({"Object", "Uses"}, all.uses, std::identity(), std::identity());
  const Html lines = busiest({"Line", "Calls at stops", "Riders", "Most aboard"}, all.lines,
                             line_score, &Line::calls, &Line::boarded, &Line::max_riders);
  const Html stops = busiest({"Stop", "Got on", "Got off"}, all.stops, stop_score, &Stop::boarded,
                             &Stop::alighted);
  return section("objects", "Objects", side_by_side(objects)) +
         section("buses", "Buses", side_by_side(lines + stops));
}

Html provenance(const RunResults& run) {
  constexpr std::size_t max_orders = 50;
  std::vector<TableRow> orders;
  std::size_t commands = 0;
  std::string city_hash;
  salvage_records(run.files.journal(), journal_format, [&](std::string_view record) {
    const auto entry = proto::parse<proto::JournalEntry>(record);
    if (entry.has_city_hash()) city_hash = format_hash(entry.city_hash());
    if (!entry.has_command() || ++commands > max_orders) return;
    const proto::Post& post = entry.command();
    const bool is_sentence = post.type() == proto::type_of<proto::Sentence>();
    orders.push_back({std::to_string(entry.tick()),
                      is_sentence ? code(proto::parse<proto::Sentence>(post.payload()).text())
                                  : Html(post.type())});
  });
  std::string command = "throng";
  for (const std::string& word : run.run.command()) {
    command += " " + shell_quote(word);
  }
  std::vector<TableRow> rows{
      {"Command", code(command)},
      {"Program", "Throng " + run.run.version()},
      {"Seed", std::to_string(run.run.seed())},
      {"Ticks", std::to_string(run.measures.last().tick())},
      {"City", code(city_hash) + " " + Path(run.run.city_file()).filename().string()},
      {"State at the end", code(run.summary.state_hash)}};
  if (const Html inputs = inputs_of(run.run); !inputs.empty())
    rows.push_back({"Rules, minds and objects", inputs});
  return table({}, rows, 2) +
         table({"Tick", commands > max_orders ? fmt::format("The first {} of {} commands",
                                                            max_orders, format_number(commands))
                                              : "Command from outside"},
               orders, 2) +
         note("Its directory holds all of its input. " + code("throng replay DIR") +
              " runs it again, on any number of threads, and says whether each tick is the same.");
}

}  // namespace throng::report
