#include "base/memory.h"

#include <malloc.h>

#include <cstdlib>

namespace throng::inline base {

void give_children_huge_pages() {
  // glibc reads this only as a program starts. A user's own setting is left alone.
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
}

void release_free_memory() {
  malloc_trim(0);
}

}  // namespace throng::inline base
