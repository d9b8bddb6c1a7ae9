#include "city/mesh/connectivity.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

#include <map>
#include <set>

namespace throng::city {
namespace {

/// Joins the sets that lie on a cycle of links.
void join_cycles(DisjointSets& sets, std::span<const Connectivity::Link> links) {
  std::map<std::size_t, std::size_t> vertices;
  const auto vertex_of = [&](std::size_t piece) {
    return vertices.try_emplace(sets.root_of(piece), vertices.size()).first->second;
  };
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  edges.reserve(links.size());
  for (const auto& [from, to] : links) {
    edges.emplace_back(vertex_of(from), vertex_of(to));
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass,
                                                   edges.begin(), edges.end(), vertices.size());
  std::vector<std::size_t> components(vertices.size());
  boost::strong_components(graph, boost::make_iterator_property_map(
                                      components.begin(), get(boost::vertex_index, graph)));
  for (std::size_t index = 0; index < links.size(); ++index) {
    if (components[edges[index].first] == components[edges[index].second])
      sets.join(links[index].first, links[index].second);
  }
}

}  // namespace

Connectivity::Connectivity(DisjointSets sets, std::size_t piece_count,
                           std::span<const Link> one_way_links) {
  if (!one_way_links.empty()) join_cycles(sets, one_way_links);
  parts_.reserve(piece_count);
  for (std::size_t piece = 0; piece < piece_count; ++piece) {
    parts_.push_back(static_cast<Part>(sets.root_of(piece)));
  }
  for (const auto& [from, to] : one_way_links) {
    if (parts_[from] != parts_[to]) exits_.emplace_back(parts_[from], parts_[to]);
  }
  std::ranges::sort(exits_);
  exits_.erase(std::unique(exits_.begin(), exits_.end()), exits_.end());
}

bool Connectivity::has_way(Part from, Part to) const {
  std::set<Part> seen;
  std::vector<Part> open;
  for (Part part = from;; part = open.back(), open.pop_back()) {
    for (const Link& exit : std::ranges::equal_range(exits_, part, {}, &Link::first)) {
      if (exit.second == to) return true;
      if (seen.insert(exit.second).second) open.push_back(exit.second);
    }
    if (open.empty()) return false;
  }
}

}  // namespace throng::city
