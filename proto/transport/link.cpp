#include "proto/transport/link.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>

namespace throng::proto {
namespace {

constexpr std::chrono::seconds handshake_timeout{30};
constexpr std::size_t max_messages_per_delivery = 256;
constexpr std::size_t small_read_bytes = zmtp::Session::small_frame_bytes;
constexpr std::size_t large_read_bytes = 256 << 10;

}  // namespace

Link::Link(EventLoop& loop, Descriptor descriptor, zmtp::Session session,
           std::shared_ptr<LinkStatus> status, InputBudget* budget, Handlers handlers)
    : descriptor_(std::in_place, loop, std::move(descriptor)),
      session_(std::move(session)),
      status_(std::move(status)),
      budget_(budget),
      handlers_(std::move(handlers)),
      handshake_deadline_(loop.after(handshake_timeout, [this] { close(); })) {
  flush();
  await_input();
}

void Link::await_input() {
  const auto read_when_ready = [this] { descriptor_->once_readable([this] { read(); }); };
  if (session_->frame_bytes() <= small_read_bytes) {
    claim_ = nullptr;
  } else if (!claim_ && budget_ != nullptr) {
    // Once the frame is whole, any delay is not the peer's fault.
    claim_ = budget_->claim(session_->frame_bytes(), read_when_ready, [this] {
      if (!is_unacknowledged_) close();
    });
    return;
  }
  read_when_ready();
}

void Link::read() {
  static thread_local std::vector<char> buffer(large_read_bytes);
  // A read ends with a large frame, so that a claim never covers more than its own frame.
  const std::size_t wanted = session_->frame_bytes() > small_read_bytes
                                 ? std::min(session_->missing_bytes(), buffer.size())
                                 : small_read_bytes;
  const ssize_t count = recv(descriptor_->get(), buffer.data(), wanted, 0);
  if (count > 0) return decode({buffer.data(), static_cast<std::size_t>(count)});
  count < 0 && errno == EAGAIN ? await_input() : close();
}

void Link::decode(std::string_view input) {
  Delivery delivery{status_};
  bool is_broken = false;
  try {
    while (!input.empty() && delivery.messages.size() < max_messages_per_delivery) {
      if (auto message = session_->read(input)) delivery.messages.push_back(std::move(*message));
    }
  } catch (const zmtp::HandshakeRefused& refused) {
    refusal_ = refused.why();
    is_broken = true;
  } catch (const zmtp::ProtocolError&) {
    is_broken = true;
  }
  undecoded_ = input;
  flush();
  if (!delivery.messages.empty() || (!has_delivered_ && session_->has_completed_handshake())) {
    handshake_deadline_ = nullptr;
    has_delivered_ = is_unacknowledged_ = true;
    handlers_.deliver(std::move(delivery));
  }
  if (is_broken) return close();
  if (!is_unacknowledged_) await_input();
}

void Link::acknowledge() {
  is_unacknowledged_ = false;
  claim_ = nullptr;
  if (!session_) return finish();
  undecoded_.empty() ? await_input() : decode(std::exchange(undecoded_, {}));
}

void Link::queue(std::string message) {
  const std::size_t size = message.size();
  if (output_bytes_ == 0) written_at_ = std::chrono::steady_clock::now();
  if (session_) session_->write(std::move(message));
  update_backlog();
  status_->backlog -= size;
}

void Link::flush() {
  while (session_ && !session_->output().empty() && !is_awaiting_writable_) {
    const std::string_view bytes = session_->output().front();
    const ssize_t count = send(descriptor_->get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) {
      is_awaiting_writable_ = true;
      descriptor_->once_writable([this] {
        is_awaiting_writable_ = false;
        flush();
      });
    } else {
      // After an error the link stays open, until it has read what the peer sent before leaving.
      if (count < 0) shutdown(descriptor_->get(), SHUT_WR);
      session_->output().pop(count < 0 ? bytes.size() : static_cast<std::size_t>(count));
      written_at_ = std::chrono::steady_clock::now();
    }
  }
  update_backlog();
}

void Link::update_backlog() {
  const std::size_t now = session_ ? session_->output().held_bytes() : 0;
  status_->backlog += now - std::exchange(output_bytes_, now);  // A fall wraps around.
}

void Link::close() {
  if (!session_) return;
  descriptor_.reset();
  session_.reset();
  handshake_deadline_ = nullptr;
  update_backlog();
  if (!is_unacknowledged_) finish();
}

void Link::finish() {
  claim_ = nullptr;
  if (has_delivered_) handlers_.deliver({.link = status_, .is_last = true});
  handlers_.on_end(refusal_);
}

}  // namespace throng::proto
