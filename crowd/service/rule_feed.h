#pragma once

#include "base/sections.h"
#include "crowd/service/person_describer.h"

namespace throng::crowd {

/// Tells RBBS which people have changed. It does no work until RBBS has sent its interests.
class RuleFeed {
 public:
  explicit RuleFeed(Crowds& crowds) : crowds_(crowds), population_(crowds.context().population) {}

  void set_interests(const proto::Interests& interests);
  /// Call after a placed building has added places.
  void on_places_added();
  /// Call at the end of a window or a set-up round. Returns nothing if there is nothing to report.
  std::optional<proto::PeopleNews> take_update();

  void save(StateWriter& state) const { state.write(section, *this); }
  void restore(StateReader& state);
  THRONG_FIELDS(version_, version_sent_, places_, subscribed_events_, groups_sent_, events_sent_,
                occupants_, followers_);

 private:
  static constexpr Section section{"rule feed"};

  void rebuild_describer();
  /// Adds the people who have walked into or out of a listed place, or their leader's vicinity.
  void add_moved_people(std::set<PersonId>& changed) const;

  Crowds& crowds_;
  const agentlib::PopulationView& population_;
  std::optional<PersonDescriber> describer_;

  std::uint32_t version_ = 0;
  std::uint32_t version_sent_ = 0;
  std::vector<std::string> places_;
  std::vector<std::string> subscribed_events_;
  // These members mirror what has been sent to RBBS.
  std::uint32_t groups_sent_ = 0;
  std::vector<std::string> events_sent_;
  std::set<std::pair<PersonId, PlaceId>> occupants_;
  /// Maps each follower to the leader whom they are beside, or to an invalid id.
  std::map<PersonId, PersonId> followers_;
};

}  // namespace throng::crowd
