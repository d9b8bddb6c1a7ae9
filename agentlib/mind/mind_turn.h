#pragma once

#include "agentlib/mind/minds.h"
#include "agentlib/mind/resource_allocation.h"
#include "agentlib/shards/agent_directory.h"

namespace throng::mind {

/// Buffers that all turns of a tick share, to avoid allocations.
struct TurnScratch {
  struct Candidate {
    float strength = 0;
    PersonId person;
    Vec2 at;
  };

  std::vector<Candidate> candidates;
  /// One list for each generator, with the strongest signal first.
  std::vector<std::vector<Signal>> signals;
  ResourceAllocation allocation;
};

/// What the layers of a mind and its scripts share during one turn of thought; see think.h.
struct MindTurn {
  const agentlib::Person& person() const { return context.population.people()[id]; }
  float loudness_of(Index demon) const {
    return mind.demons[demon].level * blueprint.demons[demon].loudness;
  }
  /// Takes a library-wide attribute index. Returns zero if the other person lacks the attribute.
  float attribute_of(PersonId other, Index attribute) const;
  Signal signal_from(const agentlib::Message& message) const;
  /// These build the tables that scripts receive. An unset id gives nil.
  Value describe(const Signal& signal) const;
  Value describe(Position where) const;
  Value describe(ObjectId object) const;

  void add_to(Index attribute, float change);
  void start_urge(Index behaviour, std::vector<std::pair<Index, float>> expects,
                  const Signal* source);
  void end_urge(Index behaviour);
  void set_errand(Index demon, Errand errand);
  void report(std::string_view type, std::string_view what, std::string_view why = "");
  void record_fault(const Part& part, const std::string& why);

  const Minds& minds;
  const MindContext& context;
  std::vector<LogEvent>& events;
  ScriptAllowances& script_allowances;
  TurnScratch& scratch;
  PersonId id;
  Mind& mind;

  const Blueprint& blueprint = minds.blueprint_of(mind);
  Tick now = context.population.tick();
  /// The seconds since the mind's last turn.
  float elapsed = static_cast<float>(seconds_of(now - mind.last_turn_at));
  /// Unset unless the person is outdoors.
  std::optional<agentlib::Body> body = person().presence == agentlib::Presence::outdoors
                                           ? context.population.people().body_of(id)
                                           : std::nullopt;
  Position position =
      body ? Position{body->position, body->level} : context.population.position_of(id);
  /// The signal for which a process's handler is running.
  const Signal* current_signal = nullptr;
  /// Counts the scripts' random draws in this turn, so that each draw differs.
  std::uint32_t random_draws = 0;
  /// Whether the errand of the demon that has the legs has yet to be sent.
  bool has_new_errand = false;
  /// Whether something has changed since the demons were updated.
  bool needs_another_turn = false;
};

/// Calls a function that cannot wait. Returns nil if the script fails or has failed.
Value call_script(MindTurn& turn, const Part& part, const std::string& function,
                  std::vector<Value> arguments = {}, Index demon = no_index);
/// Resumes the `run` of the demon's current state. Returns nothing if it waits or fails.
std::optional<Value> resume_script(MindTurn& turn, const Behaviour& behaviour, Index demon);

}  // namespace throng::mind
