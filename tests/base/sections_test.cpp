#include "base/sections.h"

#include <numeric>

#include "tests/support/expect.h"

namespace throng {
namespace {

constexpr Section shops{"shops"};

struct OldItem {
  std::string name;
  float price = 0;

  THRONG_FIELDS(name, price);
};
struct NewItem {
  float price = 0;
  int stock = 7;
  std::string name;

  THRONG_FIELDS(price, stock, name);
};
struct RetypedItem {
  std::string name;
  double price = 0;

  THRONG_FIELDS(name, price);
};
template <class Item>
struct Shop {
  std::map<int, std::optional<Item>> shelves;
  std::variant<std::monostate, Item> offer;
  std::vector<Shop> branches;

  THRONG_FIELDS(shelves, offer, branches);
};

std::string old_shop() {
  return to_blob(shops, Shop<OldItem>{{{1, OldItem{"bread", 2}}, {2, std::nullopt}},
                                      {},
                                      {{.offer = OldItem{"cake", 5}}}});
}

TEST(Sections, FieldsAreMatchedByNameAndNewOnesKeepTheirDefault) {
  const auto shop = from_blob<Shop<NewItem>>(shops, old_shop());
  EXPECT_EQ(NewItem::fields(*shop.shelves.at(1)), std::tuple(2.0F, 7, "bread"));
  EXPECT_FALSE(shop.shelves.at(2));
  EXPECT_EQ(NewItem::fields(std::get<NewItem>(shop.branches.at(0).offer)),
            std::tuple(5.0F, 7, "cake"));
}

TEST(Sections, NoStoredValueIsDroppedOrMisreadInSilence) {
  EXPECT_REFUSED(from_blob<Shop<OldItem>>(shops, to_blob(shops, Shop<NewItem>())),
                 "NewItem.stock is stored, but unknown");
  EXPECT_REFUSED(from_blob<Shop<RetypedItem>>(shops, old_shop()),
                 "OldItem.price is stored as another type");
  EXPECT_REFUSED(from_blob<int>({"stalls"}, old_shop()), "section \"shops\" is unknown");
}

TEST(Sections, AnotherVersionIsRefusedAsSuch) {
  EXPECT_THROW(from_blob<int>(shops, to_blob({"shops", 2}, 5)), NewerVersion);
  EXPECT_REFUSED(from_blob<int>({"shops", 2}, to_blob(shops, 5)), "cannot be converted");
}

TEST(Sections, EveryCutAndEveryFlippedByteIsReadOrRefused) {
  const std::string whole = old_shop();
  std::size_t refused = 0;
  for (std::size_t index = 0; index < whole.size(); ++index) {
    std::string flipped = whole;
    flipped[index] ^= 0x20;
    for (const std::string& bytes : {flipped, whole.substr(0, index)}) {
      try {
        from_blob<Shop<NewItem>>(shops, bytes);
      } catch (const InputError&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, whole.size());
}

TEST(Sections, AreStreamedHashedOneByOneAndReadInAnyOrder) {
  std::vector<std::uint32_t> many(1'000'000);
  std::iota(many.begin(), many.end(), 0);
  std::string pieces;
  std::size_t largest = 0;
  StateWriter writer([&](std::string_view piece) {
    pieces += compress(piece);
    largest = std::max(largest, piece.size());
  });
  writer.write_list<std::uint32_t>({"many"}, many.size(),
                                   [&](const auto& add) { std::ranges::for_each(many, add); });
  writer.write({.name = "note", .is_hashed = false}, std::string("unhashed"));
  writer.finish();
  EXPECT_LT(largest, 2'000'000);
  EXPECT_THAT(writer.hashes(),
              testing::ElementsAre(testing::Pair("many", hash_bytes(to_bytes(many)))));

  const std::string bytes = decompress(pieces);
  StateReader reader(bytes);
  EXPECT_EQ(reader.read<std::string>({"note"}), "unhashed");
  EXPECT_EQ(reader.read<int>({"added later"}), 0);
  EXPECT_EQ(reader.read<std::vector<std::uint32_t>>({"many"}), many);
  EXPECT_THROW(decompress(pieces.substr(0, pieces.size() - 1)), InputError);
  EXPECT_THROW(decompress(""), InputError);
}

}  // namespace
}  // namespace throng
