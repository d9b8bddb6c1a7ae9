#pragma once

#include "agentlib/shards/shard_phases.h"
#include "agentlib/shards/shard_queries.h"
#include "base/archive.h"

namespace throng::agentlib {

template <auto... Calls>
struct CallList {};

/// The functions that the lead can call on another rank's shard. A message holds the function's
/// index, followed by its arguments.
using RemoteCalls =
    CallList<steer_shard, move_shard, commit_shard, apply_updates, apply_city_change, report_load,
             put_field, erase_field, forget_departed, query::queueing, query::copy_people,
             query::bodies_in_blocks, query::records, query::present_within, query::blocked_by,
             query::jams, query::count_background, query::render_states_in, query::bodies_in,
             query::density_samples, query::pedestrians_in, query::occupants_of,
             query::count_walkers, query::find_fault>;

template <auto Wanted, auto... Calls>
consteval std::uint8_t call_index(CallList<Calls...> /*list*/) {
  constexpr std::array matches{std::is_same_v<CallList<Calls>, CallList<Wanted>>...};
  static_assert(std::ranges::count(matches, true) == 1, "list the function in RemoteCalls");
  return static_cast<std::uint8_t>(std::ranges::find(matches, true) - matches.begin());
}

template <class Call>
struct Signature;
template <class Returned, class AnyShard, class... Parameters>
struct Signature<Returned (*)(AnyShard&, Parameters...)> {
  using Result = Returned;
  using Arguments = std::tuple<std::decay_t<Parameters>...>;
  /// Makes the sender serialise exactly the types that the receiver reads.
  using ArgumentRefs = std::tuple<const std::decay_t<Parameters>&...>;
};

template <auto Call>
using ResultOf = typename Signature<decltype(Call)>::Result;

/// Lets the lead call every shard: its own directly, and the others by message.
class ShardRpc {
 public:
  /// `ranks` is null if there are no other ranks.
  ShardRpc(Shard& local, Ranks* ranks) : local_(local), ranks_(ranks) {}
  ShardRpc(const ShardRpc&) = delete;
  ShardRpc& operator=(const ShardRpc&) = delete;
  /// Tells the other ranks to stop.
  ~ShardRpc();

  /// Initialises the other ranks. Until then the lead owns all people.
  void start_ranks();
  /// The number of ranks that have been started, including the lead.
  Rank size() const { return size_; }
  Rank total_ranks() const { return ranks_ != nullptr ? ranks_->count() : 1; }

  /// Calls a function on a rank other than the lead. If it has a result, `receive` must follow.
  template <auto Call>
  void send(Rank rank, const auto&... arguments) {
    const typename Signature<decltype(Call)>::ArgumentRefs typed{arguments...};
    ranks_->send(rank, to_bytes(std::pair(call_index<Call>(RemoteCalls()), typed)));
  }

  template <auto Call>
  ResultOf<Call> receive(Rank rank) {
    return from_bytes<ResultOf<Call>>(ranks_->receive(rank));
  }

  /// Calls the function on every shard concurrently. The results are indexed by rank.
  template <auto Call>
  std::vector<ResultOf<Call>> call_all(const auto&... arguments) {
    for (Rank rank = 1; rank < size_; ++rank) {
      send<Call>(rank, arguments...);
    }
    std::vector<ResultOf<Call>> results;
    results.push_back(Call(local_, arguments...));
    for (Rank rank = 1; rank < size_; ++rank) {
      results.push_back(receive<Call>(rank));
    }
    return results;
  }

 private:
  Shard& local_;
  Ranks* ranks_;
  Rank size_ = 1;
};

/// The main loop of a rank other than the lead. Returns when the lead tells it to stop.
void serve_lead_rank(Ranks& ranks);

}  // namespace throng::agentlib
