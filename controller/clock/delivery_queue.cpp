#include "controller/clock/delivery_queue.h"

#include "controller/clock/clock.h"

namespace throng::controller {

void DeliveryQueue::enqueue(const std::string& sender, proto::GrantDone& result) {
  for (proto::Post& post : *result.mutable_mail()) {
    post.set_sender(sender);
    posts_by_sender_[sender].push_back(std::move(post));
  }
}

Tick DeliveryQueue::next_command_after(Tick tick) const {
  const auto next = commands_.upper_bound(tick);
  return next == commands_.end() ? never : next->first;
}

std::vector<proto::Post> DeliveryQueue::posts() const {
  std::vector<proto::Post> all;
  for (const auto& [sender, posts] : posts_by_sender_) {
    all.insert(all.end(), posts.begin(), posts.end());
  }
  return all;
}

std::map<std::string, std::vector<proto::Post>> DeliveryQueue::take_due(Tick tick,
                                                                        bool with_commands) {
  std::map<std::string, std::vector<proto::Post>> due;
  const auto deliver = [&](proto::Post post) {
    std::string to = post.reply_to().empty() ? registry_.receiver_of(post.type()) : post.reply_to();
    const auto recipient = registry_.services().find(to);
    if (recipient == registry_.services().end() || !recipient->second.keeps_time()) {
      const proto::Error error =
          to.empty() ? registry_.no_handler_error(post.type())
                     : proto::make_error(proto::Error::SERVICE_GONE, to + " takes no posts");
      to = post.sender();
      post.set_payload(error.SerializeAsString());
      post.set_type(proto::type_of<proto::Error>());
      post.set_sender("controller");
    }
    trace_.record(Trace::Kind::post, post.sender(), to, post.type(), post.payload());
    due[to].push_back(std::move(post));
  };

  if (tick % window_ticks == 0) {
    for (auto& [sender, posts] : std::exchange(posts_by_sender_, {})) {
      for (proto::Post& post : posts) {
        deliver(std::move(post));
      }
    }
  }
  while (with_commands && commands_.contains(tick)) {
    deliver(std::move(commands_.extract(commands_.lower_bound(tick)).mapped()));
  }
  return due;
}

}  // namespace throng::controller
