#pragma once

// Semantic actions for question_grammar.h.

#include "rbbs/language/rule_meaning.h"

namespace throng::rbbs::meaning {

using Verb = Sentence::Verb;

inline void set_question(SentenceDraft& d, Verb verb, const std::string& name = "") {
  d.sentence.verb = verb;
  d.sentence.name = name;
  d.sentence.spot = d.spot;
  if (!d.nouns.empty()) d.sentence.about = d.nouns.front();
}
inline void set_object_question(SentenceDraft& d, Verb verb) {
  set_question(d, verb, d.names.empty() ? "" : d.names.back());
}

inline void interpret(Of<g::Where>, SentenceDraft& d) {
  set_question(d, Verb::where);
  if (!d.sentence.about.to_address())
    throw InputError("name a group, a crowd or a person, as in `where is group G`");
}
inline void interpret(Of<g::WhyHere>, SentenceDraft& d) {
  set_question(d, Verb::why_here);
}
inline void interpret(Of<g::RuleCalled>, SentenceDraft& d) {
  d.names.push_back(d.name);
}
inline void interpret(Of<g::WhyNotFired>, SentenceDraft& d) {
  set_question(d, Verb::why_not_fired, d.names.back());
}
inline void interpret(Of<g::HowManyAre>, SentenceDraft& d) {
  if (d.test.other.kind != Noun::Kind::none) throw InputError("a count cannot name somebody else");
  set_question(d, Verb::how_many);
  if (!d.claim.traits.empty()) d.sentence.about.qualifiers.push_back(d.claim);
}
inline void interpret(Of<g::WhatIsAt>, SentenceDraft& d) {
  set_question(d, Verb::what_is_at);
}
inline void interpret(Of<g::Describe>, SentenceDraft& d) {
  set_question(d, Verb::describe);
}
inline void interpret(Of<g::DescribeObject>, SentenceDraft& d) {
  set_object_question(d, Verb::describe_object);
}
inline void interpret(Of<g::ListObjects>, SentenceDraft& d) {
  set_object_question(d, Verb::list_objects);
}
inline void interpret(Of<g::FindObject>, SentenceDraft& d) {
  set_object_question(d, Verb::find_object);
}
inline void interpret(Of<g::ListGroups>, SentenceDraft& d) {
  set_question(d, Verb::list_groups, d.name);
}
inline void interpret(Of<g::ListRules>, SentenceDraft& d) {
  set_question(d, Verb::list_rules);
}
inline void interpret(Of<g::Status>, SentenceDraft& d) {
  set_question(d, Verb::status);
}
inline void interpret(Of<g::Help>, SentenceDraft& d) {
  set_question(d, Verb::help, d.name);
}

inline void interpret(Of<g::Pause>, SentenceDraft& d) {
  d.sentence.verb = Verb::pause;
}
inline void interpret(Of<g::Resume>, SentenceDraft& d) {
  d.sentence.verb = Verb::resume;
}
inline void interpret(Of<g::Checkpoint>, SentenceDraft& d) {
  d.sentence.verb = Verb::checkpoint;
}
inline void interpret(Of<g::Stop>, SentenceDraft& d) {
  d.sentence.verb = Verb::stop;
}
inline void interpret(Of<g::Step>, SentenceDraft& d) {
  d.sentence.verb = Verb::step;
  d.sentence.count = d.count;
}
inline void interpret(Of<g::Speed>, SentenceDraft& d) {
  if (!d.numbers.empty() && d.numbers.front() == 0)
    throw InputError("the speed cannot be 0; say `pause`");
  d.sentence.verb = Verb::speed;
  d.sentence.speed = d.numbers.empty() ? 0 : d.numbers.front();
}
inline void interpret(Of<g::FileName>, SentenceDraft& d, std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.front() == text.back() &&
                         (text.front() == '"' || text.front() == '\'');
  d.name = is_quoted ? strip_quotes(text) : text;
}
inline void interpret(Of<g::LoadRules>, SentenceDraft& d) {
  set_question(d, Verb::load_rules, d.name);
}
inline void interpret(Of<g::ReloadRules>, SentenceDraft& d) {
  d.sentence.verb = Verb::reload_rules;
}

}  // namespace throng::rbbs::meaning
