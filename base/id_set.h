#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <utility>
#include <vector>

#include "base/check.h"

namespace throng::inline base {

/// A sorted set of ids. It takes 16 bytes and stores up to three ids inline, whereas a std::vector
/// of one id takes 56 bytes with its allocation.
template <class Key>
class IdSet {
 public:
  using value_type = Key;  // NOLINT(*-identifier-naming): as in the standard's containers

  IdSet() = default;
  IdSet(const IdSet& other) : size_(other.size_), inline_ids_(other.inline_ids_) {
    if (is_on_heap()) set_heap_ids(new std::vector<Key>(*other.heap_ids()));
  }
  IdSet(IdSet&& other) noexcept
      : size_(std::exchange(other.size_, 0)), inline_ids_(other.inline_ids_) {}
  IdSet& operator=(IdSet other) noexcept {
    std::swap(size_, other.size_);
    std::swap(inline_ids_, other.inline_ids_);
    return *this;
  }
  ~IdSet() { clear(); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Key* begin() const { return is_on_heap() ? heap_ids()->data() : inline_ids_.data(); }
  const Key* end() const { return begin() + size_; }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  Key front() const { return *begin(); }
  Key back() const { return *rbegin(); }
  Key operator[](std::size_t index) const { return begin()[index]; }
  bool contains(Key id) const { return std::binary_search(begin(), end(), id); }
  /// Returns a copy of the ids, for a loop that modifies the set.
  std::vector<Key> to_vector() const { return {begin(), end()}; }

  /// The id must not be in the set yet.
  void insert(Key id) {
    const auto index = std::lower_bound(begin(), end(), id) - begin();
    THRONG_ASSERT(index == size_ || begin()[index] != id);
    if (size_ == inline_capacity) set_heap_ids(new std::vector<Key>(to_vector()));
    if (++size_ > inline_capacity) {
      heap_ids()->insert(heap_ids()->begin() + index, id);
    } else {
      std::shift_right(inline_ids_.begin() + index, inline_ids_.end(), 1);
      inline_ids_[index] = id;
    }
  }
  /// The id must be in the set.
  void erase(Key id) {
    const auto index = std::lower_bound(begin(), end(), id) - begin();
    THRONG_ASSERT(index < size_ && begin()[index] == id);
    if (size_-- <= inline_capacity) {
      std::shift_left(inline_ids_.begin() + index, inline_ids_.end(), 1);
      return;
    }
    std::vector<Key>* all = heap_ids();
    all->erase(all->begin() + index);
    if (size_ > inline_capacity) return;
    std::ranges::copy(*all, inline_ids_.begin());
    delete all;
  }
  void clear() {
    if (is_on_heap()) delete heap_ids();
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t inline_capacity = 3;
  static_assert(inline_capacity * sizeof(Key) >= sizeof(void*));

  // Above the inline capacity, the inline storage holds a pointer to a vector of all the ids.
  bool is_on_heap() const { return size_ > inline_capacity; }
  std::vector<Key>* heap_ids() const {
    void* all = nullptr;
    std::memcpy(static_cast<void*>(&all), inline_ids_.data(), sizeof all);
    return static_cast<std::vector<Key>*>(all);
  }
  void set_heap_ids(void* all) {
    std::memcpy(static_cast<void*>(inline_ids_.data()), static_cast<void*>(&all), sizeof all);
  }

  std::uint32_t size_ = 0;
  std::array<Key, inline_capacity> inline_ids_{};
};

}  // namespace throng::inline base
