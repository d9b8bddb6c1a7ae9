#pragma once

#include "proto/complaints.h"
#include "smartobjects/appearance.h"
#include "smartobjects/field_watch.h"
#include "smartobjects/programs.h"

namespace throng::smartobjects {

/// SMART OBJECT: ties the objects to the cluster's messages.
class ObjectService {
 public:
  /// Furnishes the city, or restores it from the service's checkpoint.
  ObjectService(proto::Service& service, const city::Atlas& atlas,
                agentlib::Population& population);
  ObjectService(const ObjectService&) = delete;
  ObjectService& operator=(const ObjectService&) = delete;

  /// In a round of set-up. Returns whether CITY has been sent news that routes depend on.
  bool set_up();

  /// This service's phase of a tick.
  void advance(Tick tick);

  Objects& objects() { return objects_; }
  const Objects& objects() const { return objects_; }
  const Appearance& appearance() const { return appearance_; }

 private:
  void accept(const proto::ObjectCommand& command);

  void find(const proto::FindObjects& request, const proto::Responder& respond);
  /// Returns whether it has posted anything.
  bool flush();
  void tell_news();

  proto::Service& service_;
  Objects objects_;
  Appearance appearance_{objects_};
  FieldWatch watch_;
  Programs programs_;
  proto::Complaints complaints_;
};

}  // namespace throng::smartobjects
