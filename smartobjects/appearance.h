#pragma once

#include "proto/frames.pb.h"
#include "smartobjects/objects.h"

namespace throng::smartobjects {

/// What objects look like, and where their parts are.
class Appearance {
 public:
  explicit Appearance(const Objects& objects)
      : objects_(objects), inventory_(objects.inventory()) {}

  /// Each as it is with its present settings, in its first state, and unmoved.
  proto::Fixtures fixtures() const;

  /// How those in the region differ from that, and the messages and sounds there.
  void add_to(proto::Frame& frame, const Box& region) const;

 private:
  /// What has been worked out for an object that stood still, and from which state.
  struct Still {
    std::string state;
    std::optional<proto::Frame::MovedObject> difference;
  };

  /// Messages' models come first in the fixtures, in the order of this.
  std::vector<std::pair<KindId, Value>> message_looks() const;
  std::optional<proto::Frame::MovedObject> difference_of(ObjectId id) const;
  void add_object(ObjectId id, proto::Frame& frame) const;
  void add_parcels(proto::Frame& frame, const Box& region) const;

  const Objects& objects_;
  const Inventory& inventory_;
  mutable Table<ObjectId, Still> stills_;
};

}  // namespace throng::smartobjects
