#include <gmock/gmock.h>

#include <map>
#include <set>

#include "base/archive.h"
#include "base/id.h"
#include "base/id_set.h"
#include "base/random.h"
#include "base/sparse_table.h"
#include "base/sparse_value.h"

namespace throng {
namespace {

using testing::ElementsAreArray;

TEST(IdSet, IsASortedSetAsItOutgrowsItsOwnRoomAndShrinksBack) {
  Random random(1, 0, 0, "test");
  IdSet<PersonId> ids;
  std::set<PersonId> expected;
  for (int change = 0; change < 500; ++change) {
    const PersonId id{random.below(7)};
    const IdSet<PersonId> copy = ids;
    const std::set<PersonId> before = expected;
    ids.contains(id) ? ids.erase(id) : ids.insert(id);
    if (!expected.insert(id).second) expected.erase(id);
    ASSERT_THAT(ids.to_vector(), ElementsAreArray(expected));
    ASSERT_THAT(copy.to_vector(), ElementsAreArray(before));
    ids = from_bytes<IdSet<PersonId>>(to_bytes(ids));
  }
}

TEST(SparseTable, KeepsItsRowsWithAndWithoutAnIndex) {
  Random random(1, 0, 0, "test");
  SparseTable<PersonId, std::uint32_t> table;
  std::map<PersonId, std::uint32_t> expected;
  for (std::uint32_t change = 0; change < 20'000; ++change) {
    const PersonId id{change < 2100 ? change : random.below(3000)};
    ASSERT_EQ(table.contains(id), expected.contains(id));
    if (table.contains(id) && random.below(3) > 0) {
      ASSERT_EQ(table.take(id), expected.extract(id).mapped());
    } else {
      table.put(id, expected[id] = change);
    }
    if (change % 1000 != 0) continue;
    ASSERT_EQ(table.ids().size(), expected.size());
    for (const PersonId known : table.ids()) {
      ASSERT_EQ(table[known], expected.at(known));
    }
  }
}

TEST(SparseTable, StoresOnlyTheRowsThatItHasAndNeverReusesAnId) {
  SparseTable<PersonId, std::uint32_t> table;
  std::size_t early_size = 0;
  for (std::uint32_t number = 0; number < 5000; ++number) {
    ASSERT_EQ(table.add(number), PersonId{number});
    if (number > 10) table.erase({number - 10});
    if (number == 100) early_size = to_bytes(table).size();
  }
  EXPECT_EQ(to_bytes(table).size(), early_size);
  table.erase({4999});
  auto loaded = from_bytes<decltype(table)>(to_bytes(table));
  loaded.validate();
  EXPECT_EQ(loaded.ids(), table.ids());
  EXPECT_TRUE(std::ranges::is_sorted(loaded.ids()));
  EXPECT_EQ(loaded[{0}] + loaded[{4998}], 4998);
  EXPECT_EQ(loaded.find({1}), nullptr);
  EXPECT_THROW(loaded[{1}], AssertionFailure);
  EXPECT_EQ(loaded.add(0), PersonId{5000});
}

TEST(SparseTable, RefusesAStoredIdThatOccursTwice) {
  const std::vector<std::uint32_t> twice{3, 3};
  using Numbers = SparseTable<PersonId, std::uint32_t>;
  EXPECT_THROW(from_bytes<Numbers>(to_bytes(std::tuple(twice, twice, 4U))), InputError);
}

TEST(SparseValue, IsTheDefaultUntilItIsEdited) {
  SparseValue<std::string> name;
  EXPECT_EQ(*name, "");
  name.edit() = "G";
  EXPECT_EQ(*from_bytes<SparseValue<std::string>>(to_bytes(name)), "G");
  EXPECT_EQ(*SparseValue<std::string>(), "");
  name.reset();
  EXPECT_FALSE(name.is_edited());
}

}  // namespace
}  // namespace throng
