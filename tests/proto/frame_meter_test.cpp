#include "proto/transport/frame_meter.h"

#include <gtest/gtest.h>

#include <string>

namespace throng::proto {
namespace {

constexpr std::size_t message_limit = 100'000;
constexpr std::size_t ample_room = 1 << 30;

std::string zmtp_frame(std::size_t size) {
  std::string header{'\0', static_cast<char>(size)};
  if (size > 255) {
    header = {'\2', 0, 0, 0, 0, 0};
    header +=
        {static_cast<char>(size >> 16), static_cast<char>(size >> 8), static_cast<char>(size)};
  }
  return header + std::string(size, '\2');
}

std::string zmtp_greeting(char version = 3) {
  return '\xff' + std::string(8, '\0') + '\x7f' + version + std::string(53, '\0');
}

FrameMeter meter_after_handshake(bool is_encrypted) {
  FrameMeter meter(is_encrypted, message_limit);
  meter.pass(zmtp_greeting() + zmtp_frame(200) + (is_encrypted ? zmtp_frame(300) : ""), 0);
  return meter;
}

TEST(FrameMeter, OtherProtocolsStopAtTheirFirstWrongByte) {
  for (const auto& [bytes, passed] : {std::pair<std::string, std::size_t>{"POST / HTTP/1.1", 0},
                                      {'\xff' + std::string(20, '\0'), 9},
                                      {zmtp_greeting(1), 10}}) {
    FrameMeter meter(false, message_limit);
    EXPECT_EQ(meter.pass(bytes, ample_room), passed);
    EXPECT_TRUE(meter.is_broken());
  }
}

TEST(FrameMeter, TheChargeIsTheSameHoweverTheBytesAreCut) {
  const std::string bytes = zmtp_frame(0) + zmtp_frame(255) + zmtp_frame(256) + zmtp_frame(0);
  FrameMeter whole = meter_after_handshake(false);
  FrameMeter cut = whole;
  EXPECT_EQ(whole.charge(), 0U);
  EXPECT_EQ(whole.pass(bytes, ample_room), bytes.size());
  for (const char& byte : bytes) {
    ASSERT_EQ(cut.pass({&byte, 1}, ample_room), 1U);
  }
  EXPECT_EQ(cut.charge(), whole.charge());
  EXPECT_EQ(whole.charge(), 511 + 4 * 128U);
}

TEST(FrameMeter, AHeaderWaitsForRoomForItsWholeFrame) {
  FrameMeter meter = meter_after_handshake(false);
  const std::string frame = zmtp_frame(1000);
  EXPECT_EQ(meter.pass(frame, 1000), 8U);
  EXPECT_EQ(meter.pass(frame.substr(8), 1000), 0U);
  EXPECT_EQ(meter.pass(frame.substr(8), 2000), 1001U);
  EXPECT_EQ(meter.pass(zmtp_frame(0), 0), 1U);
}

TEST(FrameMeter, ATakenPartAlsoSettlesTheHeartbeatsBeforeIt) {
  FrameMeter meter = meter_after_handshake(true);
  meter.pass(zmtp_frame(40) + zmtp_frame(40) + zmtp_frame(533) + zmtp_frame(40), ample_room);
  meter.credit(500);
  EXPECT_EQ(meter.charge(), 40 + 128U);
}

TEST(FrameMeter, FramesAreLimitedAndAHandshakeHasOnlySmallOnes) {
  FrameMeter meter = meter_after_handshake(false);
  meter.pass(zmtp_frame(message_limit), ample_room);
  EXPECT_FALSE(meter.is_broken());
  meter.pass(zmtp_frame(message_limit + 1), ample_room);
  EXPECT_TRUE(meter.is_broken());

  FrameMeter stranger(true, message_limit);
  stranger.pass(zmtp_greeting() + zmtp_frame(200) + zmtp_frame(10'000), ample_room);
  EXPECT_TRUE(stranger.is_broken());
}

}  // namespace
}  // namespace throng::proto
