#include "city/import/gtfs/shapes.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "city/import/gtfs/service_area.h"

namespace throng::city {
namespace {

/// The piece of a shape that begins at its point `index`, in metres from a stop.
Segment piece_seen_from(const ShapePoint& stop, std::span<const ShapePoint> shape,
                        std::size_t index) {
  return {offset_between(stop.lon_lat, shape[index].lon_lat),
          offset_between(stop.lon_lat, shape[index + 1].lon_lat)};
}

struct StopMatch {
  float cost = 0;
  /// For each stop, the piece of the shape that it lies beside.
  std::vector<std::size_t> pieces;
};

/// Matches the stops to pieces in order, because a shape can pass a stop more than once. Between
/// passes that are about equally near, the feed's distances decide, and then the side of the stop:
/// `kerb_side` is 1 for the left, and -1 for the right.
StopMatch match_stops(std::span<const ShapePoint> shape, std::span<const ShapePoint> stops,
                      float kerb_side) {
  constexpr float wrong_distance_cost = 15;
  constexpr float wrong_side_cost = 5;
  const std::size_t count = shape.size() - 1;
  // The least cost of the stops so far, if the last is beside each piece.
  std::vector<float> costs(count);
  std::vector<std::vector<std::uint32_t>> previous;
  for (const ShapePoint& stop : stops) {
    std::vector<std::uint32_t>& before = previous.emplace_back();
    std::pair<float, std::uint32_t> best{infinity, 0};
    for (std::uint32_t index = 0; index < count; ++index) {
      best = std::min(best, {costs[index], index});
      before.push_back(best.second);
      const Segment piece = piece_seen_from(stop, shape, index);
      const bool is_elsewhere =
          stop.travelled && (*stop.travelled < shape[index].travelled.value_or(0) ||
                             *stop.travelled > shape[index + 1].travelled.value_or(infinity));
      costs[index] = best.first + piece.distance_to({}) + (is_elsewhere ? wrong_distance_cost : 0) +
                     (cross(piece.direction(), piece.from) * kerb_side > 0 ? wrong_side_cost : 0);
    }
  }
  const auto last = std::ranges::min_element(costs);
  StopMatch match{*last, std::vector<std::size_t>(stops.size(), last - costs.begin())};
  for (std::size_t stop = stops.size() - 1; stop > 0; --stop) {
    match.pieces[stop - 1] = previous[stop][match.pieces[stop]];
  }
  return match;
}

}  // namespace

std::optional<float> distance_travelled_in(const FeedRow& row) {
  // It only breaks ties, so a bad value is no reason to refuse a feed.
  const std::optional<double> value = parse_number(row["shape_dist_traveled"]);
  return value ? std::optional(static_cast<float>(std::clamp(*value, 0.0, 1e12))) : std::nullopt;
}

std::map<std::string, std::vector<ShapePoint>> read_shapes(
    const Feed& feed, const std::set<std::string, std::less<>>& wanted) {
  constexpr std::size_t max_points = 20'000'000;
  if (wanted.empty() || !feed.has("shapes.txt")) return {};
  using Numbered = std::pair<double, ShapePoint>;
  std::map<std::string, std::vector<Numbered>> rows;
  std::size_t count = 0;
  feed.read("shapes.txt", [&](const FeedRow& row) {
    const auto id = wanted.find(row.require("shape_id"));
    if (id == wanted.end()) return;
    if (++count > max_points) throw InputError("at most {} points of shapes are read", max_points);
    rows[*id].push_back(
        {row.number("shape_pt_sequence", 0, UINT32_MAX),
         {{row.number("shape_pt_lon", -180, 180), row.number("shape_pt_lat", -90, 90)},
          distance_travelled_in(row)}});
  });
  std::map<std::string, std::vector<ShapePoint>> shapes;
  for (auto& [id, points] : rows) {
    std::ranges::stable_sort(points, {}, &Numbered::first);
    std::ranges::transform(std::exchange(points, {}), std::back_inserter(shapes[id]),
                           &Numbered::second);
  }
  return shapes;
}

std::vector<std::vector<LonLat>> cut_at_stops(std::span<const ShapePoint> shape,
                                              std::span<const ShapePoint> stops) {
  // The match takes time and memory in proportion to this product. No real line comes near it.
  constexpr std::size_t max_pairs = 50'000'000;
  std::vector<std::vector<LonLat>> legs(stops.size() - 1);
  if (shape.size() < 2) return legs;
  if (shape.size() * stops.size() > max_pairs)
    throw InputError("has {} points for {} stops, which is too many", shape.size(), stops.size());
  const std::vector<std::size_t> pieces =
      std::ranges::min(match_stops(shape, stops, -1), match_stops(shape, stops, 1), {},
                       &StopMatch::cost)
          .pieces;
  const auto foot_of = [&](std::size_t stop) {
    const double share = piece_seen_from(stops[stop], shape, pieces[stop]).fraction_nearest_to({});
    const LonLat from = shape[pieces[stop]].lon_lat;
    const LonLat to = shape[pieces[stop] + 1].lon_lat;
    return LonLat{std::lerp(from.lon, to.lon, share), std::lerp(from.lat, to.lat, share)};
  };
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    legs[leg].push_back(foot_of(leg));
    for (std::size_t index = pieces[leg] + 1; index <= pieces[leg + 1]; ++index) {
      legs[leg].push_back(shape[index].lon_lat);
    }
    legs[leg].push_back(foot_of(leg + 1));
  }
  return legs;
}

}  // namespace throng::city
