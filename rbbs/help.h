#pragma once

#include <string>
#include <vector>

namespace throng::rbbs {

/// Examples, each with what it does after two blanks or more. Without a topic, the first few and
/// the list of topics. Throws InputError.
std::string help_on(const std::string& topic);

std::vector<std::string> help_topics();

}  // namespace throng::rbbs
