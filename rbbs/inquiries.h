#pragma once

#include "rbbs/gatekeeper.h"

namespace throng::rbbs {

/// A sentence about the outcome of each group's last order, by folded name.
using OrderNews = std::map<std::string, std::string>;

/// Returns the key in OrderOutcomes, which matches the name in CROWD's reports.
std::string key_of(const proto::Who& who);

/// Answers questions without changing any state.
class Inquiries {
 public:
  Inquiries(const proto::Service& service, const Directory& directory, const Engine& engine,
            const Gatekeeper& gatekeeper, const OrderNews& news)
      : service_(service),
        directory_(directory),
        engine_(engine),
        gatekeeper_(gatekeeper),
        news_(news) {}

  /// Either throws InputError or ensures that the request is answered.
  void answer(const Sentence& question, const Request& request) const;

 private:
  using Amend = std::function<void(proto::Answer&)>;

  void find(const proto::Who& who, const Request& request, const Amend& amend) const;
  void explain_whereabouts(const Noun& who, const Request& request) const;
  void explain_rule(const Sentence& question, const Request& request) const;
  void describe_facts(const Noun& who, const Request& request) const;
  void count(Noun counted_ones, const Request& request) const;
  void survey(const proto::Spot& spot, const Request& request) const;
  void find_object(const Sentence& question, const Request& request) const;
  void list_groups(const std::string& part_of_name, const Request& request) const;
  proto::Answer list_rules() const;
  /// Returns an unset subject if the engine does not know that group or person.
  Subject subject_of(const Noun& who) const;

  const proto::Service& service_;
  const Directory& directory_;
  const Engine& engine_;
  const Gatekeeper& gatekeeper_;
  const OrderNews& news_;
};

}  // namespace throng::rbbs
