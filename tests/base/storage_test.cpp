#include <map>

#include "base/archive.h"
#include "base/record_file.h"
#include "tests/support/expect.h"
#include "tests/support/property.h"

namespace throng {
namespace {

using Sample =
    std::pair<std::map<std::string, std::vector<std::int32_t>>, std::tuple<bool, std::uint64_t>>;

TEST(Archive, ReadsWhatWasWrittenAndRefusesAnyShorterPart) {
  tests::expect_property([](const Sample& sample) {
    const std::string bytes = to_bytes(sample);
    RC_ASSERT(from_bytes<Sample>(bytes) == sample);
    const auto cut = *rc::gen::inRange<std::size_t>(0, bytes.size());
    RC_ASSERT_THROWS_AS(from_bytes<Sample>(bytes.substr(0, cut)), InputError);
  });
}

class RecordFile : public testing::Test {
 protected:
  static constexpr FileFormat format{"sample", 1};

  RecordFile() {
    RecordWriter writer(path, format);
    writer.append("one");
    after_first = writer.size();
    writer.append("two");
  }
  ~RecordFile() override { std::filesystem::remove(path); }

  std::vector<std::string> records() const {
    std::vector<std::string> all;
    RecordReader reader(path, format);
    while (auto record = reader.next()) {
      all.push_back(*record);
    }
    return all;
  }

  Path path = testing::TempDir() + "throng-records-" + std::to_string(getpid());
  std::uint64_t after_first = 0;
};

TEST_F(RecordFile, ATornLastRecordIsLeftOut) {
  EXPECT_THAT(records(), testing::ElementsAre("one", "two"));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 1);
  EXPECT_THAT(records(), testing::ElementsAre("one"));
}

TEST_F(RecordFile, WritingGoesOnFromAKeptSize) {
  RecordWriter(path, format, after_first).append("three");
  EXPECT_THAT(records(), testing::ElementsAre("one", "three"));
}

TEST_F(RecordFile, DamageAndOtherFormatsAreRefused) {
  EXPECT_EQ(RecordReader(path, {"sample", 2}).version(), 1);
  EXPECT_THROW(RecordReader(path, {"sample", 0}), NewerVersion);
  EXPECT_REFUSED(RecordReader(path, {"city", 1}), "is not a Throng city file");
  std::string bytes = read_file(path);
  bytes.back() = 'X';
  write_file_atomically(path, bytes);
  EXPECT_REFUSED(records(), "is damaged");
}

}  // namespace
}  // namespace throng
