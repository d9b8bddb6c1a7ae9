#include "viewer/studio/files/checks.h"

#include <charconv>

#include "rbbs/language/rule_file.h"
#include "smartobjects/kinds/kind_files.h"

namespace throng::studio {

Problem problem_in(const std::string& message, const Catalogue& catalogue) {
  Problem problem{.message = message};
  const std::size_t colon = message.find(':');
  if (colon == std::string::npos || catalogue.text_of(message.substr(0, colon)) == nullptr)
    return problem;
  problem.file = message.substr(0, colon);
  std::from_chars(message.data() + colon + 1, message.data() + message.size(), problem.line);
  return problem;
}

std::vector<mind::SourceFile> Checks::mind_files() const {
  std::vector<mind::SourceFile> files = mind::stock_files();
  for (const Item& item : catalogue_.items()) {
    if (!is_of_a_mind(item.sort) || item.is_stock()) continue;
    for (const std::string& path : {item.path, item.script}) {
      if (const std::string* text = catalogue_.text_of(path)) files.push_back({path, *text});
    }
  }
  return files;
}

void Checks::read(const Item& item) const {
  const std::string& text = *catalogue_.text_of(item.path);
  if (item.sort == Sort::scenario) {
    const Document document(text, item.path);
  } else if (item.sort == Sort::rules) {
    proto::RuleFile file;
    file.set_path(item.path);
    file.set_text(text);
    rbbs::parse_rule_file(file);
  } else if (item.sort == Sort::object) {
    kinds_[&item] =
        smartobjects::read_kind(item.path, [&](const Path& path, smartobjects::FileRole) {
          if (const std::string* known = catalogue_.text_of(path.string())) return *known;
          return read_file(root_ / path);
        });
  } else if (!minds_) {
    minds_.emplace(mind_files());
  }
}

const std::optional<Problem>& Checks::problem_of(const Item& item) const {
  const auto [entry, is_new] = problems_.try_emplace(&item);
  try {
    if (is_new) read(item);
  } catch (const InputError& error) {
    // The rule parser's errors name a file without its folder.
    const Path folder = item.sort == Sort::rules ? Path(item.path).parent_path() / "" : "";
    entry->second = problem_in(folder.string() + error.what(), catalogue_);
  }
  return entry->second;
}

const mind::Blueprint* Checks::blueprint_of(const Item& item) const {
  return problem_of(item) ? nullptr : &minds_->blueprints()[minds_->blueprint_named(item.name)];
}

const smartobjects::Kind* Checks::kind_of(const Item& item) const {
  return item.sort != Sort::object || problem_of(item) ? nullptr : &kinds_.at(&item);
}

}  // namespace throng::studio
