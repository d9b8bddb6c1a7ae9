#include <gmock/gmock.h>

#include <random>

#include "proto/zmtp/crypto_box.h"
#include "proto/zmtp/session.h"

namespace throng::proto::zmtp {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr std::size_t message_limit = 100'000;

std::string take_output(Session& session) {
  std::string bytes;
  for (OutputQueue& output = session.output(); !output.empty(); output.pop(output.front().size())) {
    bytes += output.front();
  }
  return bytes;
}

std::vector<std::string> feed_session(Session& session, std::string_view bytes) {
  std::vector<std::string> messages;
  while (!bytes.empty()) {
    if (auto message = session.read(bytes)) messages.push_back(*message);
  }
  return messages;
}

std::string plain_frame(const Frame& frame) {
  return make_header(frame) + frame.body;
}

/// A client and a server, which have not yet spoken.
struct SessionPair {
  explicit SessionPair(bool has_keys)
      : server(Session::Side::server,
               has_keys ? curve_server(server_secret, [this](auto key) { authorized_key = key; })
                        : null_mechanism(),
               message_limit),
        client(
            Session::Side::client,
            has_keys ? curve_client(client_secret, public_key_of(server_secret)) : null_mechanism(),
            message_limit) {}

  /// `alter` may change what the client sends.
  void shake_hands(const std::function<void(std::string&)>& alter = [](auto&) {}) {
    for (int round = 0; round < 3; ++round) {
      std::string bytes = take_output(client);
      alter(bytes);
      feed_session(server, bytes);
      feed_session(client, take_output(server));
    }
  }

  std::string server_secret = std::string(CryptoBox::key_size, 's');
  std::string client_secret = std::string(CryptoBox::key_size, 'c');
  std::string authorized_key;
  Session server, client;
};

TEST(ZmtpSession, MessagesArriveHoweverTheBytesAreCut) {
  std::mt19937 random(22);
  for (const bool has_keys : {false, true}) {
    SessionPair pair(has_keys);
    pair.shake_hands();
    std::vector<std::string> sent;
    for (const std::size_t size : {0UL, 1UL, 255UL, 256UL, 0UL, 20'000UL, message_limit, 0UL}) {
      pair.client.write(sent.emplace_back(size, static_cast<char>(random())));
    }
    const std::string bytes = take_output(pair.client);
    std::vector<std::string> received;
    for (std::size_t at = 0, count = 0; at < bytes.size(); at += count) {
      count = 1 + random() % 7;
      std::ranges::move(feed_session(pair.server, bytes.substr(at, count)),
                        std::back_inserter(received));
    }
    EXPECT_EQ(received, sent);
  }
}

TEST(ZmtpSession, OtherProtocolsAreRefusedAtTheirFirstWrongByte) {
  const std::string signature("\xff\0\0\0\0\0\0\0\1\x7f", 10);
  for (const std::string& start : {std::string("P"), std::string("\x16"), signature + '\0',
                                   signature + '\1', signature.substr(0, 9) + '\0'}) {
    SessionPair pair(false);
    EXPECT_THROW(feed_session(pair.server, start), ProtocolError);
  }
}

TEST(ZmtpSession, AMessageIsLimitedOverAllItsParts) {
  const std::string part = plain_frame({.body = std::string(40'000, 'x'), .has_more = true});
  SessionPair pair(false);
  pair.shake_hands();
  for (int message = 0; message < 3; ++message) {
    EXPECT_THAT(feed_session(pair.server, part + part + plain_frame({"last"})),
                ElementsAre("last"));
  }
  EXPECT_THAT(feed_session(pair.server, part + part), IsEmpty());
  EXPECT_THROW(feed_session(pair.server, part.substr(0, 9)), ProtocolError);
}

TEST(ZmtpSession, EmptyPartsCannotGoOnForEver) {
  SessionPair pair(false);
  pair.shake_hands();
  const std::string part = plain_frame({.has_more = true});
  for (std::size_t count = 1; count < Session::max_parts; ++count) {
    feed_session(pair.server, part);
  }
  EXPECT_THROW(feed_session(pair.server, part), ProtocolError);
}

TEST(ZmtpSession, AHandshakeHasOnlySmallFrames) {
  SessionPair pair(true);
  feed_session(pair.server, take_output(pair.client));
  const Frame large{std::string(Session::small_frame_bytes + 1, 'x')};
  EXPECT_THROW(feed_session(pair.server, make_header(large)), ProtocolError);
}

TEST(ZmtpSession, AnswersToHeartbeatsDoNotPileUp) {
  SessionPair pair(false);
  pair.shake_hands();
  const std::string ping =
      plain_frame({.body = make_command("PING", "ttcontext"), .is_command = true});
  feed_session(pair.server, ping + ping + ping);
  EXPECT_EQ(take_output(pair.server),
            plain_frame({.body = make_command("PONG", "context"), .is_command = true}));
}

TEST(ZmtpSession, NoSealedByteCanBeChangedOrReplayed) {
  const auto sealed_message = [](SessionPair& pair) {
    pair.shake_hands();
    pair.client.write("stop");
    return take_output(pair.client);
  };
  SessionPair replayed(true);
  const std::string bytes = sealed_message(replayed);
  EXPECT_EQ(replayed.authorized_key, public_key_of(replayed.client_secret));
  EXPECT_THAT(feed_session(replayed.server, bytes), ElementsAre("stop"));
  EXPECT_THROW(feed_session(replayed.server, bytes), ProtocolError);

  for (std::size_t at = header_size(bytes.front()); at < bytes.size(); ++at) {
    SessionPair pair(true);
    std::string changed = sealed_message(pair);
    changed[at] ^= 1;
    EXPECT_THROW(feed_session(pair.server, changed), ProtocolError) << at;
  }
}

TEST(ZmtpSession, AChangedInitiateAuthorizesNobody) {
  constexpr std::size_t initiate_size = 280;
  for (std::size_t from_end = 1; from_end < initiate_size; from_end += 9) {
    SessionPair pair(true);
    const auto alter = [&](std::string& bytes) {
      if (bytes.size() > initiate_size) bytes[bytes.size() - from_end] ^= 1;
    };
    EXPECT_THROW(pair.shake_hands(alter), ProtocolError) << from_end;
    EXPECT_EQ(pair.authorized_key, "");
  }
}

TEST(ZmtpSession, APublicKeyAloneAuthorizesNobody) {
  // The client is played by hand, as one who knows a holder's public key but not the secret one.
  SessionPair pair(true);
  const std::string secret(CryptoBox::key_size, 't');
  const std::string server_key = public_key_of(pair.server_secret);
  const auto send = [&](std::string_view name, const std::string& data) {
    feed_session(pair.server, plain_frame({make_command(name, data)}));
  };
  feed_session(pair.server, take_output(pair.client));
  take_output(pair.server);
  const CryptoBox permanent(server_key, secret);
  const std::string first = to_big_endian(1, 8);
  send("HELLO", '\1' + std::string(73, '\0') + public_key_of(secret) + first +
                    permanent.seal("CurveZMQHELLO---" + first, std::string(64, '\0')));
  const std::string welcome = take_output(pair.server).substr(10);
  const std::string inside =
      permanent.open("WELCOME-" + welcome.substr(0, 16), welcome.substr(16)).value();
  const CryptoBox transient(inside.substr(0, 32), secret);
  const std::string nonce(16, 'n');
  const std::string vouch =
      nonce + transient.seal("VOUCH---" + nonce, public_key_of(secret) + server_key);
  const std::string second = to_big_endian(2, 8);
  const std::string claim = public_key_of(pair.client_secret) + vouch + make_metadata("DEALER");
  EXPECT_THROW(send("INITIATE", inside.substr(32) + second +
                                    transient.seal("CurveZMQINITIATE" + second, claim)),
               ProtocolError);
  EXPECT_EQ(pair.authorized_key, "");
}

}  // namespace
}  // namespace throng::proto::zmtp
