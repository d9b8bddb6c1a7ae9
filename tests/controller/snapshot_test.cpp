#include <gtest/gtest.h>

#include <numeric>

#include "proto/snapshot_sink.h"

namespace throng::tests {
namespace {

TEST(Snapshots, StateThatIsWrittenInPiecesIsStoredAndHashedAsAWhole) {
  std::vector<std::uint32_t> many(1'000'000);
  std::iota(many.begin(), many.end(), 0);
  const std::string few = "few";
  const std::string note = "not hashed";
  for (const bool keeps_state : {true, false}) {
    proto::Snapshot snapshot;
    proto::SnapshotSink sink(snapshot, 7, keeps_state);
    ArchiveWriter archive(sink);
    archive.begin_part("many");
    archive.write(many);
    archive.begin_part("few");
    archive.write(few);
    archive.begin_notes();
    archive.write(note);
    archive.flush();
    sink.finish();

    EXPECT_EQ(snapshot.state_hash(), hash_bytes(to_bytes(std::tie(many, few))));
    ASSERT_EQ(snapshot.fingerprints_size(), 2);
    EXPECT_EQ(snapshot.fingerprints(0).hashes(0), hash_bytes(to_bytes(many)));
    EXPECT_EQ(snapshot.fingerprints(1).hashes(0), hash_bytes(to_bytes(few)));
    EXPECT_TRUE(keeps_state ? decompress(snapshot.state()) == to_bytes(std::tie(many, few, note))
                            : snapshot.state().empty());
  }
}

TEST(Snapshots, APieceThatIsCutShortIsRefused) {
  const std::string pieces = compress("one") + compress("two");
  EXPECT_EQ(decompress(pieces), "onetwo");
  EXPECT_THROW(decompress(pieces.substr(0, pieces.size() - 1)), InputError);
  EXPECT_THROW(decompress(""), InputError);
}

}  // namespace
}  // namespace throng::tests
