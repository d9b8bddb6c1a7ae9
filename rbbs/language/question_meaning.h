#pragma once

// Semantic actions for question_grammar.h.

#include "rbbs/language/rule_meaning.h"

namespace throng::rbbs::meaning {

using Verb = Sentence::Verb;

inline void set_question(Draft& d, Verb verb, const std::string& name = "") {
  d.sentence.verb = verb;
  d.sentence.name = name;
  d.sentence.spot = d.spot;
  if (!d.nouns.empty()) d.sentence.about = d.nouns.front();
}

constexpr Meanings question_meanings{
    [](Of<g::Where>, Draft& d) {
      set_question(d, Verb::where);
      if (!d.sentence.about.to_address())
        throw InputError("name a group, a crowd or a person, as in `where is group G`");
    },
    [](Of<g::WhyHere>, Draft& d) { set_question(d, Verb::why_here); },
    [](Of<g::WhyNotFired>, Draft& d) { set_question(d, Verb::why_not_fired, d.last_name()); },
    [](Of<g::HowManyAre>, Draft& d) {
      if (d.test.other.kind != Noun::Kind::none)
        throw InputError("a count cannot name somebody else");
      set_question(d, Verb::how_many);
      if (!d.claim.traits.empty()) d.sentence.about.qualifiers.push_back(d.claim);
    },
    [](Of<g::WhatIsAt>, Draft& d) { set_question(d, Verb::what_is_at); },
    [](Of<g::Describe>, Draft& d) { set_question(d, Verb::describe); },
    [](Of<g::DescribeObject>, Draft& d) { set_question(d, Verb::describe_object, d.last_name()); },
    [](Of<g::ListObjects>, Draft& d) { set_question(d, Verb::list_objects, d.last_name()); },
    [](Of<g::FindObject>, Draft& d) { set_question(d, Verb::find_object, d.last_name()); },
    [](Of<g::ListGroups>, Draft& d) { set_question(d, Verb::list_groups, d.name); },
    [](Of<g::ListRules>, Draft& d) { set_question(d, Verb::list_rules); },
    [](Of<g::Status>, Draft& d) { set_question(d, Verb::status); },
    [](Of<g::Help>, Draft& d) { set_question(d, Verb::help, d.name); },
    [](Of<g::Pause>, Draft& d) { d.sentence.verb = Verb::pause; },
    [](Of<g::Resume>, Draft& d) { d.sentence.verb = Verb::resume; },
    [](Of<g::Checkpoint>, Draft& d) { d.sentence.verb = Verb::checkpoint; },
    [](Of<g::Stop>, Draft& d) { d.sentence.verb = Verb::stop; },
    [](Of<g::Step>, Draft& d) {
      d.sentence.verb = Verb::step;
      d.sentence.count = d.count;
    },
    [](Of<g::Speed>, Draft& d) {
      if (!d.numbers.empty() && d.numbers.front() == 0)
        throw InputError("the speed cannot be 0; say `pause`");
      d.sentence.verb = Verb::speed;
      d.sentence.speed = d.numbers.empty() ? 0 : d.numbers.front();
    },
    [](Of<g::FileName>, Draft& d) {
      const bool is_quoted = d.text.size() > 1 && d.text.front() == d.text.back() &&
                             (d.text.front() == '"' || d.text.front() == '\'');
      d.name = is_quoted ? strip_quotes(d.text) : d.text;
    },
    [](Of<g::LoadRules>, Draft& d) { set_question(d, Verb::load_rules, d.name); },
    [](Of<g::ReloadRules>, Draft& d) { d.sentence.verb = Verb::reload_rules; },
};

}  // namespace throng::rbbs::meaning
