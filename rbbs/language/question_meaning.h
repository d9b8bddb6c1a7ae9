#pragma once

// Semantic actions for question_grammar.h.

#include "rbbs/language/rule_meaning.h"

namespace throng::rbbs::meaning {

using Verb = Sentence::Verb;

inline void ask(Draft& d, Verb verb, const std::string& name = "") {
  d.sentence.verb = verb;
  d.sentence.name = name;
  d.sentence.spot = d.spot;
  if (!d.people.empty()) d.sentence.about = d.people.front();
}
inline void ask_about_objects(Draft& d, Verb verb) {
  ask(d, verb, d.things.empty() ? "" : d.things.back());
}

inline void mean(Of<g::Where>, Draft& d) {
  ask(d, Verb::where);
  if (!d.sentence.about.who())
    throw InputError("name a group, a crowd or a person, as in `where is group G`");
}
inline void mean(Of<g::WhyHere>, Draft& d) {
  ask(d, Verb::why_here);
}
inline void mean(Of<g::RuleCalled>, Draft& d) {
  d.things.push_back(d.name);
}
inline void mean(Of<g::WhyNotFired>, Draft& d) {
  ask(d, Verb::why_not_fired, d.things.back());
}
inline void mean(Of<g::HowManyAre>, Draft& d) {
  if (d.test.other.kind != Noun::Kind::none) throw InputError("a count cannot name somebody else");
  ask(d, Verb::how_many);
  if (!d.claim.traits.empty()) d.sentence.about.qualities.push_back(d.claim);
}
inline void mean(Of<g::WhatIsAt>, Draft& d) {
  ask(d, Verb::what_is_at);
}
inline void mean(Of<g::Describe>, Draft& d) {
  ask(d, Verb::describe);
}
inline void mean(Of<g::DescribeObject>, Draft& d) {
  ask_about_objects(d, Verb::describe_object);
}
inline void mean(Of<g::ListObjects>, Draft& d) {
  ask_about_objects(d, Verb::list_objects);
}
inline void mean(Of<g::FindObject>, Draft& d) {
  ask_about_objects(d, Verb::find_object);
}
inline void mean(Of<g::ListGroups>, Draft& d) {
  ask(d, Verb::list_groups, d.name);
}
inline void mean(Of<g::ListRules>, Draft& d) {
  ask(d, Verb::list_rules);
}
inline void mean(Of<g::Status>, Draft& d) {
  ask(d, Verb::status);
}
inline void mean(Of<g::Help>, Draft& d) {
  ask(d, Verb::help, d.name);
}

inline void mean(Of<g::Pause>, Draft& d) {
  d.sentence.verb = Verb::pause;
}
inline void mean(Of<g::Resume>, Draft& d) {
  d.sentence.verb = Verb::resume;
}
inline void mean(Of<g::Checkpoint>, Draft& d) {
  d.sentence.verb = Verb::checkpoint;
}
inline void mean(Of<g::Stop>, Draft& d) {
  d.sentence.verb = Verb::stop;
}
inline void mean(Of<g::Step>, Draft& d) {
  d.sentence.verb = Verb::step;
  d.sentence.count = d.count;
}
inline void mean(Of<g::Speed>, Draft& d) {
  if (!d.numbers.empty() && d.numbers.front() == 0)
    throw InputError("the speed cannot be 0; say `pause`");
  d.sentence.verb = Verb::speed;
  d.sentence.speed = d.numbers.empty() ? 0 : d.numbers.front();
}
inline void mean(Of<g::FileName>, Draft& d, std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.front() == text.back() &&
                         (text.front() == '"' || text.front() == '\'');
  d.name = is_quoted ? inside_quotes(text) : text;
}
inline void mean(Of<g::LoadRules>, Draft& d) {
  ask(d, Verb::load_rules, d.name);
}
inline void mean(Of<g::ReloadRules>, Draft& d) {
  d.sentence.verb = Verb::reload_rules;
}

}  // namespace throng::rbbs::meaning
