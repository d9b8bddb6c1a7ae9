#include "proto/launcher_link.h"

#include <cstdlib>
#include <iostream>

namespace throng::proto {
namespace {

template <class Kind>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

}  // namespace

std::string launcher_pass() {
  const char* pass = secure_getenv(pass_variable);
  return pass != nullptr ? pass : "";
}

int report_process_failure(const std::exception& error) {
  const bool has_launcher = !launcher_pass().empty();
  if (has_launcher && is_a<PeerLost>(error)) return exit_peer_lost;
  std::cerr << fmt::format("throng: {}\n", error.what());
  if (is_a<InputError>(error)) return exit_bad_input;
  if (has_launcher && is_a<PeerSilent>(error)) return exit_peer_silent;
  return has_launcher && (is_a<Hopeless>(error) || is_a<DiskFull>(error)) ? exit_hopeless
                                                                          : exit_failure;
}

}  // namespace throng::proto
