#include "crowd/lookout.h"

namespace throng::crowd {

void Lookout::take(const proto::Interests& interests) {
  const std::vector places(interests.places().begin(), interests.places().end());
  if (version_ == 0 || places != places_) version_told_ = 0;
  version_ = interests.version();
  places_ = places;
  heeded_events_.assign(interests.events().begin(), interests.events().end());
  begin_watching();
}

void Lookout::notice_places() {
  if (!reporter_) return;
  version_told_ = 0;
  begin_watching();
}

void Lookout::begin_watching() {
  reporter_.emplace(crowds_, places_);
  population_.note_stirrings();
  crowds_.heed(heeded_events_);
}

std::optional<proto::PeopleNews> Lookout::take_news() {
  if (!reporter_) return std::nullopt;
  std::set<PersonId> changed = population_.take_stirred();
  if (version_told_ == 0) {
    for (const PersonId id : crowds_.roster().people_of({})) {
      changed.insert(id);
    }
  } else if (population_.tick() % ticks_per_second == 0) {
    look_around(changed);
  }

  proto::PeopleNews news;
  for (; groups_told_ < crowds_.roster().groups().size(); ++groups_told_) {
    reporter_->describe(GroupId{groups_told_}, *news.add_groups());
  }
  population_.people().fetch(std::vector(changed.begin(), changed.end()));
  for (const PersonId id : changed) {
    tell_of(id, news);
  }
  tell_of_events(news);
  const bool is_an_answer = std::exchange(version_told_, version_) != version_;
  if (!is_an_answer && changed.empty() && news.ByteSizeLong() == 0) return std::nullopt;
  news.set_tick(population_.tick());
  news.set_version(version_);
  return news;
}

void Lookout::look_around(std::set<PersonId>& changed) const {
  std::vector<std::pair<PersonId, PlaceId>> moves;
  if (!reporter_->open_places().empty())
    std::ranges::set_symmetric_difference(
        occupants_, population_.people().occupants_of(reporter_->open_places()),
        std::back_inserter(moves));
  for (const auto& [id, place] : moves) {
    changed.insert(id);
  }
  for (const auto& [id, leader] : followers_) {
    if (reporter_->leader_beside(id) != leader) changed.insert(id);
  }
}

void Lookout::tell_of(PersonId id, proto::PeopleNews& news) {
  proto::PeopleNews::Person& told = *news.add_people();
  reporter_->describe(id, told);
  occupants_.erase(occupants_.lower_bound({id, {0}}), occupants_.upper_bound({id, {}}));
  for (const PlaceId place : reporter_->open_places_of(id)) {
    occupants_.emplace(id, place);
  }
  followers_.erase(id);
  if (told.follows()) followers_[id] = told.has_beside() ? PersonId{told.beside()} : PersonId();
}

void Lookout::tell_of_events(proto::PeopleNews& news) {
  std::vector<std::string> now = crowds_.incidents().names();
  std::ranges::set_difference(now, events_told_,
                              RepeatedFieldBackInserter(news.mutable_events_started()));
  std::ranges::set_difference(events_told_, now,
                              RepeatedFieldBackInserter(news.mutable_events_ended()));
  events_told_ = std::move(now);
}

void Lookout::save(ArchiveWriter& archive) const {
  archive.begin_part("what the rules have been told");
  archive.write(fields(*this));
}

void Lookout::restore(ArchiveReader& archive) {
  auto state = fields(*this);
  archive.read(state);
  if (version_ > 0) begin_watching();
}

}  // namespace throng::crowd
