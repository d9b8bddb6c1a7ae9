#pragma once

#include "agentlib/shards/shard.h"
#include "base/archive.h"

namespace throng::agentlib {

/// The data that a rank needs before it can receive people.
struct RankInit {
  std::string packed_city;
  city::Overlay overlay;
  Seed seed = 0;
  Clips clips;

  THRONG_FIELDS(packed_city, overlay, seed, clips);
};

/// The Shard methods that the lead can call on another rank. A message holds the method's index,
/// followed by its arguments.
template <auto... Methods>
struct MethodList {
  static constexpr std::uint8_t count = sizeof...(Methods);

  template <auto Wanted>
  static consteval std::uint8_t number_of() {
    constexpr std::array matches{std::is_same_v<Tag<Methods>, Tag<Wanted>>...};
    static_assert(std::ranges::count(matches, true) == 1, "list the method in RemoteMethods");
    return static_cast<std::uint8_t>(std::ranges::find(matches, true) - matches.begin());
  }

 private:
  template <auto>
  struct Tag {};
};

using RemoteMethods =
    MethodList<&Shard::steer, &Shard::move, &Shard::commit, &Shard::apply_updates,
               &Shard::on_city_change, &Shard::copy_people, &Shard::bodies_in_blocks,
               &Shard::records, &Shard::present_within, &Shard::blocked_by, &Shard::jams,
               &Shard::count_background, &Shard::render_states_in, &Shard::bodies_in,
               &Shard::occupants_of, &Shard::count_walkers, &Shard::headcount, &Shard::report_load,
               &Shard::pedestrians_in, &Shard::density_samples>;

template <class Method>
struct Signature;
template <class Returned, class... Parameters>
struct Signature<Returned (Shard::*)(Parameters...)> {
  using Result = Returned;
  using Arguments = std::tuple<std::decay_t<Parameters>...>;
  /// Makes the sender serialise exactly the types that the receiver reads.
  using ArgumentRefs = std::tuple<const std::decay_t<Parameters>&...>;
};
template <class Returned, class... Parameters>
struct Signature<Returned (Shard::*)(Parameters...) const>
    : Signature<Returned (Shard::*)(Parameters...)> {};

template <auto Method>
using ResultOf = typename Signature<decltype(Method)>::Result;

/// Lets the lead call every shard: its own directly, and the others by message.
class ShardRpc {
 public:
  /// `ranks` is null if there are no other ranks.
  ShardRpc(const city::Atlas& atlas, Seed seed, const Clips& clips, Ranks* ranks)
      : atlas_(atlas),
        seed_(seed),
        clips_(clips),
        ranks_(ranks),
        local_shard_(atlas, seed, clips) {}
  ShardRpc(const ShardRpc&) = delete;
  ShardRpc& operator=(const ShardRpc&) = delete;
  /// Tells the other ranks to stop.
  ~ShardRpc();

  /// Initialises the other ranks, if there are any. Until then the lead owns all people.
  void start_ranks();
  /// The number of ranks that have been started, including the lead.
  Rank size() const { return size_; }
  Rank total_ranks() const { return ranks_ != nullptr ? ranks_->count() : 1; }
  Shard& local_shard() { return local_shard_; }

  /// Calls a method on a rank other than the lead. If it has a result, `receive` must follow.
  template <auto Method>
  void send(Rank rank, const auto&... arguments) {
    const typename Signature<decltype(Method)>::ArgumentRefs typed{arguments...};
    ranks_->send(rank, to_bytes(std::pair(RemoteMethods::number_of<Method>(), typed)));
  }

  template <auto Method>
  ResultOf<Method> receive(Rank rank) {
    return from_bytes<ResultOf<Method>>(ranks_->receive(rank));
  }

  /// Calls the method on every shard concurrently. The results are indexed by rank.
  template <auto Method>
  std::vector<ResultOf<Method>> call_all(const auto&... arguments) {
    for (Rank rank = 1; rank < size_; ++rank) {
      send<Method>(rank, arguments...);
    }
    std::vector<ResultOf<Method>> results;
    results.push_back((local_shard_.*Method)(arguments...));
    for (Rank rank = 1; rank < size_; ++rank) {
      results.push_back(receive<Method>(rank));
    }
    return results;
  }

 private:
  const city::Atlas& atlas_;
  Seed seed_;
  const Clips& clips_;
  Ranks* ranks_;
  Shard local_shard_;
  Rank size_ = 1;
};

/// The main loop of a rank other than the lead. Returns when the lead tells it to stop.
void serve_lead_rank(Ranks& ranks);

}  // namespace throng::agentlib
