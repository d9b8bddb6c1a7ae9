#include "city/import/osm/reader/xml_parser.h"

#include <expat.h>
#include <iconv.h>
#include <osmium/builder/osm_object_builder.hpp>

#include <charconv>
#include <map>
#include <memory>
#include <optional>
#include <utility>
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

  /// The location is invalid unless both coordinates are valid.
  osmium::Location location(std::string_view lat_name = "lat",
                            std::string_view lon_name = "lon") const {
    const auto lat = parse_number((*this)[lat_name]);
    const auto lon = parse_number((*this)[lon_name]);
    if (!lat || !lon || std::abs(*lat) > 90 || std::abs(*lon) > 180) return osmium::Location();
    // libosmium keeps seven decimals. Scaling the double instead would round some halves wrongly.
    return osmium::Location()
        .set_lon(fmt::format("{:.7f}", *lon).c_str())
        .set_lat(fmt::format("{:.7f}", *lat).c_str());
  }

  /// An invalid reference becomes the missing node 0, at which a way is later split.
  osmium::NodeRef node_ref() const {
    const osmium::Location at = location();
    return {id("ref").value_or(at.valid() ? node_id_at(at) : 0), at};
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
  XmlParser(osmium::osm_entity_bits::type wanted, const OsmVisitor& visit)
      : wanted_(wanted), visit_(visit) {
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

  OsmHeader parse(const std::function<std::string()>& read) && {
    std::string part = read();
    if (trim(part).starts_with('{'))
      throw InputError("this is JSON; ask Overpass for XML, with [out:xml]");
    for (;; part = read()) {
      const int size = static_cast<int>(part.size());
      if (XML_Parse(parser_.get(), part.data(), size, part.empty() ? 1 : 0) != XML_STATUS_OK) break;
      if (part.empty()) return std::move(header_);
    }
    const XML_Error error = XML_GetErrorCode(parser_.get());
    throw MalformedXml("{}: not valid OpenStreetMap XML: {}{}", line(),
                       error == XML_ERROR_ABORTED ? stop_cause_ : XML_ErrorString(error),
                       error == XML_ERROR_INVALID_TOKEN
                           ? "; is it saved in the encoding that it declares, or else UTF-8?"
                           : "");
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
    if (header_.warnings.size() < max_warnings || remark_)
      header_.warnings.push_back(fmt::format("line {}: {}", line(), what));
  }

  void open(std::string_view name, const Attributes& attributes) {
    ++depth_;
    if (depth_ == 1 && name != "osm" && name != "osmChange")
      stop(fmt::format("its top-level element is <{}>", name));
    if (depth_ == 1) is_from_overpass_ = attributes["generator"].starts_with("Overpass");
    if (depth_ == 2) open_object(name, attributes);
    if (depth_ == 3 && parent_ != nullptr) add_part(name, attributes);
    if (depth_ == 4 && name == "nd" && open_member_way_)
      member_ways_[*open_member_way_].push_back(attributes.node_ref());
  }

  void open_object(std::string_view name, const Attributes& attributes) {
    if (name == "remark") remark_.emplace();
    if (name == "bounds") {
      header_.bounds.extend(attributes.location("minlat", "minlon"));
      header_.bounds.extend(attributes.location("maxlat", "maxlon"));
    }
    const bool is_deleted = attributes["action"] == "delete" || attributes["visible"] == "false";
    if ((name != "node" && name != "way" && name != "relation") || is_deleted) return;
    const auto id =
        is_from_overpass_ && attributes["id"].empty() ? ++last_new_id_ : attributes.id("id");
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
    if (name == "tag") {
      list<build::TagListBuilder>().add_tag(attributes.text("k"), attributes.text("v"));
    } else if (name == "nd" && std::holds_alternative<build::WayBuilder>(object_)) {
      list<build::WayNodeListBuilder>().add_node_ref(attributes.node_ref());
    } else if (name == "member" && std::holds_alternative<build::RelationBuilder>(object_)) {
      add_member(attributes);
    }
  }

  void add_member(const Attributes& attributes) {
    const std::string_view type = attributes["type"];
    std::optional<std::int64_t> ref = attributes.id("ref");
    if (type == "node" && attributes.location().valid())
      ref = member_nodes_.emplace_back(attributes.node_ref()).ref();
    if (type == "way" && attributes["ref"].empty()) ref = ++last_new_id_;
    if (!ref || (type != "node" && type != "way" && type != "relation")) return;
    if (type == "way" && !member_ways_.contains(*ref)) open_member_way_ = ref;
    list<build::RelationMemberListBuilder>().add_member(osmium::char_to_item_type(type.front()),
                                                        *ref, attributes.text("role"));
  }

  void finish_object() {
    list_.emplace<std::monostate>();
    object_.emplace<std::monostate>();
    parent_ = nullptr;
    for (const osmium::NodeRef& node : std::exchange(member_nodes_, {})) {
      build::NodeBuilder(buffer_).set_id(node.ref()).set_location(node.location());
    }
    for (const auto& [id, nodes] : std::exchange(member_ways_, {})) {
      build::WayBuilder way(buffer_);
      build::WayNodeListBuilder list_of_nodes(way.set_id(id));
      for (const osmium::NodeRef& node : nodes) {
        list_of_nodes.add_node_ref(node);
      }
    }
    buffer_.commit();
    for (const osmium::OSMObject& object : buffer_.select<osmium::OSMObject>()) {
      if ((wanted_ & osmium::osm_entity_bits::from_item_type(object.type())) != 0) visit_(object);
    }
    buffer_.clear();
  }

  void close() {
    if (depth_ == 3) open_member_way_.reset();
    if (depth_-- == 2) finish_object();
    if (remark_)
      warn(fmt::format("the map may be incomplete, since its server remarks: {}", trim(*remark_)));
    remark_.reset();
  }

  static constexpr std::size_t initial_size = 1 << 16;

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  osmium::osm_entity_bits::type wanted_;
  const OsmVisitor& visit_;
  OsmHeader header_;
  osmium::memory::Buffer buffer_{initial_size, osmium::memory::Buffer::auto_grow::yes};
  /// A builder finishes its item when it is destroyed, and a list must finish before its object.
  std::variant<std::monostate, build::NodeBuilder, build::WayBuilder, build::RelationBuilder>
      object_;
  std::variant<std::monostate, build::TagListBuilder, build::WayNodeListBuilder,
               build::RelationMemberListBuilder>
      list_;
  /// The builder in `object_`, or null while an element is skipped.
  build::Builder* parent_ = nullptr;
  /// The geometry that the current relation gives for its members.
  std::vector<osmium::NodeRef> member_nodes_;
  std::map<std::int64_t, std::vector<osmium::NodeRef>> member_ways_;
  std::optional<std::int64_t> open_member_way_;
  /// Overpass leaves out all ids if it is asked to. New ones are far above OpenStreetMap's.
  bool is_from_overpass_ = false;
  std::int64_t last_new_id_ = 1'000'000'000'000'000;
  int depth_ = 0;
  std::optional<std::string> remark_;
  std::string stop_cause_;
};

}  // namespace

OsmHeader parse_osm_xml(const std::function<std::string()>& read,
                        osmium::osm_entity_bits::type wanted, const OsmVisitor& visit) {
  return XmlParser(wanted, visit).parse(read);
}

}  // namespace throng::city
