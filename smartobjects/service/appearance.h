#pragma once

#include "proto/frames.pb.h"
#include "smartobjects/system/objects.h"

namespace throng::smartobjects {

/// Describes objects to viewers: their models at rest, and each frame's differences from those.
class Appearance {
 public:
  explicit Appearance(const Objects& objects) : objects_(objects), store_(objects.store()) {}

  /// Describes every object at rest: with its current settings, in its initial state, and unmoved.
  proto::Fixtures fixtures() const;

  /// Adds the region's objects that differ from fixtures(), and the region's messages and sounds.
  void add_to(proto::Frame& frame, const Box& region) const;

 private:
  /// The last diff of an object that was not animating, and the serialised state that gave it.
  struct CachedDiff {
    std::string state;
    std::optional<proto::Frame::MovedObject> difference;
  };

  void add_object(ObjectId id, proto::Frame& frame) const;
  void add_messages(proto::Frame& frame, const Box& region) const;

  const Objects& objects_;
  const ObjectStore& store_;
  mutable std::map<ObjectId, CachedDiff> diff_cache_;
  mutable std::uint64_t cached_layout_ = 0;
};

}  // namespace throng::smartobjects
