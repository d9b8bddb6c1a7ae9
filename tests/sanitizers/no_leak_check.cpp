// Open MPI and Mesa unload their plug-ins before the end, and what those kept can then be neither
// traced nor suppressed. So the programs that use them are checked for all but leaks.

// NOLINTNEXTLINE(readability-identifier-naming): the sanitiser chooses the name.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0";
}
