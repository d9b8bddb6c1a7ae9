#pragma once

#include <set>

#include "base/sections.h"
#include "base/time.h"
#include "proto/cluster.pb.h"
#include "proto/message.h"
#include "proto/window.h"

namespace throng::proto {

/// The names that the services of a run register under.
inline constexpr const char* city_service = "CITY";
inline constexpr const char* crowd_service = "CROWD";
inline constexpr const char* object_service = "SMART OBJECT";
inline constexpr const char* rbbs_service = "RBBS";
/// Each worker's name is this prefix and a number. Workers are optional.
inline constexpr const char* city_worker_service = "CITY worker";

/// The services without which a run cannot continue.
inline constexpr std::array<std::string_view, 4> core_services{city_service, crowd_service,
                                                               object_service, rbbs_service};

inline bool is_core(std::string_view service) {
  return std::ranges::find(core_services, service) != core_services.end();
}

/// Appends one hash to the list for `part`.
void add_fingerprint(google::protobuf::RepeatedPtrField<Fingerprints>& parts, std::string_view part,
                     Tick tick, std::uint64_t hash);

/// A service's part in simulation time, without sockets: its saved state, the posts that each grant
/// brings, and the posts, events, fingerprints and costs that each grant yields.
class Participant {
 public:
  explicit Participant(const std::string& name) { registration_.set_service(name); }
  Participant(const Participant&) = delete;
  Participant& operator=(const Participant&) = delete;

  // The following functions are for whatever grants time: a Service or a LocalCluster.

  void start(Welcome welcome);
  /// Call once all handlers are set. Throws InputError if the saved state does not fit the run.
  const Register& finish_loading(bool keeps_time = true);
  void begin_grant(Grant grant);
  GrantDone end_grant();
  Snapshot snapshot(const Save& request);
  void validate() const { validate_(); }

  const RunSpec& run() const { return welcome_.run(); }
  const Welcome& welcome() const { return welcome_; }
  /// Returns null unless the run resumes from a checkpoint. `finish_loading` frees the state.
  StateReader* saved() { return saved_ ? &*saved_ : nullptr; }
  /// Returns the measures that were saved with that state. `finish_loading` frees them too.
  const std::string& saved_measures() const { return saved_measures_; }
  /// Returns the commands that were accepted before the run was resumed. `finish_loading` frees
  /// them.
  const auto& journal() const { return welcome_.journal(); }

  /// Sets the handler for posts of one type. An InputError goes back to the sender as a post.
  template <class M>
  void receive(const std::function<void(const M&)>& handler) {
    if (!receivers_.contains(type_of<M>())) registration_.add_receives(type_of<M>());
    receivers_[type_of<M>()] = [handler](std::string_view payload) { handler(parse<M>(payload)); };
  }

  /// Like `receive`, but accepts posts and replies only from the service named `from`.
  template <class M>
  void receive_from(const std::string& from, const std::function<void(const M&)>& handler) {
    registration_.add_receives(type_of<M>());
    receivers_[type_of<M>()] = [this, from, handler](std::string_view payload) {
      if (current_sender_ != from) throw InputError("only {} can send {}", from, type_of<M>());
      handler(parse<M>(payload));
    };
  }

  /// Writes the service's state, and may add `totals`, `recording` and `measures` to the snapshot.
  using Saver = std::function<void(StateWriter&, Snapshot&)>;
  void on_save(Saver save) { save_ = std::move(save); }
  /// The handler checks the state's invariants, after a restore and in test runs.
  void on_validate(std::function<void()> handler) { validate_ = std::move(handler); }

  // Call the following functions during a grant.

  /// Returns null between grants.
  const Grant* grant() const { return grant_ ? &*grant_ : nullptr; }
  /// Returns the tick that is being run or, between grants, the next tick.
  Tick tick() const { return tick_; }
  void set_tick(Tick tick) { tick_ = tick; }
  void deliver_posts();
  /// Returns the sender of the post that is being delivered; empty for an outside command.
  const std::string& sender() const { return current_sender_; }
  /// Runs `work`, and reports its wall time to monitors under the name `phase`.
  void timed(std::string_view phase, auto&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    add_cost(phase, std::chrono::steady_clock::now() - start);
  }
  void post(const Message& message);
  /// Posts a reply to the sender of the post that is being delivered.
  void reply(const Message& message);
  void emit(std::string type, std::string who, std::string what, std::string why = "");
  /// Returns false for a tick that is run again, which must not repeat its effects outside.
  bool is_new_tick() const { return tick_ >= welcome_.first_new_tick(); }
  /// Prints to standard error, in new ticks only. Each text is printed once, and only the first 20.
  void warn(const std::string& text);
  /// Records the hash of one part of the state at the end of this tick.
  void record_fingerprint(std::string_view part, std::uint64_t hash) {
    add_fingerprint(*result_.mutable_fingerprints(), part, tick_, hash);
  }
  void record(std::string bytes) { result_.add_recording(std::move(bytes)); }

 protected:
  Register& registration() { return registration_; }

 private:
  void add_cost(std::string_view phase, std::chrono::duration<double> time);

  Welcome welcome_;
  std::string saved_bytes_;
  std::optional<StateReader> saved_;
  std::string saved_measures_;
  Register registration_;
  std::map<std::string, std::function<void(std::string_view)>> receivers_;
  Saver save_;
  std::function<void()> validate_ = [] {};

  Tick tick_ = 0;
  std::optional<Grant> grant_;
  GrantDone result_;
  std::string current_sender_;
  std::set<std::string> warnings_;
};

}  // namespace throng::proto
