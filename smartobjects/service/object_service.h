#pragma once

#include "proto/service/service.h"
#include "smartobjects/service/appearance.h"
#include "smartobjects/service/external_programs.h"
#include "smartobjects/service/field_watch.h"

namespace throng::smartobjects {

/// The SMART OBJECT service, which connects Objects to the cluster's messages.
class ObjectService {
 public:
  using ProgramHandler = std::function<void(const Outbox::ProgramCall&)>;

  /// Places the initial objects, or restores the objects from the service's checkpoint.
  ObjectService(proto::Participant& participant, const city::Atlas& atlas,
                agentlib::PhaseAccess& population);
  ObjectService(const ObjectService&) = delete;
  ObjectService& operator=(const ObjectService&) = delete;

  /// Answers requests, and runs external programs. Both need a controller.
  void serve(proto::Service& service);
  void on_program_call(ProgramHandler handler) { on_program_call_ = std::move(handler); }

  /// Runs one set-up round. Returns whether CITY was sent shafts or footprints, which change
  /// routes.
  bool set_up();
  /// Runs the objects' phase of a tick.
  void advance();

  Objects& objects() { return objects_; }
  const Objects& objects() const { return objects_; }
  const Appearance& appearance() const { return appearance_; }

 private:
  void find(proto::Connection& connection, const proto::FindObjects& request,
            const proto::Responder& respond);
  /// Sends on the objects' outbox. Returns whether shafts or footprints were posted to CITY.
  bool flush();
  void post_field_changes();

  proto::Participant& participant_;
  Objects objects_;
  Appearance appearance_{objects_};
  FieldWatch field_watch_;
  ExternalPrograms programs_;
  ProgramHandler on_program_call_;
};

}  // namespace throng::smartobjects
