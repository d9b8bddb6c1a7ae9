#pragma once

#include <vector>

#include "base/chunked_list.h"
#include "base/error.h"
#include "base/id_map.h"

namespace throng::inline base {

/// Rows for things that come and go. Ids are never reused, yet the table's memory and its stored
/// size depend only on the rows that it has now. While the ids are contiguous from zero, it needs
/// no index. Adding a row keeps references to the others valid, but removing one does not.
///
/// Rows are stored in the order of their slots, so equal histories give equal bytes.
template <class Key, class Row>
class SparseTable {
 public:
  bool contains(Key id) const { return slot_of(id) < rows_.size(); }
  Row& operator[](Key id) { return rows_[checked_slot_of(id)]; }
  const Row& operator[](Key id) const { return rows_[checked_slot_of(id)]; }
  /// These two return null if the id has no row.
  Row* find(Key id) { return contains(id) ? &rows_[slot_of(id)] : nullptr; }
  const Row* find(Key id) const { return contains(id) ? &rows_[slot_of(id)] : nullptr; }

  /// Prefetches a row's index entry, so that a loop over many rows can overlap its cache misses.
  [[gnu::always_inline]] void prefetch_index(Key id) const {
    if (!is_dense()) index_.slots.prefetch(id);
  }

  std::size_t size() const { return rows_.size(); }
  /// One above the highest id that has ever had a row.
  std::uint32_t id_count() const { return is_dense() ? rows_.size() : index_.id_count; }

  /// The ids that have a row, in ascending order.
  std::vector<Key> ids() const {
    if (!is_dense()) return index_.slots.ids();
    std::vector<Key> all(size());
    for (std::size_t slot = 0; slot < all.size(); ++slot) {
      all[slot] = Key::at(slot);
    }
    return all;
  }

  /// Adds a row under the next new id.
  Key add(Row row) {
    const Key id{id_count()};
    put(id, std::move(row));
    return id;
  }

  /// Adds a row, or replaces the one with that id.
  Row& put(Key id, Row row) {
    if (Row* known = find(id)) return *known = std::move(row);
    if (!is_dense() || id.value != rows_.size()) {
      make_index();
      index_.append(id);
    }
    rows_.insert(rows_.end(), std::move(row));
    return rows_[rows_.size() - 1];
  }

  Row take(Key id) {
    const std::uint32_t slot = checked_slot_of(id);
    make_index();
    index_.replace_with_last(slot);
    if (slot + 1 < rows_.size()) std::swap(rows_[slot], rows_[rows_.size() - 1]);
    return rows_.take_last();
  }

  /// Does nothing if the id has no row.
  void erase(Key id) {
    if (contains(id)) take(id);
  }

  void validate() const { THRONG_ASSERT(is_dense() || index_.ids.size() == rows_.size()); }

  void validate_fields() const { validate(); }
  THRONG_FIELDS(rows_, index_);

 private:
  struct Index {
    /// The id in each slot, and the reverse.
    std::vector<Key> ids;
    IdMap<Key> slots;
    /// Zero while the table needs no index.
    std::uint32_t id_count = 0;

    void append(Key id) {
      THRONG_ASSERT(!slots.contains(id));
      slots.put(id, static_cast<std::uint32_t>(ids.size()));
      ids.push_back(id);
      if (id.value >= id_count) id_count = id.value + 1;
    }

    void replace_with_last(std::uint32_t slot) {
      slots[ids.back()] = slot;
      slots.take(std::exchange(ids[slot], ids.back()));
      ids.pop_back();
      if (ids.size() < ids.capacity() / 4) ids.shrink_to_fit();
    }

    std::pair<std::vector<Key>, std::uint32_t> to_stored() const { return {ids, id_count}; }
    static Index from_stored(const std::pair<std::vector<Key>, std::uint32_t>& stored) {
      Index index{.id_count = stored.second};
      for (const Key id : stored.first) {
        if (id.value >= stored.second || index.slots.contains(id))
          throw InputError("a stored table has the id {} twice, or out of range", id.value);
        index.append(id);
      }
      return index;
    }
  };

  bool is_dense() const { return index_.id_count == 0; }
  std::uint32_t slot_of(Key id) const { return is_dense() ? id.value : index_.slots.find(id); }
  std::uint32_t checked_slot_of(Key id) const {
    const std::uint32_t slot = slot_of(id);
    THRONG_ASSERT(slot < rows_.size());
    return slot;
  }

  void make_index() {
    if (!is_dense()) return;
    for (const Key id : ids()) {
      index_.append(id);
    }
  }

  ChunkedList<Row> rows_;
  Index index_;
};

}  // namespace throng::inline base
