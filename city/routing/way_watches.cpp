#include "city/routing/way_watches.h"

#include "base/archive.h"

namespace throng::city {

void WayWatches::set(std::uint32_t person, std::vector<WantedRoute> routes) {
  if (routes.empty()) {
    watches_.erase(person);
    untested_.erase(person);
    return;
  }
  watches_[person] = {std::move(routes)};
  untested_.insert(person);
}

void WayWatches::on_change(std::span<const TileId> tiles, bool can_open_a_way) {
  if (watches_.empty()) return;
  changed_tiles_.insert(tiles.begin(), tiles.end());
  must_test_all_ = must_test_all_ || can_open_a_way;
}

std::optional<WayWatches::Opened> WayWatches::test(Watch& watch, const Router& router,
                                                   Answers& answers) {
  for (std::size_t index = watch.keys.size(); index < watch.routes.size(); ++index) {
    RouteQuery query = watch.routes[index].query;
    query.from = {};
    watch.keys.push_back(to_bytes(query));
  }
  const auto part = router.part_at_start(watch.routes.front().query, watch.start);
  // Somebody who stands off the navmesh shares no answer.
  Answers own;
  for (std::size_t index = 0; index < watch.routes.size(); ++index) {
    const auto& [tag, query] = watch.routes[index];
    const auto [entry, is_new] =
        (part ? answers : own).try_emplace({part.value_or(0), watch.keys[index]});
    RouteAnswer& answer = entry->second;
    if (is_new) answer = router.route(query);
    if (!answer.is_blocked && (tag == 0 || answer.failure.empty()))
      return Opened{0, tag, answer.route.place};
  }
  return std::nullopt;
}

std::vector<WayWatches::Opened> WayWatches::take_opened(const Router& router) {
  std::vector<std::uint32_t> due(untested_.begin(), untested_.end());
  untested_.clear();
  if (std::exchange(must_test_all_, false)) {
    due.clear();
    for (auto& [person, watch] : watches_) {
      if (watch.start && changed_tiles_.contains(watch.start->tile)) watch.start.reset();
      due.push_back(person);
    }
    changed_tiles_.clear();
  }
  std::vector<Opened> all;
  Answers answers;
  for (const std::uint32_t person : due) {
    if (const auto opened = test(watches_.at(person), router, answers))
      all.push_back({person, opened->tag, opened->place});
  }
  // The keys of the answers point into the watches, so none could be erased before.
  for (const Opened& opened : all) {
    watches_.erase(opened.person);
  }
  return all;
}

}  // namespace throng::city
