#include "clients/export/jupedsim.h"

#include <fcntl.h>
#include <sqlite3.h>

#include "base/bytes.h"
#include "base/region/region.h"
#include "city/model/city_file.h"

namespace throng::clients {
namespace {

constexpr const char* schema_sql = R"(
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
BEGIN;
CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL NOT NULL,
  pos_y REAL NOT NULL, ori_x REAL NOT NULL, ori_y REAL NOT NULL);
CREATE INDEX frame_id_idx ON trajectory_data (frame, id);
CREATE TABLE metadata (key TEXT NOT NULL UNIQUE PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE geometry (hash INTEGER NOT NULL UNIQUE, wkt TEXT NOT NULL);
CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);
)";

class Database {
 public:
  explicit Database(Path path) : path_(std::move(path)) {
    sqlite3* opened = nullptr;
    const int status = sqlite3_open(path_.c_str(), &opened);
    handle_.reset(opened);
    check(status);
  }

  void execute(const char* sql) const {
    check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
  }

  /// Runs one statement, with a value for each `?`.
  void run(const char* sql, const auto&... values) {
    auto& statement = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
    if (!statement) {
      sqlite3_stmt* prepared = nullptr;
      check(sqlite3_prepare_v2(handle_.get(), sql, -1, &prepared, nullptr));
      statement.reset(prepared);
    }
    int position = 0;
    (check(bind(statement.get(), ++position, values)), ...);
    check(sqlite3_step(statement.get()));
    check(sqlite3_reset(statement.get()));
  }

 private:
  static int bind(sqlite3_stmt* statement, int position, std::integral auto value) {
    return sqlite3_bind_int64(statement, position, static_cast<sqlite3_int64>(value));
  }
  static int bind(sqlite3_stmt* statement, int position, double value) {
    return sqlite3_bind_double(statement, position, value);
  }
  static int bind(sqlite3_stmt* statement, int position, std::string_view text) {
    return sqlite3_bind_text64(statement, position, text.data(), text.size(), nullptr, SQLITE_UTF8);
  }

  void check(int status) const {
    if (status != SQLITE_OK && status != SQLITE_DONE)
      throw Failure("{}: {}", path_.string(), sqlite3_errstr(status));
  }

  Path path_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::map<const char*, std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>> statements_;
};

/// Connects two pieces. Only some corners are tried, so the strip may not be the shortest.
Region strip_between(const Shape& piece, const Shape& other) {
  constexpr std::size_t corners_tried = 16;
  constexpr float half_width = 0.01F;
  const Ring& outline = piece.rings.front();
  std::optional<Segment> best;
  for (std::size_t index = 0; index < outline.size(); index += outline.size() / corners_tried + 1) {
    const Segment edge = other.edge_nearest_to(outline[index]);
    const Segment gap{outline[index], edge.at(edge.fraction_nearest_to(outline[index]))};
    if (!best || gap.length() < best->length()) best = gap;
  }
  return Region::along(std::array{best->from, best->to}, half_width);
}

/// Returns the connected pieces of walkable ground, with the largest first and all levels merged.
std::vector<Shape> pieces_of_ground(const city::City& city,
                                    const std::optional<UserRegion>& region) {
  const auto local = [&](double x, double y) {
    constexpr double limit = 2 * max_coordinate;
    return Vec2{static_cast<float>(std::clamp(x - city.origin.x, -limit, limit)),
                static_cast<float>(std::clamp(y - city.origin.y, -limit, limit))};
  };
  // The margin keeps a person on the very edge of the region inside the polygon.
  Box box = Box::around({}, 2 * max_coordinate);
  if (region)
    box = Box{local(region->west, region->south), local(region->east, region->north)}.grown(0.01F);
  std::vector<Region> floors;
  for (const city::TileId id : city.tiles.ids()) {
    const Shape& floor = city.tiles[id].floor;
    if (floor.bounds().overlaps(box)) floors.push_back(Region::within(floor, box));
  }
  // The seams between tiles leave redundant points on straight edges.
  constexpr float tolerance = 0.0005F;
  Shape all = Region::union_of(std::move(floors)).simplified(tolerance).shape();
  std::vector<Shape> pieces;
  for (Ring& ring : all.rings) {
    if (signed_area(ring) > 0 || pieces.empty()) pieces.emplace_back();
    pieces.back().rings.push_back(std::move(ring));
  }
  if (pieces.empty()) throw InputError("--region: has no walkable ground");
  std::swap(pieces.front(), *std::ranges::max_element(pieces, {}, &Shape::area));
  return pieces;
}

/// One position for each visited square metre, by column and row.
using Visits = std::map<std::pair<int, int>, Vec2>;

/// Joins the visited pieces by strips of negligible width. If none was visited, returns the first.
Region walked_ground(const std::vector<Shape>& pieces, const Visits& visits) {
  const auto was_walked_on = [&](const Shape& piece) {
    const Box bounds = piece.bounds();
    return std::any_of(visits.lower_bound({floor_to_int(bounds.low.x), INT32_MIN}),
                       visits.upper_bound({floor_to_int(bounds.high.x), INT32_MAX}),
                       [&](const auto& entry) {
                         return bounds.contains(entry.second) && piece.contains(entry.second);
                       });
  };
  std::vector<Region> parts;
  const Shape* first = nullptr;
  for (const Shape& piece : pieces) {
    if (!was_walked_on(piece)) continue;
    parts.emplace_back(piece);
    if (first == nullptr) first = &piece;
    if (first != &piece) parts.push_back(strip_between(piece, *first));
  }
  return parts.empty() ? Region(pieces.front()) : Region::union_of(std::move(parts));
}

void fill(Database& database, TrackReader& tracks) {
  const auto three_decimals = [](double value) { return std::round(value * 1000) / 1000; };
  const city::City city = city::load_city(tracks.files.city());
  const std::vector<Shape> pieces = pieces_of_ground(city, tracks.filter.region);
  Visits visits;
  database.execute(schema_sql);
  while (tracks.next()) {
    database.run("INSERT INTO frame_data VALUES (?, 0)", tracks.frame_number());
    for (const Sample& sample : tracks.samples()) {
      if (!sample.is_on_foot()) continue;
      const Vec2 at{static_cast<float>(sample.x - city.origin.x),
                    static_cast<float>(sample.y - city.origin.y)};
      if (pieces.size() > 1) visits.try_emplace({floor_to_int(at.x), floor_to_int(at.y)}, at);
      database.run("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)", tracks.frame_number(),
                   sample.id, three_decimals(sample.x), three_decimals(sample.y),
                   three_decimals(sample.east()), three_decimals(sample.north()));
    }
  }

  const Region polygon = walked_ground(pieces, visits);
  const std::string wkt = polygon.wkt(city.origin.x, city.origin.y, 3);
  database.run("INSERT INTO geometry VALUES (?, ?)", hash_bytes(wkt), wkt);
  database.run("UPDATE frame_data SET geometry_hash = ?", hash_bytes(wkt));
  const Box bounds = polygon.shape().bounds();
  const std::map<std::string, double> metadata{
      {"version", 2},
      {"fps", tracks.frames_per_second},
      {"xmin", three_decimals(city.origin.x + bounds.low.x)},
      {"xmax", three_decimals(city.origin.x + bounds.high.x)},
      {"ymin", three_decimals(city.origin.y + bounds.low.y)},
      {"ymax", three_decimals(city.origin.y + bounds.high.y)}};
  for (const auto& [key, value] : metadata) {
    database.run("INSERT INTO metadata VALUES (?, ?)", key, fmt::format("{:.13g}", value));
  }
  database.execute("COMMIT");
}

}  // namespace

// SQLite cannot write to a pipe, so the file is made elsewhere and then copied.
void write_jupedsim(TrackReader& tracks, const Sink& write) {
  const ScratchDirectory scratch;
  const Path path = scratch.path() / "tracks.sqlite";
  {
    Database database(path);
    fill(database, tracks);
  }
  constexpr std::size_t block = 1 << 20;
  File file(path, O_RDONLY);
  for (std::string bytes = file.read(block); !bytes.empty(); bytes = file.read(block)) {
    write(bytes);
  }
}

}  // namespace throng::clients
