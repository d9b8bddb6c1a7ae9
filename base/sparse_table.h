#pragma once

#include <cstdint>
#include <vector>

namespace throng::inline base {

/// Rows for a subset of the ids of one type. While the ids are contiguous from zero, the table
/// needs no index. Otherwise each id without a row costs four bytes. `take` invalidates references
/// to the other rows.
template <class Key, class Row>
class SparseTable {
 public:
  bool contains(Key id) const {
    return is_dense() ? id.value < size_ : id.value < index_.size() && index_[id.value] != no_row;
  }
  Row& operator[](Key id) { return row_at(position_of(id)); }
  const Row& operator[](Key id) const {
    const std::uint32_t position = position_of(id);
    return chunks_[position / chunk_size][position % chunk_size];
  }
  /// Prefetches a row's index entry, so that a loop over many rows can overlap its cache misses.
  [[gnu::always_inline]] void prefetch_index(Key id) const {
    if (!is_dense()) __builtin_prefetch(&index_[id.value]);
  }
  std::size_t size() const { return size_; }
  /// The order of the ids is unspecified, and no result may depend on it.
  std::vector<Key> ids() const {
    std::vector<Key> all = ids_;
    while (all.size() < size_) {
      all.push_back(Key::at(all.size()));
    }
    return all;
  }

  /// Adds a row, or replaces the one with that id.
  void put(Key id, Row row) {
    if (contains(id)) {
      (*this)[id] = std::move(row);
      return;
    }
    if (!is_dense() || id.value != size_) {
      make_index();
      if (id.value >= index_.size()) index_.resize(id.value + 1, no_row);
      index_[id.value] = size_;
      ids_.push_back(id);
    }
    if (size_++ % chunk_size == 0) chunks_.emplace_back().reserve(chunk_size);
    chunks_.back().push_back(std::move(row));
  }

  Row take(Key id) {
    make_index();
    const std::uint32_t position = index_[id.value];
    std::swap(row_at(position), chunks_.back().back());
    ids_[position] = ids_.back();
    index_[ids_.back().value] = position;
    index_[id.value] = no_row;
    Row row = std::move(chunks_.back().back());
    chunks_.back().pop_back();
    if (--size_ % chunk_size == 0) chunks_.pop_back();
    ids_.pop_back();
    return row;
  }

 private:
  static constexpr std::uint32_t no_row = UINT32_MAX;
  static constexpr std::uint32_t chunk_size = 1024;

  bool is_dense() const { return index_.empty(); }
  std::uint32_t position_of(Key id) const { return is_dense() ? id.value : index_[id.value]; }
  Row& row_at(std::uint32_t position) {
    return chunks_[position / chunk_size][position % chunk_size];
  }
  void make_index() {
    if (!is_dense()) return;
    ids_ = ids();
    for (const Key id : ids_) {
      index_.push_back(id.value);
    }
  }

  /// Rows never move as the table grows, so growing does not need twice the memory.
  std::vector<std::vector<Row>> chunks_;
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> index_;
  std::vector<Key> ids_;
};

}  // namespace throng::inline base
