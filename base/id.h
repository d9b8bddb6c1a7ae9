#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/fields.h"

namespace throng::inline base {

/// A typed handle: ids with different tags cannot be mixed up. A default id is invalid.
template <class Tag>
struct Id {
  static constexpr std::uint32_t none = UINT32_MAX;
  std::uint32_t value = none;

  static constexpr Id at(std::size_t index) { return {static_cast<std::uint32_t>(index)}; }
  constexpr explicit operator bool() const { return value != none; }
  friend constexpr auto operator<=>(Id, Id) = default;
  THRONG_STORED_AS(value);
};

using AreaId = Id<struct AreaTag>;
using PlaceId = Id<struct PlaceTag>;
using EntranceId = Id<struct EntranceTag>;
/// Identifies a connected component of the walkable ground.
using NetworkId = Id<struct NetworkTag>;
using PersonId = Id<struct PersonTag>;
using GroupId = Id<struct GroupTag>;
using CrowdId = Id<struct CrowdTag>;
using PartyId = Id<struct PartyTag>;
using ObjectId = Id<struct ObjectTag>;

/// The ids from zero up to a count, for range-based loops.
template <class Key>
struct IdRange {
  struct Iterator {
    Key id;
    Key operator*() const { return id; }
    void operator++() { ++id.value; }
    bool operator==(const Iterator&) const = default;
  };

  std::size_t count = 0;

  Iterator begin() const { return {Key::at(0)}; }
  Iterator end() const { return {Key::at(count)}; }
};

/// Rows indexed by a typed id. Ids are assigned in order and never reused.
template <class Key, class Row, class Rows = std::vector<Row>>
class Table {
 public:
  Key add(Row row) {
    rows_.push_back(std::move(row));
    return Key::at(rows_.size() - 1);
  }
  void resize(std::size_t count) { rows_.resize(count); }

  Row& operator[](Key id) {
    THRONG_ASSERT(contains(id));
    return rows_[id.value];
  }
  const Row& operator[](Key id) const {
    THRONG_ASSERT(contains(id));
    return rows_[id.value];
  }
  bool contains(Key id) const { return id.value < rows_.size(); }
  std::size_t size() const { return rows_.size(); }
  IdRange<Key> ids() const { return {rows_.size()}; }

  auto begin() { return rows_.begin(); }
  auto end() { return rows_.end(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

  THRONG_STORED_AS(rows_);

 private:
  Rows rows_;
};

}  // namespace throng::inline base
