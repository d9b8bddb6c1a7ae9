// Why the rules did what they did, a line for each link of the chain.
#pragma once

#include "rbbs/engine/engine.h"

namespace throng::rbbs {

using Lines = std::vector<std::string>;

/// What has been done to somebody, what holds of them, and what they wait for.
Lines explain_doings(const Engine& engine, Subject subject);

/// The facts and relations that somebody or something has.
Lines list_facts(const Engine& engine, const Knowledge& knowledge, Subject subject);

/// For that subject, or else for whoever comes nearest.
Lines explain_silence(const Engine& engine, const Rule& rule, Subject subject);

/// `group G`, `person 12`, or `the weather`.
std::string title_of(const Knowledge& knowledge, Subject subject);

}  // namespace throng::rbbs
