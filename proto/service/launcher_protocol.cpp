#include "proto/service/launcher_protocol.h"

#include <cstdlib>
#include <iostream>

#include "proto/message.h"

namespace throng::proto {

std::string launcher_secret() {
  const char* secret = secure_getenv(secret_variable);
  return secret != nullptr ? secret : "";
}

int report_process_failure(const std::exception& error) {
  const bool has_launcher = !launcher_secret().empty();
  if (has_launcher && is_a<PeerLost>(error)) return exit_peer_lost;
  std::cerr << fmt::format("throng: {}\n", error.what());
  if (is_a<InputError>(error)) return exit_bad_input;
  if (has_launcher && is_a<PeerUnresponsive>(error)) return exit_peer_unresponsive;
  if (has_launcher && is_a<CheckpointRefused>(error)) return exit_checkpoint_refused;
  return has_launcher && (is_a<FatalError>(error) || is_a<DiskFull>(error)) ? exit_fatal
                                                                            : exit_failure;
}

}  // namespace throng::proto
