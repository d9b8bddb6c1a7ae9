#include "clients/report/multi_run.h"

#include "base/error.h"
#include "base/text.h"

namespace throng::report {

Html as_html(const TextTable& cells) {
  std::vector<TableRow> rows;
  for (const std::vector<std::string>& row : std::span(cells).subspan(1)) {
    rows.emplace_back(row.begin(), row.end());
  }
  return table({cells.front().begin(), cells.front().end()}, rows);
}

std::string as_text(const TextTable& cells) {
  const auto width_of = [](const std::string& text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  std::vector<std::ptrdiff_t> widths(cells.front().size());
  for (const std::vector<std::string>& row : cells) {
    std::ranges::transform(row, widths, widths.begin(), [&](const auto& cell, auto width) {
      return std::max(width, width_of(cell));
    });
  }
  std::string text;
  for (const std::vector<std::string>& row : cells) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column]), ' ');
      text += column == 0 ? row[column] + padding : "  " + padding + row[column];
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return printable(text);
}

std::string title_of(const Path& directory) {
  if (!std::filesystem::is_directory(directory))
    throw InputError("{}: is not a run directory", directory.string());
  return std::filesystem::canonical(directory).filename().string();
}

std::string describe(const Runs& runs) {
  const RunResults& first = runs.front();
  return fmt::format("{} from {}, with {}", format_seconds(first.seconds()),
                     format_time_of_day(first.run.start()).substr(0, 5),
                     runs.size() == 1 ? fmt::format("seed {}", first.run.seed())
                                      : fmt::format("{} seeds", runs.size()));
}

std::string coverage_suffix(const Metric& metric, const Runs& runs) {
  if (metric.values.empty() || metric.values.size() == runs.size()) return "";
  return fmt::format(" (in {} of {})", metric.values.size(), runs.size());
}

bool cover_same_period(const RunResults& one, const Runs& runs) {
  return std::ranges::all_of(runs, [&](const RunResults& item) {
    return item.seconds() == one.seconds() && item.run.start() == one.run.start();
  });
}

Html map_attribution(const city::City& city) {
  if (city.credit().empty()) return {};
  return note(fmt::format("The map is {}, under the ODbL.", city.credit()));
}

}  // namespace throng::report
