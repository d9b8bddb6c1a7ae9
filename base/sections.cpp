#include "base/sections.h"

#include <algorithm>

#include "base/check.h"

namespace throng::inline base {

StateWriter::StateWriter(ArchiveWriter::Sink sink)
    : sink_(std::move(sink)), archive_([this](std::string_view bytes) {
        hasher_.add(bytes);
        size_ += bytes.size();
        sink_(bytes);
      }) {}

void StateWriter::write_encoded(const Section& section, const std::string& schema,
                                std::string_view bytes) {
  archive_.append(bytes);
  end_section(section, schema);
}

void StateWriter::end_section(const Section& section, const std::string& schema) {
  THRONG_ASSERT(std::ranges::count(index_, section.name, &SectionEntry::name) == 0);
  archive_.flush();
  index_.push_back({std::string(section.name), section.version, schema, std::exchange(size_, 0)});
  if (section.is_hashed) hashes_.emplace_back(section.name, hasher_.hash());
  hasher_ = Hasher();
}

void StateWriter::finish() {
  const std::string index = to_bytes(index_);
  sink_(index + to_bytes(static_cast<std::uint32_t>(index.size())));
}

StateReader::StateReader(std::string_view bytes) {
  const auto take_last = [&](std::size_t count) {
    if (count > bytes.size()) throw InputError("stored data ends too early");
    const std::string_view last = bytes.substr(bytes.size() - count);
    bytes.remove_suffix(count);
    return last;
  };
  const auto index_size = from_bytes<std::uint32_t>(take_last(sizeof(std::uint32_t)));
  const auto index = from_bytes<std::vector<SectionEntry>>(take_last(index_size));
  if (index.empty()) throw InputError("stored data has no sections");
  ArchiveReader data(bytes);
  for (const SectionEntry& entry : index) {
    sections_[entry.name] = {entry, data.take(entry.size)};
  }
}

void StateReader::decode(const Section& section, const std::string& schema,
                         const std::function<void(ArchiveReader&)>& read) {
  const auto found = sections_.find(section.name);
  if (found == sections_.end()) return;
  auto& [entry, data, is_read] = found->second;
  is_read = true;
  const std::string what = fmt::format("the stored section \"{}\"", section.name);
  if (entry.version > section.version) throw NewerVersion(what, entry.version, section.version);
  try {
    if (entry.version < section.version) throw InputError("its version cannot be converted");
    std::optional<std::string> matched;
    if (entry.schema != schema) matched = match_fields(data, Schema(entry.schema), Schema(schema));
    ArchiveReader archive(matched ? *matched : data, matched.has_value());
    read(archive);
    if (!archive.rest().empty()) throw InputError("it is longer than its content");
  } catch (const NewerVersion&) {
    throw;
  } catch (const InputError& error) {
    throw InputError("{}: {}", what, error.what());
  }
}

void StateReader::require_all_read() const {
  for (const auto& [name, stored] : sections_) {
    if (!stored.is_read)
      throw InputError("the stored section \"{}\" is unknown, so a newer Throng wrote it", name);
  }
}

std::string encode_sections(const std::function<void(StateWriter&)>& write) {
  std::string bytes;
  StateWriter state([&](std::string_view piece) { bytes += piece; });
  write(state);
  state.finish();
  return bytes;
}

}  // namespace throng::inline base
