#pragma once

#include "proto/complaints.h"
#include "smartobjects/appearance.h"
#include "smartobjects/field_watch.h"
#include "smartobjects/programs.h"

namespace throng::smartobjects {

/// The SMART OBJECT service, which connects Objects to the cluster's messages.
class ObjectService {
 public:
  /// Places the initial objects, or restores the objects from the service's checkpoint.
  ObjectService(proto::Service& service, const city::Atlas& atlas,
                agentlib::Population& population);
  ObjectService(const ObjectService&) = delete;
  ObjectService& operator=(const ObjectService&) = delete;

  /// Runs one set-up round. Returns whether CITY was sent lift shafts, which change routes.
  bool set_up();

  /// Runs the objects' phase of a tick.
  void advance(Tick tick);

  Objects& objects() { return objects_; }
  const Objects& objects() const { return objects_; }
  const Appearance& appearance() const { return appearance_; }

 private:
  void accept(const proto::ObjectCommand& command);

  void find(const proto::FindObjects& request, const proto::Responder& respond);
  /// Sends on the objects' outbox. Returns whether lift shafts were posted to CITY.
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
