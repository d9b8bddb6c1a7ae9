#pragma once

#include <string>
#include <string_view>

namespace throng::migration {

/// Converts RBBS's state as 0.1 stored it.
std::string upgrade_rule_state(std::string_view bytes);

}  // namespace throng::migration
