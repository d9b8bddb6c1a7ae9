#pragma once

namespace throng::inline base {

/// Has the programs that this one starts from now on keep their heaps in huge pages, where the
/// kernel offers those. A large city's look-ups would otherwise mostly wait for the page tables.
void give_children_huge_pages();

/// Hands back to the system what has been freed, after work that needed much for a moment.
void release_free_memory();

}  // namespace throng::inline base
