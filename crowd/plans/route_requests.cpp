#include "crowd/plans/route_requests.h"

namespace throng::crowd {
namespace {

/// A party that passes a goal keeps the rest of its route, and so still needs its detour.
bool must_be_asked_again(const CityRequest& stale, const SparseTable<PartyId, PlanRun>& runs) {
  const PlanRun* run = runs.find(stale.party);
  return stale.purpose == RoutePurpose::detour && run != nullptr && run->phase == Phase::walking &&
         stale.generation != run->generation;
}

}  // namespace

bool RouteRequests::is_current(const CityRequest& request) const {
  if (members_of(request.party).empty() || request.generation != runs_[request.party].generation)
    return false;
  if (!request.person) return true;
  const agentlib::Person& person = population_.people()[request.person];
  return person.party == request.party && person.presence != agentlib::Presence::gone;
}

void RouteRequests::sort() {
  constexpr float square_size = 32;
  constexpr int bits = 11;
  std::vector<std::pair<std::uint32_t, CityRequest>> keyed;
  keyed.reserve(queued_.size());
  for (; !queued_.empty(); queued_.pop_front()) {
    const CityRequest& request = queued_.front();
    if (!is_current(request)) continue;
    const Vec2 square =
        population_.start_position_of(members_of(request.party).front()).point / square_size;
    const int column = floor_to_int(square.x) + (1 << bits) / 2;
    const int row = floor_to_int(square.y) + (1 << bits) / 2;
    // Interleave the bits of column and row, which gives a Z-order curve.
    std::uint32_t key = 0;
    for (int bit = 0; bit < bits; ++bit) {
      key |= (column >> bit & 1) << 2 * bit | (row >> bit & 1) << (2 * bit + 1);
    }
    keyed.emplace_back(key, request);
  }
  std::ranges::stable_sort(keyed, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [key, request] : keyed) {
    queued_.push_back(request);
  }
}

void RouteRequests::drain(std::size_t budget,
                          const std::function<void(const CityRequest&)>& dispatch) {
  std::vector<CityRequest> deferred;
  for (; !queued_.empty() && outbox_.size() < budget; queued_.pop_front()) {
    const CityRequest request = queued_.front();
    if (!is_current(request)) {
      if (must_be_asked_again(request, runs_))
        queue(request.party, request.purpose, request.person);
      continue;
    }
    // A walking route cannot start inside a bus.
    const PersonId requester = request.person ? request.person : members_of(request.party).front();
    passengers_.is_aboard(requester) ? deferred.push_back(request) : dispatch(request);
  }
  queued_.insert(queued_.end(), deferred.begin(), deferred.end());
}

void RouteRequests::send(const CityRequest& request, city::RouteQuery query) {
  // When an order goes to a whole crowd, no user reads the individual routes.
  const bool is_ordered = runs_[request.party].motive == Motive::order &&
                          request.purpose == RoutePurpose::trip_start &&
                          queued_.size() + outbox_.size() < max_backlog / 10;
  outbox_.push_back({track(request), std::move(query), is_ordered});
}

std::uint64_t RouteRequests::track(const CityRequest& request) {
  in_flight_[++last_tag_] = request;
  return last_tag_;
}

std::optional<CityRequest> RouteRequests::take(std::uint64_t tag) {
  const auto entry = in_flight_.extract(tag);
  if (!entry) return std::nullopt;
  const CityRequest& request = entry.mapped();
  if (is_current(request)) return request;
  if (must_be_asked_again(request, runs_)) queue(request.party, request.purpose, request.person);
  return std::nullopt;
}

void RouteRequests::validate() const {
  const auto is_in_range = [&](const CityRequest& request) {
    return request.party.value < runs_.id_count() &&
           (!request.person || population_.people().contains(request.person));
  };
  THRONG_ASSERT(std::ranges::all_of(queued_, is_in_range));
  for (const auto& [tag, request] : in_flight_) {
    THRONG_ASSERT(tag <= last_tag_ && is_in_range(request));
  }
}

}  // namespace throng::crowd
