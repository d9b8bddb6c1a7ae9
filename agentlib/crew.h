#pragma once

#include "agentlib/shard.h"
#include "base/archive.h"

namespace throng::agentlib {

/// The data that a rank needs before it can receive people.
struct Briefing {
  std::string packed_city;
  city::Overlay overlay;
  Seed seed = 0;
  Clips clips;

  static auto fields(auto& self) {
    return std::tie(self.packed_city, self.overlay, self.seed, self.clips);
  }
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
    MethodList<&Shard::steer, &Shard::move, &Shard::settle, &Shard::amend, &Shard::notice_change,
               &Shard::lend, &Shard::survey, &Shard::records, &Shard::present_within,
               &Shard::barred_by, &Shard::jams, &Shard::count_background, &Shard::portray,
               &Shard::bodies_in, &Shard::occupants_of, &Shard::count_walkers, &Shard::headcount,
               &Shard::report_load, &Shard::passers_in, &Shard::glimpses>;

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
class Crew {
 public:
  /// `ranks` is null if there are no other ranks.
  Crew(const city::Atlas& atlas, Seed seed, const Clips& clips, Ranks* ranks)
      : atlas_(atlas), seed_(seed), clips_(clips), ranks_(ranks), own_(atlas, seed, clips) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  /// Tells the other ranks to stop.
  ~Crew();

  /// Initialises the other ranks, if there are any. Until then the lead owns all people.
  void muster();
  /// The number of ranks that have been started, including the lead.
  Rank size() const { return size_; }
  Rank size_when_mustered() const { return ranks_ != nullptr ? ranks_->count() : 1; }
  Shard& own() { return own_; }

  /// Calls a method on a rank other than the lead. If it has a result, `receive` must follow.
  template <auto Method>
  void tell(Rank rank, const auto&... arguments) {
    const typename Signature<decltype(Method)>::ArgumentRefs typed{arguments...};
    ranks_->send(rank, to_bytes(std::pair(RemoteMethods::number_of<Method>(), typed)));
  }

  template <auto Method>
  ResultOf<Method> answer(Rank rank) {
    return from_bytes<ResultOf<Method>>(ranks_->receive(rank));
  }

  /// Calls the method on every shard concurrently. The results are indexed by rank.
  template <auto Method>
  std::vector<ResultOf<Method>> ask_all(const auto&... arguments) {
    for (Rank rank = 1; rank < size_; ++rank) {
      tell<Method>(rank, arguments...);
    }
    std::vector<ResultOf<Method>> results;
    results.push_back((own_.*Method)(arguments...));
    for (Rank rank = 1; rank < size_; ++rank) {
      results.push_back(answer<Method>(rank));
    }
    return results;
  }

 private:
  const city::Atlas& atlas_;
  Seed seed_;
  const Clips& clips_;
  Ranks* ranks_;
  Shard own_;
  Rank size_ = 1;
};

/// The main loop of a rank other than the lead. Returns when the lead tells it to stop.
void serve_the_lead(Ranks& ranks);

}  // namespace throng::agentlib
