#pragma once

#include "base/archive.h"
#include "rbbs/language/statement.h"

namespace throng::rbbs {

/// Encodes what resolved parts of a rule mean, and leaves out how they are spelt.
class MeaningWriter {
 public:
  void add(Scalar auto value) { bytes_.write(value); }
  void add(const Trait& trait) { add_all(trait.kind, trait.key); }
  void add(const Claim& claim) { add_all(claim.traits, claim.is_negated); }
  void add(const Noun& noun) {
    add_all(noun.kind, noun.key, noun.are_groups, noun.qualifiers, noun.share);
  }
  void add(const Test& test) {
    add_all(test.kind, test.key, test.who, test.claim, test.other, test.comparison, test.from,
            test.until);
    bytes_.write(test.value.SerializeAsString());
  }
  void add(const Condition& condition) { add_all(condition.kind, condition.parts, condition.test); }
  template <class Item>
  void add(const std::vector<Item>& list) {
    add(list.size());
    for (const Item& item : list) {
      add(item);
    }
  }
  void add_all(const auto&... parts) { (add(parts), ...); }

  std::string take() { return bytes_.take(); }

 private:
  ArchiveWriter bytes_;
};

/// Returns a key for a map, which is equal for parts of equal meaning.
std::string meaning_key(const auto&... parts) {
  MeaningWriter writer;
  writer.add_all(parts...);
  return writer.take();
}

}  // namespace throng::rbbs
