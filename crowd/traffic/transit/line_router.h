#pragma once

#include "crowd/traffic/transit/line_routing.h"

namespace throng::traffic {

/// A bus line as the map or the timetable gives it.
struct LineSpec {
  std::string name;
  std::uint32_t pattern = 0;
  /// A stop that is outside the map is unset.
  std::vector<std::optional<city::RoadGraphs::BusStop>> stops;
  /// The links that the line keeps to where it can, in order of id.
  std::span<const LinkId> links;
  /// The way from each stop to the next, where it is known. There may be fewer than legs.
  std::vector<Line> shapes;

  bool has_way() const { return !links.empty() || !shapes.empty(); }
  std::span<const Vec2> shape_after(std::size_t stop) const {
    return stop < shapes.size() ? shapes[stop] : std::span<const Vec2>();
  }
};

/// Matches a line's stops, and points along its shape, to links so that the whole route is cheapest
/// (the Viterbi algorithm). The link nearest to a point often runs the other way, or belongs to a
/// side street.
class LineRouter {
 public:
  LineRouter(const city::City& city, const city::RoadSearch& search)
      : city_(city), search_(search) {}

  /// Adds a line for each drivable part, and returns those lines, which have no timetable yet.
  std::span<RoutedLine> route(const LineSpec& spec, RoutedLines& all);

 private:
  /// A stop or a point of the shape on one link, and the best way there.
  struct Match {
    LinkId link;
    /// How far along the link, from 0 to 1.
    float share = 0;
    /// Unset for a point of the shape.
    std::optional<std::uint32_t> stop;
    /// An index into `matches_`, and the links since that match.
    std::optional<std::size_t> previous;
    std::vector<LinkId> path;
  };

  /// A route so far: its cost in seconds, and its last match.
  struct Candidate {
    float cost = 0;
    std::size_t match = 0;
  };
  using Candidates = std::vector<Candidate>;

  /// The links that are within `radius` of the point, cheapest first.
  Candidates candidates_near(Vec2 point, float radius, std::optional<std::uint32_t> stop,
                             auto&& cost_of);
  Candidates candidates_at(std::uint32_t stop, const LineSpec& spec);
  /// Those of `ends` that can be reached from `starts` for `max_cost` more than the cheapest costs.
  Candidates connect(const Candidates& starts, const Candidates& ends, float max_cost,
                     const LineSpec& spec);
  Candidates follow_shape(Candidates candidates, std::span<const Vec2> shape, const LineSpec& spec);
  /// The links that continue straightest from `link`, or lead up to it unless `goes_on`.
  std::vector<LinkId> straightest_links(LinkId link, bool goes_on, const LineSpec& spec,
                                        std::span<const Vec2> shape) const;
  void add_best(const Candidates& candidates, const LineSpec& spec, RoutedLines& all) const;

  const city::City& city_;
  const city::RoadSearch& search_;
  const city::RoadGraphs& roads_ = city_.roads;
  BoxIndex index_ = BoxIndex::of(roads_.links, [this](const city::RoadGraphs::Link& link) {
    return Segment{roads_.nodes[link.from].point, roads_.nodes[link.to].point}.bounds();
  });
  city::RoadTree tree_;
  std::vector<Match> matches_;
};

}  // namespace throng::traffic
