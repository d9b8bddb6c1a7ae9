#pragma once

#include <functional>
#include <string>

#include "proto/rbbs.pb.h"

namespace throng::clients {

/// Receives the text before the cursor.
using Completer = std::function<proto::Completions(const std::string&)>;

/// Reads lines from the terminal, with editing, the user's history, and completion by Tab. Stops at
/// the end of input, or when `handle_line` returns false.
void read_lines(const Completer& completer,
                const std::function<bool(const std::string&)>& handle_line);

}  // namespace throng::clients
