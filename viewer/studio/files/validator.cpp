#include "viewer/studio/files/validator.h"

#include <charconv>

#include "rbbs/language/rule_file.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::studio {

FileError parse_file_error(const std::string& message, const Catalogue& catalogue) {
  FileError error{.message = message};
  const std::size_t colon = message.find(':');
  if (colon == std::string::npos || catalogue.text_of(message.substr(0, colon)) == nullptr)
    return error;
  error.file = message.substr(0, colon);
  std::from_chars(message.data() + colon + 1, message.data() + message.size(), error.line);
  return error;
}

void Validator::read(const Item& item) const {
  const std::string& text = *catalogue_.text_of(item.path);
  if (item.type == ItemType::scenario) {
    const TomlDocument document(text, item.path);
  } else if (item.type == ItemType::rules) {
    proto::RuleFile file;
    file.set_path(item.path);
    file.set_text(text);
    rbbs::parse_rule_file(file);
  } else if (item.type == ItemType::object) {
    kinds_[&item] =
        smartobjects::read_kind(item.path, [&](const Path& path, smartobjects::FileRole) {
          if (const std::string* known = catalogue_.text_of(path.string())) return *known;
          return read_file(root_ / path);
        });
  } else if (!minds_) {
    std::vector<mind::SourceFile> files = mind::stock_files();
    for (const Item& part : catalogue_.items()) {
      if (!is_mind_part(part.type) || part.is_stock()) continue;
      for (const std::string& path : {part.path, part.script}) {
        if (const std::string* bytes = catalogue_.text_of(path)) files.push_back({path, *bytes});
      }
    }
    minds_.emplace(std::move(files));
  }
}

const std::optional<FileError>& Validator::error_of(const Item& item) const {
  const auto [entry, is_new] = errors_.try_emplace(&item);
  try {
    if (is_new) read(item);
  } catch (const InputError& error) {
    // The rule parser's errors name a file without its folder.
    const Path folder = item.type == ItemType::rules ? Path(item.path).parent_path() / "" : "";
    entry->second = parse_file_error(folder.string() + error.what(), catalogue_);
  }
  return entry->second;
}

const mind::Blueprint* Validator::blueprint_of(const Item& item) const {
  return error_of(item) ? nullptr : &minds_->blueprints()[minds_->blueprint_named(item.name)];
}

const smartobjects::Kind* Validator::kind_of(const Item& item) const {
  return item.type != ItemType::object || error_of(item) ? nullptr : &kinds_.at(&item);
}

}  // namespace throng::studio
