#pragma once

// Stored state is a set of sections. Each has a name, a version, a schema and encoded data. The
// data of all sections comes first, so that it can be streamed. An index follows, then its size.

#include "base/bytes.h"
#include "base/fields.h"
#include "base/file_formats.h"
#include "base/schema.h"
#include "base/section_reader.h"

namespace throng::inline base {

struct SectionEntry {
  std::string name;
  std::uint32_t version = 0;
  std::string schema;
  std::uint64_t size = 0;

  THRONG_FIELDS(name, version, schema, size);
};

class StateWriter {
 public:
  explicit StateWriter(ArchiveWriter::Sink sink);
  StateWriter(const StateWriter&) = delete;
  StateWriter& operator=(const StateWriter&) = delete;
  ~StateWriter() = default;

  template <class T>
  void write(const Section& section, const T& value) {
    archive_.write(value);
    end_section(section, schema_of<T>());
  }
  /// For a list that is not in memory as one. `for_each` calls its argument with each item.
  template <class Item>
  void write_list(const Section& section, std::size_t count, const auto& for_each) {
    archive_.write(static_cast<std::uint32_t>(count));
    for_each([this](const Item& item) { archive_.write(item); });
    end_section(section, schema_of<std::vector<Item>>());
  }
  void write_encoded(const Section& section, const std::string& schema, std::string_view bytes);
  /// Writes the index. Call this last.
  void finish();

  /// The names of the hashed sections, each with the hash of its data.
  const std::vector<std::pair<std::string, std::uint64_t>>& hashes() const { return hashes_; }

 private:
  void end_section(const Section& section, const std::string& schema);

  ArchiveWriter::Sink sink_;
  ArchiveWriter archive_;
  Hasher hasher_;
  std::uint64_t size_ = 0;
  std::vector<SectionEntry> index_;
  std::vector<std::pair<std::string, std::uint64_t>> hashes_;
};

/// Reads sections in any order. A section or a field that is not stored keeps its default. All
/// functions throw InputError, which is a NewerVersion for a section of a later version.
class StateReader {
 public:
  struct Stored {
    SectionEntry entry;
    std::string_view data;
    bool is_read = false;
  };

  /// The bytes must outlive the reader.
  explicit StateReader(std::string_view bytes);

  template <class T>
  void read(const Section& section, T& value) {
    decode(section, schema_of<T>(), [&](SectionReader& reader) { reader.read(value); });
  }
  template <class T>
  T read(const Section& section) {
    T value{};
    read(section, value);
    return value;
  }
  template <class Item>
  void read_list(const Section& section, const auto& take) {
    decode(section, schema_of<std::vector<Item>>(), [&](SectionReader& reader) {
      reader.read_items(reader.next<std::uint32_t>(), [&] { take(reader.next<Item>()); });
    });
  }
  /// Refuses the state unless each valid id of this type that has been read so far is below
  /// `count`. `row` says what such an id stands for.
  template <class Key>
  void require_ids_below(std::size_t count, std::string_view row) const {
    if (const std::size_t end = ids_.end_of(typeid(Key)); end > count)
      throw InputError("stored data refers to {} {}, which does not exist", row, end - 1);
  }
  /// Refuses the state if a section has not been read, because its data would be lost.
  void require_all_read() const;
  const auto& sections() const { return sections_; }

 private:
  void decode(const Section& section, const std::string& schema,
              const std::function<void(SectionReader&)>& read);

  std::map<std::string, Stored, std::less<>> sections_;
  IdExtents ids_;
};

/// Returns the sections that `write` adds, as bytes.
std::string encode_sections(const std::function<void(StateWriter&)>& write);

/// A blob is one value in one section, for a file or for a `bytes` field of a message.
std::string to_blob(const Section& section, const auto& value) {
  return encode_sections([&](StateWriter& state) { state.write(section, value); });
}

template <class T>
T from_blob(const Section& section, std::string_view blob) {
  StateReader state(blob);
  T value = state.read<T>(section);
  state.require_all_read();
  return value;
}

}  // namespace throng::inline base
