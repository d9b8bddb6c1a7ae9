// The handshake is HELLO, WELCOME, INITIATE and READY. The first two exchange transient keys under
// the server's permanent key. In the third, the client vouches for its transient key with its
// permanent one. All later frames are sealed with the transient keys.

#include "proto/zmtp/crypto_box.h"
#include "proto/zmtp/mechanism.h"

namespace throng::proto::zmtp {
namespace {

constexpr std::size_t curve_key_size = CryptoBox::key_size;
constexpr std::size_t counter_size = 8;
constexpr std::size_t random_nonce_size = 16;
constexpr std::size_t cookie_size = 96;
constexpr std::size_t vouch_size = random_nonce_size + 2 * curve_key_size + CryptoBox::overhead;
constexpr std::size_t hello_padding_size = 72;
constexpr std::size_t hello_signature_size = 64;
constexpr std::string_view curve_version{"\1\0", 2};
constexpr int sealed_more_flag = 1;
constexpr int sealed_command_flag = 2;

// A nonce starts with a prefix for its purpose, and only the rest of it is sent.
constexpr std::string_view hello_prefix = "CurveZMQHELLO---";
constexpr std::string_view welcome_prefix = "WELCOME-";
constexpr std::string_view vouch_prefix = "VOUCH---";
constexpr std::string_view initiate_prefix = "CurveZMQINITIATE";
constexpr std::string_view ready_prefix = "CurveZMQREADY---";
constexpr std::string_view client_prefix = "CurveZMQMESSAGEC";
constexpr std::string_view server_prefix = "CurveZMQMESSAGES";

std::string seal_box(const CryptoBox& box, std::string_view prefix, const std::string& nonce,
                     std::string_view plain) {
  return nonce + box.seal(std::string(prefix) + nonce, plain);
}

std::string open_box(const CryptoBox& box, std::string_view prefix, std::string_view bytes) {
  const std::string_view nonce = take(bytes, CryptoBox::nonce_size - prefix.size());
  auto plain = box.open(std::string(prefix).append(nonce), bytes);
  if (!plain) throw ProtocolError("a box was sealed with another key, or has been changed");
  return std::move(*plain);
}

/// What the client and the server have in common.
class CurveEnd : public Mechanism {
 public:
  std::string greeting() const override { return make_greeting("CURVE", is_server_); }

  std::size_t overhead() const override {
    return sizeof "MESSAGE" + counter_size + CryptoBox::overhead + 1;
  }

  void encrypt(Frame& frame) override {
    const int flags =
        (frame.has_more ? sealed_more_flag : 0) | (frame.is_command ? sealed_command_flag : 0);
    frame.body.insert(0, 1, static_cast<char>(flags));
    frame.body = seal_next(*transient_box_, is_server_ ? server_prefix : client_prefix, frame.body);
    frame = {make_command("MESSAGE", frame.body)};
  }

  void decrypt(Frame& frame) override {
    frame.body = open_next(*transient_box_, is_server_ ? client_prefix : server_prefix,
                           parse_command(frame.body).expect("MESSAGE"));
    if (frame.body.empty()) throw ProtocolError("a message has no flags");
    frame.has_more = (frame.body.front() & sealed_more_flag) != 0;
    frame.is_command = (frame.body.front() & sealed_command_flag) != 0;
    frame.body.erase(0, 1);
  }

 protected:
  CurveEnd(bool is_server, std::string secret_key)
      : secret_key_(std::move(secret_key)), is_server_(is_server) {}

  std::string seal_next(const CryptoBox& box, std::string_view prefix, std::string_view plain) {
    return seal_box(box, prefix, to_big_endian(++own_counter_, counter_size), plain);
  }

  /// The counter must rise, so that nobody can replay a frame.
  std::string open_next(const CryptoBox& box, std::string_view prefix, std::string_view bytes) {
    const std::uint64_t counter = from_big_endian(bytes.substr(0, counter_size));
    if (peer_counter_ && counter <= *peer_counter_) throw ProtocolError("a nonce was used again");
    peer_counter_ = counter;
    return open_box(box, prefix, bytes);
  }

  std::string secret_key_;
  std::string transient_secret_key_ = random_bytes(curve_key_size);
  std::string metadata_;
  /// Set once the other end's transient key is known.
  std::optional<CryptoBox> transient_box_;

 private:
  bool is_server_;
  std::uint64_t own_counter_ = 0;
  std::optional<std::uint64_t> peer_counter_;
};

class CurveServer final : public CurveEnd {
 public:
  CurveServer(std::string secret_key, Authorizer authorize)
      : CurveEnd(true, std::move(secret_key)), authorize_(std::move(authorize)) {}

  std::string start(std::string metadata) override {
    metadata_ = std::move(metadata);
    return "";
  }

  Step answer(const Command& command) override {
    return transient_box_ ? answer_initiate(command.expect("INITIATE"))
                          : answer_hello(command.expect("HELLO"));
  }

 private:
  Step answer_hello(std::string_view hello) {
    if (take(hello, curve_version.size()) != curve_version)
      throw ProtocolError("the client has another version of CURVE");
    take(hello, hello_padding_size);
    client_transient_key_ = take(hello, curve_key_size);
    const CryptoBox box(client_transient_key_, secret_key_);
    try {
      open_next(box, hello_prefix, hello);
    } catch (const ProtocolError&) {
      throw HandshakeRefused(Refusal::denied);  // The client's key is for another cluster.
    }
    transient_box_.emplace(client_transient_key_, transient_secret_key_);
    const std::string welcome = public_key_of(transient_secret_key_) + cookie_;
    return {make_command("WELCOME",
                         seal_box(box, welcome_prefix, random_bytes(random_nonce_size), welcome))};
  }

  Step answer_initiate(std::string_view initiate) {
    if (take(initiate, cookie_size) != cookie_) throw ProtocolError("the cookie is wrong");
    const std::string plain = open_next(*transient_box_, initiate_prefix, initiate);
    std::string_view rest = plain;
    const std::string_view client_key = take(rest, curve_key_size);
    const CryptoBox vouch_box(client_key, transient_secret_key_);
    if (open_box(vouch_box, vouch_prefix, take(rest, vouch_size)) !=
        client_transient_key_ + public_key_of(secret_key_))
      throw ProtocolError("the client vouches for another connection");
    authorize_(client_key);
    return {make_command("READY", seal_next(*transient_box_, ready_prefix, metadata_)),
            std::string(rest)};
  }

  Authorizer authorize_;
  std::string client_transient_key_;
  /// A server without state would seal its keys in the cookie. A client only sends it back.
  std::string cookie_ = random_bytes(cookie_size);
};

class CurveClient final : public CurveEnd {
 public:
  CurveClient(std::string secret_key, std::string server_key)
      : CurveEnd(false, std::move(secret_key)), server_key_(std::move(server_key)) {}

  std::string start(std::string metadata) override {
    metadata_ = std::move(metadata);
    const CryptoBox box(server_key_, transient_secret_key_);
    const std::string signature =
        seal_next(box, hello_prefix, std::string(hello_signature_size, '\0'));
    return make_command("HELLO", std::string(curve_version).append(hello_padding_size, '\0') +
                                     public_key_of(transient_secret_key_) + signature);
  }

  Step answer(const Command& command) override {
    if (!transient_box_) return answer_welcome(command.expect("WELCOME"));
    return {.peer_metadata = open_next(*transient_box_, ready_prefix, command.expect("READY"))};
  }

 private:
  Step answer_welcome(std::string_view welcome) {
    const std::string plain =
        open_box(CryptoBox(server_key_, transient_secret_key_), welcome_prefix, welcome);
    std::string_view rest = plain;
    const std::string_view server_transient_key = take(rest, curve_key_size);
    const std::string cookie(take(rest, cookie_size));
    transient_box_.emplace(server_transient_key, transient_secret_key_);
    const std::string vouch = seal_box(CryptoBox(server_transient_key, secret_key_), vouch_prefix,
                                       random_bytes(random_nonce_size),
                                       public_key_of(transient_secret_key_) + server_key_);
    const std::string initiate = public_key_of(secret_key_) + vouch + metadata_;
    return {
        make_command("INITIATE", cookie + seal_next(*transient_box_, initiate_prefix, initiate))};
  }

  std::string server_key_;
};

}  // namespace

std::unique_ptr<Mechanism> curve_server(std::string secret_key, Authorizer authorize) {
  return std::make_unique<CurveServer>(std::move(secret_key), std::move(authorize));
}

std::unique_ptr<Mechanism> curve_client(std::string secret_key, std::string server_key) {
  return std::make_unique<CurveClient>(std::move(secret_key), std::move(server_key));
}

}  // namespace throng::proto::zmtp
