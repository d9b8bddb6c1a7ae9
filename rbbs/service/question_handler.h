#pragma once

#include "rbbs/service/command_validator.h"
#include "rbbs/service/order_outcomes.h"

namespace throng::rbbs {

/// Answers questions without changing any state.
class QuestionHandler {
 public:
  QuestionHandler(const proto::Service& service, const PlaceDirectory& directory,
                  const Engine& engine, const CommandValidator& validator,
                  const OrderOutcomes& order_outcomes)
      : service_(service),
        directory_(directory),
        engine_(engine),
        validator_(validator),
        order_outcomes_(order_outcomes) {}

  /// Either throws InputError or ensures that the request is answered.
  void answer(const Sentence& question, const Request& request) const;

 private:
  using Amend = std::function<void(proto::Answer&)>;

  void find(const proto::Who& who, const Request& request, const Amend& amend) const;
  void explain_whereabouts(const Noun& who, const Request& request) const;
  void explain_rule(const Sentence& question, const Request& request) const;
  void describe_facts(const Noun& who, const Request& request) const;
  void count(Noun noun, const Request& request) const;
  void describe_spot(const proto::Spot& spot, const Request& request) const;
  void find_object(const Sentence& question, const Request& request) const;
  void list_groups(const std::string& part_of_name, const Request& request) const;
  proto::Answer list_rules() const;
  /// Returns an unset subject if the engine does not know that group or person.
  Subject subject_of(const Noun& who) const;

  const proto::Service& service_;
  const PlaceDirectory& directory_;
  const Engine& engine_;
  const CommandValidator& validator_;
  const OrderOutcomes& order_outcomes_;
};

}  // namespace throng::rbbs
