#pragma once

#include "agentlib/population.h"
#include "smartobjects/automatic_door.h"

namespace throng::smartobjects {

/// The objects of a city. They perceive people, and let them through, by calls to agentlib alone.
class Objects final : public agentlib::Usables {
 public:
  /// Puts an automatic door in each entrance that leads to a shop. A scene's objects come after
  /// those.
  Objects(const city::City& city, agentlib::Population& population);

  /// The objects' phase of a tick. Returns who used which.
  std::vector<Use> advance(Tick tick);

  Found nearest(std::string_view name_or_kind, Position from) const override;

  const city::City& city() const { return city_; }
  const Table<ObjectId, AutomaticDoor>& doors() const { return doors_; }
  const std::string& name_of(ObjectId id) const { return names_[id]; }
  Vec2 position_of(ObjectId id) const { return city_.entrances[doors_[id].entrance].door; }

  void save(ArchiveWriter& archive) const { archive.write(doors_); }
  void restore(ArchiveReader& archive);

 private:
  void add(const std::string& name, const std::string& kind, Position stand);
  void publish(const AutomaticDoor& door);

  const city::City& city_;
  agentlib::Population& population_;
  Table<ObjectId, AutomaticDoor> doors_;
  Table<ObjectId, std::string> names_;
  Table<EntranceId, ObjectId> door_in_;
  /// By folded name, and by folded kind.
  std::map<std::string, std::vector<Found>> called_;
};

}  // namespace throng::smartobjects
