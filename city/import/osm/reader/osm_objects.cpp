#include "city/import/osm/reader/osm_objects.h"

#include <expat.h>
#include <fcntl.h>
#include <iconv.h>
#include <osmium/builder/osm_object_builder.hpp>
#include <osmium/io/bzip2_compression.hpp>
#include <osmium/io/gzip_compression.hpp>
#include <osmium/io/pbf_input.hpp>

#include <charconv>
#include <memory>
#include <variant>

#include "base/text.h"

namespace throng::city {
namespace {

namespace build = osmium::builder;

struct Attributes {
  const char** pairs;

  /// Returns an empty string if the attribute is absent.
  std::string_view operator[](std::string_view name) const {
    for (const char** pair = pairs; *pair != nullptr; pair += 2) {
      if (name == pair[0]) return pair[1];
    }
    return {};
  }

  std::optional<std::int64_t> id(std::string_view name) const {
    const std::string_view text = trim((*this)[name]);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_whole = error == std::errc{} && end == text.data() + text.size();
    return is_whole && value != INT64_MIN && value != INT64_MAX ? std::optional(value)
                                                                : std::nullopt;
  }

  /// The location is invalid unless both `lat` and `lon` are valid.
  osmium::Location location() const {
    const auto lat = parse_number((*this)["lat"]);
    const auto lon = parse_number((*this)["lon"]);
    if (!lat || !lon || std::abs(*lat) > 90 || std::abs(*lon) > 180) return osmium::Location();
    // libosmium keeps seven decimals. Scaling the double instead would round some halves wrongly.
    return osmium::Location()
        .set_lon(fmt::format("{:.7f}", *lon).c_str())
        .set_lat(fmt::format("{:.7f}", *lat).c_str());
  }

  /// Returns a value on one line, cut to a length that libosmium accepts.
  std::string text(std::string_view name) const {
    constexpr std::size_t max_length = 1000;
    std::string value((*this)[name].substr(0, max_length));
    value.resize(valid_utf8_length(value));
    value = with_line_feeds(value);
    std::ranges::replace_if(
        value, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    return value;
  }
};

/// Lets expat read any single-byte encoding that iconv knows.
int describe_encoding(void*, const char* name, XML_Encoding* encoding) {
  iconv_t converter = iconv_open("UTF-32LE", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return XML_STATUS_ERROR;
  for (int byte = 0; byte < 256; ++byte) {
    char letter = static_cast<char>(byte);
    std::int32_t code = -1;
    char* from = &letter;
    char* to = reinterpret_cast<char*>(&code);
    std::size_t from_size = 1;
    std::size_t to_size = sizeof code;
    iconv(converter, &from, &from_size, &to, &to_size);
    encoding->map[byte] = code;
  }
  iconv_close(converter);
  return XML_STATUS_OK;
}

/// libosmium's own parser rejects a whole file for one odd timestamp, coordinate or element, and
/// keeps objects deleted in JOSM.
class XmlParser {
 public:
  explicit XmlParser(std::vector<std::string>& warnings) : warnings_(warnings) {
    XML_SetUserData(parser_.get(), this);
    XML_SetUnknownEncodingHandler(parser_.get(), describe_encoding, nullptr);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** pairs) {
          static_cast<XmlParser*>(self)->open(name, Attributes{pairs});
        },
        [](void* self, const char*) { static_cast<XmlParser*>(self)->close(); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      if (auto& remark = static_cast<XmlParser*>(self)->remark_) remark->append(text, size);
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
      static_cast<XmlParser*>(self)->stop("it declares entities");
    });
  }

  osmium::memory::Buffer parse(std::string_view xml) && {
    constexpr std::size_t chunk_size = 1 << 24;
    if (trim(xml).starts_with('{'))
      throw InputError("this is JSON; ask Overpass for XML, with [out:xml]");
    for (std::size_t at = 0; at <= xml.size(); at += chunk_size) {
      const std::string_view part = xml.substr(at, chunk_size);
      const bool is_last = part.size() < chunk_size;
      const int size = static_cast<int>(part.size());
      // NOLINTNEXTLINE(*-data-usage): the size is passed too
      if (XML_Parse(parser_.get(), part.data(), size, is_last ? 1 : 0) == XML_STATUS_OK) continue;
      const XML_Error error = XML_GetErrorCode(parser_.get());
      throw MalformedXml("{}: not valid OpenStreetMap XML: {}{}", line(),
                         error == XML_ERROR_ABORTED ? stop_cause_ : XML_ErrorString(error),
                         error == XML_ERROR_INVALID_TOKEN
                             ? "; is it saved in the encoding that it declares, or else UTF-8?"
                             : "");
    }
    return std::move(buffer_);
  }

 private:
  std::uint64_t line() const {
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return XML_GetCurrentLineNumber64(parser_.get());
#else
    return XML_GetCurrentLineNumber(parser_.get());
#endif
  }

  void stop(std::string cause) {
    stop_cause_ = std::move(cause);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void warn(std::string_view what) {
    constexpr std::size_t max_warnings = 10;
    if (warnings_.size() < max_warnings || remark_)
      warnings_.push_back(fmt::format("line {}: {}", line(), what));
  }

  void open(std::string_view name, const Attributes& attributes) {
    ++depth_;
    if (depth_ == 1 && name != "osm" && name != "osmChange")
      stop(fmt::format("its top-level element is <{}>", name));
    if (depth_ == 2) open_object(name, attributes);
    if (depth_ == 3 && parent_ != nullptr) add_part(name, attributes);
  }

  void open_object(std::string_view name, const Attributes& attributes) {
    if (name == "remark") remark_.emplace();
    const bool is_deleted = attributes["action"] == "delete" || attributes["visible"] == "false";
    if ((name != "node" && name != "way" && name != "relation") || is_deleted) return;
    const auto id = attributes.id("id");
    if (!id) return warn(fmt::format("a {} without a proper id is left out", name));
    if (name == "way") {
      parent_ = &object_.emplace<build::WayBuilder>(buffer_).set_id(*id);
    } else if (name == "relation") {
      parent_ = &object_.emplace<build::RelationBuilder>(buffer_).set_id(*id);
    } else if (const osmium::Location at = attributes.location(); at.valid()) {
      parent_ = &object_.emplace<build::NodeBuilder>(buffer_).set_id(*id).set_location(at);
    } else {
      warn(fmt::format("node {} has no proper lat and lon, and is left out", *id));
    }
  }

  /// Continues the object's current list if it is of this type, or else starts one.
  template <class List>
  List& list() {
    List* current = std::get_if<List>(&list_);
    return current != nullptr ? *current : list_.emplace<List>(*parent_);
  }

  void add_part(std::string_view name, const Attributes& attributes) {
    const auto ref = attributes.id("ref");
    const std::string_view type = attributes["type"];
    if (name == "tag") {
      list<build::TagListBuilder>().add_tag(attributes.text("k"), attributes.text("v"));
    } else if (name == "nd" && std::holds_alternative<build::WayBuilder>(object_)) {
      // An invalid reference becomes the missing node 0, at which the way is later split.
      list<build::WayNodeListBuilder>().add_node_ref(ref.value_or(0), attributes.location());
    } else if (name == "member" && std::holds_alternative<build::RelationBuilder>(object_) && ref &&
               (type == "node" || type == "way" || type == "relation")) {
      list<build::RelationMemberListBuilder>().add_member(osmium::char_to_item_type(type.front()),
                                                          *ref, attributes.text("role"));
    }
  }

  void close() {
    if (depth_-- == 2) {
      list_.emplace<std::monostate>();
      object_.emplace<std::monostate>();
      parent_ = nullptr;
      buffer_.commit();
    }
    if (remark_)
      warn(fmt::format("the map may be incomplete, since its server remarks: {}", trim(*remark_)));
    remark_.reset();
  }

  static constexpr std::size_t initial_size = 1 << 16;

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::vector<std::string>& warnings_;
  osmium::memory::Buffer buffer_{initial_size, osmium::memory::Buffer::auto_grow::yes};
  /// A builder finishes its item when it is destroyed, and a list must finish before its object.
  std::variant<std::monostate, build::NodeBuilder, build::WayBuilder, build::RelationBuilder>
      object_;
  std::variant<std::monostate, build::TagListBuilder, build::WayNodeListBuilder,
               build::RelationMemberListBuilder>
      list_;
  /// The builder in `object_`, or null while an element is skipped.
  build::Builder* parent_ = nullptr;
  int depth_ = 0;
  std::optional<std::string> remark_;
  std::string stop_cause_;
};

}  // namespace

std::string read_map_bytes(const Path& path, const char* format) {
  const osmium::io::file_compression compression = osmium::io::File("", format).compression();
  if (compression == osmium::io::file_compression::none) return read_file(path);
  const auto decompressor = osmium::io::CompressionFactory::instance().create_decompressor(
      compression, open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  for (std::string more = decompressor->read(); !more.empty(); more = decompressor->read()) {
    bytes += more;
  }
  decompressor->close();
  return bytes;
}

OsmObjects::OsmObjects(std::string_view bytes, const char* format,
                       const std::optional<GeoBounds>& within)
    : bbox(within) {
  buffer = std::string_view(format) == "pbf"
               ? osmium::io::read_file(osmium::io::File(bytes.data(), bytes.size(), format),
                                       osmium::osm_entity_bits::nwr)
               : XmlParser(warnings).parse(bytes);
  // Overpass can output an object a second time, as a skeleton without its tags.
  const auto keep = [&](auto& by_id, auto& object) {
    if (object.visible() && (!object.tags().empty() || !by_id.contains(object.id())))
      by_id[object.id()] = &object;
  };
  for (const osmium::Node& node : buffer.select<osmium::Node>()) {
    if (!node.visible() || !location_of({node.id(), node.location()}).valid()) continue;
    locations[node.id()] = node.location();
    if (!node.tags().empty()) tagged_nodes[node.id()] = &node;
  }
  for (osmium::Way& way : buffer.select<osmium::Way>()) {
    keep(ways, way);
  }
  for (const osmium::Relation& relation : buffer.select<osmium::Relation>()) {
    keep(relations, relation);
  }
}

osmium::Location OsmObjects::location_of(const osmium::NodeRef& node) const {
  const auto found = locations.find(node.ref());
  const osmium::Location at = found == locations.end() ? node.location() : found->second;
  const bool is_inside =
      at.valid() &&
      (!bbox || (bbox->south_west.lon <= at.lon() && at.lon() <= bbox->north_east.lon &&
                 bbox->south_west.lat <= at.lat() && at.lat() <= bbox->north_east.lat));
  return is_inside ? at : osmium::Location();
}

}  // namespace throng::city
