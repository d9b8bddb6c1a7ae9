#pragma once

#include "rbbs/engine/book.h"

namespace throng::rbbs {

/// Any word can be a fact, so a misspelt one cannot be refused. This warns of each in those rules
/// that is only made or only tested, and is nearly one that would fit.
std::vector<std::string> doubts_about(std::span<const Rule> rules, const Book& book);

}  // namespace throng::rbbs
