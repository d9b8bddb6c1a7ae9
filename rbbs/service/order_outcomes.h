#pragma once

#include <map>
#include <set>

#include "base/sections.h"
#include "base/time.h"
#include "proto/crowd.pb.h"
#include "proto/watching.pb.h"

namespace throng::rbbs {

/// A sentence about the outcome of each recipient's last order, for `where is`. A sleeping engine
/// gets no news of who has left, so CROWD is asked from time to time which entries are still
/// needed.
class OrderOutcomes {
 public:
  /// Call for each order that RBBS posts.
  void note(const proto::Order& order);
  void note(const proto::GroupReport& report);
  /// Returns null if nothing is known.
  const std::string* find(const proto::Who& who) const;
  std::size_t size() const { return outcomes_.size(); }

  /// Call at the start of a window, before its posts. Returns the question for CROWD, if one is
  /// due.
  std::optional<proto::FindAbsent> take_question(Tick now);
  void remove(const proto::Absent& absent);

  void save(StateWriter& state) const;
  void restore(StateReader& state);
  void validate() const;

 private:
  void set(const std::string& key, std::string outcome);

  /// By the folded name that CROWD's reports use.
  std::map<std::string, std::string> outcomes_;
  /// The keys that CROWD is being asked about, less those that have been set since.
  std::set<std::string> asked_;
};

}  // namespace throng::rbbs
