#include "deploy/world/mpi_ranks.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "base/error.h"

namespace throng::deploy {
namespace {

using namespace std::chrono_literals;

constexpr int message_tag = 0;

/// MPI's own waits spin, which would take a core per rank while paused, and starve the other
/// services while running. The sleep grows with the wait, so the relative delay stays small.
void wait_until(const auto& is_done) {
  const auto start = std::chrono::steady_clock::now();
  while (!is_done()) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited < 5ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 32, 5ms));
    }
  }
}

/// Asks mpirun or srun, because MPI itself cannot be asked before it has opened its ports.
bool are_all_on_one_machine() {
  const auto setting = [](const char* variable) {
    const char* value = secure_getenv(variable);
    return std::string_view(value != nullptr ? value : "");
  };
  const std::string_view ranks = setting("OMPI_COMM_WORLD_SIZE");
  return ranks.empty() ? setting("SLURM_STEP_NUM_NODES") == "1"
                       : setting("OMPI_COMM_WORLD_LOCAL_SIZE") == ranks;
}

/// Open MPI would use shared memory anyway, but its other transports listen on every interface.
void use_only_shared_memory() {
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self,vader", 1);
  setenv("OMPI_MCA_osc", "^ucx", 1);
}

unsigned share_of_cores() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  cpu_set_t own{};
  sched_getaffinity(0, sizeof own, &own);
  cpu_set_t all{};
  MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, machine);
  int ranks = 1;
  MPI_Comm_size(machine, &ranks);
  MPI_Comm_free(&machine);
  return std::clamp(CPU_COUNT(&all) / ranks, 1, CPU_COUNT(&own));
}

}  // namespace

MpiRanks::MpiRanks() {
  // Containers forbid one process to read another's memory, and Open MPI then complains at length.
  setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "none", 0);
  if (are_all_on_one_machine()) use_only_shared_memory();
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  int own = 0;
  int count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  if (std::cmp_greater(count, agentlib::max_ranks))
    throw InputError("a world can have at most {} ranks, not {}", agentlib::max_ranks, count);
  own_ = static_cast<agentlib::Rank>(own);
  count_ = static_cast<agentlib::Rank>(count);
  own_cores_ = share_of_cores();
  incoming_.resize(count_);
}

void MpiRanks::send(agentlib::Rank to, std::string bytes) {
  if (bytes.size() > INT_MAX) throw Failure("a message of over 2 GiB cannot go between ranks");
  Outgoing& message = outgoing_.emplace_back(std::move(bytes));
  MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, to, message_tag,
            MPI_COMM_WORLD, &message.request);
}

bool MpiRanks::make_progress() {
  MPI_Status status{};
  const auto has_incoming = [&] {
    int has_message = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, message_tag, MPI_COMM_WORLD, &has_message, &status);
    return has_message != 0;
  };
  while (has_incoming()) {
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string& bytes = incoming_[status.MPI_SOURCE].emplace_back(size, '\0');
    MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, message_tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  outgoing_.remove_if([](Outgoing& message) {
    int is_sent = 0;
    MPI_Test(&message.request, &is_sent, MPI_STATUS_IGNORE);
    return is_sent != 0;
  });
  return outgoing_.empty();
}

// A large message advances only while its sender is inside MPI. So pending sends are completed
// first, or their receivers would wait for as long as this rank computes.
std::string MpiRanks::receive(agentlib::Rank from) {
  while (!make_progress()) {
    std::this_thread::yield();
  }
  wait_until([&] { return make_progress() && !incoming_[from].empty(); });
  std::string bytes = std::move(incoming_[from].front());
  incoming_[from].pop_front();
  return bytes;
}

void MpiRanks::finalize() {
  wait_until([this] { return make_progress(); });
  MPI_Finalize();
}

}  // namespace throng::deploy
