#include "base/memory.h"

#include <malloc.h>

#include <cstdlib>

namespace throng::inline base {

void enable_huge_pages_for_children() {
  // glibc reads this variable only at program start, and a user's own value is kept. The mmap and
  // trim thresholds are fixed because they would otherwise rise with the largest freed block, and
  // retain up to 64 MB per thread.
  setenv("GLIBC_TUNABLES",
         "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=2097152:glibc.malloc.trim_threshold="
         "8388608",
         0);
}

void release_free_memory() {
  malloc_trim(0);
}

}  // namespace throng::inline base
