// libFuzzer's way into the target that THRONG_FUZZ_TARGET names. Its seeds are put into the first
// directory on the command line.

#include <algorithm>

#include "base/bytes.h"
#include "base/files.h"
#include "tests/fuzz/targets.h"

namespace {

using namespace throng;

const tests::FuzzTarget& chosen_target() {
  return tests::fuzz_target(THRONG_FUZZ_TARGET);
}

/// Returns an empty string if the input has no fields.
std::string forge_one_value(const std::string& input, Seed seed) try {
  if (!chosen_target().add_values) return "";
  tests::Forger forger;
  chosen_target().add_values(forger, input);
  const std::vector<tests::Forgery> all = forger.forge(1, Random(seed, 0, 0, "forgery"));
  return all.empty() ? "" : all.front().make();
} catch (const InputError&) {
  return "";
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses the names.
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::span all(*arguments, *count);
  const auto corpus = std::ranges::find_if(all, [](Path path) { return is_directory(path); });
  if (corpus == all.end()) return 0;
  for (const std::string& seed : chosen_target().seeds()) {
    write_file_atomically(Path(*corpus) / format_hash(hash_bytes(seed)), seed);
  }
  return 0;
}

// A sweep changes one value at a time. Here forgeries pile up, guided by the code that they reach.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  const std::string forged = seed % 8 == 0 ? "" : forge_one_value({data, size}, seed);
  if (forged.empty() || forged.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  return forged.copy(data, forged.size());
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  chosen_target().run({data, size});
  return 0;
} catch (const InputError&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming)
