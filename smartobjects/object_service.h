#pragma once

#include "proto/objects.pb.h"
#include "proto/service.h"
#include "smartobjects/objects.h"

namespace throng::smartobjects {

/// SMART OBJECT: ties the objects to the cluster's messages.
class ObjectService {
 public:
  ObjectService(proto::Service& service, const city::City& city, agentlib::Population& population);
  ObjectService(const ObjectService&) = delete;
  ObjectService& operator=(const ObjectService&) = delete;

  /// This service's phase of a tick.
  void advance(Tick tick);
  const Objects& objects() const { return objects_; }

 private:
  proto::ObjectList list() const;

  proto::Service& service_;
  Objects objects_;
};

}  // namespace throng::smartobjects
