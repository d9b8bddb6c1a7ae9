#include "migration/stored_state.h"

#include "tests/support/expect.h"

namespace throng::migration {

struct OldDoor {
  std::string name;
  std::uint16_t centimetres = 0;
  std::uint32_t key = 0;

  THRONG_FIELDS(name, centimetres, key);
};

namespace {

/// What 0.1 stored as the "ShaftsBlob" of a city without lifts.
std::string one_empty_list() {
  return to_bytes(std::uint32_t{0});
}

struct Door {
  std::string name;
  float width = 0;

  THRONG_FIELDS(name, width);
};

TEST(StoredState, AFieldCanBeAddedRemovedAndMovedToAnotherSection) {
  const std::map<std::uint8_t, std::optional<OldDoor>> old{{1, OldDoor{"north", 150, 9}}, {2, {}}};
  const std::string stored = to_blob({"doors"}, old);
  StoredState state{StateReader(stored)};
  Json keys;
  state.edit_records("migration.OldDoor", "width:f32", {"centimetres", "key"}, [&](Json& door) {
    door["width"] = door.at("centimetres").get<float>() / 100;
    keys.push_back(door.at("key"));
  });
  state.set_version("doors", 2);
  state.write("keys", "[u32]", keys);

  const std::string bytes = state.encode();
  StateReader reader(bytes);
  const auto doors = reader.read<std::map<std::uint8_t, std::optional<Door>>>({"doors", 2});
  EXPECT_EQ(Door::fields(*doors.at(1)), std::tuple("north", 1.5F));
  EXPECT_FALSE(doors.at(2));
  EXPECT_THAT(reader.read<std::vector<std::uint32_t>>({"keys"}), testing::ElementsAre(9));
  reader.require_all_read();
}

TEST(StoredState, DataOfAnotherLengthThanItsLayoutIsRefused) {
  EXPECT_REFUSED(StoredState("ShaftsBlob", one_empty_list() + "x"), "longer than its content");
  EXPECT_REFUSED(StoredState("ShaftsBlob", to_bytes(std::uint32_t{1})), "ends too early");
}

}  // namespace
}  // namespace throng::migration
