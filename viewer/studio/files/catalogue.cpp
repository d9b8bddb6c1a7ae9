#include "viewer/studio/files/catalogue.h"

#include "agentlib/mind/library/library.h"
#include "base/text.h"
#include "proto/run.pb.h"
#include "rbbs/language/rule_file.h"
#include "smartobjects/kinds/kind_files.h"
#include "viewer/studio/files/forms.h"
#include "viewer/studio/files/reference_finder.h"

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
                [&](const Item& item) { return item.is_stock() && own.contains(key_of(item)); });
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
    std::ranges::move(references_in(item, *this), std::back_inserter(references_));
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
  for (const ItemType candidate : {ItemType::scenario, ItemType::object}) {
    if (!type && has_key_of(item.root(), candidate)) type = candidate;
  }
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
    const std::string about =
        fmt::format("{} {} {}", item.name, name_of(item.type), item.description);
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
