#include "base/sections.h"

#include <algorithm>

#include "base/check.h"
#include "base/untrusted.h"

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
                         const std::function<void(SectionReader&)>& read) {
  const auto found = sections_.find(section.name);
  if (found == sections_.end()) return;
  Stored& stored = found->second;
  stored.is_read = true;
  const std::string what = fmt::format("the stored section \"{}\"", section.name);
  if (stored.entry.version > section.version)
    throw NewerVersion(what, stored.entry.version, section.version);
  read_untrusted(what, [&] {
    if (stored.entry.version < section.version) throw InputError("its version cannot be converted");
    std::optional<std::string> matched;
    if (stored.entry.schema != schema)
      matched = match_fields(stored.data, Schema(stored.entry.schema), Schema(schema));
    SectionReader reader(section, matched ? *matched : stored.data, matched.has_value(), ids_);
    read(reader);
    if (!reader.rest().empty()) throw InputError("it is longer than its content");
  });
}

void StateReader::require_all_read() const {
  for (const auto& [name, stored] : sections_) {
    if (!stored.is_read)
      throw NewerVersion(fmt::format("the stored section \"{}\" is unknown", name));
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
