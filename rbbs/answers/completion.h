#pragma once

#include "proto/rbbs.pb.h"
#include "rbbs/engine/rules/rule_set.h"

namespace throng::rbbs {

/// Finds the completions of the last word of an unfinished sentence.
class Completion {
 public:
  explicit Completion(const std::string& start);

  /// Returns the typed part of the last word, without any opening quotation mark.
  std::string fragment() const;
  bool expects_group() const { return expects("the group's name"); }
  bool expects_object() const {
    return expects("the object's name") || expects("an object") || expects("a kind of object");
  }

  void add_candidates(const PlaceNames& places);
  void add_candidates(const RuleSet& rule_set);
  void add_candidates(const proto::RunSpec& run);
  void add_candidates(const proto::GroupList& groups);
  void add_candidates(const proto::ObjectList& objects);
  proto::Completions result() const;

 private:
  /// A byte offset at which the unfinished phrase may begin, and what the grammar expects there.
  struct PhraseStart {
    std::size_t at = 0;
    ExpectedTokens expected;
  };

  bool expects(std::string_view token) const;
  /// `token` is the grammar's placeholder, such as `a place`, or empty if `choice` is a keyword.
  void consider(std::string_view token, const std::string& choice, bool needs_quotes);
  void consider_name(std::string_view token, const std::string& name);

  std::string start_;
  /// The first entry is the start of the last word, and later entries go back a word each.
  std::vector<PhraseStart> phrase_starts_;
  std::set<std::string> choices_;
};

}  // namespace throng::rbbs
