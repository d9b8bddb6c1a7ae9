// libFuzzer's way into the target that THRONG_FUZZ_TARGET names. Its seeds are put into the first
// directory on the command line.

#include <algorithm>

#include "base/bytes.h"
#include "base/files.h"
#include "tests/fuzz/targets.h"

namespace {

using namespace throng;

const tests::FuzzTarget& chosen_target() {
  return *std::ranges::find(tests::fuzz_targets(), THRONG_FUZZ_TARGET, &tests::FuzzTarget::name);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses the names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::span all(*arguments, *count);
  const auto corpus = std::ranges::find_if(all, [](Path path) { return is_directory(path); });
  if (corpus == all.end()) return 0;
  for (const std::string& seed : chosen_target().seeds()) {
    write_file_atomically(Path(*corpus) / format_hash(hash_bytes(seed)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen_target().run({data, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
