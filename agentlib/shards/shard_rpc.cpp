#include "agentlib/shards/shard_rpc.h"

#include "agentlib/core/walking_parameters.h"
#include "agentlib/fields/travel_field.h"
#include "city/model/city_file.h"

namespace throng::agentlib {
namespace {

/// The data that a rank needs before it can receive people.
struct RankInit {
  std::string packed_city;
  city::Overlay overlay;
  Seed seed = 0;
  WalkingParameters parameters;
  Clips clips;
  std::vector<std::pair<GatheringId, ArrivalRadius>> arrival_radii;
  std::vector<std::pair<ObjectId, std::vector<Zone>>> zones;

  THRONG_FIELDS(packed_city, overlay, seed, parameters, clips, arrival_radii, zones);
};

template <auto Call>
void handle_call(Shard& shard, ArchiveReader& message) {
  const auto arguments = message.next<typename Signature<decltype(Call)>::Arguments>();
  const auto call = [&](const auto&... all) { return Call(shard, all...); };
  if constexpr (std::is_void_v<ResultOf<Call>>) {
    std::apply(call, arguments);
  } else {
    shard.ranks->send(lead_rank, to_bytes(std::apply(call, arguments)));
  }
}

template <auto... Calls>
constexpr auto handlers_for(CallList<Calls...> /*list*/) {
  return std::array{&handle_call<Calls>...};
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
  std::vector<std::pair<GatheringId, ArrivalRadius>> arrival_radii;
  for (const GatheringId id : local_.arrival_radii.ids()) {
    arrival_radii.emplace_back(id, local_.arrival_radii[id]);
  }
  const std::string init = to_bytes(
      RankInit{city::pack_city(local_.atlas.compiled_city()), local_.atlas.overlay(), local_.seed,
               local_.parameters, local_.clips, std::move(arrival_radii), local_.zones.all()});
  for (; size_ < ranks_->count(); ++size_) {
    ranks_->send(size_, init);
    for (const auto& [id, field] : local_.fields) {
      send<put_field>(size_, id, *field);
    }
  }
  local_.ranks = ranks_;
}

void serve_lead_rank(Ranks& ranks) {
  std::string bytes = ranks.receive(lead_rank);
  if (bytes.empty()) return;
  auto init = from_bytes<RankInit>(bytes);
  city::Atlas atlas(city::unpack_city(std::exchange(init.packed_city, {})));
  atlas.set_overlay(std::move(init.overlay));
  Shard shard{.atlas = atlas,
              .seed = init.seed,
              .parameters = init.parameters,
              .clips = init.clips,
              .ranks = &ranks,
              .own_atlas = &atlas};
  apply_updates(shard, {.arrival_radii = std::move(init.arrival_radii)});
  for (auto& [id, zones] : init.zones) {
    shard.zones.set(id, std::move(zones));
  }

  constexpr auto handlers = handlers_for(RemoteCalls());
  while (!(bytes = ranks.receive(lead_rank)).empty()) {
    ArchiveReader message(bytes);
    handlers.at(message.next<std::uint8_t>())(shard, message);
  }
}

}  // namespace throng::agentlib
