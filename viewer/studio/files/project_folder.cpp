#include "viewer/studio/files/project_folder.h"

#include "base/error.h"
#include "base/text.h"

namespace throng::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

bool is_editable(const Path& path) {
  const std::string extension = fold(path.extension().string());
  return extension == ".toml" || extension == ".lua" || extension == ".rules";
}

/// Encodes `text` with the byte order mark and the line endings that `earlier` has.
std::string encoded_like(const std::string& text, std::string_view earlier) {
  std::string bytes(earlier.starts_with(byte_order_mark) ? byte_order_mark : "");
  const bool has_returns = earlier.find('\r') != std::string_view::npos;
  for (const char byte : text) {
    if (byte == '\n' && has_returns) bytes += '\r';
    bytes += byte;
  }
  return bytes;
}

Path conflict_path_for(const Path& path) {
  Path name = path.string() + ".mine";
  for (int number = 2; fs::exists(name); ++number) {
    name = fmt::format("{}.mine{}", path.string(), number);
  }
  return name;
}

}  // namespace

ProjectFolder::ProjectFolder(const Path& root) : root_(fs::absolute(root).lexically_normal()) {
  if (!fs::is_directory(root_)) throw InputError("{}: is not a folder", root.string());
  scan();
  reload();
}

std::vector<std::string> ProjectFolder::paths() const {
  std::vector<std::string> all;
  for (const auto& [path, file] : files_) {
    if (file.text) all.push_back(path);
  }
  return all;
}

const std::string* ProjectFolder::text_of(const std::string& path) const {
  const TextFile* file = find_in(files_, path);
  return file != nullptr && file->text ? &*file->text : nullptr;
}

void ProjectFolder::apply(const Texts& texts, Step& step) {
  for (const auto& [path, text] : texts) {
    TextFile& file = files_[path];
    step.before.try_emplace(path, file.text);
    step.after[path] = file.text = text;
    file.is_saved = false;
  }
  ++version_;
}

void ProjectFolder::change(const std::string& label, const Texts& texts) {
  constexpr std::size_t max_undo_steps = 1000;
  for (const auto& [path, text] : texts) {
    if (files_[path].is_unreadable)
      throw InputError("{}: is there already, but cannot be read", path);
  }
  const auto is_same = [&](const auto& any) { return files_[any.first].text == any.second; };
  if (std::ranges::all_of(texts, is_same)) return;
  if (!std::exchange(is_step_open_, true) || next_undo() != label) undo_stack_.push_back({label});
  if (undo_stack_.size() > max_undo_steps) undo_stack_.erase(undo_stack_.begin());
  redo_stack_.clear();
  apply(texts, undo_stack_.back());
}

void ProjectFolder::amend(const Texts& texts) {
  Step none;
  apply(texts, undo_stack_.empty() ? none : undo_stack_.back());
}

void ProjectFolder::move_step(std::vector<Step>& from, std::vector<Step>& to) {
  if (from.empty()) return;
  reload();
  end_step();
  const Step step = std::move(from.back());
  from.pop_back();
  for (const auto& [path, text] : step.after) {
    if (files_[path].text != text || files_[path].is_unreadable)
      return notices_.push_back(
          fmt::format("{} has been changed outside since \"{}\", so that step is passed over", path,
                      step.label));
  }
  apply(step.before, to.emplace_back(Step{step.label}));
}

// New files are written first and removals done last, so that an interrupted rename loses nothing.
void ProjectFolder::save() {
  const auto phase_of = [](const TextFile& file) { return !file.on_disk ? 0 : file.text ? 1 : 2; };
  bool has_failed = false;
  for (const int phase : {0, 1, 2}) {
    for (auto& [path, file] : files_) {
      if (file.is_saved || phase_of(file) != phase || (has_failed && !file.text)) continue;
      try {
        if (!read_from_disk(path, file)) write(path, file);
      } catch (const std::exception& error) {
        notices_.push_back(fmt::format("Not saved yet: {}", error.what()));
        has_failed = true;
      }
    }
  }
}

void ProjectFolder::write(const std::string& path, TextFile& file) {
  const Path target = root_ / path;
  if (file.text) {
    std::string bytes = encoded_like(*file.text, file.on_disk.value_or(""));
    fs::create_directories(target.parent_path());
    if (bytes != file.on_disk) write_file_atomically(fs::weakly_canonical(target), bytes);
    file.on_disk = std::move(bytes);
  } else {
    fs::remove(target);
    file.on_disk.reset();
  }
  file.is_saved = true;
}

bool ProjectFolder::read_from_disk(const std::string& path, TextFile& file) {
  const Path source = root_ / path;
  if (size_or_zero(source) > max_file_size)
    throw InputError("{}: the studio edits files of up to {} MiB", path, max_file_size >> 20);
  auto bytes = fs::exists(source) ? std::optional(read_file(source)) : std::nullopt;
  if (bytes == file.on_disk && !file.is_unreadable) return false;
  if (!file.is_saved && file.text) {
    const Path conflict_path = conflict_path_for(source);
    write_file_atomically(conflict_path, *file.text);
    notices_.push_back(
        fmt::format("{} was changed outside as well. That stays, and your version is {}", path,
                    conflict_path.filename().string()));
  } else if (file.on_disk) {
    notices_.push_back(fmt::format("{} was {} outside", path, bytes ? "changed" : "removed"));
  }
  ++version_;
  file = {.on_disk = std::move(bytes), .stamp = file.stamp, .is_unreadable = true};
  if (file.on_disk) file.text = decode_text(*file.on_disk, path);
  file.is_unreadable = false;
  return true;
}

std::set<std::string> ProjectFolder::scan() {
  std::set<std::string> texts;
  std::set<std::string> assets;
  std::size_t seen = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator
           next(root_, fs::directory_options::skip_permission_denied, error),
       end;
       !error && next != end; next.increment(error)) {
    if (++seen > max_entries)
      throw InputError("{}: holds over {} files; give the studio a folder of its own",
                       root_.string(), max_entries);
    const std::string name = next->path().filename().string();
    const std::string path = next->path().lexically_relative(root_).string();
    std::error_code has_gone;
    if (name.starts_with('.') || name == "runs" || valid_utf8_length(name) < name.size()) {
      next.disable_recursion_pending();
    } else if (next->is_regular_file(has_gone)) {
      (is_editable(path) ? texts : assets).insert(path);
    }
  }
  if (std::exchange(assets_, assets) != assets) ++version_;
  return texts;
}

void ProjectFolder::reload() {
  try {
    for (const std::string& path : scan()) {
      files_[path];
    }
  } catch (const InputError& error) {
    notices_.emplace_back(error.what());
  }
  for (auto& [path, file] : files_) {
    std::error_code missing;
    const std::pair stamp{fs::last_write_time(root_ / path, missing), size_or_zero(root_ / path)};
    if (std::exchange(file.stamp, stamp) == stamp) continue;
    try {
      read_from_disk(path, file);
    } catch (const std::exception& error) {
      if (file.is_saved) file = {.stamp = stamp, .is_unreadable = true};
      notices_.emplace_back(error.what());
      ++version_;
    }
  }
}

}  // namespace throng::studio
