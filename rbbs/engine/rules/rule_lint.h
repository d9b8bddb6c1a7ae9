#pragma once

#include "rbbs/engine/rules/rule_set.h"

namespace throng::rbbs {

/// Any word can be a fact, so a misspelt fact cannot be refused. This warns of each fact in `rules`
/// that is only set or only tested, and that resembles a fact which other rules use.
std::vector<std::string> lint_rules(std::span<const Rule> rules, const RuleSet& rule_set);

}  // namespace throng::rbbs
