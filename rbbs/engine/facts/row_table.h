#pragma once

#include "base/sparse_table.h"

namespace throng::rbbs {

/// A SparseTable in which an id without a row reads as an empty row.
template <class Key, class Row>
class RowTable {
 public:
  RowTable() = default;
  /// Copying is for questions, so the copy need not give the same bytes when it is stored.
  RowTable(const RowTable& other) {
    other.for_each([this](Key id, const Row& row) { rows_.put(id, row); });
  }
  RowTable(RowTable&&) noexcept = default;
  RowTable& operator=(const RowTable&) = delete;
  RowTable& operator=(RowTable&&) noexcept = default;
  ~RowTable() = default;

  const Row& operator[](Key id) const {
    static const Row empty{};
    const Row* row = rows_.find(id);
    return row != nullptr ? *row : empty;
  }
  /// Adds the row if there is none.
  Row& edit(Key id) {
    Row* row = rows_.find(id);
    return row != nullptr ? *row : rows_.put(id, {});
  }
  /// This and `erase_if` invalidate references to other rows.
  void erase(Key id) { rows_.erase(id); }
  /// `is_unwanted` takes an id and its row, and may change the row.
  void erase_if(auto&& is_unwanted) {
    for (const Key id : rows_.ids()) {
      if (is_unwanted(id, rows_[id])) rows_.erase(id);
    }
  }

  bool contains(Key id) const { return rows_.contains(id); }
  std::size_t size() const { return rows_.size(); }
  /// One above the highest id that has ever had a row.
  std::uint32_t id_count() const { return rows_.id_count(); }
  /// Visits each id and its row, in order of id.
  void for_each(auto&& visit) const {
    for (const Key id : rows_.ids()) {
      visit(id, rows_[id]);
    }
  }

  void validate() const { rows_.validate(); }
  THRONG_STORED_AS(rows_);

 private:
  SparseTable<Key, Row> rows_;
};

}  // namespace throng::rbbs
