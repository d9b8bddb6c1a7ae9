#pragma once

#include "base/box_index.h"
#include "crowd/crowds.h"
#include "proto/watching.pb.h"

namespace throng::crowd {

/// Tells of people in the terms that rules use, for one list of places. It changes nothing.
class Reporter {
 public:
  /// Each is a kind or a name. One that nothing has holds nobody.
  Reporter(const Crowds& crowds, std::span<const std::string> places);

  void describe(PersonId id, proto::PeopleNews::Person& wire) const;
  void describe(GroupId id, proto::PeopleNews::Group& wire) const;

  /// The listed places that can be stood in, in order.
  const std::vector<PlaceId>& open_places() const { return open_; }
  /// Those of them that somebody stands in.
  std::vector<PlaceId> open_places_of(PersonId id) const;
  /// None unless they trail somebody, and have caught up.
  PersonId leader_beside(PersonId id) const;

 private:
  void describe_doing(const agentlib::Person& person, PersonId id,
                      proto::PeopleNews::Person& wire) const;
  void describe_places(const agentlib::Person& person, PersonId id,
                       proto::PeopleNews::Person& wire) const;
  bool is_on_the_way(const agentlib::Person& person) const;
  void list(PlaceId place, google::protobuf::RepeatedField<std::uint32_t>& positions) const;

  const Stage& stage_;
  const Pursuits& pursuits_;
  /// What each word of the list stands for.
  std::vector<std::span<const PlaceId>> meanings_;
  /// The positions in the list of the words for each place.
  std::map<PlaceId, std::vector<std::uint32_t>> words_for_;
  /// All that are listed, in order, and their bounds with their doorsteps.
  std::vector<PlaceId> listed_;
  BoxIndex index_;
  std::vector<PlaceId> open_;
};

/// The answer to a question. Throws InputError.
proto::PeopleNews report_on(const proto::GetPeople& request, const Crowds& crowds);

}  // namespace throng::crowd
