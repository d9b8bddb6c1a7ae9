#include "agentlib/shards/shard_rpc.h"

#include "city/model/city_file.h"

namespace throng::agentlib {
namespace {

template <auto Method>
void handle_call(Shard& shard, ArchiveReader& message, Ranks& ranks) {
  const auto arguments = message.next<typename Signature<decltype(Method)>::Arguments>();
  const auto call = [&](const auto&... all) { return (shard.*Method)(all...); };
  if constexpr (std::is_void_v<ResultOf<Method>>) {
    std::apply(call, arguments);
  } else {
    ranks.send(lead_rank, to_bytes(std::apply(call, arguments)));
  }
}

template <auto... Methods>
constexpr auto handlers_for(MethodList<Methods...> /*list*/) {
  return std::array{&handle_call<Methods>...};
}

}  // namespace

ShardRpc::~ShardRpc() {
  // After an exception, the other ranks may be in mid-exchange. They end when the lead fails.
  if (std::uncaught_exceptions() > 0) return;
  for (Rank rank = 1; rank < total_ranks(); ++rank) {
    ranks_->send(rank, "");
  }
}

void ShardRpc::start_ranks() {
  if (size_ == total_ranks()) return;
  const std::string init =
      to_bytes(RankInit{city::pack_city(atlas_.city()), atlas_.overlay(), seed_, clips_});
  for (; size_ < ranks_->count(); ++size_) {
    ranks_->send(size_, init);
  }
  local_shard_.join(*ranks_, nullptr);
}

void serve_lead_rank(Ranks& ranks) {
  std::string bytes = ranks.receive(lead_rank);
  if (bytes.empty()) return;
  auto init = from_bytes<RankInit>(bytes);
  city::Atlas atlas(city::unpack_city(std::exchange(init.packed_city, {})));
  atlas.set_overlay(std::move(init.overlay));
  Shard shard(atlas, init.seed, init.clips);
  shard.join(ranks, &atlas);

  constexpr auto handlers = handlers_for(RemoteMethods());
  while (!(bytes = ranks.receive(lead_rank)).empty()) {
    ArchiveReader message(bytes);
    handlers.at(message.next<std::uint8_t>())(shard, message, ranks);
  }
}

}  // namespace throng::agentlib
