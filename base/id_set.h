#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <utility>
#include <vector>

namespace throng::inline base {

/// A sorted set of ids. It takes 16 bytes and stores up to three ids inline, whereas a std::vector
/// of one id takes 56 bytes with its allocation.
template <class Key>
class IdSet {
 public:
  using value_type = Key;  // NOLINT(*-identifier-naming): as in the standard's containers

  IdSet() = default;
  IdSet(const IdSet& other) : size_(other.size_), inside_(other.inside_) {
    if (is_outside()) put_outside(new std::vector<Key>(*other.outside()));
  }
  IdSet(IdSet&& other) noexcept : size_(std::exchange(other.size_, 0)), inside_(other.inside_) {}
  IdSet& operator=(IdSet other) noexcept {
    std::swap(size_, other.size_);
    std::swap(inside_, other.inside_);
    return *this;
  }
  ~IdSet() { clear(); }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Key* begin() const { return is_outside() ? outside()->data() : inside_.data(); }
  const Key* end() const { return begin() + size_; }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  Key front() const { return *begin(); }
  Key back() const { return *rbegin(); }
  Key operator[](std::size_t index) const { return begin()[index]; }
  bool contains(Key id) const { return std::binary_search(begin(), end(), id); }
  /// Returns a copy of the ids, for a loop that modifies the set.
  std::vector<Key> listed() const { return {begin(), end()}; }

  /// The id must not be in the set yet.
  void insert(Key id) {
    const auto index = std::lower_bound(begin(), end(), id) - begin();
    if (size_ == room) put_outside(new std::vector<Key>(listed()));
    if (++size_ > room) {
      outside()->insert(outside()->begin() + index, id);
    } else {
      std::shift_right(inside_.begin() + index, inside_.end(), 1);
      inside_[index] = id;
    }
  }
  /// The id must be in the set.
  void erase(Key id) {
    const auto index = std::lower_bound(begin(), end(), id) - begin();
    if (size_-- <= room) {
      std::shift_left(inside_.begin() + index, inside_.end(), 1);
      return;
    }
    std::vector<Key>* all = outside();
    all->erase(all->begin() + index);
    if (size_ > room) return;
    std::ranges::copy(*all, inside_.begin());
    delete all;
  }
  void clear() {
    if (is_outside()) delete outside();
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t room = 3;
  static_assert(room * sizeof(Key) >= sizeof(void*));

  // Above the inline capacity, the inline storage holds a pointer to a vector of all the ids.
  bool is_outside() const { return size_ > room; }
  std::vector<Key>* outside() const {
    void* all = nullptr;
    std::memcpy(static_cast<void*>(&all), inside_.data(), sizeof all);
    return static_cast<std::vector<Key>*>(all);
  }
  void put_outside(void* all) {
    std::memcpy(static_cast<void*>(inside_.data()), static_cast<void*>(&all), sizeof all);
  }

  std::uint32_t size_ = 0;
  std::array<Key, room> inside_{};
};

}  // namespace throng::inline base
