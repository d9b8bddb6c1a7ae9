#include "rbbs/engine/facts/sort_hierarchy.h"

#include <algorithm>
#include <functional>

#include "base/check.h"
#include "base/sort_unique.h"
#include "rbbs/engine/facts/sorted_list.h"
#include "rbbs/engine/facts/vocabulary.h"

namespace throng::rbbs {
namespace {

using Derivation = SortHierarchy::Derivation;

/// The built-in sorts and those of some derivations, with the direct links between them.
class SortGraph {
 public:
  explicit SortGraph(std::span<const Derivation> derivations) {
    for (const auto& [sort, kind] : derivations) {
      sorts_.insert(sorts_.end(), {sort, kind});
    }
    sort_unique(sorts_);
    children_.resize(sorts_.size());
    parent_counts_.resize(sorts_.size());
    for (const std::uint32_t sort : sorts_) {
      if (sort != word::person) link({sort, word::person});
    }
    for (const std::uint32_t sort : {word::man, word::woman, word::senior}) {
      link({sort, word::adult});
    }
    std::ranges::for_each(derivations, std::bind_front(&SortGraph::link, this));
  }

  const std::vector<std::uint32_t>& sorts() const { return sorts_; }

  /// Calls `visit` with the positions of each parent and child, after all of that parent's own
  /// links to its parents. Returns false if a cycle prevents that.
  bool for_each_link(auto&& visit) const {
    std::vector<std::size_t> parents_left = parent_counts_;
    std::vector<std::size_t> ready;
    if (parents_left[position_of(word::person)] == 0) ready.push_back(position_of(word::person));
    for (std::size_t next = 0; next < ready.size(); ++next) {
      const std::size_t parent = ready[next];
      for (const std::size_t child : children_[parent]) {
        visit(parent, child);
        if (--parents_left[child] == 0) ready.push_back(child);
      }
    }
    return ready.size() == sorts_.size();
  }

 private:
  std::size_t position_of(std::uint32_t sort) const {
    return std::ranges::lower_bound(sorts_, sort) - sorts_.begin();
  }
  void link(Derivation derivation) {
    children_[position_of(derivation.kind)].push_back(position_of(derivation.sort));
    ++parent_counts_[position_of(derivation.sort)];
  }

  std::vector<std::uint32_t> sorts_{word::person, word::adult, word::man,
                                    word::woman,  word::child, word::senior};
  std::vector<std::vector<std::size_t>> children_;
  std::vector<std::size_t> parent_counts_;
};

bool has_cycle(std::span<const Derivation> derivations) {
  return !SortGraph(derivations).for_each_link([](std::size_t, std::size_t) {});
}

}  // namespace

SortHierarchy::SortHierarchy(std::span<const Derivation> derivations) {
  const SortGraph graph(derivations);
  Closure closure{graph.sorts(), std::vector<Bits>(graph.sorts().size())};
  const bool is_acyclic = graph.for_each_link([&](std::size_t parent, std::size_t child) {
    const Bits& inherited = closure.ancestors[parent];
    Bits& own = closure.ancestors[child];
    own.resize(std::max({own.size(), inherited.size(), parent / bits_per_block + 1}));
    std::transform(inherited.begin(), inherited.end(), own.begin(), own.begin(), std::bit_or());
    own[parent / bits_per_block] |= std::uint64_t{1} << parent % bits_per_block;
  });
  THRONG_ASSERT(is_acyclic);
  closure_ = std::make_shared<const Closure>(std::move(closure));
}

std::optional<std::size_t> SortHierarchy::first_cycle(std::span<const Derivation> derivations) {
  if (!has_cycle(derivations)) return std::nullopt;
  const auto is_before_it = [&](const Derivation& last) {
    return !has_cycle({derivations.data(), &last + 1});
  };
  return std::ranges::partition_point(derivations, is_before_it) - derivations.begin();
}

bool SortHierarchy::is_a(std::uint32_t sort, std::uint32_t kind) const {
  const std::size_t own = position_of(sort);
  if (own == all().size()) return false;
  const std::size_t other = position_of(kind);
  const Bits& ancestors = closure_->ancestors[own];
  return own == other || (other / bits_per_block < ancestors.size() &&
                          (ancestors[other / bits_per_block] >> other % bits_per_block & 1) != 0);
}

std::size_t SortHierarchy::position_of(std::uint32_t sort) const {
  const auto found = std::ranges::lower_bound(all(), sort);
  return (found != all().end() && *found == sort ? found : all().end()) - all().begin();
}

}  // namespace throng::rbbs
