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
    bytes_requested_ += size;
    if (old_size > max_pooled_size && size > max_pooled_size) return std::realloc(block, size);
    void* fresh = size == 0 ? nullptr : allocate(size);
    if (block == nullptr || (fresh == nullptr && size > 0)) return fresh;
    if (fresh != nullptr) std::memcpy(fresh, block, std::min(old_size, size));
    deallocate(block, old_size);
    return fresh;
  }

  /// The sum of all sizes so far. It shows whether an operation has made Lua reallocate.
  std::size_t bytes_requested() const { return bytes_requested_; }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };

  static constexpr std::size_t granularity = alignof(std::max_align_t);
  static constexpr std::size_t max_pooled_size = 16 * granularity;

  static std::size_t size_class_of(std::size_t size) { return (size - 1) / granularity; }

  void* allocate(std::size_t size) {
    if (size > max_pooled_size) return std::malloc(size);
    FreeBlock*& free_list = free_lists_[size_class_of(size)];
    if (free_list == nullptr)
      return arena_.allocate((size_class_of(size) + 1) * granularity, granularity);
    return std::exchange(free_list, free_list->next);
  }

  void deallocate(void* block, std::size_t size) {
    if (size > max_pooled_size) return std::free(block);
    FreeBlock*& free_list = free_lists_[size_class_of(size)];
    free_list = new (block) FreeBlock{free_list};
  }

  std::pmr::monotonic_buffer_resource arena_;
  std::array<FreeBlock*, max_pooled_size / granularity> free_lists_{};
  std::size_t bytes_requested_ = 0;
};

}  // namespace throng::script
