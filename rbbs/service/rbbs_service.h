#pragma once

#include "rbbs/service/request_dispatcher.h"

namespace throng::rbbs {

/// The part of RBBS that runs in simulation time: it executes journalled sentences and runs rules.
class RbbsService {
 public:
  RbbsService(proto::Participant& participant, proto::PlaceList places);

  /// Answers clients' requests, and watches the rule files. Both need a controller.
  void serve(proto::EventLoop& loop, proto::Service& service);
  void run_grant();
  Engine& engine() { return engine_; }

 private:
  void run_or_refuse(const std::string& what, const std::function<void()>& operation);
  void execute(const Sentence& sentence);
  void send(const proto::Message& message) { participant_.post(message); }
  void send(const proto::Order& order);

  proto::Participant& participant_;
  PlaceDirectory directory_;
  Engine engine_;
  OrderOutcomes order_outcomes_;
  std::optional<RequestDispatcher> dispatcher_;
};

/// Runs the RBBS service until the run ends.
void run_rbbs_service(const proto::Address& controller);

}  // namespace throng::rbbs
