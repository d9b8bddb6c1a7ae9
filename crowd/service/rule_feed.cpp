#include "crowd/service/rule_feed.h"

namespace throng::crowd {

void RuleFeed::set_interests(const proto::Interests& interests) {
  const std::vector places(interests.places().begin(), interests.places().end());
  if (version_ == 0 || places != places_) version_sent_ = 0;
  version_ = interests.version();
  places_ = places;
  subscribed_events_.assign(interests.events().begin(), interests.events().end());
  rebuild_describer();
}

void RuleFeed::on_places_added() {
  if (!describer_) return;
  version_sent_ = 0;
  rebuild_describer();
}

void RuleFeed::rebuild_describer() {
  describer_.emplace(crowds_, places_);
  crowds_.context().mailboxes.tracks_dirty = true;
  crowds_.subscribe_to(subscribed_events_);
}

std::optional<proto::PeopleNews> RuleFeed::take_update() {
  if (!describer_) return std::nullopt;
  std::set<PersonId> changed = std::exchange(crowds_.context().mailboxes.dirty, {});
  if (version_sent_ == 0) {
    for (const PersonId id : crowds_.roster().people_of({})) {
      changed.insert(id);
    }
  } else if (population_.tick() % ticks_per_second == 0) {
    add_moved_people(changed);
  }

  proto::PeopleNews news;
  for (const auto& groups = crowds_.roster().groups(); groups_sent_ < groups.id_count();
       ++groups_sent_) {
    const GroupId id{groups_sent_};
    if (groups.contains(id) && !groups[id].members.empty())
      describer_->describe(id, *news.add_groups());
  }
  population_.people().fetch(std::vector(changed.begin(), changed.end()));
  for (const PersonId id : changed) {
    proto::PeopleNews::Person& entry = *news.add_people();
    describer_->describe(id, entry);
    occupants_.erase(occupants_.lower_bound({id, {0}}), occupants_.upper_bound({id, {}}));
    for (const PlaceId place : describer_->open_places_of(id)) {
      occupants_.emplace(id, place);
    }
    followers_.erase(id);
    if (entry.follows())
      followers_[id] = entry.has_beside() ? PersonId{entry.beside()} : PersonId();
  }
  std::vector<std::string> events = crowds_.incidents().names();
  std::ranges::set_difference(events, events_sent_,
                              RepeatedFieldBackInserter(news.mutable_events_started()));
  std::ranges::set_difference(events_sent_, events,
                              RepeatedFieldBackInserter(news.mutable_events_ended()));
  events_sent_ = std::move(events);
  const bool is_an_answer = std::exchange(version_sent_, version_) != version_;
  if (!is_an_answer && changed.empty() && news.ByteSizeLong() == 0) return std::nullopt;
  news.set_tick(population_.tick());
  news.set_version(version_);
  return news;
}

void RuleFeed::add_moved_people(std::set<PersonId>& changed) const {
  std::vector<std::pair<PersonId, PlaceId>> moves;
  if (!describer_->open_places().empty())
    std::ranges::set_symmetric_difference(
        occupants_, population_.people().occupants_of(describer_->open_places()),
        std::back_inserter(moves));
  for (const auto& [id, place] : moves) {
    changed.insert(id);
  }
  for (const auto& [id, leader] : followers_) {
    if (describer_->leader_beside(id) != leader) changed.insert(id);
  }
}

void RuleFeed::restore(StateReader& state) {
  state.read(section, *this);
  if (version_ > 0) rebuild_describer();
}

}  // namespace throng::crowd
