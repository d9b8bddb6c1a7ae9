#pragma once

#include "crowd/reporter.h"

namespace throng::crowd {

/// Tells RBBS which people have changed. It does no work until RBBS has sent its interests.
class Lookout {
 public:
  Lookout(Crowds& crowds, agentlib::Population& population)
      : crowds_(crowds), population_(population) {}

  void take(const proto::Interests& interests);
  /// Call after a placed building has added places.
  void notice_places();
  /// Call at the end of a window or a set-up round. Returns nothing if there is nothing to report.
  std::optional<proto::PeopleNews> take_news();

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  static auto fields(auto& self) {
    return std::tie(self.version_, self.version_told_, self.places_, self.heeded_events_,
                    self.groups_told_, self.events_told_, self.occupants_, self.followers_);
  }

  void begin_watching();
  /// Adds the people who have walked into or out of a listed place, or their leader's vicinity.
  void look_around(std::set<PersonId>& changed) const;
  void tell_of(PersonId id, proto::PeopleNews& news);
  void tell_of_events(proto::PeopleNews& news);

  Crowds& crowds_;
  agentlib::Population& population_;
  std::optional<Reporter> reporter_;

  std::uint32_t version_ = 0;
  std::uint32_t version_told_ = 0;
  std::vector<std::string> places_;
  std::vector<std::string> heeded_events_;
  // These members mirror what has been sent to RBBS.
  std::uint32_t groups_told_ = 0;
  std::vector<std::string> events_told_;
  std::set<std::pair<PersonId, PlaceId>> occupants_;
  /// Maps each follower to the leader whom they are beside, or to an invalid id.
  std::map<PersonId, PersonId> followers_;
};

}  // namespace throng::crowd
