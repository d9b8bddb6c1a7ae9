#include "tests/fuzz/edge_values.h"

#include <limits>
#include <numeric>

namespace throng::tests {
namespace {

using Type = Schema::Type;
using Kind = Type::Kind;

std::string zero_of(const Type& type) {
  switch (type.kind) {
    case Kind::number: return std::string(type.size, '\0');
    case Kind::text:
    case Kind::list: return to_bytes(0U);
    case Kind::optional: return to_bytes(false);
    case Kind::variant: return '\0' + zero_of(*type.parts.front());
    case Kind::record:
    case Kind::tuple: break;
  }
  std::string bytes;
  for (const Type* part : type.parts) {
    bytes += zero_of(*part);
  }
  return bytes;
}

template <class Real>
EdgeValues edge_reals(std::string_view bytes) {
  using Limits = std::numeric_limits<Real>;
  const auto value = from_bytes<Real>(bytes);
  return {{"zero", to_bytes(Real(0))},
          {"tiny", to_bytes(Real(1e-30))},
          {"negated", to_bytes(-value - 1)},
          {"plus 30", to_bytes(value + 30)},
          {"far", to_bytes(Real(15'000))},
          {"huge", to_bytes(Real(1e30))},
          {"infinite", to_bytes(Limits::infinity())},
          {"NaN", to_bytes(Limits::quiet_NaN())}};
}

EdgeValues edge_integers(const Type& type, std::string_view bytes, Random& random) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  const auto encode = [&](std::uint64_t number) { return to_bytes(number).substr(0, type.size); };
  if (type.name == "bool") return {{"flipped", encode(value ^ 1)}};
  EdgeValues all{{"zero", encode(0)},
                 {"plus one", encode(value + 1)},
                 {"minus one", encode(value - 1)},
                 {"all ones", encode(UINT64_MAX)}};
  // A byte is usually an enum. As an index, a large number would size a table of gigabytes.
  all[type.size == 1 ? "small" : "large"] =
      encode(type.size == 1 ? random.below(10) : 2'000'000'000);
  if (type.name.starts_with('i')) all["lowest"] = encode(std::uint64_t{1} << (8 * type.size - 1));
  return all;
}

EdgeValues edge_texts(const std::string& text, Random& random) {
  EdgeValues all{{"emptied", to_bytes(std::string())},
                 {"halved", to_bytes(text.substr(0, text.size() / 2))},
                 {"lengthened", to_bytes(text + "x")}};
  // A text with zeros is binary data, such as a navmesh, in which each word may be an index.
  if (text.find('\0') == std::string::npos) return all;
  constexpr std::size_t header_size = 100;
  for (int attempt = 0; attempt < 24; ++attempt) {
    const std::size_t at =
        random.below(attempt < 8 ? std::min(text.size(), header_size) : text.size());
    std::string damaged = text;
    damaged[at] = static_cast<char>(random.bits());
    all[fmt::format("damaged at byte {}", at)] = to_bytes(damaged);
  }
  return all;
}

EdgeValues edge_lists(const Type& type, std::string_view bytes) {
  std::vector<std::string> items;
  ArchiveReader reader(bytes);
  type.for_each_part(reader, nullptr,
                     [&](std::size_t) { items.emplace_back(type.parts.front()->skip(reader)); });
  const auto encode = [](const auto& first, const auto& end, const std::string& extra = "") {
    const auto count = static_cast<std::uint32_t>(end - first) + (extra.empty() ? 0U : 1U);
    return std::accumulate(first, end, to_bytes(count)) + extra;
  };
  if (items.empty())
    return {{"given an item", encode(items.begin(), items.end(), zero_of(*type.parts.front()))}};
  return {{"emptied", to_bytes(0U)},
          {"without its first", encode(items.begin() + 1, items.end())},
          {"without its last", encode(items.begin(), items.end() - 1)},
          {"with its last twice", encode(items.begin(), items.end(), items.back())},
          {"reversed", encode(items.rbegin(), items.rend())}};
}

}  // namespace

EdgeValues edge_values_for(const Type& type, std::string_view value, Random& random) {
  EdgeValues all;
  switch (type.kind) {
    case Kind::number:
      if (type.name == "f32") return edge_reals<float>(value);
      return type.name == "f64" ? edge_reals<double>(value) : edge_integers(type, value, random);
    case Kind::text: return edge_texts(from_bytes<std::string>(value), random);
    case Kind::list: return edge_lists(type, value);
    case Kind::optional:
      return {{"removed", to_bytes(false)}, {"zeroed", '\1' + zero_of(*type.parts.front())}};
    case Kind::variant:
      for (std::size_t index = 0; index < type.parts.size(); ++index) {
        all[fmt::format("of type {}", index)] =
            static_cast<char>(index) + zero_of(*type.parts[index]);
      }
      break;
    case Kind::record:
    case Kind::tuple: break;
  }
  return all;
}

}  // namespace throng::tests
