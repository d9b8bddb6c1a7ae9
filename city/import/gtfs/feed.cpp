#include "city/import/gtfs/feed.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <csv.h>
#include <fcntl.h>
#include <zip.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace throng::city {
namespace {

/// Parses CSV lines into rows. A quoted field can span several lines.
class TableParser {
 public:
  explicit TableParser(const std::function<void(const FeedRow&)>& visit) : visit_(visit) {
    csv_init(&parser_, 0);
  }
  TableParser(const TableParser&) = delete;
  TableParser& operator=(const TableParser&) = delete;
  ~TableParser() { csv_free(&parser_); }

  /// The line must include its line ending.
  void take(std::string_view line, std::size_t number) {
    constexpr std::size_t max_row_size = 1 << 20;
    if (columns_.empty() && line.find('\0') != std::string_view::npos)
      throw InputError("this is not UTF-8 text; save the file as UTF-8");
    // Spreadsheets in much of Europe save with semicolons.
    if (columns_.empty() && line.find(',') == std::string_view::npos)
      csv_set_delim(&parser_, line.find(';') == std::string_view::npos ? ',' : ';');
    row_size_ += line.size();
    if (row_size_ > max_row_size)
      throw InputError("the row is over 1 MiB long; is a quote not closed?");
    csv_parse(&parser_, line.data(), line.size(), add_field, end_row, this);
    if (!std::exchange(is_row_complete_, false)) return;
    if (columns_.empty()) {
      for (std::size_t index = 0; index < fields_.size(); ++index) {
        columns_.emplace(boost::to_lower_copy(std::string(trim(fields_[index]))), index);
      }
    } else if (std::ranges::any_of(fields_, [](const auto& field) { return !field.empty(); })) {
      visit_(FeedRow{columns_, fields_, number});
    }
    fields_.clear();
    row_size_ = 0;
  }

  void finish() {
    csv_fini(&parser_, add_field, end_row, this);
    if (is_row_complete_) throw InputError("a quote is not closed");
  }

 private:
  static void add_field(void* text, std::size_t size, void* self) {
    static_cast<TableParser*>(self)->fields_.emplace_back(static_cast<const char*>(text), size);
  }
  static void end_row(int /*terminator*/, void* self) {
    static_cast<TableParser*>(self)->is_row_complete_ = true;
  }

  const std::function<void(const FeedRow&)>& visit_;
  csv_parser parser_{};
  FeedRow::Columns columns_;
  std::vector<std::string> fields_;
  std::size_t row_size_ = 0;
  bool is_row_complete_ = false;
};

}  // namespace

std::string_view FeedRow::operator[](std::string_view column) const {
  const auto found = columns.find(column);
  if (found == columns.end() || found->second >= fields.size()) return {};
  return trim(fields[found->second]);
}

std::string_view FeedRow::require(std::string_view column) const {
  const std::string_view text = (*this)[column];
  if (!text.empty()) return text;
  if (columns.contains(column)) throw InputError("{} is empty", column);
  NearMatch match(column);
  for (const auto& [name, index] : columns) {
    match.consider(to_valid_utf8(name));
  }
  throw InputError("the table has no column {}{}", column,
                   match.best().empty() ? "" : fmt::format("; it has {}", match.best()));
}

double FeedRow::number(std::string_view column, double min_value, double max_value) const {
  std::string text(require(column));
  std::ranges::replace(text, ',', '.');
  const auto value = parse_number(text);
  if (!value || *value < min_value || *value > max_value) {
    throw InputError("{} must be a number from {} to {}, not \"{}\"", column, min_value, max_value,
                     to_valid_utf8((*this)[column]));
  }
  return *value;
}

int FeedRow::option(std::string_view column, int max_value, int otherwise) const {
  return (*this)[column].empty() ? otherwise : static_cast<int>(number(column, 0, max_value));
}

Feed::Feed(Path path) : path_(std::move(path)) {
  const auto note = [&](const std::string& name) {
    const std::string table = boost::to_lower_copy(Path(name).filename().string());
    if (name.starts_with("__MACOSX") || files_.emplace(table, name).second ||
        table != "stop_times.txt")
      return;
    throw InputError("{}: holds several feeds, with {} and {}; unpack it and name one folder",
                     path_.string(), to_valid_utf8(files_.at(table)), to_valid_utf8(name));
  };
  if (std::filesystem::is_directory(path_)) {
    for (const auto& entry : std::filesystem::directory_iterator(path_)) {
      note(entry.path().filename().string());
    }
    return;
  }
  File(path_, O_RDONLY).read(1);
  zip_t* opened = zip_open(path_.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr)
    throw InputError("{}: is neither a whole zip file nor a folder", path_.string());
  archive_.reset(opened, zip_discard);
  for (zip_int64_t index = 0; index < zip_get_num_entries(opened, 0); ++index) {
    if (const char* name = zip_get_name(opened, index, 0)) note(name);
  }
}

std::function<std::string()> Feed::open(const std::string& name) const {
  constexpr std::size_t chunk_size = 1 << 18;
  if (!archive_) {
    return
        [file = std::make_shared<File>(path_ / name, O_RDONLY)] { return file->read(chunk_size); };
  }
  const std::string source = (path_ / name).string();
  zip_file_t* opened = zip_fopen(archive_.get(), name.c_str(), 0);
  if (opened == nullptr) throw InputError("{}: {}", source, zip_strerror(archive_.get()));
  return [source, file = std::shared_ptr<zip_file_t>(opened, zip_fclose)] {
    std::string chunk(chunk_size, '\0');
    const zip_int64_t count = zip_fread(file.get(), chunk.data(), chunk.size());
    if (count < 0) throw InputError("{}: is damaged: {}", source, zip_file_strerror(file.get()));
    chunk.resize(count);
    return chunk;
  };
}

void Feed::read(const std::string& table, const std::function<void(const FeedRow&)>& visit) const {
  if (!has(table)) throw InputError("{}: the feed has no {}", path_.string(), table);
  const std::string source = source_of(table);
  const std::function<std::string()> next_chunk = open(files_.at(table));
  TableParser parser(visit);
  std::size_t line = 1;
  const auto on_this_line = [&](auto&& work) {
    try {
      work();
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", source, line, error.what());
    }
  };
  char last = '\n';
  for (std::string chunk(without_byte_order_mark(next_chunk())); !chunk.empty();
       chunk = next_chunk()) {
    for (std::string_view rest = chunk; !rest.empty();) {
      const auto* end =
          std::ranges::find_if(rest, [](char at) { return at == '\n' || at == '\r'; });
      const std::string_view part = rest.substr(0, end - rest.begin() + 1);
      rest.remove_prefix(part.size());
      on_this_line([&] { parser.take(part, line); });
      if (part.back() == '\r' || (part.back() == '\n' && (part.size() > 1 || last != '\r'))) ++line;
      last = part.back();
    }
  }
  on_this_line([&] {
    parser.take("\n", line);
    parser.finish();
  });
}

}  // namespace throng::city
