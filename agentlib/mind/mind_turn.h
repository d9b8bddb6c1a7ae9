#pragma once

#include "agentlib/mind/minds.h"

namespace throng::mind {

/// One turn of thought of one mind, through all its layers.
class MindTurn {
 public:
  /// Buffers that all turns of a tick share, to avoid allocations.
  struct Scratch {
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

  MindTurn(Minds& minds, PersonId id, Mind& mind, std::span<const ActiveEvent> active_events,
           Scratch& scratch);

  /// Returns the tick at which the mind is next due.
  Tick think();

 private:
  /// The engine, as one script sees it. It is defined in turn_script_calls.cpp.
  class Calls;

  const agentlib::Person& person() const { return context_.population.people()[id_]; }
  const Behaviour& behaviour_of(Index demon) const {
    return blueprint_.behaviours[mind_.demons[demon].behaviour];
  }
  float loudness_of(Index demon) const {
    return mind_.demons[demon].level * blueprint_.demons[demon].loudness;
  }

  // Voting and bookkeeping, in mind_turn.cpp.

  void vote();
  void cast_ballot(Index index, float motivation, const Signal* source,
                   std::vector<agentlib::Ballot>& ballots);
  void update_moods();
  Tick next_due() const;
  void report(std::string_view type, std::string_view what, std::string_view why = "");
  void record_fault(const Part& part, const std::string& why);

  // Sensing, in turn_senses.cpp.

  void sense();
  void sense_people(const Generator& generator, std::vector<Signal>& signals) const;
  void sense_objects(const Generator& generator, std::vector<Signal>& signals) const;
  void sense_events(const Generator& generator, std::vector<Signal>& signals) const;
  Signal signal_from(const agentlib::Message& message) const;
  /// Takes a library-wide attribute index. Returns zero if the other person lacks the attribute.
  float attribute_of(PersonId other, Index attribute) const;
  /// These build the tables that scripts receive.
  Value describe(const Signal& signal) const;
  Value describe(Position position) const;

  // Processes and urges, in turn_processes.cpp.

  void run_processes();
  void apply(const Process::Effect& effect);
  bool holds(Process::Condition condition) const;
  void add_to(Index attribute, float change);
  void start_urge(Index behaviour, std::vector<std::pair<Index, float>> expects,
                  const Signal* source);
  void end_urge(Index behaviour);
  const Urge* urge_for(Index behaviour) const;
  void update_urges();

  // Demons and resources, in turn_demons.cpp.

  void update_demon_levels();
  float level_of(Index index);
  Index choose_behaviour(Index index);
  void allocate_resources();
  void pass_legs_to(Index demon);

  // States and plans, in turn_states.cpp.

  /// Removes and returns the messages in the inbox that must wait for the next turn.
  std::vector<agentlib::Message> defer_messages();
  void handle_messages();
  void handle(Index demon, const agentlib::Message& message);
  void act(Index demon);
  void resume_after_interruption(Index demon);
  void run_plan(Index demon);
  void follow_schedule();
  /// Changes to the state whose name a script function has returned.
  void change_state(Index demon, const Value& name);
  void enter(Index demon, Index state);
  void drop_plan(Index demon);
  /// Calls `function` in each state that has it, from `state` up to but excluding ancestor `end`.
  void call_outwards(Index demon, Index state, Index end, std::string_view function);
  void set_errand(Index demon, Errand errand);

  // Scripts, in turn_script_calls.cpp. These return nothing if the script fails or has failed.

  /// Calls a function that cannot wait.
  std::optional<Value> call(const Part& part, const std::string& function,
                            std::vector<Value> arguments = {}, Index demon = no_index);
  /// Returns the result of the current state's `run`, or nothing while `run` is waiting.
  std::optional<Value> resume(Index demon);

  Minds& minds_;
  const MindContext& context_;
  PersonId id_;
  Mind& mind_;
  const Blueprint& blueprint_;
  std::span<const ActiveEvent> active_events_;
  Scratch& scratch_;
  Tick now_;
  /// The seconds since the mind's last turn.
  float elapsed_;
  /// Unset unless the person is outdoors.
  std::optional<agentlib::Body> body_;
  Position position_;
  /// The signal for which a process's handler is running.
  const Signal* current_signal_ = nullptr;
  /// Counts the scripts' random draws in this turn, so that each draw differs.
  std::uint32_t random_draws_ = 0;
  /// Whether the errand of the demon that has the legs has yet to be sent.
  bool has_new_errand_ = false;
  /// Whether something has changed since the demons were updated.
  bool needs_another_turn_ = false;
};

}  // namespace throng::mind
