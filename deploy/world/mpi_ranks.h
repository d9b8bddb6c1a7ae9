#pragma once

#include <mpi.h>

#include <deque>
#include <list>
#include <vector>

#include "agentlib/partition/ranks.h"

namespace throng::deploy {

/// The ranks of this MPI job. A failing rank exits without `finalize`, which ends the whole job.
class MpiRanks final : public agentlib::Ranks {
 public:
  /// Throws InputError if the job has too many ranks.
  MpiRanks();
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  ~MpiRanks() = default;

  agentlib::Rank own() const override { return own_; }
  agentlib::Rank count() const override { return count_; }
  void send(agentlib::Rank to, std::string bytes) override;
  std::string receive(agentlib::Rank from) override;

  /// Returns this rank's share of its machine's cores.
  unsigned own_cores() const { return own_cores_; }
  void finalize();

 private:
  struct Outgoing {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  /// Receives the pending messages from all ranks. Returns whether all sends have completed.
  bool make_progress();

  agentlib::Rank own_ = 0;
  agentlib::Rank count_ = 0;
  unsigned own_cores_ = 1;
  std::list<Outgoing> outgoing_;
  /// Received messages, by source rank.
  std::vector<std::deque<std::string>> incoming_;
};

}  // namespace throng::deploy
