#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace throng::inline base {

/// A list for millions of items. Items never move as it grows, so growing does not need twice the
/// memory, and shrinking frees it. Indexing takes half the instructions of a deque's.
template <class Item>
class ChunkedList {
 public:
  // NOLINTBEGIN(*-identifier-naming): as in the standard's containers
  using value_type = Item;

  struct Iterator {
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    // NOLINTEND(*-identifier-naming)

    const ChunkedList* list = nullptr;
    std::uint32_t index = 0;

    const Item& operator*() const { return (*list)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator operator++(int) { return {list, index++}; }
    bool operator==(const Iterator&) const = default;
  };

  std::uint32_t size() const { return size_; }
  Item& operator[](std::uint32_t index) { return chunks_[index / chunk_size][index % chunk_size]; }
  const Item& operator[](std::uint32_t index) const {
    return chunks_[index / chunk_size][index % chunk_size];
  }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

  /// Items can be inserted only at the end.
  void insert(Iterator /*end*/, Item item) {
    if (size_++ % chunk_size == 0) chunks_.emplace_back().reserve(chunk_size);
    chunks_.back().push_back(std::move(item));
  }

  Item take_last() {
    Item item = std::move(chunks_.back().back());
    chunks_.back().pop_back();
    if (--size_ % chunk_size == 0) chunks_.pop_back();
    return item;
  }

  void clear() { *this = {}; }

 private:
  static constexpr std::uint32_t chunk_size = 1024;

  std::vector<std::vector<Item>> chunks_;
  std::uint32_t size_ = 0;
};

}  // namespace throng::inline base
