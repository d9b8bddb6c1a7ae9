#pragma once

#include "base/random.h"
#include "base/schema.h"

namespace throng::tests {

/// Encoded values, by a description of how they were made.
using EdgeValues = std::map<std::string, std::string>;

/// Returns harmful replacements for an encoded value: out of range, merely wrong, or incomplete.
/// It changes a list or an optional as a whole, and not the values inside.
EdgeValues edge_values_for(const Schema::Type& type, std::string_view value, Random& random);

}  // namespace throng::tests
