#include <gtest/gtest.h>

#include "clients/export/text_formats.h"

namespace throng::clients {
namespace {

TEST(Csv, NamesStayText) {
  EXPECT_EQ(csv_field("friends-3"), "friends-3");
  EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_field("=1+1"), "\"'=1+1\"");
  EXPECT_EQ(csv_field(""), "");
}

}  // namespace
}  // namespace throng::clients
