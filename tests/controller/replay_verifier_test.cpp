#include "controller/storage/replay_verifier.h"

#include <gmock/gmock.h>

#include "proto/service/service.h"

namespace throng::controller {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Each tick's hash is the tick, but for the one that is odd.
proto::FingerprintEntry ticks_between(Tick first, Tick end, Tick odd = never) {
  proto::FingerprintEntry entry;
  entry.set_tick(end);
  for (Tick tick = first; tick < end; ++tick) {
    proto::add_fingerprint(*entry.mutable_parts(), "people", tick, tick);
    proto::add_fingerprint(*entry.mutable_parts(), "doors", tick, tick == odd ? 0 : tick);
  }
  return entry;
}

proto::FingerprintEntry state_at(Tick tick, std::uint64_t plans) {
  proto::FingerprintEntry entry;
  entry.set_tick(tick);
  entry.set_is_of_whole_state(true);
  proto::add_fingerprint(*entry.mutable_parts(), "groups", tick, 1);
  proto::add_fingerprint(*entry.mutable_parts(), "plans", tick, plans);
  return entry;
}

ReplayVerifier verifier_of_ten_ticks() {
  const Path path = Path(testing::TempDir()) / fmt::format("fingerprints-{}", getpid());
  RecordWriter file(path, fingerprints_format);
  for (const auto& entry : {ticks_between(0, 1), ticks_between(1, 3), state_at(3, 7),
                            ticks_between(3, 5), ticks_between(5, 10)}) {
    file.append(entry.SerializeAsString());
  }
  ReplayVerifier verifier(path, false);
  std::filesystem::remove(path);
  return verifier;
}

TEST(ReplayVerifier, NamesTheVeryTickHoweverTicksWereGranted) {
  ReplayVerifier verifier = verifier_of_ten_ticks();
  verifier.compare(ticks_between(0, 5));
  verifier.compare(ticks_between(5, 6));
  EXPECT_THAT([&] { verifier.compare(ticks_between(6, 10, 8)); },
              ThrowsMessage<Failure>(testing::EndsWith("at tick 8 (0.8 s) in doors")));
}

TEST(ReplayVerifier, NamesThePartOfAStateThatNothingHasShownYet) {
  ReplayVerifier verifier = verifier_of_ten_ticks();
  EXPECT_EQ(verifier.next_state_check(0), 3);
  verifier.compare(ticks_between(0, 3));
  EXPECT_THAT([&] { verifier.compare(state_at(3, 8)); },
              ThrowsMessage<Failure>(HasSubstr("at tick 3 (0.3 s) in plans.")));
}

}  // namespace
}  // namespace throng::controller
