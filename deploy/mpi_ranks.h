#pragma once

#include <mpi.h>

#include <deque>
#include <list>
#include <vector>

#include "agentlib/ranks.h"

namespace throng::deploy {

/// The ranks of this MPI job. A rank that fails leaves without `finish`, which ends the whole job.
class MpiRanks final : public agentlib::Ranks {
 public:
  /// Throws InputError if there are too many.
  MpiRanks();
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() = default;

  agentlib::Rank own() const override { return own_; }
  agentlib::Rank count() const override { return count_; }
  void send(agentlib::Rank to, std::string bytes) override;
  std::string receive(agentlib::Rank from) override;

  /// This rank's share of its machine.
  unsigned own_cores() const { return own_cores_; }
  void finish();

 private:
  struct Outgoing {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// Takes in whatever has come, from any rank. Returns whether all that was sent is out.
  bool make_progress();

  agentlib::Rank own_ = 0;
  agentlib::Rank count_ = 0;
  unsigned own_cores_ = 1;
  std::list<Outgoing> outgoing_;
  /// By rank.
  std::vector<std::deque<std::string>> incoming_;
};

}  // namespace throng::deploy
