#include "migration/stored_state.h"

#include <algorithm>

#include "base/check.h"

namespace throng::migration {
namespace {

using Type = Schema::Type;
using Kind = Type::Kind;

/// Calls `use` with a zero of the number's C++ type.
void with_number(const Type& type, const auto& use) {
  const auto choose = [&](auto... zeros) {
    ((schema_of<decltype(zeros)>() == type.name ? use(zeros) : void()), ...);
  };
  choose(bool(), float(), double(), std::uint8_t(), std::uint16_t(), std::uint32_t(),
         std::uint64_t(), std::int8_t(), std::int16_t(), std::int32_t(), std::int64_t());
}

Json decode_value(const Type& type, ArchiveReader& reader) {
  if (type.kind == Kind::text) return reader.next<std::string>();
  Json value;
  if (type.kind == Kind::number) {
    with_number(type, [&](auto zero) { value = reader.next<decltype(zero)>(); });
    return value;
  }
  if (type.kind != Kind::optional)
    value = type.kind == Kind::record ? Json::object() : Json::array();
  type.for_each_part(reader, nullptr, [&](std::size_t index) {
    Json part = decode_value(*type.parts[index], reader);
    if (type.kind == Kind::variant) value.push_back(index);
    if (type.kind == Kind::record) {
      value[type.field_names[index]] = std::move(part);
    } else if (type.kind == Kind::optional) {
      value = std::move(part);
    } else {
      value.push_back(std::move(part));
    }
  });
  return value;
}

void encode_value(const Type& type, const Json& value, ArchiveWriter& writer) {
  switch (type.kind) {
    case Kind::text: return writer.write(value.get_ref<const std::string&>());
    case Kind::number:
      return with_number(type, [&](auto zero) { writer.write(value.get<decltype(zero)>()); });
    case Kind::optional:
      writer.write(!value.is_null());
      if (!value.is_null()) encode_value(*type.parts.at(0), value, writer);
      return;
    case Kind::variant:
      writer.write(value.at(0).get<std::uint8_t>());
      return encode_value(*type.parts.at(value.at(0)), value.at(1), writer);
    case Kind::list:
      writer.write(static_cast<std::uint32_t>(value.size()));
      for (const Json& item : value) {
        encode_value(*type.parts.at(0), item, writer);
      }
      return;
    case Kind::record:
    case Kind::tuple:
      for (std::size_t index = 0; index < type.parts.size(); ++index) {
        encode_value(*type.parts[index],
                     type.kind == Kind::tuple ? value.at(index) : value.at(type.field_names[index]),
                     writer);
      }
  }
}

/// Gives the same text as SchemaWriter does for the same type.
std::string text_of(const Type& type, std::set<const Type*>& defined) {
  if (type.kind == Kind::number || type.kind == Kind::text) return type.name;
  if (type.kind == Kind::optional) return "?" + text_of(*type.parts.at(0), defined);
  const bool is_record = type.kind == Kind::record;
  if (is_record && !defined.insert(&type).second) return type.name;
  const char* brackets = is_record                  ? "{}"
                         : type.kind == Kind::list  ? "[]"
                         : type.kind == Kind::tuple ? "()"
                                                    : "<>";
  std::string text = type.name + brackets[0];
  for (std::size_t index = 0; index < type.parts.size(); ++index) {
    if (index > 0) text += ' ';
    if (is_record) text += type.field_names[index] + ":";
    text += text_of(*type.parts[index], defined);
  }
  return text + brackets[1];
}

bool contains(const Type& type, const Type& sought, std::set<const Type*>& seen) {
  return &type == &sought ||
         (seen.insert(&type).second && std::ranges::any_of(type.parts, [&](const Type* part) {
            return contains(*part, sought, seen);
          }));
}

}  // namespace

std::string layouts_of_0_1() {
  static const std::map<std::string, std::string> files{
#include "layouts_0_1.inc"
  };
  std::string text;
  for (const auto& [name, content] : files) {
    text += content;
  }
  return text;
}

StoredState::StoredState(const std::string& layout, std::string_view bytes,
                         const ListLength& length)
    : schema_(layouts_of_0_1()) {
  const Type& whole = schema_.named(layout);
  ArchiveReader reader(bytes);
  for (std::size_t index = 0; index < whole.parts.size(); ++index) {
    const Type& part = *whole.parts[index];
    const std::string& label = whole.field_names[index];
    const std::size_t dot = label.find('.');
    std::string name = label.substr(0, dot);
    Type& record = schema_.named("section." + name);
    std::ranges::replace(name, '_', ' ');
    const std::optional<std::size_t> count = length(*this, name);

    StoredSection& section = sections_[name];
    section.type = dot == std::string::npos ? &part : &record;
    if (dot != std::string::npos) {
      record.parts.push_back(&part);
      record.field_names.push_back(label.substr(dot + 1));
    }
    if (count) section.bytes += to_bytes(static_cast<std::uint32_t>(*count));
    for (std::size_t left = count.value_or(1); left > 0; --left) {
      section.bytes += (count ? *part.parts.at(0) : part).skip(reader);
    }
  }
  if (!reader.rest().empty()) throw InputError("stored data is longer than its content");
}

StoredState::StoredState(const StateReader& state) : schema_("()") {
  for (const auto& [name, stored] : state.sections()) {
    std::string_view schema = stored.entry.schema;
    sections_[name] = {&schema_.parse(schema), std::string(stored.data), stored.entry.version};
  }
}

Json StoredState::read(const std::string& section) const {
  ArchiveReader reader(sections_.at(section).bytes);
  return decode_value(*sections_.at(section).type, reader);
}

void StoredState::write(const std::string& section, std::string_view type, const Json& value) {
  StoredSection& stored = sections_[section];
  stored.type = &schema_.parse(type);
  ArchiveWriter writer;
  encode_value(*stored.type, value, writer);
  stored.bytes = writer.take();
}

void StoredState::edit_records(const std::string& record, std::string_view fields,
                               const std::vector<std::string>& removed,
                               const std::function<void(Json&)>& convert) {
  const std::string definition = fmt::format("edit.{}{{{}}}", edits_++, fields);
  std::string_view text = definition;
  const Type& changed = schema_.parse(text);
  Type& old = schema_.named(record);
  Type edited{.name = record};
  for (const Type* from : {&std::as_const(old), &changed}) {
    for (std::size_t index = 0; index < from->parts.size(); ++index) {
      const std::string& name = from->field_names[index];
      if (std::ranges::count(removed, name) > 0 ||
          (from == &old && std::ranges::count(changed.field_names, name) > 0))
        continue;
      edited.field_names.push_back(name);
      edited.parts.push_back(from->parts[index]);
    }
  }
  replace(old, std::move(edited), [&](Json value) {
    if (convert) convert(value);
    return value;
  });
}

void StoredState::replace_records(const std::string& record, std::string_view type,
                                  const std::function<Json(Json)>& convert) {
  replace(schema_.named(record), schema_.parse(type), convert);
}

void StoredState::replace(Type& record, Type replacement,
                          const std::function<Json(Json)>& convert) {
  THRONG_ASSERT(!record.parts.empty());
  ArchiveWriter out;
  const std::function<void(const Type&, ArchiveReader&)> copy = [&](const Type& type,
                                                                    ArchiveReader& in) {
    if (&type == &record) return encode_value(replacement, convert(decode_value(type, in)), out);
    if (type.parts.empty()) return out.append(type.skip(in));
    type.for_each_part(in, &out, [&](std::size_t part) { copy(*type.parts[part], in); });
  };
  for (auto& [name, section] : sections_) {
    if (std::set<const Type*> seen; !contains(*section.type, record, seen)) continue;
    ArchiveReader in(section.bytes);
    copy(*section.type, in);
    section.bytes = out.take();
  }
  record = std::move(replacement);
}

Json StoredState::decode(std::string_view type, std::string_view bytes) {
  ArchiveReader reader(bytes);
  return decode_value(schema_.parse(type), reader);
}

std::string StoredState::encode() const {
  return encode_sections([&](StateWriter& state) {
    for (const auto& [name, section] : sections_) {
      std::set<const Type*> defined;
      state.write_encoded({name, section.version}, text_of(*section.type, defined), section.bytes);
    }
  });
}

}  // namespace throng::migration
