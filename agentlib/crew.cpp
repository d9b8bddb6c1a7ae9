#include "agentlib/crew.h"

#include "city/model/city_file.h"

namespace throng::agentlib {
namespace {

template <auto Method>
void obey(Shard& shard, ArchiveReader& message, Ranks& ranks) {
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
  return std::array{&obey<Methods>...};
}

}  // namespace

Crew::~Crew() {
  // After an exception, the other ranks may be in mid-exchange. They end when the lead fails.
  if (std::uncaught_exceptions() > 0) return;
  for (Rank rank = 1; rank < size_when_mustered(); ++rank) {
    ranks_->send(rank, "");
  }
}

void Crew::muster() {
  if (size_ == size_when_mustered()) return;
  const std::string briefing =
      to_bytes(Briefing{city::pack_city(atlas_.city()), atlas_.overlay(), seed_, clips_});
  for (; size_ < ranks_->count(); ++size_) {
    ranks_->send(size_, briefing);
  }
  own_.join(*ranks_, nullptr);
}

void serve_the_lead(Ranks& ranks) {
  std::string bytes = ranks.receive(lead_rank);
  if (bytes.empty()) return;
  auto briefing = from_bytes<Briefing>(bytes);
  city::Atlas atlas(city::unpack_city(std::exchange(briefing.packed_city, {})));
  atlas.set_overlay(std::move(briefing.overlay));
  Shard shard(atlas, briefing.seed, briefing.clips);
  shard.join(ranks, &atlas);

  constexpr auto handlers = handlers_for(RemoteMethods());
  while (!(bytes = ranks.receive(lead_rank)).empty()) {
    ArchiveReader message(bytes);
    handlers.at(message.next<std::uint8_t>())(shard, message, ranks);
  }
}

}  // namespace throng::agentlib
