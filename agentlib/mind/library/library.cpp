#include "agentlib/mind/library/library.h"

#include "agentlib/mind/library/part_reader.h"
#include "agentlib/mind/library/script_names.h"
#include "base/name_lookup.h"
#include "base/stored_layout.h"

namespace throng::mind {
namespace {

constexpr std::array<std::string_view, 6> sorts_of_part{"domain",    "generator", "process",
                                                        "behaviour", "demon",     "blueprint"};

std::string read_part_file(const Path& path) {
  constexpr std::uint64_t max_bytes = 1 << 20;
  require_utf8(path);
  if (size_or_zero(path) > max_bytes)
    throw InputError("{}: a mind's file can have at most {} MiB", path.string(), max_bytes >> 20);
  return read_file(path);
}

}  // namespace

std::string sort_of_file(const Path& path) {
  const std::string extension = fold(path.stem().extension().string());
  return extension == ".behavior" ? "behaviour" : extension.substr(extension.empty() ? 0 : 1);
}

bool is_part_file(const Path& path) {
  return fold(path.extension().string()) == ".toml" &&
         std::ranges::count(sorts_of_part, sort_of_file(path)) > 0;
}

std::vector<SourceFile> stock_files() {
  std::vector<SourceFile> files{
#include "stock_minds.inc"
  };
  for (SourceFile& file : files) {
    file.path.insert(0, stock_folder);
  }
  return files;
}

std::vector<SourceFile> load_part(const Path& path) {
  if (!is_part_file(path)) {
    throw InputError(
        "{}: the file of a mind's part is named NAME.SORT.toml, where SORT is domain, generator, "
        "process, behaviour, demon or blueprint",
        path.string());
  }
  std::vector<SourceFile> files{{path.string(), read_part_file(path)}};
  const toml::table document = parse_toml(files.front().bytes, path);
  for (const auto& [key, value] : TomlValue(document, "").entries()) {
    if (fold(key) != "script") continue;
    const Path script = script_path(path, value);
    files.push_back({script.string(), value.with_location([&] { return read_part_file(script); })});
  }
  return files;
}

Library::Library(std::span<const SourceFile> files)
    : sandbox_(std::make_unique<script::Sandbox>(script_methods())) {
  const auto load = [&](const Path& path) -> const std::string& {
    const auto found = std::ranges::find(files, path.string(), &SourceFile::path);
    if (found == files.end()) throw InputError("the run has no file {}", path.string());
    return found->bytes;
  };
  Parts parts;
  for (const SourceFile& file : files) {
    if (is_part_file(file.path))
      read_part({file.path, load, *sandbox_}, sort_of_file(file.path), parts);
  }
  for (const Domain& domain : parts.domains) {
    attributes_.insert(attributes_.end(), domain.attributes.begin(), domain.attributes.end());
  }
  parts.attributes = attributes_;
  blueprints_ = assemble_blueprints(parts);
}

BlueprintId Library::blueprint_named(std::string_view name) const {
  return {require_index(std::span(blueprints_.begin(), blueprints_.end()), name, "blueprint")};
}

std::set<std::string> Library::events() const {
  std::set<std::string> names;
  for (const Blueprint& blueprint : blueprints_) {
    for (const Generator& generator : blueprint.generators) {
      if (generator.sense == Generator::Sense::events) names.insert(generator.what);
    }
  }
  return names;
}

std::string Library::layout() const {
  std::string text = names_in(attributes_, blueprints_);
  for (const Blueprint& blueprint : blueprints_) {
    text +=
        names_in(blueprint.attributes, blueprint.variables, blueprint.generators, blueprint.demons);
    for (const Behaviour& behaviour : blueprint.behaviours) {
      text += fmt::format("{} #{}:{}", behaviour.name, behaviour.script.value,
                          names_in(behaviour.states));
    }
  }
  return text;
}

std::optional<Index> find_attribute(std::span<const AttributeKind> attributes,
                                    std::string_view name) {
  const auto whole = std::ranges::find(attributes, name, &AttributeKind::name);
  if (whole != attributes.end()) return whole - attributes.begin();
  const auto has_suffix = [](std::string_view path, std::string_view end) {
    return path == end || (path.ends_with(end) && path[path.size() - end.size() - 1] == '/');
  };
  // Folding is slow, and scripts seldom need it.
  for (const bool folds : {false, true}) {
    const std::string wanted = folds ? fold(name) : std::string(name);
    std::optional<Index> found;
    for (Index index = 0; index < attributes.size(); ++index) {
      const std::string& path = attributes[index].name;
      if (!(folds ? has_suffix(fold(path), wanted) : has_suffix(path, wanted))) continue;
      if (found) throw InputError("\"{}\" can be {} or {}", name, attributes[*found].name, path);
      found = index;
    }
    if (found) return found;
  }
  return std::nullopt;
}

Index require_attribute(std::span<const AttributeKind> attributes, std::string_view name) {
  if (const auto index = find_attribute(attributes, name)) return *index;
  const bool is_whole = name.find('/') != std::string_view::npos;
  std::vector<std::string_view> known;
  known.reserve(attributes.size());
  for (const AttributeKind& kind : attributes) {
    known.push_back(std::string_view(kind.name).substr(is_whole ? 0 : kind.name.rfind('/') + 1));
  }
  throw_unknown_name("attribute", name, known);
}

}  // namespace throng::mind
