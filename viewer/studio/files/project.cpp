#include "viewer/studio/files/project.h"

#include "base/text.h"

namespace throng::studio {
namespace {

/// Returns the sub-folder in which new items of this type are created.
std::string folder_for(Sort sort) {
  return is_of_a_mind(sort)     ? "minds"
         : sort == Sort::object ? "objects"
         : sort == Sort::rules  ? "rules"
                                : "";
}

std::string template_named(const std::string& file) {
  static const std::map<std::string, std::string> templates{
#include "studio_templates.inc"
  };
  return templates.at(file);
}

/// The name must be valid in a file name, inside quotes, and after `on_` in Lua.
std::string tidy_name(std::string_view typed) {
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
void enlist_in(Document& document, const Item& scenario, const std::string& key,
               const Catalogue& catalogue) {
  const Address address{"run", key};
  const auto folder_of = [](const Item& item) { return path_from(item.path, "."); };
  const auto holds = [&](const std::string& path, const Item& item) {
    return folder_for(item.sort) == key && (item.path == path || folder_of(item) == path);
  };
  const auto listed = [&](std::size_t index) {
    return path_from(scenario.path, document.root().at(address / index).text);
  };
  const auto count = [&] { return document.root().at(address).entries().size(); };

  const std::set<const Item*> needs = catalogue.needs_of(scenario);
  bool has_any = false;
  for (const Item& item : catalogue.items()) {
    has_any = has_any || holds(key, item);
    if (item.is_stock() || folder_for(item.sort) != key ||
        (!needs.contains(&item) && !holds(key, item)))
      continue;
    bool is_listed = false;
    for (std::size_t index = 0; index < count(); ++index) {
      is_listed = is_listed || holds(listed(index), item);
    }
    // Items outside that folder are listed singly, since their folders may hold other types.
    if (!is_listed)
      document.add_value(address,
                         spelt_text(path_for(scenario.path, holds(key, item) ? key : item.path)));
  }
  for (std::size_t index = count(); !has_any && index-- > 0;) {
    if (listed(index) == key) document.erase(count() == 1 ? address : address / index);
  }
}

}  // namespace

void Project::refresh() {
  if (catalogue_ && version_ == folder.version()) return;
  version_ = folder.version();
  checks_.reset();
  catalogue_ = std::make_unique<Catalogue>(folder, catalogue_.get());
  checks_.emplace(*catalogue_, folder.root());
}

std::string Project::own_copy(const Item& item, const std::string& path, Folder::Texts& texts) {
  if (!item.is_stock()) return path;
  std::string copy = item.path.substr(stock_folder.size());
  if (folder.text_of(copy) == nullptr) copy_to(item, copy, true, texts);
  if (item.sort == Sort::rules) new_rule_files_ = {copy};
  if (path == item.path) return copy;
  return path_from(copy, Document(text_of(copy, texts)).root()["script"].text);
}

std::string Project::text_of(const std::string& path, const Folder::Texts& texts) const {
  if (const auto pending = texts.find(path); pending != texts.end())
    return pending->second.value_or("");
  const std::string* text = is_stock(path) ? catalogue_->text_of(path) : folder.text_of(path);
  return text != nullptr ? *text : "";
}

void Project::edit(const Item& item, const std::string& label,
                   const std::function<void(Document&)>& change) {
  Folder::Texts texts;
  const std::string path = own_copy(item, item.path, texts);
  Document document(text_of(path, texts), path);
  change(document);
  if (item.is_stock() && document.text() == text_of(item.path, {})) return;
  texts[path] = document.text();
  folder.change(fmt::format("{} in {}", label, item.name), texts);
}

void Project::rewrite(const Item& item, const std::string& path, const std::string& text) {
  Folder::Texts texts;
  const std::string own = own_copy(item, path, texts);
  texts[own] = text;
  folder.change("typing in " + Path(own).filename().string(), texts);
}

void Project::add_to_script(const Item& item, const std::string& label, const std::string& text) {
  Folder::Texts texts;
  const std::string path = own_copy(item, item.path, texts);
  Document document(text_of(path, texts), path);
  if (!document.root()["script"])
    document.set({"script"}, spelt_text(path_for(path, free_script_path(path))));
  const std::string script = path_from(path, document.root()["script"].text);
  std::string code = text_of(script, texts);
  if (code.empty() && text.empty())
    code = template_named(fmt::format("{}.lua", name_of(item.sort)));
  texts[path] = document.text();
  texts[script] = code + (code.empty() || text.empty() ? "" : "\n") + text;
  folder.change(fmt::format("{} in {}", label, item.name), texts);
}

std::string Project::path_for_new(Sort sort, std::string_view typed, const Item* beside) const {
  const std::string name = tidy_name(typed);
  const Path home = beside != nullptr && !beside->is_stock() ? Path(beside->path).parent_path()
                                                             : Path(folder_for(sort));
  const std::string ending = sort == Sort::rules  ? "rules"
                             : is_of_a_mind(sort) ? fmt::format("{}.toml", name_of(sort))
                                                  : "toml";
  std::string path = (home / fmt::format("{}.{}", name, ending)).string();
  if (catalogue_->find(sort, name) != nullptr || folder.text_of(path) != nullptr)
    throw InputError("the name {} is taken", name);
  return path;
}

std::string Project::free_script_path(const std::string& owner) const {
  std::string path = path_from(owner, name_in(owner) + ".lua");
  for (int number = 2; folder.text_of(path) != nullptr; ++number) {
    path = path_from(owner, fmt::format("{}_{}.lua", name_in(owner), number));
  }
  return path;
}

void Project::copy_to(const Item& item, const std::string& path, bool with_script,
                      Folder::Texts& texts) const {
  texts[path] = text_of(item.path, texts);
  if (!item.document) return;
  Document document(*texts[path], path);
  if (with_script && catalogue_->text_of(item.script) != nullptr) {
    const std::string script = free_script_path(path);
    texts[script] = text_of(item.script, texts);
    document.set({"script"}, spelt_text(path_for(path, script)));
  }
  // Such a generator listens for its own name by default, so the copy gets the old name as `what`.
  const std::string senses = fold(item.root()["senses"].text);
  if ((senses == "events" || senses == "messages") && !item.root()["what"] &&
      name_in(path) != item.name)
    document.set({"what"}, spelt_text(item.name));
  texts[path] = document.text();
}

bool Project::shares_its_script(const Item& item) const {
  return std::ranges::count(catalogue_->items(), item.script, &Item::script) > 1;
}

std::string Project::create(Sort sort, std::string_view name) {
  const std::string path = path_for_new(sort, name, nullptr);
  std::string text =
      template_named(fmt::format("{}{}", name_of(sort), Path(path).extension().string()));
  constexpr std::string_view placeholder = "NAME";
  if (const std::size_t at = text.find(placeholder); at != std::string::npos)
    text.replace(at, placeholder.size(), name_in(path));
  folder.change("creating " + name_in(path), {{path, text}});
  if (sort == Sort::rules) new_rule_files_ = {path};
  return path;
}

std::string Project::clone(const Item& item, std::string_view name) {
  const std::string path = path_for_new(item.sort, name, &item);
  Folder::Texts texts;
  copy_to(item, path, true, texts);
  folder.change("cloning " + item.name, texts);
  if (item.sort == Sort::rules) new_rule_files_ = {path};
  return path;
}

std::string Project::rename(const Item& item, std::string_view name) {
  if (item.is_stock())
    throw InputError("{} is stock, and keeps its name; clone it instead", item.name);
  for (const Item& other : catalogue_->items()) {
    if (!other.document && other.sort != Sort::rules)
      throw InputError("mend {} first, since the names in it cannot be followed", other.path);
  }
  const std::string path = path_for_new(item.sort, name, &item);
  std::vector<Mention> mentions = catalogue_->mentions();
  std::ranges::sort(mentions, std::greater(), [](const Mention& any) { return any.span.begin; });
  Folder::Texts texts;
  std::set<std::pair<std::string, std::size_t>> followed;
  for (const auto& [by, of, file, span, is_spaced] : mentions) {
    // A blueprint that is `like` its own name refers to the stock blueprint, so that name stays.
    const bool stays = of != &item || is_stock(file) || span.end == 0 ||
                       (by == &item && item.sort == Sort::blueprint);
    if (stays || !followed.emplace(file, span.begin).second) continue;
    texts[file] = text_of(file, texts)
                      .replace(span.begin, span.end - span.begin,
                               is_spaced ? spaced(name_in(path)) : name_in(path));
  }
  const bool moves_script = !shares_its_script(item) && name_in(item.script) == item.name;
  copy_to(item, path, moves_script, texts);
  texts[item.path].reset();
  if (moves_script) texts[item.script].reset();
  folder.change("renaming " + item.name, texts);
  return path;
}

void Project::remove(const Item& item) {
  if (item.is_stock()) throw InputError("{} is stock, and cannot be deleted", item.name);
  Folder::Texts texts{{item.path, std::nullopt}};
  if (folder.text_of(item.script) != nullptr && !shares_its_script(item))
    texts[item.script].reset();
  folder.change("deleting " + item.name, texts);
}

void Project::enlist(const Item& scenario) {
  if (!scenario.document) return;
  Document document = *scenario.document;
  for (const char* key : {"minds", "objects"}) {
    enlist_in(document, scenario, key, *catalogue_);
  }
  for (const std::string& path : std::exchange(new_rule_files_, {})) {
    if (catalogue_->at(path) != nullptr)
      document.add_value({"run", "rules"}, spelt_text(path_for(scenario.path, path)));
  }
  if (document.text() != scenario.document->text())
    folder.amend({{scenario.path, document.text()}});
}

}  // namespace throng::studio
