#pragma once

#include "crowd/reporter.h"

namespace throng::crowd {

/// Keeps RBBS told of those who change. Until that has named its interests, it costs nothing.
class Lookout {
 public:
  Lookout(Crowds& crowds, agentlib::Population& population)
      : crowds_(crowds), population_(population) {}

  void take(const proto::Interests& interests);
  /// After a building has brought new places.
  void notice_places();
  /// At the end of a window, or of a round of set-up. Nothing if there is nothing to tell.
  std::optional<proto::PeopleNews> take_news();

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  static auto fields(auto& self) {
    return std::tie(self.version_, self.version_told_, self.places_, self.heeded_events_,
                    self.groups_told_, self.events_told_, self.occupants_, self.followers_);
  }

  void begin_watching();
  /// Adds those who have changed by walking alone.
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
  // What RBBS has been told.
  std::uint32_t groups_told_ = 0;
  std::vector<std::string> events_told_;
  std::set<std::pair<PersonId, PlaceId>> occupants_;
  /// Each with the leader whom they are beside, if any.
  std::map<PersonId, PersonId> followers_;
};

}  // namespace throng::crowd
