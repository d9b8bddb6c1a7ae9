#include "city/import/osm/reader/osm_source.h"

#include <bzlib.h>
#include <fcntl.h>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>

#include "city/import/osm/reader/xml_parser.h"

namespace throng::city {
namespace {

constexpr std::size_t chunk_size = 1 << 20;

/// Decompresses all the streams of a file, such as pbzip2 and lbzip2 write. libosmium's reader
/// loses those that start in the file's last few kilobytes.
class Bzip2File {
 public:
  explicit Bzip2File(const Path& path) : file_(path, O_RDONLY) {}
  Bzip2File(const Bzip2File&) = delete;
  Bzip2File& operator=(const Bzip2File&) = delete;
  ~Bzip2File() { BZ2_bzDecompressEnd(&stream_); }

  std::string read() {
    std::string text(chunk_size, '\0');
    stream_.next_out = text.data();
    stream_.avail_out = chunk_size;
    while (stream_.avail_out == chunk_size) {
      if (stream_.avail_in == 0) {
        input_ = file_.read(chunk_size);
        stream_.next_in = input_.data();
        stream_.avail_in = static_cast<unsigned>(input_.size());
      }
      if (stream_.state == nullptr && input_.empty()) break;
      if (stream_.state == nullptr && BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK)
        throw std::bad_alloc();
      const int status = BZ2_bzDecompress(&stream_);
      if (status == BZ_STREAM_END) {
        BZ2_bzDecompressEnd(&stream_);
      } else if (status != BZ_OK) {
        throw InputError("not a valid map: its bzip2 data is damaged");
      } else if (input_.empty() && stream_.avail_out == chunk_size) {
        throw InputError("not a valid map: its bzip2 data is cut short");
      }
    }
    text.resize(chunk_size - stream_.avail_out);
    return text;
  }

 private:
  File file_;
  std::string input_;
  bz_stream stream_{};
};

OsmHeader read_pbf(const Path& path, osmium::osm_entity_bits::type wanted,
                   const OsmVisitor& visit) {
  // libosmium would take a relative name such as `http:x.pbf` for an address.
  osmium::io::Reader reader(osmium::io::File(std::filesystem::absolute(path).string(), "pbf"),
                            wanted);
  OsmHeader header{reader.header().joined_boxes()};
  while (const osmium::memory::Buffer buffer = reader.read()) {
    for (const osmium::OSMObject& object : buffer.select<osmium::OSMObject>()) {
      if (object.visible()) visit(object);
    }
  }
  reader.close();
  return header;
}

}  // namespace

OsmSource osm_file_source(const Path& path, const char* format) {
  return [=](osmium::osm_entity_bits::type wanted, const OsmVisitor& visit) {
    const std::string_view name = format;
    if (name == "pbf") return read_pbf(path, wanted, visit);
    if (name == "osm.bz2") {
      Bzip2File file(path);
      return parse_osm_xml([&] { return file.read(); }, wanted, visit);
    }
    if (name == "osm.gz") {
      osmium::io::GzipDecompressor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
      const auto read = [&] {
        std::string text = file.read();
        if (text.empty()) file.close();  // This reports a file that is cut short.
        return text;
      };
      return parse_osm_xml(read, wanted, visit);
    }
    File file(path, O_RDONLY);
    return parse_osm_xml([&] { return file.read(chunk_size); }, wanted, visit);
  };
}

OsmSource osm_text_source(std::string_view xml) {
  return [xml](osmium::osm_entity_bits::type wanted, const OsmVisitor& visit) {
    std::string_view rest = xml;
    const auto read = [&] {
      std::string text(rest.substr(0, chunk_size));
      rest.remove_prefix(text.size());
      return text;
    };
    return parse_osm_xml(read, wanted, visit);
  };
}

osmium::object_id_type node_id_at(osmium::Location location) {
  constexpr std::int64_t half_turn = 1'800'000'000;
  // This is far below the negative ids that editors give to new nodes.
  constexpr std::int64_t first_id = -1'000'000'000'000'000'000;
  return first_id - (location.x() + half_turn) * (half_turn + 1) - (location.y() + half_turn / 2);
}

}  // namespace throng::city
