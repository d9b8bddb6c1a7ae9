#include "base/text.h"

#include "base/files.h"
#include "base/place_names.h"
#include "base/time.h"
#include "tests/support/expect.h"

namespace throng {
namespace {

using testing::ElementsAre;

TEST(Text, FoldingIgnoresCaseAccentsQuotesAndSpacing) {
  EXPECT_EQ(fold("  Café  EKBERG "), "cafe ekberg");
  EXPECT_EQ(fold("МУЗЕЙ"), fold("музей"));
  EXPECT_EQ(fold("Straße"), "strasse");
  EXPECT_EQ(fold("O’Malley’s"), "o'malley's");
  EXPECT_EQ(fold("bus_stop"), "bus stop");
  EXPECT_EQ(fold("台北車站"), "台北車站");
}

TEST(Text, NearMatchesAreOfferedOnlyWhenNear) {
  const std::array names{"supermarket", "museum", "K-Market Postitalo"};
  EXPECT_EQ(did_you_mean("musuem", names), "; did you mean \"museum\"?");
  EXPECT_EQ(did_you_mean("postitalo", names), "; did you mean \"K-Market Postitalo\"?");
  EXPECT_EQ(did_you_mean("airport", names), "");
}

TEST(Text, IsUtf8WithAnyLineEndings) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBFx\r\ny\rz", "f"), "x\ny\nz");
  EXPECT_REFUSED(decode_text({"\xFF\xFE\xE4\0\r\0\n\0", 8}, "f"), "f:1: this is not UTF-8");
  EXPECT_REFUSED(decode_text({"a\0b\0", 4}, "f"), "f:1: this is not UTF-8");
  EXPECT_REFUSED(decode_text("fine\nK\xE4mp", "f"), "f:2: this is not UTF-8");
}

TEST(Time, Durations) {
  EXPECT_EQ(parse_duration("90s"), 900);
  EXPECT_EQ(parse_duration("1H 30M"), 54'000);
  EXPECT_EQ(parse_duration("1.5 minutes"), 900);
  EXPECT_EQ(parse_duration("12"), 120);
  EXPECT_REFUSED(parse_duration("10ms"), "not a duration");
  EXPECT_REFUSED(parse_duration("-5"), "must lie between");
  EXPECT_REFUSED(parse_duration("99999d"), "must lie between");
}

TEST(Time, TimesOfDay) {
  EXPECT_EQ(format_time_of_day(parse_time_of_day("7:05")), "07:05:00");
  EXPECT_EQ(format_time_of_day(parse_time_of_day("23:59:59") + 20), "00:00:01");
  EXPECT_REFUSED(parse_time_of_day("24:00"), "not a time of day");
  EXPECT_REFUSED(parse_time_of_day("8"), "not a time of day");
}

TEST(PlaceNames, AKindComesBeforeANameUnlessQuoted) {
  PlaceNames names;
  names.add({0}, "Cafe", {"bar"}, true);
  names.add({1}, "The Lion", {"cafe"}, true);
  names.add({2}, "Island", {"cafe"}, false);
  EXPECT_THAT(names.find("CAFE"), ElementsAre(PlaceId{1}));
  EXPECT_THAT(names.find("\"cafe\""), ElementsAre(PlaceId{0}));
  EXPECT_THAT(names.find("lion"), ElementsAre(PlaceId{1}));
  EXPECT_TRUE(names.find("island").empty());
  EXPECT_EQ(names.explain_not_found("island"), "\"Island\" cannot be reached on foot");
}

}  // namespace
}  // namespace throng
