#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace throng::deploy {

struct Host {
  std::string name;
  std::uint32_t slots = 1;

  bool operator==(const Host&) const = default;
};

/// Parses Open MPI's hostfile lines, `NAME` or `NAME slots=N`. Throws InputError.
std::vector<Host> parse_hosts(std::string_view bytes, const std::string& source);

/// Returns the hosts that get ranks, with each host's count in `slots`. This machine comes first,
/// and gets at least the lead rank. If `ranks` is 0, each slot gets one rank.
std::vector<Host> place_ranks(std::vector<Host> hosts, std::uint32_t ranks);

}  // namespace throng::deploy
