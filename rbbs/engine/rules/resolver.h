#pragma once

#include <set>

#include "base/place_names.h"
#include "rbbs/engine/rules/rule.h"

namespace throng::rbbs {

/// The sorts and relations, which are collected from all statements before any is resolved.
struct Glossary {
  SortHierarchy sorts;
  std::set<std::uint32_t> relations{word::friend_of, word::family, word::colleague, word::caller,
                                    word::callee};
};

/// Resolves a statement's words and pronouns. It throws InputError rather than guess.
class Resolver {
 public:
  /// If `places` is null, place names are not checked.
  Resolver(Vocabulary& vocabulary, const Glossary& glossary, const PlaceNames* places)
      : vocabulary_(vocabulary), glossary_(glossary), places_(places) {}

  Rule resolve(const Statement& statement, const Rule* parent);
  /// Resolves only the noun's qualifiers, which is all that a question needs.
  void resolve_qualifiers(Noun& noun);
  std::uint32_t require_sort(const std::string& name);

 private:
  /// These intern what was typed, and note it for the rule's `references`.
  std::uint32_t use_word(std::string_view typed) {
    return use(Reference::Kind::word, vocabulary_.word(typed));
  }
  std::uint32_t use_name(std::string_view typed) {
    return use(Reference::Kind::name, vocabulary_.name(typed));
  }
  std::uint32_t use(Reference::Kind kind, std::uint32_t number) {
    references_.push_back({kind, number});
    return number;
  }

  void find_subject(Rule& rule);
  void resolve(Noun& noun, Rule& rule);
  void resolve_definite(Noun& noun, Rule& rule);
  void resolve_partner(Noun& noun, Rule& rule);
  void resolve(Claim& claim, bool is_about_thing);
  void resolve(Test& test, Rule& rule);
  void resolve(RuleAction& action, Rule& rule);
  void check_places(const proto::Order& order) const;
  void check_place(const std::string& name) const;

  Vocabulary& vocabulary_;
  const Glossary& glossary_;
  const PlaceNames* places_;
  std::vector<Reference> references_;
};

}  // namespace throng::rbbs
