#include "tests/fuzz/forger.h"

#include "base/sections.h"
#include "migration/stored_state.h"
#include "proto/cluster.pb.h"
#include "proto/measures.pb.h"
#include "proto/message.h"
#include "tests/fuzz/edge_values.h"

namespace throng::tests {
namespace {

namespace pb = google::protobuf;

bool is_compressed(std::string_view bytes) {
  return bytes.starts_with("\x28\xB5\x2F\xFD");
}

Forger::Embed compressing(const Forger::Embed& embed) {
  return [embed](const std::string& bytes) { return embed(compress(bytes)); };
}

template <class Item>
void shuffle(std::vector<Item>& items, Random& random) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random.below(left)]);
  }
}

std::unique_ptr<pb::Message> copy_of(const pb::Message& message) {
  std::unique_ptr<pb::Message> copy(message.New());
  copy->CopyFrom(message);
  return copy;
}

/// Calls `use(get, get_repeated, set, add)` with the reflection's functions for the type of a field
/// that is not a message.
void with_accessors(const pb::FieldDescriptor& field, const auto& use) {
  using Field = pb::FieldDescriptor;
  using R = pb::Reflection;
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return use(&R::GetInt32, &R::GetRepeatedInt32, &R::SetInt32, &R::AddInt32);
    case Field::CPPTYPE_INT64:
      return use(&R::GetInt64, &R::GetRepeatedInt64, &R::SetInt64, &R::AddInt64);
    case Field::CPPTYPE_UINT32:
      return use(&R::GetUInt32, &R::GetRepeatedUInt32, &R::SetUInt32, &R::AddUInt32);
    case Field::CPPTYPE_UINT64:
      return use(&R::GetUInt64, &R::GetRepeatedUInt64, &R::SetUInt64, &R::AddUInt64);
    case Field::CPPTYPE_FLOAT:
      return use(&R::GetFloat, &R::GetRepeatedFloat, &R::SetFloat, &R::AddFloat);
    case Field::CPPTYPE_DOUBLE:
      return use(&R::GetDouble, &R::GetRepeatedDouble, &R::SetDouble, &R::AddDouble);
    case Field::CPPTYPE_BOOL:
      return use(&R::GetBool, &R::GetRepeatedBool, &R::SetBool, &R::AddBool);
    case Field::CPPTYPE_ENUM:
      return use(&R::GetEnumValue, &R::GetRepeatedEnumValue, &R::SetEnumValue, &R::AddEnumValue);
    case Field::CPPTYPE_STRING:
      return use(&R::GetString, &R::GetRepeatedString, &R::SetString, &R::AddString);
    case Field::CPPTYPE_MESSAGE: return;
  }
}

/// A field's values, encoded as a list, or as the one value of a field that is not repeated.
struct EncodedField {
  std::string schema;
  std::string bytes;
  /// Replaces the field's values in a message.
  std::function<void(pb::Message&, std::string_view)> decode;
};

EncodedField encode_scalars(const pb::Message& message, const pb::FieldDescriptor* field) {
  const pb::Reflection* reflection = message.GetReflection();
  EncodedField encoded;
  with_accessors(*field, [&](auto get, auto get_repeated, auto set, auto add) {
    using Item = decltype((reflection->*get)(message, field));
    if (!field->is_repeated()) {
      encoded = {schema_of<Item>(), to_bytes((reflection->*get)(message, field)),
                 [=](pb::Message& to, std::string_view bytes) {
                   (reflection->*set)(&to, field, from_bytes<Item>(bytes));
                 }};
      return;
    }
    std::deque<Item> items;
    for (int index = 0; index < reflection->FieldSize(message, field); ++index) {
      items.push_back((reflection->*get_repeated)(message, field, index));
    }
    encoded = {schema_of<std::deque<Item>>(), to_bytes(items),
               [=](pb::Message& to, std::string_view bytes) {
                 reflection->ClearField(&to, field);
                 for (const Item& item : from_bytes<std::deque<Item>>(bytes)) {
                   (reflection->*add)(&to, field, item);
                 }
               }};
  });
  return encoded;
}

std::vector<std::string> serialised_parts(const pb::Message& message,
                                          const pb::FieldDescriptor* field) {
  const pb::Reflection& reflection = *message.GetReflection();
  if (!field->is_repeated() && !reflection.HasField(message, field)) return {};
  if (!field->is_repeated()) return {reflection.GetMessage(message, field).SerializeAsString()};
  std::vector<std::string> parts;
  parts.reserve(reflection.FieldSize(message, field));
  for (int index = 0; index < reflection.FieldSize(message, field); ++index) {
    parts.push_back(reflection.GetRepeatedMessage(message, field, index).SerializeAsString());
  }
  return parts;
}

std::string with_parts(const pb::Message& message, const pb::FieldDescriptor* field,
                       const std::vector<std::string>& parts) {
  const pb::Reflection& reflection = *message.GetReflection();
  const std::unique_ptr<pb::Message> copy = copy_of(message);
  reflection.ClearField(copy.get(), field);
  for (const std::string& part : parts) {
    proto::parse_into(field->is_repeated() ? *reflection.AddMessage(copy.get(), field)
                                           : *reflection.MutableMessage(copy.get(), field),
                      part);
  }
  return copy->SerializeAsString();
}

const pb::Message& prototype_of(const pb::Descriptor* type) {
  return *pb::MessageFactory::generated_factory()->GetPrototype(type);
}

}  // namespace

const Schema::Type& Forger::type_of(const std::string& schema) {
  return schemas_.try_emplace(schema, schema).first->second.root();
}

void Forger::add_values(const std::string& field, const Schema::Type& type, ArchiveReader& reader,
                        const std::shared_ptr<const Part>& part) {
  using enum Schema::Type::Kind;
  const std::string_view start = reader.rest();
  if (type.parts.empty()) type.skip(reader);
  // A point or a shape means something else in each field that has one.
  const std::string& owner = type.name.starts_with("base.") ? field : type.name;
  type.for_each_part(reader, nullptr, [&](std::size_t index) {
    const std::string inner = type.kind == record ? owner + "." + type.field_names[index]
                              : type.kind == list ? field + "[]"
                                                  : fmt::format("{}.{}", field, index);
    add_values(inner, *type.parts[index], reader, part);
  });
  if (type.kind != record && type.kind != tuple)
    fields_[field].try_emplace(start.substr(0, start.size() - reader.rest().size()), part, &type);
}

void Forger::add_sections(const std::string& bytes, const Embed& embed) {
  if (is_compressed(bytes)) return add_sections(decompress(bytes), compressing(embed));
  const auto whole = std::make_shared<const std::string>(bytes);
  const auto state = std::make_shared<const StateReader>(*whole);
  for (const auto& section : state->sections()) {
    const auto replace = [whole, state, embed, &section](const std::string& data) {
      return embed(encode_sections([&](StateWriter& writer) {
        for (const auto& [name, stored] : state->sections()) {
          writer.write_encoded({name, stored.entry.version}, stored.entry.schema,
                               name == section.first ? data : stored.data);
        }
      }));
    };
    const auto part = std::make_shared<const Part>(Part{std::string(section.second.data), replace});
    ArchiveReader reader(part->bytes);
    add_values(section.first, type_of(section.second.entry.schema), reader, part);
  }
}

void Forger::add_0_1(const std::string& layout, const std::string& bytes, const Embed& embed) {
  const Schema::Type& whole = type_of(migration::layouts_of_0_1() + layout);
  const auto part = std::make_shared<const Part>(Part{decompress(bytes), compressing(embed)});
  ArchiveReader reader(part->bytes);
  std::uint32_t minds = 0;
  for (std::size_t index = 0; index < whole.parts.size(); ++index) {
    // 0.1 stored two lists without their lengths.
    const std::string& label = whole.field_names[index];
    if (label == "gauges") break;
    if (label == "mind_owners") minds = from_bytes<std::uint32_t>(reader.rest());
    const bool is_minds = label == "mind_states";
    for (std::uint32_t left = is_minds ? minds : 1; left > 0; --left) {
      add_values(label, is_minds ? *whole.parts[index]->parts.front() : *whole.parts[index], reader,
                 part);
    }
  }
}

bool Forger::add_nested(const pb::Message& message, const std::string& bytes,
                        const Embed& embed) try {
  if (const auto* post = dynamic_cast<const proto::Post*>(&message)) {
    const auto* type = pb::DescriptorPool::generated_pool()->FindMessageTypeByName(post->type());
    if (type != nullptr) add_message(prototype_of(type), bytes, embed);
    return type != nullptr;
  }
  const auto* snapshot = dynamic_cast<const proto::Snapshot*>(&message);
  if (snapshot != nullptr && bytes == snapshot->measures()) {
    add_message(proto::Measures(), decompress(bytes), compressing(embed));
  } else {
    add_sections(bytes, embed);
  }
  return true;
} catch (const InputError&) {
  return false;
}

void Forger::add_field(const SharedMessage& message, const Field& field, const Embed& embed) {
  if (field.cpp_type() == Field::CPPTYPE_MESSAGE) {
    const auto parts = serialised_parts(*message, &field);
    const auto part = std::make_shared<const Part>(
        Part{to_bytes(parts), [message, &field, embed](const std::string& encoded_parts) {
               return embed(with_parts(*message, &field,
                                       from_bytes<std::vector<std::string>>(encoded_parts)));
             }});
    fields_[field.full_name()].try_emplace(part->bytes, part, &type_of("[text]"));
    for (std::size_t index = 0; index < parts.size(); ++index) {
      add_message(prototype_of(field.message_type()), parts[index],
                  [part, index](const std::string& changed) {
                    auto all = from_bytes<std::vector<std::string>>(part->bytes);
                    all[index] = changed;
                    return part->embed(to_bytes(all));
                  });
    }
    return;
  }
  const EncodedField encoded = encode_scalars(*message, &field);
  const auto part = std::make_shared<const Part>(
      Part{encoded.bytes, [message, embed, decode = encoded.decode](const std::string& bytes) {
             const std::unique_ptr<pb::Message> copy = copy_of(*message);
             decode(*copy, bytes);
             return embed(copy->SerializeAsString());
           }});
  if (field.type() == Field::TYPE_BYTES && !field.is_repeated() &&
      add_nested(*message, from_bytes<std::string>(part->bytes),
                 [part](const std::string& bytes) { return part->embed(to_bytes(bytes)); }))
    return;
  ArchiveReader reader(part->bytes);
  add_values(field.full_name(), type_of(encoded.schema), reader, part);
}

void Forger::add_message(const pb::Message& prototype, const std::string& bytes,
                         const Embed& embed) {
  const std::shared_ptr<pb::Message> message(prototype.New());
  proto::parse_into(*message, bytes);
  for (int index = 0; index < prototype.GetDescriptor()->field_count(); ++index) {
    add_field(message, *prototype.GetDescriptor()->field(index), embed);
  }
}

std::vector<Forgery> Forger::forge(std::size_t count, Random random) {
  std::vector<Forgery> all;
  for (const auto& [field, by_bytes] : fields_) {
    std::vector<std::pair<std::string_view, Value>> values(by_bytes.begin(), by_bytes.end());
    shuffle(values, random);
    for (std::size_t index = 0; index < std::min(count, values.size()); ++index) {
      const auto& [bytes, value] = values[index];
      EdgeValues changes = edge_values_for(*value.type, bytes, random);
      if (const auto& other = values[(index + 1) % values.size()]; other.second.type == value.type)
        changes["another's"] = other.first;
      std::set<std::string> seen{std::string(bytes)};
      for (auto& [change, replacement] : changes) {
        if (!seen.insert(replacement).second) continue;
        const auto make = [part = value.part, old = bytes, forged = std::move(replacement)] {
          return part->embed(std::string(part->bytes)
                                 .replace(old.data() - part->bytes.data(), old.size(), forged));
        };
        all.push_back({fmt::format("{}: {}", field, change), make});
      }
    }
  }
  shuffle(all, random);
  return all;
}

}  // namespace throng::tests
