#pragma once

#include "proto/zmtp/mechanism.h"
#include "proto/zmtp/output_queue.h"

namespace throng::proto::zmtp {

/// One end of a ZMTP 3 connection, without any I/O: it turns bytes into messages, and messages into
/// bytes. Unlike libzmq, it holds only one frame at a time, and says how large that will be.
class Session {
 public:
  /// To the other end, a server is a ROUTER socket and a client is a DEALER.
  enum class Side : std::uint8_t { client, server };

  /// No frame of a handshake may be larger, and a larger frame is worth accounting for.
  static constexpr std::size_t small_frame_bytes = 16 << 10;
  static constexpr std::size_t max_parts = 1024;

  /// `max_message_bytes` limits all parts of a message together.
  Session(Side side, std::unique_ptr<Mechanism> mechanism, std::size_t max_message_bytes);

  /// Consumes input up to the end of the next message, and returns that message's last part.
  /// Throws ProtocolError, after which the output may hold an explanation for the other end.
  std::optional<std::string> read(std::string_view& input);
  /// The handshake must be complete.
  void write(std::string message);

  bool has_completed_handshake() const { return stage_ == Stage::traffic; }
  /// Returns the size of the frame that is being read, or 0 if its header is incomplete.
  std::size_t frame_bytes() const { return frame_bytes_.value_or(0); }
  std::size_t missing_bytes() const { return frame_bytes() - frame_.body.size(); }
  OutputQueue& output() { return output_; }

 private:
  enum class Stage : std::uint8_t { greeting, handshake, traffic };

  void read_greeting(std::string_view& input);
  std::optional<Frame> read_frame(std::string_view& input);
  std::size_t max_frame_bytes() const;
  void continue_handshake(const Command& command);
  std::optional<std::string> handle_traffic(Frame frame);
  void write_handshake(std::string command);
  void write_traffic(Frame frame);
  void write_frame(Frame frame);

  Side side_;
  std::unique_ptr<Mechanism> mechanism_;
  std::size_t max_message_bytes_;
  Stage stage_ = Stage::greeting;
  /// A REQ socket expects an empty part before each reply.
  bool needs_delimiter_ = false;

  /// What has arrived of the greeting, or of the next frame's header.
  std::string header_;
  Frame frame_;
  std::optional<std::size_t> frame_bytes_;
  /// The message's earlier parts.
  std::size_t discarded_parts_ = 0;
  std::size_t discarded_bytes_ = 0;
  OutputQueue output_;
};

}  // namespace throng::proto::zmtp
