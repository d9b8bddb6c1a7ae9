#pragma once

#include "base/box_index.h"
#include "crowd/crowds.h"
#include "proto/watching.pb.h"

namespace throng::crowd {

/// Describes people in the terms that rules test, for one list of places. It has no side effects.
class PersonDescriber {
 public:
  /// Each word in `places` is a kind or a name. A word that matches no place contains nobody.
  PersonDescriber(const Crowds& crowds, std::span<const std::string> places);

  void describe(PersonId id, proto::PeopleNews::Person& wire) const;
  void describe(GroupId id, proto::PeopleNews::Group& wire) const;

  /// The listed places that are not behind a door, in order of id.
  const std::vector<PlaceId>& open_places() const { return open_; }
  /// The open places in which the person stands.
  std::vector<PlaceId> open_places_of(PersonId id) const;
  /// An invalid id unless the person follows a leader and has caught up.
  PersonId leader_beside(PersonId id) const;

 private:
  void describe_activity(PersonId id, proto::PeopleNews::Person& wire) const;
  void describe_places(PersonId id, proto::PeopleNews::Person& wire) const;
  bool is_travelling(const agentlib::Person& person) const;
  void add_word_indices(PlaceId place, auto& word_indices) const;

  const CrowdContext& context_;
  const PlanExecutor& executor_;
  std::vector<std::span<const PlaceId>> places_of_word_;
  /// For each place, the indices of the words that match it.
  std::map<PlaceId, std::vector<std::uint32_t>> words_of_place_;
  /// All listed places in order of id, and an index of their bounds including their doorsteps.
  std::vector<PlaceId> listed_;
  BoxIndex index_;
  std::vector<PlaceId> open_;
};

/// Throws InputError for an invalid request.
proto::PeopleNews describe_people(const proto::GetPeople& request, const Crowds& crowds);

}  // namespace throng::crowd
