#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/disjoint_sets.h"

namespace throng::city {

/// Divides pieces of ground into parts, within which every piece can be reached from every other.
class Connectivity {
 public:
  /// A part has the number of its lowest piece.
  using Part = std::uint32_t;
  /// From one piece to another.
  using Link = std::pair<std::uint32_t, std::uint32_t>;

  Connectivity() = default;
  /// `sets` joins the pieces that are linked in both directions.
  Connectivity(DisjointSets sets, std::size_t piece_count, std::span<const Link> one_way_links);

  Part part_of(std::size_t piece) const { return parts_[piece]; }
  bool leads_to(Part from, Part to) const { return from == to || has_way(from, to); }
  /// The links that lead from one part to another, sorted.
  std::span<const Link> exits() const { return exits_; }

 private:
  bool has_way(Part from, Part to) const;

  std::vector<Part> parts_;
  std::vector<Link> exits_;
};

}  // namespace throng::city
