#include "city/import/osm/reader/tidy_xml.h"

#include <expat.h>
#include <iconv.h>

#include <charconv>
#include <memory>

#include "base/text.h"

namespace throng::city {
namespace {

class Attributes {
 public:
  explicit Attributes(const char** pairs) : pairs_(pairs) {}

  /// Returns an empty string if the attribute is absent.
  std::string_view operator[](std::string_view name) const {
    for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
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

  /// Returns `lat` and `lon` as XML attributes, or an empty string unless both are valid.
  std::string location() const {
    const auto lat = parse_number((*this)["lat"]);
    const auto lon = parse_number((*this)["lon"]);
    if (!lat || !lon || std::abs(*lat) > 90 || std::abs(*lon) > 180) return "";
    return fmt::format(R"( lat="{:.7f}" lon="{:.7f}")", *lat, *lon);
  }

 private:
  const char** pairs_;
};

/// Escapes text for XML, and truncates it to a length that libosmium accepts.
std::string escaped(std::string_view text) {
  constexpr std::size_t max_length = 1000;
  text = text.substr(0, max_length);
  std::string result;
  for (const char letter : text.substr(0, valid_utf8_length(text))) {
    if (letter == '&' || letter == '<' || letter == '"') {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      result += letter;
    }
  }
  return result;
}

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

class XmlTidier {
 public:
  XmlTidier() {
    XML_SetUserData(parser_.get(), this);
    XML_SetUnknownEncodingHandler(parser_.get(), describe_encoding, nullptr);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** pairs) {
          static_cast<XmlTidier*>(self)->open(name, Attributes(pairs));
        },
        [](void* self, const char*) { static_cast<XmlTidier*>(self)->close(); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      if (auto& remark = static_cast<XmlTidier*>(self)->remark_) remark->append(text, size);
    });
    XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
      XML_StopParser(static_cast<XmlTidier*>(self)->parser_.get(), XML_FALSE);
    });
  }

  TidyXml tidy(std::string_view xml) && {
    constexpr std::size_t chunk_size = 1 << 24;
    if (trim(xml).starts_with('{'))
      throw InputError("this is JSON; ask Overpass for XML, with [out:xml]");
    for (std::size_t at = 0; at < xml.size(); at += chunk_size) {
      const std::string_view part = xml.substr(at, chunk_size);
      const bool is_last = at + chunk_size >= xml.size();
      if (XML_Parse(parser_.get(), part.data(), static_cast<int>(part.size()),
                    static_cast<int>(is_last)) != XML_STATUS_OK)
        fail();
    }
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail() const {
    const XML_Error error = XML_GetErrorCode(parser_.get());
    throw MalformedXml("{}: not valid OpenStreetMap XML: {}{}",
                       XML_GetCurrentLineNumber(parser_.get()),
                       error == XML_ERROR_ABORTED ? "it declares entities" : XML_ErrorString(error),
                       error == XML_ERROR_INVALID_TOKEN
                           ? "; is it saved in the encoding that it declares, or else UTF-8?"
                           : "");
  }

  void warn(std::string_view what) {
    constexpr std::size_t max_warnings = 10;
    if (result_.warnings.size() < max_warnings || remark_)
      result_.warnings.push_back(
          fmt::format("line {}: {}", XML_GetCurrentLineNumber(parser_.get()), what));
  }

  void write(std::string_view element, std::string_view attributes) {
    result_.text += fmt::format("<{}{}>", element, attributes);
    open_.back() = element;
  }

  void open(std::string_view name, const Attributes& attributes) {
    open_.emplace_back();
    if (open_.size() == 1) return write(name, R"( version="0.6")");
    if (open_.size() == 2) return open_object(name, attributes);
    if (open_.size() == 3 && !open_[1].empty()) open_part(open_[1], name, attributes);
  }

  void open_object(std::string_view name, const Attributes& attributes) {
    if (name == "remark") remark_.emplace();
    const bool is_deleted = attributes["action"] == "delete" || attributes["visible"] == "false";
    if ((name != "node" && name != "way" && name != "relation") || is_deleted) return;
    const auto id = attributes.id("id");
    if (!id) return warn(fmt::format("a {} without a proper id is left out", name));
    const std::string location = name == "node" ? attributes.location() : "";
    if (name == "node" && location.empty())
      return warn(fmt::format("node {} has no proper lat and lon, and is left out", *id));
    write(name, fmt::format(R"( id="{}"{})", *id, location));
  }

  void open_part(std::string_view object, std::string_view name, const Attributes& attributes) {
    const auto ref = attributes.id("ref");
    const std::string_view type = attributes["type"];
    if (name == "tag") {
      write(name,
            fmt::format(R"( k="{}" v="{}")", escaped(attributes["k"]), escaped(attributes["v"])));
    } else if (name == "nd" && object == "way") {
      // An invalid reference becomes the missing node 0, at which the way is later split.
      write(name, fmt::format(R"( ref="{}"{})", ref.value_or(0), attributes.location()));
    } else if (name == "member" && object == "relation" && ref &&
               (type == "node" || type == "way" || type == "relation")) {
      write(name, fmt::format(R"( type="{}" ref="{}" role="{}")", type, *ref,
                              escaped(attributes["role"])));
    }
  }

  void close() {
    if (!open_.back().empty()) result_.text += fmt::format("</{}>", open_.back());
    open_.pop_back();
    if (remark_)
      warn(fmt::format("the map may be incomplete, since its server remarks: {}", trim(*remark_)));
    remark_.reset();
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  TidyXml result_;
  /// The stack of open elements, with an empty name for an element that is skipped.
  std::vector<std::string> open_;
  std::optional<std::string> remark_;
};

}  // namespace

TidyXml tidy_xml(std::string_view xml) {
  return XmlTidier().tidy(xml);
}

}  // namespace throng::city
