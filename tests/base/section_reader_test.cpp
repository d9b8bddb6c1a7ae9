#include "base/section_reader.h"

#include <limits>

#include "base/id_set.h"
#include "base/sections.h"
#include "base/untrusted.h"
#include "tests/support/expect.h"

namespace throng {
namespace {

constexpr Section forged{"forged"};

enum class Light : std::uint8_t { red, amber, green2 };
static_assert(count_enumerators<Light>() == 3);

struct Nest {
  std::vector<Nest> inner;

  THRONG_FIELDS(inner);
};

struct Share {
  float value = 0;

  void validate_fields() const { THRONG_ASSERT(value <= 1); }
  THRONG_FIELDS(value);
};

template <class T>
T reread(const T& value, const Section& section = forged) {
  return from_blob<T>(section, to_blob(section, value));
}

template <class T>
T read_encoded(const std::string& schema, const std::string& bytes) {
  return from_blob<T>(forged, encode_sections([&](StateWriter& state) {
                        state.write_encoded(forged, schema, bytes);
                      }));
}

TEST(SectionReader, RefusesValuesThatTheirTypeCannotHave) {
  EXPECT_EQ(reread(Light::green2), Light::green2);
  EXPECT_REFUSED(read_encoded<Light>("u8", "\3"), "\"forged\": stored data has an unknown choice");
  EXPECT_EQ(reread(infinity), infinity);
  EXPECT_REFUSED(reread(std::vector{std::numeric_limits<double>::quiet_NaN()}), "not a number");
  EXPECT_REFUSED(reread(Vec2{0, 1e6F}), "outside the city");
  EXPECT_EQ(reread(Vec2{0, 1e6F}, mesh_blob).y, 1e6F);
  EXPECT_TRUE(reread(Box()).empty());
  EXPECT_REFUSED(reread(Box{{0, 0}, {infinity, 1}}), "outside the city");
  EXPECT_REFUSED(reread(std::optional(Share{2})), "value <= 1");
  EXPECT_REFUSED(read_encoded<IdSet<PersonId>>("[u32]", to_bytes(std::vector{4U, 4U})), "twice");
}

TEST(SectionReader, RefusesListsThatWouldExhaustTheStackOrTheMemory) {
  std::string deep;
  for (int level = 0; level < 1'000'000; ++level) {
    deep += to_bytes(1U);
  }
  EXPECT_REFUSED(read_encoded<Nest>(schema_of<Nest>(), deep), "nested too deeply");
  EXPECT_REFUSED(read_encoded<std::vector<Share>>("[Empty{}]", to_bytes(UINT32_MAX)),
                 "another type");
  EXPECT_REFUSED(decompress(compress(std::string(80 << 20, '\0'))), "damaged");
}

TEST(SectionReader, ChecksEveryIdOfATypeAgainstItsTable) {
  const std::string blob =
      to_blob(forged, std::pair(std::vector{PersonId{7}, PersonId()}, GroupId{90}));
  StateReader state(blob);
  state.read<std::pair<std::vector<PersonId>, GroupId>>(forged);
  state.require_ids_below<PersonId>(8, "person");
  state.require_ids_below<PartyId>(0, "party");
  EXPECT_REFUSED(state.require_ids_below<PersonId>(7, "person"), "person 7, which does not exist");
}

TEST(UntrustedData, IsBlamedOnlyForWhatItCanCause) {
  EXPECT_REFUSED(read_untrusted("x.city", [] { std::ignore = std::vector<int>().at(1); }),
                 "x.city: is inconsistent");
  EXPECT_THROW(read_untrusted("x.city", [] { throw NewerVersion("so"); }), NewerVersion);
  EXPECT_THROW(read_untrusted("x.city", [] { throw DiskFull("full"); }), DiskFull);
}

}  // namespace
}  // namespace throng
