#pragma once

namespace throng::inline base {

/// Makes child processes started from now on use huge pages for their heaps, if the kernel offers
/// them. Look-ups in a large city would otherwise mostly wait on TLB misses.
void enable_huge_pages_for_children();

/// Returns freed heap memory to the system. Call this after a short peak in memory use.
void release_free_memory();

}  // namespace throng::inline base
