#include "viewer/studio/files/reference_finder.h"

#include "base/text.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/text/highlighting.h"

namespace throng::studio {
namespace {

class ReferenceFinder {
 public:
  ReferenceFinder(const Item& item, const Catalogue& catalogue)
      : item_(item), catalogue_(catalogue) {}

  std::vector<ItemReference> find() && {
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
    return std::move(found_);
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
  void record(const Item* other, std::string_view characters, TextSpan within,
              bool is_spaced = false) {
    if (other == nullptr) return;
    const std::size_t at =
        characters.empty() ? std::string_view::npos : within.of(text_).find(characters);
    TextSpan span;
    if (at != std::string_view::npos)
      span = {within.begin + at, within.begin + at + characters.size()};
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
    switch (key.type) {
      case FormKey::Type::name:
        return record_name(type, node["name"] ? node["name"].text : node.text,
                           node["name"] ? node["name"].span : node.span);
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
  std::string file_;
  std::string_view text_;
  std::vector<ItemReference> found_;
};

}  // namespace

std::vector<ItemReference> references_in(const Item& item, const Catalogue& catalogue) {
  return ReferenceFinder(item, catalogue).find();
}

}  // namespace throng::studio
