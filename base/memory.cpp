#include "base/memory.h"

#include <malloc.h>

#include <cstdlib>

namespace throng::inline base {

void give_children_huge_pages() {
  // glibc reads this only as a program starts. A user's own setting is left alone.
  // Its two thresholds would otherwise rise with the largest block that was freed, and keep up to
  // 64 MB a thread.
  setenv("GLIBC_TUNABLES",
         "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=2097152:glibc.malloc.trim_threshold="
         "8388608",
         0);
}

void release_free_memory() {
  malloc_trim(0);
}

}  // namespace throng::inline base
