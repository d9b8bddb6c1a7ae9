#include "rbbs/engine/library.h"

#include <ranges>

#include "base/text.h"
#include "proto/limits.h"

namespace throng::rbbs {
namespace {

/// This cannot equal the key of an unnamed statement, which contains a line feed.
std::string key_for_name(const std::string& name) {
  return fold(name);
}

void leave_out_orphans(std::vector<Library::Entry>& entries) {
  std::multimap<std::string_view, const Library::Entry*> by_parent;
  for (const Library::Entry& entry : entries) {
    by_parent.emplace(entry.parent, &entry);
  }
  std::set<std::string> rooted;
  for (std::vector<const Library::Entry*> parents{nullptr}; !parents.empty();) {
    const Library::Entry* parent = parents.back();
    parents.pop_back();
    const auto [first, last] =
        by_parent.equal_range(parent != nullptr ? std::string_view(parent->key) : "");
    const auto children = std::ranges::subrange(first, last) | std::views::values;
    // A rule that replaces another and has its own children does not inherit the other's children.
    const bool has_own = parent != nullptr && std::ranges::any_of(children, [&](const auto* child) {
                           return child->layer == parent->layer;
                         });
    for (const Library::Entry* child : children) {
      if (has_own && parent->layer > 0 && child->layer > parent->layer) continue;
      rooted.insert(child->key);
      parents.push_back(child);
    }
  }
  std::erase_if(entries, [&](const Library::Entry& entry) { return !rooted.contains(entry.key); });
}

}  // namespace

bool is_lasting(const Statement& statement) {
  const auto has_a_subject = [](const Deed& deed) {
    return deed.who.kind == Noun::Kind::one || deed.cause.kind == Noun::Kind::one ||
           deed.cause.kind == Noun::Kind::thing;
  };
  return statement.deeds.empty() || !statement.name.empty() || !statement.parent.empty() ||
         statement.schedule || !statement.tests.empty() ||
         std::ranges::any_of(statement.deeds, has_a_subject);
}

Library::Library(const proto::RunSpec& run) : shelves_{shelf_for(run.stock_rules()), {}} {
  for (const proto::RuleFile& file : run.rule_files()) {
    load(file);
  }
}

Library::Item Library::item_for(Passage passage, const std::string& key_if_unnamed) {
  const Statement& statement = passage.statement;
  Item item{nullptr, statement.name.empty() ? key_if_unnamed : key_for_name(statement.name),
            key_for_name(statement.parent)};
  item.passage = std::make_shared<const Passage>(std::move(passage));
  return item;
}

Library::Shelf Library::shelf_for(const proto::RuleFile& file) {
  Shelf shelf{std::make_shared<const proto::RuleFile>(file)};
  std::map<std::string, int> times_said;
  std::map<std::string, std::string> named_at;
  for (const Passage& passage : parse_rule_file(file)) {
    const std::string words = fold(passage.statement.parent + " " + passage.statement.text);
    const Item& item = shelf.items.emplace_back(
        item_for(passage, fmt::format("{}\n{}\n{}", name_of(file), words, ++times_said[words])));
    if (const auto [earlier, is_new] = named_at.emplace(item.key, passage.source); !is_new)
      throw InputError("{}: there is a rule \"{}\" already, at {}", passage.source,
                       passage.statement.name, earlier->second);
  }
  return shelf;
}

void Library::load(const proto::RuleFile& file) {
  Shelf shelf = shelf_for(file);
  for (const Item& item : shelf.items) {
    forgotten_.erase(item.key);
  }
  auto place = std::find_if(shelves_.begin() + 1, shelves_.end() - 1, [&](const Shelf& other) {
    return name_of(*other.file) == name_of(file);
  });
  if (place == shelves_.end() - 1) place = shelves_.emplace(place);
  *place = std::move(shelf);
  check(place->items);
}

void Library::take(const Statement& statement) {
  if (!statement.forgets.empty()) return forget(statement.forgets);
  std::vector<Item>& typed = shelves_.back().items;
  Item item = item_for({statement, ""}, fmt::format("\n{}", ++typed_so_far_));
  auto place = std::ranges::find(typed, item.key, &Item::key);
  if (place == typed.end()) {
    place = typed.emplace(place);
  } else if (item.parent.empty() && !statement.is_start) {
    item.parent = place->parent;
  }
  *place = std::move(item);
  check({&*place, 1});
}

void Library::forget(const std::string& name) {
  const std::string key = key_for_name(name);
  // An unnamed rule is identified by its text, with or without the full stop.
  const auto is_meant = [&](const std::string& own_key, const Statement& statement) {
    const std::string words = statement.name.empty() ? fold(statement.text) : own_key;
    return words == key || words == key + ".";
  };
  if (std::erase_if(shelves_.back().items, [&](const Item& item) {
        return is_meant(item.key, item.passage->statement);
      }) > 0)
    return;
  NearMatch match(name);
  for (const Entry& entry : in_force()) {
    if (is_meant(entry.key, entry.passage->statement)) return void(forgotten_.insert(entry.key));
    if (!entry.passage->statement.name.empty()) match.consider(entry.passage->statement.name);
  }
  throw InputError("there is no rule \"{}\"{}", name, match.hint());
}

void Library::check(std::span<const Item> news) const {
  const std::vector<Entry> entries = in_force();
  if (entries.size() > proto::most_rules)
    throw InputError("a run can have at most {} rules", proto::most_rules);
  std::set<std::string> known = forgotten_;
  std::vector<std::string_view> names;
  for (const Entry& entry : entries) {
    known.insert(entry.key);
    if (!entry.passage->statement.name.empty()) names.emplace_back(entry.passage->statement.name);
  }
  for (const Item& item : news) {
    const std::string& parent = item.passage->statement.parent;
    if (parent.empty() || known.contains(item.parent)) continue;
    throw InputError("{}there is no rule \"{}\" to come under{}", prefix_for(item.passage->source),
                     parent, did_you_mean(parent, names));
  }
}

std::vector<Library::Entry> Library::in_force() const {
  std::vector<Entry> entries;
  std::map<std::string_view, std::size_t> position_of;
  bool has_stock = false;
  for (std::size_t layer = 0; layer < shelves_.size(); ++layer) {
    const Shelf& shelf = shelves_[shelves_.size() - 1 - layer];
    // A user's file named stock.rules replaces the built-in file.
    const bool is_stock =
        &shelf == &shelves_.front() || (shelf.file && name_of(*shelf.file) == "stock.rules");
    if (is_stock && std::exchange(has_stock, true)) continue;
    for (const Item& item : shelf.items) {
      if (layer > 0 && forgotten_.contains(item.key)) continue;
      const auto [known, is_new] = position_of.emplace(item.key, entries.size());
      if (is_new) entries.push_back({item.passage.get(), item.key, item.parent, is_stock, layer});
      // A replacement inherits the replaced rule's parent, unless it names one or is a start rule.
      Entry& entry = entries[known->second];
      if (entry.parent.empty() && !entry.passage->statement.is_start) entry.parent = item.parent;
    }
  }
  leave_out_orphans(entries);
  return entries;
}

std::vector<const proto::RuleFile*> Library::files() const {
  std::vector<const proto::RuleFile*> all;
  for (std::size_t index = 1; index + 1 < shelves_.size(); ++index) {
    all.push_back(shelves_[index].file.get());
  }
  return all;
}

void Library::save(ArchiveWriter& archive) const {
  std::vector<std::pair<std::string, std::string>> texts;
  for (const proto::RuleFile* file : files()) {
    texts.emplace_back(file->path(), file->text());
  }
  std::vector<std::array<std::string, 3>> typed;
  for (const Item& item : shelves_.back().items) {
    typed.push_back({item.passage->statement.text, item.key, item.parent});
  }
  archive.write(std::tie(texts, typed, forgotten_, typed_so_far_));
}

void Library::restore(ArchiveReader& archive) {
  shelves_.resize(1);
  for (const auto& [path, text] :
       archive.next<std::vector<std::pair<std::string, std::string>>>()) {
    proto::RuleFile file;
    file.set_path(path);
    file.set_text(text);
    shelves_.push_back(shelf_for(file));
  }
  Shelf& typed = shelves_.emplace_back();
  for (const auto& [text, key, parent] : archive.next<std::vector<std::array<std::string, 3>>>()) {
    typed.items.emplace_back(item_for({parse_sentence(text).statement, ""}, key)).parent = parent;
  }
  archive.read(forgotten_);
  archive.read(typed_so_far_);
}

}  // namespace throng::rbbs
