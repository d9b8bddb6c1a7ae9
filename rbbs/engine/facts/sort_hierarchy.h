#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace throng::rbbs {

/// The hierarchy of sorts, as built by `a SORT is a kind of SORT`. It always has person, adult,
/// man, woman, child and senior, and each sort derives from person. A hierarchy is cheap to copy.
class SortHierarchy {
 public:
  /// Says that `sort` is a kind of `kind`. Both are numbers of words.
  struct Derivation {
    std::uint32_t sort = 0;
    std::uint32_t kind = 0;
  };

  SortHierarchy() : SortHierarchy(std::span<const Derivation>()) {}
  /// The derivations must form no cycle.
  explicit SortHierarchy(std::span<const Derivation> derivations);

  /// Returns the index of the first derivation that would make a sort a kind of itself.
  static std::optional<std::size_t> first_cycle(std::span<const Derivation> derivations);

  /// In order of number.
  const std::vector<std::uint32_t>& all() const { return closure_->sorts; }
  bool contains(std::uint32_t sort) const { return position_of(sort) < all().size(); }
  /// A sort is a kind of itself.
  bool is_a(std::uint32_t sort, std::uint32_t kind) const;
  /// Leaves out the sort itself.
  void for_each_ancestor(std::uint32_t sort, auto&& visit) const {
    if (!contains(sort)) return;
    const Bits& ancestors = closure_->ancestors[position_of(sort)];
    for (std::size_t block = 0; block < ancestors.size(); ++block) {
      for (std::uint64_t rest = ancestors[block]; rest != 0; rest &= rest - 1) {
        visit(all()[block * bits_per_block + std::countr_zero(rest)]);
      }
    }
  }

  bool operator==(const SortHierarchy& other) const { return *closure_ == *other.closure_; }

 private:
  static constexpr std::size_t bits_per_block = 64;
  /// A set of positions in `sorts`. It ends with the block of its highest member.
  using Bits = std::vector<std::uint64_t>;

  struct Closure {
    std::vector<std::uint32_t> sorts;
    std::vector<Bits> ancestors;

    bool operator==(const Closure&) const = default;
  };

  /// Returns the count of sorts for a word that is none.
  std::size_t position_of(std::uint32_t sort) const;

  std::shared_ptr<const Closure> closure_;
};

}  // namespace throng::rbbs
