#pragma once

#include "rbbs/service/question_handler.h"
#include "rbbs/service/rule_file_watcher.h"

namespace throng::rbbs {

/// Receives clients' requests to RBBS, outside simulation time, and passes each to its handler.
class RequestDispatcher {
 public:
  RequestDispatcher(proto::EventLoop& loop, proto::Service& service,
                    const PlaceDirectory& directory, const Engine& engine,
                    const OrderOutcomes& order_outcomes);
  RequestDispatcher(const RequestDispatcher&) = delete;
  RequestDispatcher& operator=(const RequestDispatcher&) = delete;

  CommandValidator& validator() { return validator_; }

 private:
  void handle_sentence(const proto::Sentence& message, const Request& request);
  void complete(const std::string& start, const Request& request) const;

  proto::Service& service_;
  const PlaceDirectory& directory_;
  CommandValidator validator_;
  QuestionHandler question_handler_;
  RuleFileWatcher file_watcher_;
};

}  // namespace throng::rbbs
