#pragma once

#include <array>
#include <concepts>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "base/id.h"

namespace throng::inline base {

/// Maps ids to small numbers, such as slots, in two look-ups. Ids are grouped in pages, and a page
/// is freed with its last entry. So the ids that are no longer used take a quarter of a bit each.
template <class Key, std::unsigned_integral Number = std::uint32_t>
class IdMap {
 public:
  static constexpr Number none = std::numeric_limits<Number>::max();

  /// Returns `none` if the id has no entry.
  Number find(Key id) const {
    const Page* page = page_of(id);
    return page != nullptr ? page->numbers[id.value % page_size] : none;
  }
  bool contains(Key id) const { return find(id) != none; }
  std::size_t size() const { return size_; }

  /// The id must have an entry. Threads can change different entries at once.
  Number& operator[](Key id) { return pages_[id.value / page_size]->numbers[id.value % page_size]; }
  Number operator[](Key id) const {
    return pages_[id.value / page_size]->numbers[id.value % page_size];
  }

  /// Lets a loop over many ids overlap its cache misses.
  [[gnu::always_inline]] void prefetch(Key id) const {
    if (const Page* page = page_of(id)) __builtin_prefetch(&page->numbers[id.value % page_size]);
  }

  /// In ascending order.
  std::vector<Key> ids() const {
    std::vector<Key> all;
    all.reserve(size_);
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      for (std::size_t index = 0; pages_[page] && index < page_size; ++index) {
        if (pages_[page]->numbers[index] != none) all.push_back(Key::at(page * page_size + index));
      }
    }
    return all;
  }

  /// Adds an entry, or replaces the one with that id.
  void put(Key id, Number number) {
    THRONG_ASSERT(id && number != none);
    if (id.value / page_size >= pages_.size()) pages_.resize(id.value / page_size + 1);
    std::unique_ptr<Page>& page = pages_[id.value / page_size];
    if (!page) page = std::make_unique<Page>();
    if (std::exchange(page->numbers[id.value % page_size], number) != none) return;
    ++page->size;
    ++size_;
  }

  /// Removes an entry, and returns its number.
  Number take(Key id) {
    THRONG_ASSERT(contains(id));
    const Number number = std::exchange((*this)[id], none);
    --size_;
    if (std::unique_ptr<Page>& page = pages_[id.value / page_size]; --page->size == 0) page.reset();
    return number;
  }

 private:
  static constexpr std::uint32_t page_size = 256;

  struct Page {
    Page() { numbers.fill(none); }
    std::array<Number, page_size> numbers{};
    std::uint32_t size = 0;
  };

  const Page* page_of(Key id) const {
    return id.value / page_size < pages_.size() ? pages_[id.value / page_size].get() : nullptr;
  }

  std::vector<std::unique_ptr<Page>> pages_;
  std::size_t size_ = 0;
};

}  // namespace throng::inline base
