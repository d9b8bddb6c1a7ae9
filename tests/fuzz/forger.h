#pragma once

// Random damage to bytes seldom gets past the parsing. Sections and messages describe their own
// fields, so a forger can instead give each field in turn the values that are likely to do harm.

#include <google/protobuf/message.h>

#include <memory>

#include "base/random.h"
#include "base/schema.h"

namespace throng::tests {

/// An input in which one value has been changed.
struct Forgery {
  /// Such as `agentlib.Person.party: plus one`.
  std::string name;
  std::function<std::string()> make;
};

/// Collects the values in an input, however they are nested, and forges some of each field's.
class Forger {
 public:
  /// Makes the whole input from a changed part of it.
  using Embed = std::function<std::string(std::string)>;

  /// These throw InputError if the bytes cannot be parsed.
  void add_message(const google::protobuf::Message& prototype, const std::string& bytes,
                   const Embed& embed);
  /// The bytes may be compressed.
  void add_sections(const std::string& bytes, const Embed& embed);
  /// `layout` names a record in migration/layouts_0_1/wholes.schema. The bytes are compressed.
  void add_0_1(const std::string& layout, const std::string& bytes, const Embed& embed);

  /// Returns every forgery of up to `count` different values of each field, in a random order.
  std::vector<Forgery> forge(std::size_t count, Random random);

 private:
  struct Part {
    std::string bytes;
    Embed embed;
  };
  struct Value {
    std::shared_ptr<const Part> part;
    const Schema::Type* type = nullptr;
  };
  using Field = google::protobuf::FieldDescriptor;
  using SharedMessage = std::shared_ptr<const google::protobuf::Message>;

  const Schema::Type& type_of(const std::string& schema);
  void add_values(const std::string& field, const Schema::Type& type, ArchiveReader& reader,
                  const std::shared_ptr<const Part>& part);
  void add_field(const SharedMessage& message, const Field& field, const Embed& embed);
  /// Adds what is inside a field of the type `bytes`. Returns false if that has no known structure.
  bool add_nested(const google::protobuf::Message& message, const std::string& bytes,
                  const Embed& embed);

  std::map<std::string, Schema> schemas_;
  /// For each field, its different values by their bytes, which lie in the value's part.
  std::map<std::string, std::map<std::string_view, Value>> fields_;
};

}  // namespace throng::tests
