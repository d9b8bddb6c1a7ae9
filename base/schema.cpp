#include "base/schema.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>

#include <algorithm>

namespace throng::inline base {
namespace {

using Type = Schema::Type;
using Kind = Type::Kind;

constexpr std::string_view name_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

void skip_space(std::string_view& text) {
  while (!text.empty() && std::string_view(" \n,#").find(text.front()) != text.npos) {
    text.remove_prefix(text.front() == '#' ? std::min(text.find('\n'), text.size()) : 1);
  }
}

bool take_symbol(std::string_view& text, char symbol) {
  skip_space(text);
  if (!text.starts_with(symbol)) return false;
  text.remove_prefix(1);
  return true;
}

std::string take_name(std::string_view& text) {
  skip_space(text);
  const std::string name(text.substr(0, text.find_first_not_of(name_letters)));
  if (name.empty()) throw InputError("a stored schema is malformed");
  text.remove_prefix(name.size());
  return name;
}

class FieldMatcher {
 public:
  /// Compares the types as a whole, so a mismatch is found even where the data has no such value.
  void plan(const Type& stored, const Type& wanted, const std::string& field) {
    const auto [entry, is_new] = sources_.try_emplace({&stored, &wanted});
    if (!is_new) return;
    const bool can_grow = stored.kind == Kind::record || stored.kind == Kind::variant;
    if (stored.kind != wanted.kind || (stored.kind == Kind::number && stored.name != wanted.name) ||
        (stored.kind != Kind::record && stored.parts.size() > wanted.parts.size()) ||
        ((!can_grow || stored.parts.empty()) && stored.parts.size() < wanted.parts.size()))
      throw InputError("{} is stored as another type than this Throng reads", field);
    if (stored.field_names != wanted.field_names) differs_ = true;
    entry->second.resize(wanted.parts.size());
    for (std::size_t part = 0; part < stored.parts.size(); ++part) {
      if (stored.kind != Kind::record) {
        plan(*stored.parts[part], *wanted.parts[part], field);
        continue;
      }
      const std::string name = stored.name + "." + stored.field_names[part];
      const std::size_t match = std::ranges::find(wanted.field_names, stored.field_names[part]) -
                                wanted.field_names.begin();
      if (match == wanted.parts.size()) throw NewerVersion(name + " is stored, but unknown");
      entry->second[match] = part;
      plan(*stored.parts[part], *wanted.parts[match], name);
    }
  }

  bool differs() const { return differs_; }

  void convert(const Type& stored, const Type& wanted, ArchiveReader& in, ArchiveWriter& out) {
    if (stored.kind == Kind::number || stored.kind == Kind::text)
      return out.append(stored.skip(in));
    if (stored.kind != Kind::record) {
      return stored.for_each_part(in, &out, [&](std::size_t part) {
        convert(*stored.parts[part], *wanted.parts[part], in, out);
      });
    }
    std::vector<std::string_view> values;
    values.reserve(stored.parts.size());
    for (const Type* field : stored.parts) {
      values.push_back(field->skip(in));
    }
    const Sources& sources = sources_.at({&stored, &wanted});
    for (std::size_t field = 0; field < sources.size(); ++field) {
      out.write(sources[field].has_value());
      if (!sources[field]) continue;
      ArchiveReader value(values[*sources[field]]);
      convert(*stored.parts[*sources[field]], *wanted.parts[field], value, out);
    }
  }

 private:
  /// For each wanted field, the index of the stored one.
  using Sources = std::vector<std::optional<std::size_t>>;

  std::map<std::pair<const Type*, const Type*>, Sources> sources_;
  bool differs_ = false;
};

}  // namespace

void SchemaWriter::add_number(char kind, std::size_t size) {
  text_ += fmt::format("{}{}", kind, 8 * size);
}

bool SchemaWriter::add_name(const std::type_info& record) {
  std::string name = boost::core::demangle(record.name());
  boost::replace_all(name, "throng::", "");
  boost::replace_all(name, "::", ".");
  std::ranges::replace_if(
      name, [](char any) { return name_letters.find(any) == name_letters.npos; }, '_');
  text_ += name;
  return records_.insert(name).second;
}

void SchemaWriter::add_parts(std::string_view brackets, const Adders& parts,
                             std::string_view names) {
  text_ += brackets.front();
  for (const auto& add_part : parts) {
    if (&add_part != parts.data()) text_ += ' ';
    if (!names.empty()) {
      text_ += take_name(names);
      if (text_.ends_with('_')) text_.pop_back();
      text_ += ':';
    }
    (this->*add_part)();
  }
  text_ += brackets.back();
}

std::string_view Type::skip(ArchiveReader& reader) const {
  if (kind == Kind::number) return reader.take(size);
  const std::string_view start = reader.rest();
  if (kind == Kind::text) {
    reader.take(reader.next<std::uint32_t>());
  } else {
    for_each_part(reader, nullptr, [&](std::size_t part) { parts[part]->skip(reader); });
  }
  return start.substr(0, start.size() - reader.rest().size());
}

void Type::for_each_part(ArchiveReader& reader, ArchiveWriter* copy,
                         const std::function<void(std::size_t)>& visit) const {
  const auto read = [&](auto number) {
    reader.read(number);
    if (copy != nullptr) copy->write(number);
    return number;
  };
  if (kind == Kind::list) {
    reader.read_items(read(std::uint32_t()), [&] { visit(0); });
  } else if (kind == Kind::optional) {
    if (read(bool())) visit(0);
  } else if (kind == Kind::variant) {
    const std::size_t index = read(std::uint8_t());
    if (index >= parts.size()) throw InputError("stored data is of an unknown type");
    visit(index);
  } else {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      visit(part);
    }
  }
}

Schema::Schema(std::string_view text) {
  const auto add_number = [this](const std::string& name, std::size_t size) {
    named(name) = {Kind::number, name, size};
  };
  add_number("bool", 1);
  for (const std::size_t size : {1, 2, 4, 8}) {
    for (const char kind : {'u', 'i', 'f'}) {
      add_number(fmt::format("{}{}", kind, 8 * size), size);
    }
  }
  named("text").kind = Kind::text;
  do {
    root_ = &parse(text);
    skip_space(text);
  } while (!text.empty());
}

Type& Schema::named(const std::string& name) {
  Type*& type = by_name_[name];
  if (type == nullptr) type = &types_.emplace_back(Type{.name = name});
  return *type;
}

const Type& Schema::parse(std::string_view& text, int depth) {
  constexpr int deepest = 100;
  if (depth > deepest) throw InputError("a stored schema is malformed");
  if (take_symbol(text, '?'))
    return types_.emplace_back(Type{.kind = Kind::optional, .parts = {&parse(text, depth + 1)}});
  for (const auto& [kind, brackets] :
       {std::pair{Kind::list, "[]"}, {Kind::tuple, "()"}, {Kind::variant, "<>"}}) {
    if (!take_symbol(text, brackets[0])) continue;
    Type& type = types_.emplace_back(Type{kind});
    while (!take_symbol(text, brackets[1])) {
      type.parts.push_back(&parse(text, depth + 1));
    }
    return type;
  }
  Type& type = named(take_name(text));
  if (!take_symbol(text, '{')) return type;
  type = {.name = type.name};
  while (!take_symbol(text, '}')) {
    type.field_names.push_back(take_name(text));
    take_symbol(text, ':');
    const Type& field = parse(text, depth + 1);
    type.parts.push_back(&field);
  }
  return type;
}

std::optional<std::string> match_fields(std::string_view bytes, const Schema& stored,
                                        const Schema& wanted) {
  FieldMatcher matcher;
  matcher.plan(stored.root(), wanted.root(), "its content");
  if (!matcher.differs()) return std::nullopt;
  ArchiveReader in(bytes);
  ArchiveWriter out;
  matcher.convert(stored.root(), wanted.root(), in, out);
  return out.take();
}

}  // namespace throng::inline base
