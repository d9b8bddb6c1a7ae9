#include "rbbs/engine/rules/rule_library.h"

#include <ranges>

#include "base/check.h"
#include "base/text.h"
#include "proto/limits.h"

namespace throng::rbbs {
namespace {

constexpr Section library_section{.name = "rule library", .is_hashed = false};
constexpr Section library_changes_section{.name = "rule library changes", .is_hashed = false};

/// Rules are stored as their text, and parsed again on loading.
struct StoredLibrary {
  /// The path and the text of each file.
  std::vector<std::pair<std::string, std::string>> files;
  /// The text, the key and the parent's key of each rule that was typed.
  std::vector<std::array<std::string, 3>> typed;

  THRONG_FIELDS(files, typed);
};

void remove_orphans(std::vector<RuleLibrary::Entry>& entries) {
  std::multimap<std::string_view, const RuleLibrary::Entry*> by_parent;
  for (const RuleLibrary::Entry& entry : entries) {
    by_parent.emplace(entry.parent, &entry);
  }
  std::set<std::string> rooted;
  for (std::vector<const RuleLibrary::Entry*> parents{nullptr}; !parents.empty();) {
    const RuleLibrary::Entry* parent = parents.back();
    parents.pop_back();
    const auto [first, last] =
        by_parent.equal_range(parent != nullptr ? std::string_view(parent->key) : "");
    const auto children = std::ranges::subrange(first, last) | std::views::values;
    // A rule that replaces another and has its own children does not inherit the other's children.
    const bool has_own = parent != nullptr && std::ranges::any_of(children, [&](const auto* child) {
                           return child->layer == parent->layer;
                         });
    for (const RuleLibrary::Entry* child : children) {
      if (has_own && parent->layer > 0 && child->layer > parent->layer) continue;
      rooted.insert(child->key);
      parents.push_back(child);
    }
  }
  std::erase_if(entries, [&](const auto& entry) { return !rooted.contains(entry.key); });
}

}  // namespace

bool is_persistent(const Statement& statement) {
  const auto has_a_subject = [](const RuleAction& action) {
    return action.who.kind == Noun::Kind::one || action.cause.kind == Noun::Kind::one ||
           action.cause.kind == Noun::Kind::thing;
  };
  return statement.actions.empty() || !statement.name.empty() || !statement.parent.empty() ||
         statement.schedule || !statement.tests.empty() ||
         std::ranges::any_of(statement.actions, has_a_subject);
}

RuleLibrary::RuleLibrary(const proto::RunSpec& run) : layers_{parse_layer(run.stock_rules()), {}} {
  for (const proto::RuleFile& file : run.rule_files()) {
    load(file);
  }
}

RuleLibrary::Entry RuleLibrary::make_entry(const Statement& statement,
                                           const std::string& key_if_unnamed) {
  if (!statement.name.empty() && fold(statement.name).empty())
    throw InputError("{}a rule's name cannot be blank", source_prefix(statement.source));
  // A folded name cannot equal the key of an unnamed statement, which contains a line feed.
  return {std::make_shared<const Statement>(statement),
          statement.name.empty() ? key_if_unnamed : fold(statement.name), fold(statement.parent)};
}

RuleLibrary::Layer RuleLibrary::parse_layer(const proto::RuleFile& file) {
  Layer layer{std::make_shared<const proto::RuleFile>(file)};
  std::map<std::string, int> occurrences;
  std::map<std::string, std::string> named_at;
  for (const Statement& statement : parse_rule_file(file)) {
    const std::string words = fold(statement.parent + " " + statement.text);
    const Entry& item = layer.entries.emplace_back(make_entry(
        statement, fmt::format("{}\n{}\n{}", name_of(file), words, ++occurrences[words])));
    if (const auto [earlier, is_new] = named_at.emplace(item.key, statement.source); !is_new)
      throw InputError("{}: there is a rule \"{}\" already, at {}", statement.source,
                       statement.name, earlier->second);
  }
  return layer;
}

void RuleLibrary::load(const proto::RuleFile& file) {
  Layer layer = parse_layer(file);
  for (const Entry& item : layer.entries) {
    forgotten_.erase(item.key);
  }
  auto position = std::find_if(layers_.begin() + 1, layers_.end() - 1, [&](const Layer& other) {
    return name_of(*other.file) == name_of(file);
  });
  if (position == layers_.end() - 1) position = layers_.emplace(position);
  *position = std::move(layer);
  check(position->entries);
  remove_stale_keys();
}

// A rule that has been deleted from its file need no longer be remembered as forgotten.
void RuleLibrary::remove_stale_keys() {
  std::set<std::string> kept;
  for (const Layer& layer : layers_) {
    for (const Entry& item : layer.entries) {
      if (forgotten_.contains(item.key)) kept.insert(item.key);
    }
  }
  forgotten_ = std::move(kept);
}

void RuleLibrary::load(const Statement& statement) {
  if (!statement.rule_to_forget.empty()) return forget(statement.rule_to_forget);
  std::vector<Entry>& typed = layers_.back().entries;
  Entry item = make_entry(statement, fmt::format("\n{}", ++typed_count_));
  auto position = std::ranges::find(typed, item.key, &Entry::key);
  if (position == typed.end()) {
    position = typed.emplace(position);
  } else if (item.parent.empty() && !statement.is_start) {
    item.parent = position->parent;
  }
  *position = std::move(item);
  check({&*position, 1});
}

void RuleLibrary::remove_typed(std::multiset<std::string> texts) {
  std::erase_if(layers_.back().entries, [&](const Entry& item) {
    return item.statement->name.empty() && item.parent.empty() &&
           !texts.extract(item.statement->text).empty();
  });
}

// Also removes the typed rules that this leaves without a parent.
void RuleLibrary::forget(const std::string& name) {
  std::set<std::string> orphaned;
  for (const Entry& entry : in_force()) {
    if (entry.layer == 0) orphaned.insert(entry.key);
  }
  disable(name);
  for (const Entry& entry : in_force()) {
    orphaned.erase(entry.key);
  }
  std::erase_if(layers_.back().entries,
                [&](const Entry& item) { return orphaned.contains(item.key); });
}

void RuleLibrary::disable(const std::string& name) {
  const std::string key = fold(name);
  // An unnamed rule is identified by its text, with or without the full stop.
  const auto matches_name = [&](const Entry& entry) {
    const std::string words =
        entry.statement->name.empty() ? fold(entry.statement->text) : entry.key;
    return words == key || words == key + ".";
  };
  if (std::erase_if(layers_.back().entries, matches_name) > 0) return;
  NearMatch match(name);
  for (const Entry& entry : in_force()) {
    if (matches_name(entry)) return void(forgotten_.insert(entry.key));
    if (!entry.statement->name.empty()) match.consider(entry.statement->name);
  }
  throw InputError("there is no rule \"{}\"{}", name, match.hint());
}

void RuleLibrary::check(std::span<const Entry> new_entries) const {
  const std::vector<Entry> entries = in_force();
  if (std::max(entries.size(), layers_.back().entries.size()) > proto::max_rules)
    throw InputError("a run can have at most {} rules", proto::max_rules);
  std::set<std::string> known = forgotten_;
  std::vector<std::string_view> names;
  for (const Entry& entry : entries) {
    known.insert(entry.key);
    if (!entry.statement->name.empty()) names.emplace_back(entry.statement->name);
  }
  for (const Entry& item : new_entries) {
    const std::string& parent = item.statement->parent;
    if (parent.empty() || known.contains(item.parent)) continue;
    throw InputError("{}there is no rule \"{}\" to come under{}",
                     source_prefix(item.statement->source), parent, did_you_mean(parent, names));
  }
}

std::vector<RuleLibrary::Entry> RuleLibrary::in_force() const {
  std::vector<Entry> entries;
  std::map<std::string_view, std::size_t> position_of;
  bool has_stock = false;
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    const Layer& current_layer = layers_[layers_.size() - 1 - layer];
    // A user's file named stock.rules replaces the built-in file.
    const bool is_stock = &current_layer == &layers_.front() ||
                          (current_layer.file && name_of(*current_layer.file) == "stock.rules");
    if (is_stock && std::exchange(has_stock, true)) continue;
    for (const Entry& item : current_layer.entries) {
      if (layer > 0 && forgotten_.contains(item.key)) continue;
      const auto [known, is_new] = position_of.emplace(item.key, entries.size());
      if (is_new) entries.push_back({item.statement, item.key, item.parent, is_stock, layer});
      // A replacement inherits the replaced rule's parent, unless it names one or is a start rule.
      Entry& entry = entries[known->second];
      if (entry.parent.empty() && !entry.statement->is_start) entry.parent = item.parent;
    }
  }
  remove_orphans(entries);
  return entries;
}

std::vector<const proto::RuleFile*> RuleLibrary::files() const {
  std::vector<const proto::RuleFile*> all;
  for (std::size_t index = 1; index + 1 < layers_.size(); ++index) {
    all.push_back(layers_[index].file.get());
  }
  return all;
}

void RuleLibrary::save(StateWriter& state) const {
  StoredLibrary stored;
  for (const proto::RuleFile* file : files()) {
    stored.files.emplace_back(file->path(), file->text());
  }
  for (const Entry& item : layers_.back().entries) {
    stored.typed.push_back({item.statement->text, item.key, item.parent});
  }
  state.write(library_section, stored);
  state.write(library_changes_section, *this);
}

void RuleLibrary::restore(StateReader& state) {
  const auto stored = state.read<StoredLibrary>(library_section);
  layers_.resize(1);
  for (const auto& [path, text] : stored.files) {
    THRONG_ASSERT(valid_utf8_length(path) == path.size() && valid_utf8_length(text) == text.size());
    proto::RuleFile file;
    file.set_path(path);
    file.set_text(text);
    layers_.push_back(parse_layer(file));
  }
  Layer& typed = layers_.emplace_back();
  for (const auto& [text, key, parent] : stored.typed) {
    // An empty key stands for no parent, so a rule that had it would be its own child.
    THRONG_ASSERT(!key.empty() && valid_utf8_length(text) == text.size());
    typed.entries.emplace_back(make_entry(parse_sentence(text).statement, key)).parent = parent;
  }
  state.read(library_changes_section, *this);
  check({});
}

}  // namespace throng::rbbs
