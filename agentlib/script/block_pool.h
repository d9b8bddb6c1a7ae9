#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <memory_resource>
#include <utility>

namespace throng::script {

/// The allocator for Lua. Each script call allocates dozens of small blocks, which the garbage
/// collector then frees by the thousand. The C library's allocator is slow at that pattern.
class BlockPool {
 public:
  /// Like `realloc`, but takes the old size. Returns null for size 0, or if memory runs out.
  void* resize(void* block, std::size_t old_size, std::size_t size) {
    if (old_size > largest && size > largest) return std::realloc(block, size);
    void* fresh = size == 0 ? nullptr : take(size);
    if (block == nullptr || (fresh == nullptr && size > 0)) return fresh;
    if (fresh != nullptr) std::memcpy(fresh, block, std::min(old_size, size));
    give_back(block, old_size);
    return fresh;
  }

 private:
  struct Spare {
    Spare* next;
  };

  static constexpr std::size_t grain = alignof(std::max_align_t);
  static constexpr std::size_t largest = 16 * grain;

  static std::size_t class_of(std::size_t size) { return (size - 1) / grain; }

  void* take(std::size_t size) {
    if (size > largest) return std::malloc(size);
    Spare*& spare = spares_[class_of(size)];
    if (spare == nullptr) return arena_.allocate((class_of(size) + 1) * grain, grain);
    return std::exchange(spare, spare->next);
  }

  void give_back(void* block, std::size_t size) {
    if (size > largest) return std::free(block);
    Spare*& spare = spares_[class_of(size)];
    spare = new (block) Spare{spare};
  }

  std::pmr::monotonic_buffer_resource arena_;
  std::array<Spare*, largest / grain> spares_{};
};

}  // namespace throng::script
