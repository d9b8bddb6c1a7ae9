#include "viewer/studio/files/catalogue.h"

#include "agentlib/mind/library/library.h"
#include "base/text.h"
#include "proto/run.pb.h"
#include "rbbs/language/rule_file.h"
#include "smartobjects/kinds/kind_files.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/text/highlighting.h"

namespace throng::studio {
namespace {

/// The stock files by path. Each path is that of the user's copy, prefixed with `stock_folder`.
const std::map<std::string, std::string>& stock_texts() {
  static const auto texts = [] {
    std::map<std::string, std::string> all;
    const auto add = [&](const char* folder, const std::string& path, const std::string& text) {
      all[fmt::format("{}{}/{}", stock_folder, folder, Path(path).filename().string())] = text;
    };
    for (const mind::SourceFile& file : mind::stock_files()) {
      add("minds", file.path, file.bytes);
    }
    proto::RunSpec run;
    smartobjects::add_stock_kinds(run);
    for (const proto::ObjectFile& file : run.object_files()) {
      add("objects", file.path(), file.bytes());
    }
    add("rules", "stock.rules", rbbs::stock_rules().text());
    return all;
  }();
  return texts;
}

std::string opening_comment(std::string_view text) {
  std::string comment;
  for (std::size_t at = 0; at < text.size() && text[at] == '#'; at = end_of_line(text, at)) {
    comment += fmt::format(" {}", trim(TextSpan{at + 1, end_of_line(text, at)}.of(text)));
  }
  return std::string(trim(comment));
}

bool has_key_of(const TomlNode& root, ItemType type) {
  return std::ranges::any_of(root.children, [&](const TomlNode& any) {
    return form_named(name_of(type)).find(any.key) != nullptr;
  });
}

/// Finds an item's references to other items: in TOML values, in its script and in sentences.
class ReferenceFinder {
 public:
  ReferenceFinder(const Item& item, const Catalogue& catalogue, std::vector<ItemReference>& found)
      : item_(item), catalogue_(catalogue), found_(found) {}

  void scan() {
    open(item_.path);
    if (item_.type == ItemType::rules) {
      for_each_line([&](TextSpan line) { scan_sentence(line); });
    } else if (item_.document) {
      for_each_value(item_.root(), form_named(name_of(item_.type)), {},
                     [&](const FormKey* key, const TomlNode& node, const TomlPath&) {
                       if (key != nullptr) scan_value(*key, node);
                     });
    }
    if (catalogue_.text_of(item_.script) != nullptr) {
      open(item_.script);
      for_each_line([&](TextSpan line) { scan_script(line); });
    }
  }

 private:
  void open(const std::string& file) {
    file_ = file;
    text_ = *catalogue_.text_of(file);
  }

  void for_each_line(auto&& visit) const {
    for (std::size_t at = 0; at < text_.size(); at = end_of_line(text_, at)) {
      visit(TextSpan{at, end_of_line(text_, at)});
    }
  }

  /// Records a reference at the first occurrence of `characters` in the span `within`.
  void record(const Item* other, std::string_view name, TextSpan within, bool is_spaced = false) {
    if (other == nullptr) return;
    const std::size_t at = within.of(text_).find(name);
    TextSpan span;
    if (!name.empty() && at != std::string_view::npos)
      span = {within.begin + at, within.begin + at + name.size()};
    found_.push_back({&item_, other, file_, span, is_spaced});
  }

  void record(ItemType type, std::string_view name, TextSpan within, bool is_spaced = false) {
    record(catalogue_.find(type, name, item_.path), name, within, is_spaced);
  }

  void record_attribute(std::string_view name, TextSpan within) {
    const std::string wanted = fold(name);
    for (const auto& [full_name, domain] : catalogue_.attributes()) {
      const std::string known = fold(full_name);
      if (known == wanted) return record(domain, name.substr(0, name.find('/')), within);
      if (known.ends_with("/" + wanted)) return record(domain, "", within);
    }
  }

  void record_name(const std::string& type, std::string_view name, TextSpan within) {
    if (type == "attribute") return record_attribute(name, within);
    if (const auto known = item_type_named(type)) record(*known, name, within);
  }

  void scan_value(const FormKey& key, const TomlNode& node) {
    const std::string type = key.arguments.empty() ? "" : key.arguments.front();
    const TomlNode& name = node["name"] ? node["name"] : node;
    switch (key.type) {
      case FormKey::Type::name: return record_name(type, name.text, name.span);
      case FormKey::Type::word: return scan_word(key, node);
      case FormKey::Type::map:
        for (const TomlNode& entry : node.children) {
          record_name(type, entry.key, entry.key_span);
        }
        return;
      case FormKey::Type::file: return scan_path(node);
      case FormKey::Type::sentence: return scan_sentence(node.span);
      default: return;
    }
  }

  /// A place on a map may share a building kind's name, so the kind must be known to be placed.
  bool is_placed_building(const Item& kind) const {
    if (!kind.root()["building"] || kind.root()["building"]["kind"]) return false;
    if (item_.type != ItemType::scenario) return !Catalogue::is_in_stock(kind.type, kind.name);
    return std::ranges::any_of(item_.root()["object"].entries(), [&](const TomlNode& any) {
      return fold(any["kind"].text) == fold(kind.name);
    });
  }

  void scan_word(const FormKey& key, const TomlNode& node) {
    for (const TomlNode& entry : node.entries()) {
      const TomlNode& word = entry["at"] ? entry["at"] : entry;
      const Item* kind = catalogue_.find(ItemType::object, word.text, item_.path);
      if (kind != nullptr && (!key.names_a_place() || is_placed_building(*kind)))
        record(kind, word.text, word.span);
      if (entry["object"]) record(ItemType::object, entry["object"].text, entry["object"].span);
    }
  }

  void scan_path(const TomlNode& node) {
    const Item* other = catalogue_.at(resolve_path(item_.path, node.text));
    const std::size_t folders = node.span.of(text_).rfind('/') + 1;
    if (other != nullptr) record(other, other->name, {node.span.begin + folders, node.span.end});
  }

  void scan_sentence(TextSpan sentence) {
    const std::vector<TextSpan> words = words_in(text_, sentence);
    const auto follows = [&](std::size_t index, std::initializer_list<std::string_view> any) {
      return index > 0 && index < words.size() &&
             std::ranges::count(any, fold(words[index - 1].of(text_))) > 0;
    };
    bool is_about_minds = false;
    for (std::size_t index = 1; index < words.size(); ++index) {
      is_about_minds = is_about_minds || follows(index, {"mind"});
      const bool is_an_object = follows(index, {"kind"}) ||
                                (follows(index, {"a", "an", "the"}) &&
                                 follows(index - 1, {"place", "places", "use", "uses", "find"}));
      if (is_an_object) record_longest(ItemType::object, std::span(words).subspan(index));
      if (is_about_minds && follows(index, {"to"}))
        record_longest(ItemType::blueprint, std::span(words).subspan(index));
      if (follows(index, {"the", "of"}) && follows(index + 2, {"of"}))
        record_attribute(words[index].of(text_), words[index]);
    }
  }

  /// Records the longest run of words, from the first one on, that is an item's name.
  void record_longest(ItemType type, std::span<const TextSpan> words) {
    constexpr std::size_t max_words = 6;
    for (std::size_t count = std::min(words.size(), max_words); count > 0; --count) {
      const TextSpan span{words.front().begin, words[count - 1].end};
      if (catalogue_.find(type, span.of(text_)) != nullptr)
        return record(type, span.of(text_), span, true);
    }
  }

  /// Finds the references that blueprint assembly finds in a script, and also object kinds.
  void scan_script(TextSpan line) {
    constexpr std::string_view handler = "on_";
    if (!is_mind_part(item_.type)) return;
    std::string_view call;
    for (const Token& token : tokens_in(line.of(text_), Language::lua)) {
      const TextSpan span{line.begin + token.span.begin, line.begin + token.span.end};
      const std::string_view characters = span.of(text_);
      if (token.kind == Token::Kind::call && item_.type == ItemType::process &&
          characters.starts_with(handler))
        record(ItemType::generator, characters.substr(handler.size()),
               {span.begin + handler.size(), span.end});
      if (token.kind == Token::Kind::text && characters.size() > 2)
        scan_argument(call, characters.substr(1, characters.size() - 2), span);
      call = token.kind == Token::Kind::call ? characters : "";
    }
  }

  void scan_argument(std::string_view call, std::string_view name, TextSpan within) {
    if (call == "use" || call == "find") return record(ItemType::object, name, within);
    if (call == "recall") return record(ItemType::generator, name, within);
    if (call == "start" || call == "stop" || (call.empty() && item_.type == ItemType::demon))
      record(ItemType::behaviour, name, within);
    if (call.empty() || call == "get" || call == "set" || call == "add" || call == "is_pressing")
      record_attribute(name, within);
  }

  const Item& item_;
  const Catalogue& catalogue_;
  std::vector<ItemReference>& found_;
  std::string file_;
  std::string_view text_;
};

}  // namespace

std::string file_name_for(ItemType type, std::string_view name) {
  if (is_mind_part(type)) return fmt::format("{}.{}.toml", name, name_of(type));
  return fmt::format("{}.{}", name, type == ItemType::rules ? "rules" : "toml");
}

Catalogue::Catalogue(const ProjectFolder& folder, const Catalogue* earlier)
    : texts_(stock_texts()) {
  for (const std::string& path : folder.paths()) {
    texts_.try_emplace(path, *folder.text_of(path));
  }
  for (const auto& [path, text] : texts_) {
    add(path, earlier);
  }
  const auto key_of = [](const Item& item) { return std::pair(item.type, fold(item.name)); };
  std::set<std::pair<ItemType, std::string>> own;
  for (const Item& item : items_) {
    if (!item.is_stock()) own.insert(key_of(item));
  }
  std::erase_if(items_,
                [&](const Item& any) { return any.is_stock() && own.contains(key_of(any)); });
  std::ranges::stable_sort(items_, {}, [](const Item& item) {
    return std::tuple(item.type, item.is_stock(), item.name);
  });
  for (const Item& item : items_) {
    by_name_.emplace(key_of(item), &item);
    for (const TomlNode& attribute : item.root()["attribute"].entries()) {
      if (item.type == ItemType::domain)
        attributes_.emplace_back(item.name + "/" + attribute["name"].text, &item);
    }
  }
  for (const Item& item : items_) {
    ReferenceFinder(item, *this, references_).scan();
  }
}

void Catalogue::add(const std::string& path, const Catalogue* earlier) {
  const std::string extension = fold(Path(path).extension().string());
  const std::string& text = texts_.at(path);
  Item item{ItemType::rules, Path(path).stem().string(), path, opening_comment(text)};
  if (extension == ".rules") return items_.push_back(std::move(item));
  if (extension != ".toml") return;

  const Item* before = earlier != nullptr ? earlier->at(path) : nullptr;
  try {
    item.document = before != nullptr && before->document && before->document->text() == text
                        ? before->document
                        : std::make_shared<const TomlDocument>(text, path);
  } catch (const InputError&) {
    // An item with a syntax error stays in the library, and its editor shows the error.
    item.script = before != nullptr ? before->script : "";
  }
  // Other kinds of TOML file, such as clips, get no type.
  std::optional<ItemType> type;
  if (has_key_of(item.root(), ItemType::object)) type = ItemType::object;
  if (has_key_of(item.root(), ItemType::scenario)) type = ItemType::scenario;
  if (mind::is_part_file(path)) {
    type = item_type_named(mind::sort_of_file(path));
    item.name = Path(path).stem().stem().string();
  } else if (before != nullptr && (!type || has_key_of(item.root(), before->type))) {
    type = before->type;
  } else if (item.root().children.empty()) {
    type = Path(path).parent_path().filename() == "objects" ? ItemType::object : ItemType::scenario;
  }
  if (!type) return;
  item.type = *type;
  if (item.root()["description"]) item.description = item.root()["description"].text;
  if (item.root()["script"]) item.script = resolve_path(path, item.root()["script"].text);
  items_.push_back(std::move(item));
}

const Item* Catalogue::find(ItemType type, std::string_view name, const std::string& near) const {
  const auto shared_start = [&](const Item* item) {
    return std::ranges::mismatch(near, item->path).in1 - near.begin();
  };
  const Item* best = nullptr;
  for (auto [next, end] = by_name_.equal_range({type, fold(name)}); next != end; ++next) {
    if (best == nullptr || shared_start(next->second) > shared_start(best)) best = next->second;
  }
  return best;
}

bool Catalogue::is_in_stock(ItemType type, std::string_view name) {
  const std::string file = fold(file_name_for(type, name));
  const auto is_it = [&](const auto& any) {
    return fold(Path(any.first).filename().string()) == file;
  };
  // No scenario is stock, although an object kind may have the same file name.
  return type != ItemType::scenario && std::ranges::any_of(stock_texts(), is_it);
}

std::vector<const Item*> Catalogue::search(std::string_view query) const {
  const std::string wanted = fold(query);
  std::vector<const Item*> found;
  for (const Item& item : items_) {
    const auto about = fmt::format("{} {} {}", item.name, name_of(item.type), item.description);
    const std::string all = wanted.empty() ? "" : fold(about);
    const auto has = [&](std::string_view word) { return all.find(word) != std::string::npos; };
    if (std::ranges::all_of(split(wanted, ' '), has)) found.push_back(&item);
  }
  return found;
}

std::vector<std::string> Catalogue::names_of(ItemType type) const {
  std::vector<std::string> names;
  for (const Item& item : items_) {
    if (item.type == type && (names.empty() || names.back() != item.name))
      names.push_back(item.name);
  }
  return names;
}

std::set<const Item*> Catalogue::all_dependencies_of(const Item& item) const {
  std::set<const Item*> dependencies;
  for (std::vector waiting{&item}; !waiting.empty();) {
    const Item* next = waiting.back();
    waiting.pop_back();
    std::ranges::copy_if(dependencies_of(*next), std::back_inserter(waiting),
                         [&](const Item* any) { return dependencies.insert(any).second; });
  }
  return dependencies;
}

std::vector<const Item*> Catalogue::linked_to(const Item& item, bool is_source) const {
  std::set<const Item*> found;
  for (const ItemReference& any : references_) {
    if ((is_source ? any.from : any.to) == &item) found.insert(is_source ? any.to : any.from);
  }
  found.erase(&item);
  return {found.begin(), found.end()};
}

}  // namespace throng::studio
