#include "controller/storage/replay_verifier.h"

#include <fmt/format.h>

#include <set>

#include "proto/message.h"
#include "proto/service/launcher_protocol.h"
#include "proto/window.h"

namespace throng::controller {

ReplayVerifier::ReplayVerifier(const Path& fingerprints, bool is_of_other_version)
    : file_(fingerprints, fingerprints_format), is_of_other_version_(is_of_other_version) {}

void ReplayVerifier::add(const proto::FingerprintEntry& entry, Timeline& timeline) const {
  for (const proto::Fingerprints& part : entry.parts()) {
    if (is_of_other_version_ && (entry.is_of_whole_state() || part.part().ends_with(": its posts")))
      continue;
    for (int i = 0; i < std::min(part.ticks_size(), part.hashes_size()); ++i) {
      timeline[part.ticks(i)][part.part()].push_back(part.hashes(i));
    }
  }
}

void ReplayVerifier::read_beyond(Tick tick) {
  while (read_until_ <= tick) {
    const std::optional<std::string> record = file_.next();
    if (!record) return;
    const auto entry = proto::parse<proto::FingerprintEntry>(*record);
    read_until_ = entry.tick();
    if (entry.is_of_whole_state()) expected_states_.erase(entry.tick());
    add(entry, entry.is_of_whole_state() ? expected_states_ : expected_);
  }
}

Tick ReplayVerifier::next_state_check(Tick from) {
  read_beyond(from + proto::window_ticks);
  const auto next = expected_states_.lower_bound(from);
  return next == expected_states_.end() ? never : next->first;
}

std::string ReplayVerifier::parts_that_differ(const Hashes& one, const Hashes& other) {
  std::set<std::string> parts;
  for (const auto& [a, b] : {std::pair{&one, &other}, std::pair{&other, &one}}) {
    for (const auto& [part, hashes] : *a) {
      if (!b->contains(part) || b->at(part) != hashes) parts.insert(part);
    }
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

void ReplayVerifier::compare(const proto::FingerprintEntry& entry) {
  read_beyond(entry.tick());
  if (entry.is_of_whole_state()) {
    const auto expected = expected_states_.extract(entry.tick());
    if (!expected) return;
    Timeline state;
    add(entry, state);
    if (const std::string parts = parts_that_differ(expected.mapped(), state[entry.tick()]);
        !parts.empty()) {
      throw proto::FatalError(
          "the replay differs at tick {} ({:g} s) in {}. The whole state was last the same at tick "
          "{}, and is compared only at checkpoints",
          entry.tick(), seconds_of(entry.tick()), parts, last_equal_state_);
    }
    last_equal_state_ = entry.tick();
    return;
  }

  add(entry, actual_);
  const auto first_tick_of = [](const Timeline& timeline) {
    return timeline.empty() ? never : timeline.begin()->first;
  };
  for (Tick tick = 0;
       (tick = std::min(first_tick_of(expected_), first_tick_of(actual_))) < entry.tick();) {
    if (tick >= read_until_) {
      throw InputError("the run's fingerprints end at tick {}, so the rest cannot be compared",
                       read_until_);
    }
    if (const std::string parts = parts_that_differ(expected_[tick], actual_[tick]); !parts.empty())
      throw proto::FatalError("the replay first differs at tick {} ({:g} s) in {}", tick,
                              seconds_of(tick), parts);
    expected_.erase(tick);
    actual_.erase(tick);
  }
}

}  // namespace throng::controller
