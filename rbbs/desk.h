#pragma once

#include "rbbs/inquiries.h"
#include "rbbs/rule_watch.h"

namespace throng::rbbs {

/// Receives clients' requests to RBBS, outside simulation time, and passes each to its handler.
class Desk {
 public:
  Desk(proto::EventLoop& loop, proto::Service& service, const Directory& directory,
       const Engine& engine, const OrderNews& news);
  Desk(const Desk&) = delete;
  Desk& operator=(const Desk&) = delete;

  Gatekeeper& gatekeeper() { return gatekeeper_; }

 private:
  void hear(const proto::Sentence& said, const Request& request);
  void take(proto::RuleFile file, const Request& request);
  void complete(const std::string& start, const Request& request) const;

  proto::Service& service_;
  const Directory& directory_;
  Gatekeeper gatekeeper_;
  Inquiries inquiries_;
  RuleWatch watch_;
};

}  // namespace throng::rbbs
