#pragma once

#include <map>
#include <optional>

#include "base/files.h"
#include "base/time.h"
#include "controller/bulletin.h"
#include "proto/cluster.pb.h"

namespace throng::controller {

/// Counts the messages that pass from one party to another, and what each service's work costs. It
/// hands them to the bulletin, and can write each as a line of JSON.
class Trace {
 public:
  enum class Kind : std::uint8_t { post, request, reply };

  /// From now on, after the first `keep` bytes that are there.
  void write_to(const Path& path, std::uint64_t keep);

  void set_tick(Tick tick) { tick_ = tick; }
  /// An empty name is a client, or the outside.
  void note(Kind kind, const std::string& from, const std::string& to, const std::string& type,
            const std::string& payload);
  /// For the controller's own messages, which are too many to write.
  void count(const std::string& from, const std::string& to, const std::string& type,
             std::size_t bytes);

  void add_costs(const std::map<std::string, proto::GrantDone>& results, Tick ticks);

  /// With the costs, and each service that has had any as `gone`.
  proto::Traffic traffic() const;
  Bulletin& bulletin() { return bulletin_; }

 private:
  struct Tally {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
  };

  /// By sender, recipient and type.
  std::map<std::tuple<std::string, std::string, std::string>, Tally, std::less<>> tallies_;
  /// Seconds, by service and then in the order in which the phases were first told.
  std::map<std::string, std::vector<std::pair<std::string, double>>> costs_;
  std::uint64_t ticks_run_ = 0;
  Bulletin bulletin_;
  std::optional<File> file_;
  Tick tick_ = 0;
};

}  // namespace throng::controller
