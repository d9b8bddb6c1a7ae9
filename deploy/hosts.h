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

/// Lines of `NAME` or `NAME slots=N`, as Open MPI has them. Throws InputError.
std::vector<Host> parse_hosts(std::string_view bytes, const std::string& source);

/// The hosts that get any of that many ranks, with how many in `slots`. This machine is first, and
/// has at least the lead. With no `ranks`, each slot gets one.
std::vector<Host> place_ranks(std::vector<Host> hosts, std::uint32_t ranks);

}  // namespace throng::deploy
