#include "migration/run/run_files.h"

#include <gtest/gtest.h>

namespace throng::migration {
namespace {

TEST(RunFilesOf01, TextThatWasStoredAsUtf16BecomesUtf8) {
  using namespace std::string_literals;
  proto::RunSpec spec;
  spec.add_mind_files()->set_bytes("\xFF\xFE\xE4\0=\0"s);
  spec.add_object_files()->set_bytes("\xFE\xFF\0\xE4\0="s);
  spec.add_object_files()->set_bytes("\xFF\xD8 a picture");
  upgrade_from_0_1(spec);
  EXPECT_EQ(spec.mind_files(0).bytes(), "ä=");
  EXPECT_EQ(spec.object_files(0).bytes(), "ä=");
  EXPECT_EQ(spec.object_files(1).bytes(), "\xFF\xD8 a picture");
}

}  // namespace
}  // namespace throng::migration
