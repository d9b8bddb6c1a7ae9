#include "viewer/studio/files/project.h"

#include "base/text.h"

namespace throng::studio {
namespace {

/// Returns the sub-folder in which new items of this type are created.
std::string folder_for(ItemType type) {
  return is_mind_part(type)         ? "minds"
         : type == ItemType::object ? "objects"
         : type == ItemType::rules  ? "rules"
                                    : "";
}

std::string template_named(const std::string& file) {
  static const std::map<std::string, std::string> templates{
#include "studio_templates.inc"
  };
  return templates.at(file);
}

/// The name must be valid in a file name, inside quotes, and after `on_` in Lua.
std::string validated_name(std::string_view typed) {
  constexpr std::size_t longest = 64;
  std::string name(trim(typed));
  std::ranges::replace(name, ' ', '_');
  const auto fits = [](char byte) {
    return (byte & 0x80) != 0 || std::isalnum(byte) != 0 || byte == '_' || byte == '-';
  };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, fits))
    throw InputError("a name has 1 to {} letters, digits, blanks, - and _", longest);
  return name;
}

/// `key` is `minds` or `objects`, which is also the name of the studio's folder for such items.
void update_run_list(TomlDocument& document, const Item& scenario, const std::string& key,
                     const Catalogue& catalogue) {
  const TomlPath list{"run", key};
  const auto folder_of = [](const Item& item) { return resolve_path(item.path, "."); };
  const auto holds = [&](const std::string& path, const Item& item) {
    return folder_for(item.type) == key && (item.path == path || folder_of(item) == path);
  };
  const auto listed = [&](std::size_t index) {
    return resolve_path(scenario.path, document.root().at(list / index).text);
  };
  const auto count = [&] { return document.root().at(list).entries().size(); };

  const std::set<const Item*> dependencies = catalogue.all_dependencies_of(scenario);
  bool has_any = false;
  for (const Item& item : catalogue.items()) {
    has_any = has_any || holds(key, item);
    if (item.is_stock() || folder_for(item.type) != key ||
        (!dependencies.contains(&item) && !holds(key, item)))
      continue;
    bool is_listed = false;
    for (std::size_t index = 0; index < count(); ++index) {
      is_listed = is_listed || holds(listed(index), item);
    }
    // Items outside that folder are listed singly, since their folders may hold other types.
    if (!is_listed)
      document.add_value(
          list, toml_string(relative_path(scenario.path, holds(key, item) ? key : item.path)));
  }
  for (std::size_t index = count(); !has_any && index-- > 0;) {
    if (listed(index) == key) document.erase(count() == 1 ? list : list / index);
  }
}

}  // namespace

void Project::refresh() {
  if (catalogue_ && version_ == folder.version()) return;
  version_ = folder.version();
  validator_.reset();
  catalogue_ = std::make_unique<Catalogue>(folder, catalogue_.get());
  validator_.emplace(*catalogue_, folder.root());
}

std::string Project::editable_copy(const Item& item, const std::string& path, Texts& texts) {
  if (!item.is_stock()) return path;
  std::string copy = item.path.substr(stock_folder.size());
  if (folder.text_of(copy) == nullptr) copy_to(item, copy, true, texts);
  if (item.type == ItemType::rules) new_rule_files_ = {copy};
  if (path == item.path) return copy;
  return resolve_path(copy, TomlDocument(text_of(copy, texts)).root()["script"].text);
}

std::string Project::text_of(const std::string& path, const Texts& texts) const {
  if (const auto* pending = find_in(texts, path)) return pending->value_or("");
  const std::string* text = is_stock(path) ? catalogue_->text_of(path) : folder.text_of(path);
  return text != nullptr ? *text : "";
}

void Project::edit(const Item& item, const std::string& label,
                   const std::function<void(TomlDocument&)>& change) {
  Texts texts;
  const std::string path = editable_copy(item, item.path, texts);
  TomlDocument document(text_of(path, texts), path);
  change(document);
  if (item.is_stock() && document.text() == text_of(item.path, {})) return;
  texts[path] = document.text();
  folder.change(fmt::format("{} in {}", label, item.name), texts);
}

void Project::rewrite(const Item& item, const std::string& path, const std::string& text) {
  Texts texts;
  const std::string own = editable_copy(item, path, texts);
  texts[own] = text;
  folder.change("typing in " + Path(own).filename().string(), texts);
}

void Project::add_to_script(const Item& item, const std::string& label, const std::string& text) {
  Texts texts;
  const std::string path = editable_copy(item, item.path, texts);
  TomlDocument document(text_of(path, texts), path);
  if (!document.root()["script"])
    document.set({"script"}, toml_string(relative_path(path, unused_script_path(path))));
  const std::string script = resolve_path(path, document.root()["script"].text);
  std::string code = text_of(script, texts);
  if (code.empty() && text.empty())
    code = template_named(fmt::format("{}.lua", name_of(item.type)));
  texts[path] = document.text();
  texts[script] = code + (code.empty() || text.empty() ? "" : "\n") + text;
  folder.change(fmt::format("{} in {}", label, item.name), texts);
}

std::string Project::path_for_new(ItemType type, std::string_view typed, const Item* beside) const {
  const std::string name = validated_name(typed);
  const Path directory = beside != nullptr && !beside->is_stock() ? Path(beside->path).parent_path()
                                                                  : Path(folder_for(type));
  std::string path = (directory / file_name_for(type, name)).string();
  if (catalogue_->find(type, name) != nullptr || folder.text_of(path) != nullptr)
    throw InputError("the name {} is taken", name);
  return path;
}

std::string Project::unused_script_path(const std::string& owner) const {
  std::string path = resolve_path(owner, item_name_of(owner) + ".lua");
  for (int number = 2; folder.text_of(path) != nullptr; ++number) {
    path = resolve_path(owner, fmt::format("{}_{}.lua", item_name_of(owner), number));
  }
  return path;
}

void Project::copy_to(const Item& item, const std::string& path, bool with_script,
                      Texts& texts) const {
  texts[path] = text_of(item.path, texts);
  if (!item.document) return;
  TomlDocument document(*texts[path], path);
  if (with_script && catalogue_->text_of(item.script) != nullptr) {
    const std::string script = unused_script_path(path);
    texts[script] = text_of(item.script, texts);
    document.set({"script"}, toml_string(relative_path(path, script)));
  }
  // Such a generator listens for its own name by default, so the copy gets the old name as `what`.
  const std::string senses = fold(item.root()["senses"].text);
  if ((senses == "events" || senses == "messages") && !item.root()["what"] &&
      item_name_of(path) != item.name)
    document.set({"what"}, toml_string(item.name));
  texts[path] = document.text();
}

std::string Project::create(ItemType type, std::string_view name) {
  const std::string path = path_for_new(type, name, nullptr);
  std::string text =
      template_named(fmt::format("{}{}", name_of(type), Path(path).extension().string()));
  constexpr std::string_view placeholder = "NAME";
  if (const std::size_t at = text.find(placeholder); at != std::string::npos)
    text.replace(at, placeholder.size(), item_name_of(path));
  folder.change("creating " + item_name_of(path), {{path, text}});
  if (type == ItemType::rules) new_rule_files_ = {path};
  return path;
}

std::string Project::clone(const Item& item, std::string_view name) {
  const std::string path = path_for_new(item.type, name, &item);
  Texts texts;
  copy_to(item, path, true, texts);
  folder.change("cloning " + item.name, texts);
  if (item.type == ItemType::rules) new_rule_files_ = {path};
  return path;
}

std::string Project::rename(const Item& item, std::string_view name) {
  if (item.is_stock())
    throw InputError("{} is stock, and keeps its name; clone it instead", item.name);
  for (const Item& other : catalogue_->items()) {
    if (!other.document && other.type != ItemType::rules)
      throw InputError("mend {} first, since the names in it cannot be followed", other.path);
  }
  const std::string path = path_for_new(item.type, name, &item);
  std::vector<ItemReference> references = catalogue_->references();
  std::ranges::sort(references, std::greater(), [](const auto& any) { return any.span.begin; });
  Texts texts;
  std::set<std::pair<std::string, std::size_t>> followed;
  for (const auto& [from, to, file, span, is_spaced] : references) {
    // A blueprint that is `like` its own name refers to the stock blueprint, so that name stays.
    const bool stays = to != &item || is_stock(file) || span.end == 0 ||
                       (from == &item && item.type == ItemType::blueprint);
    if (stays || !followed.emplace(file, span.begin).second) continue;
    texts[file] =
        text_of(file, texts)
            .replace(span.begin, span.end - span.begin,
                     is_spaced ? underscores_to_spaces(item_name_of(path)) : item_name_of(path));
  }
  const bool moves_script = !shares_script(item) && item_name_of(item.script) == item.name;
  copy_to(item, path, moves_script, texts);
  texts[item.path].reset();
  if (moves_script) texts[item.script].reset();
  folder.change("renaming " + item.name, texts);
  return path;
}

void Project::remove(const Item& item) {
  if (item.is_stock()) throw InputError("{} is stock, and cannot be deleted", item.name);
  Texts texts{{item.path, std::nullopt}};
  if (folder.text_of(item.script) != nullptr && !shares_script(item)) texts[item.script].reset();
  folder.change("deleting " + item.name, texts);
}

void Project::update_run_table(const Item& scenario) {
  if (!scenario.document) return;
  TomlDocument document = *scenario.document;
  for (const char* key : {"minds", "objects"}) {
    update_run_list(document, scenario, key, *catalogue_);
  }
  for (const std::string& path : std::exchange(new_rule_files_, {})) {
    if (catalogue_->at(path) != nullptr)
      document.add_value({"run", "rules"}, toml_string(relative_path(scenario.path, path)));
  }
  if (document.text() != scenario.document->text())
    folder.amend({{scenario.path, document.text()}});
}

}  // namespace throng::studio
