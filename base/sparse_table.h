#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/large_table.h"

namespace throng::inline base {

/// Rows for some of the ids of one kind. An id without a row costs four bytes. Taking a row
/// invalidates references to the others.
template <class Key, class Row>
class SparseTable {
 public:
  bool contains(Key id) const { return id.value < index_.size() && index_[id.value] != no_row; }
  Row& operator[](Key id) { return rows_[index_[id.value]]; }
  const Row& operator[](Key id) const { return rows_[index_[id.value]]; }
  /// For a loop that will soon want many rows, and can let the cache misses overlap.
  [[gnu::always_inline]] void prefetch_index(Key id) const {
    __builtin_prefetch(&index_[id.value]);
  }
  std::size_t size() const { return rows_.size(); }
  /// In an order that nothing may depend on.
  std::span<const Key> ids() const { return ids_; }

  /// Adds a row, or replaces the one with that id.
  void put(Key id, Row row) {
    if (contains(id)) {
      (*this)[id] = std::move(row);
      return;
    }
    if (id.value >= index_.size()) index_.resize(id.value + 1, no_row);
    index_[id.value] = static_cast<std::uint32_t>(rows_.size());
    rows_.push_back(std::move(row));
    ids_.push_back(id);
  }

  Row take(Key id) {
    const std::uint32_t position = index_[id.value];
    std::swap(rows_[position], rows_.back());
    ids_[position] = ids_.back();
    index_[ids_.back().value] = position;
    index_[id.value] = no_row;
    Row row = std::move(rows_.back());
    rows_.pop_back();
    ids_.pop_back();
    return row;
  }

  /// Gives back the memory of rows that were taken, if that is much.
  void shrink() {
    if (ids_.size() < ids_.capacity() / 3) ids_.shrink_to_fit();
  }

 private:
  static constexpr std::uint32_t no_row = UINT32_MAX;

  std::vector<std::uint32_t> index_;
  SteadyRows<Row> rows_;
  std::vector<Key> ids_;
};

}  // namespace throng::inline base
