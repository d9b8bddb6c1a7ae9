// Answers the `why` and `describe` questions from the engine's state, as lines of text.
#pragma once

#include "rbbs/engine/engine.h"

namespace throng::rbbs {

using Lines = std::vector<std::string>;

/// Lists the subject's recent firings, its facts, and the rules that it waits for.
Lines explain_history(const Engine& engine, Subject subject);

/// Lists the subject's facts and relations.
Lines list_facts(const Engine& engine, const FactBase& fact_base, Subject subject);

/// Explains for `subject` or, if that is unset, for the subject that is closest to matching.
Lines explain_not_fired(const Engine& engine, const Rule& rule, Subject subject);

/// Returns, for example, `group G`, `person 12` or `the weather`.
std::string title_of(const FactBase& fact_base, Subject subject);

}  // namespace throng::rbbs
