#pragma once

#include <string>
#include <vector>

namespace throng::rbbs {

/// Returns example sentences, one a line, with any explanation after two or more blanks. An empty
/// topic gives the first steps and the list of topics. Throws InputError.
std::string help_on(const std::string& topic);

std::vector<std::string> help_topics();

}  // namespace throng::rbbs
