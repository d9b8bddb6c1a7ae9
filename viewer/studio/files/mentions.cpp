// Finds an item's references to other items: in TOML values, in its script and in sentences.

#include <algorithm>

#include "base/text.h"
#include "viewer/studio/files/catalogue.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/highlighting.h"

namespace throng::studio {
namespace {

class MentionFinder {
 public:
  MentionFinder(const Item& item, const Catalogue& catalogue)
      : item_(item), catalogue_(catalogue) {}

  std::vector<Mention> find() && {
    open(item_.path);
    if (item_.sort == Sort::rules) {
      for_each_line([&](Span line) { look_in_sentence(line); });
    } else if (item_.document) {
      for_each_value(item_.root(), form_named(name_of(item_.sort)), {},
                     [&](const Key* key, const Node& node, const Address&) {
                       if (key != nullptr) look_at(*key, node);
                     });
    }
    if (catalogue_.text_of(item_.script) != nullptr) {
      open(item_.script);
      for_each_line([&](Span line) { look_in_script(line); });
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
      visit(Span{at, end_of_line(text_, at)});
    }
  }

  /// Records a reference at the first occurrence of `letters` in the span `within`.
  void note(const Item* other, std::string_view letters, Span within, bool is_spaced = false) {
    if (other == nullptr) return;
    const std::size_t at =
        letters.empty() ? std::string_view::npos : within.of(text_).find(letters);
    const Span span = at == std::string_view::npos
                          ? Span()
                          : Span{within.begin + at, within.begin + at + letters.size()};
    found_.push_back({&item_, other, file_, span, is_spaced});
  }

  void note(Sort sort, std::string_view name, Span within, bool is_spaced = false) {
    note(catalogue_.find(sort, name, item_.path), name, within, is_spaced);
  }

  void note_attribute(std::string_view name, Span within) {
    const std::string wanted = fold(name);
    for (const auto& [whole, domain] : catalogue_.attributes()) {
      const std::string known = fold(whole);
      if (known == wanted) return note(domain, name.substr(0, name.find('/')), within);
      if (known.ends_with("/" + wanted)) return note(domain, "", within);
    }
  }

  void note_name(const std::string& sort, std::string_view name, Span within) {
    if (sort == "attribute") return note_attribute(name, within);
    if (const auto known = sort_named(sort)) note(*known, name, within);
  }

  void look_at(const Key& key, const Node& node) {
    const std::string sort = key.details.empty() ? "" : key.details.front();
    switch (key.type) {
      case Key::Type::name:
        return note_name(sort, node["name"] ? node["name"].text : node.text,
                         node["name"] ? node["name"].span : node.span);
      case Key::Type::word: return look_at_word(key, node);
      case Key::Type::map:
        return static_cast<void>(std::ranges::for_each(
            node.children, [&](const Node& any) { note_name(sort, any.key, any.key_span); }));
      case Key::Type::file: return look_at_path(node);
      case Key::Type::sentence: return look_in_sentence(node.span);
      default: return;
    }
  }

  /// A place on a map may share a building kind's name, so the kind must be known to be placed.
  bool is_a_place_here(const Item& kind) const {
    if (!kind.root()["building"] || kind.root()["building"]["kind"]) return false;
    if (item_.sort != Sort::scenario) return !Catalogue::is_in_stock(kind.sort, kind.name);
    return std::ranges::any_of(item_.root()["object"].entries(), [&](const Node& any) {
      return fold(any["kind"].text) == fold(kind.name);
    });
  }
  void look_at_word(const Key& key, const Node& node) {
    for (const Node& entry : node.entries()) {
      const Node& word = entry["at"] ? entry["at"] : entry;
      const Item* kind = catalogue_.find(Sort::object, word.text, item_.path);
      if (kind != nullptr && (!key.names_a_place() || is_a_place_here(*kind)))
        note(kind, word.text, word.span);
      if (entry["object"]) note(Sort::object, entry["object"].text, entry["object"].span);
    }
  }

  void look_at_path(const Node& node) {
    const Item* other = catalogue_.at(path_from(item_.path, node.text));
    const std::size_t folders = node.span.of(text_).rfind('/') + 1;
    if (other != nullptr) note(other, other->name, {node.span.begin + folders, node.span.end});
  }

  void look_in_sentence(Span sentence) {
    const std::vector<Span> words = words_in(text_, sentence);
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
      if (is_an_object) note_longest(Sort::object, std::span(words).subspan(index));
      if (is_about_minds && follows(index, {"to"}))
        note_longest(Sort::blueprint, std::span(words).subspan(index));
      if (follows(index, {"the", "of"}) && follows(index + 2, {"of"}))
        note_attribute(words[index].of(text_), words[index]);
    }
  }

  /// Records the longest run of words, from the first one on, that is an item's name.
  void note_longest(Sort sort, std::span<const Span> words) {
    constexpr std::size_t most_words = 6;
    for (std::size_t count = std::min(words.size(), most_words); count > 0; --count) {
      const Span span{words.front().begin, words[count - 1].end};
      if (catalogue_.find(sort, span.of(text_)) != nullptr)
        return note(sort, span.of(text_), span, true);
    }
  }

  /// Finds the references that blueprint assembly finds in a script, and also object kinds.
  void look_in_script(Span line) {
    constexpr std::string_view handler = "on_";
    if (!is_of_a_mind(item_.sort)) return;
    std::string_view call;
    for (const Token& token : tokens_in(line.of(text_), Language::lua)) {
      const Span span{line.begin + token.span.begin, line.begin + token.span.end};
      const std::string_view letters = span.of(text_);
      if (token.kind == Token::Kind::call && item_.sort == Sort::process &&
          letters.starts_with(handler))
        note(Sort::generator, letters.substr(handler.size()),
             {span.begin + handler.size(), span.end});
      if (token.kind == Token::Kind::text && letters.size() > 2)
        look_at_argument(call, letters.substr(1, letters.size() - 2), span);
      call = token.kind == Token::Kind::call ? letters : "";
    }
  }

  void look_at_argument(std::string_view call, std::string_view name, Span within) {
    if (call == "use" || call == "find") return note(Sort::object, name, within);
    if (call == "recall") return note(Sort::generator, name, within);
    if (call == "start" || call == "stop" || (call.empty() && item_.sort == Sort::demon))
      note(Sort::behaviour, name, within);
    if (call.empty() || call == "get" || call == "set" || call == "add" || call == "is_pressing")
      note_attribute(name, within);
  }

  const Item& item_;
  const Catalogue& catalogue_;
  std::string file_;
  std::string_view text_;
  std::vector<Mention> found_;
};

}  // namespace

std::vector<Mention> mentions_in(const Item& item, const Catalogue& catalogue) {
  return MentionFinder(item, catalogue).find();
}

}  // namespace throng::studio
