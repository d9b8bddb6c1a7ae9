#pragma once

#include "agentlib/mind/minds.h"

namespace throng::mind {

/// One turn of thought of one mind, through all its layers.
class Thinking {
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
    Allotment allotment;
  };

  Thinking(Minds& minds, PersonId id, Mind& mind, std::span<const Happening> happenings,
           Scratch& scratch);

  /// Returns the tick at which the mind is next due.
  Tick think();

 private:
  /// The engine, as one script sees it. It is defined in turn_script_calls.cpp.
  class Calls;

  const agentlib::Person& person() const { return world_.population.people()[id_]; }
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
  void note_moods();
  Tick next_due() const;
  void report(std::string_view type, std::string_view what, std::string_view why = "");
  void break_down(const Part& part, const std::string& why);

  // Sensing, in turn_senses.cpp.

  void sense();
  void sense_people(const Generator& generator, std::vector<Signal>& signals) const;
  void sense_objects(const Generator& generator, std::vector<Signal>& signals) const;
  void sense_events(const Generator& generator, std::vector<Signal>& signals) const;
  Signal signal_from(const agentlib::Letter& letter) const;
  /// Takes a library-wide attribute index. Returns zero if the other person lacks the attribute.
  float attribute_of(PersonId other, Index attribute) const;
  /// These build the tables that scripts receive.
  Value describe(const Signal& signal) const;
  Value describe(Position position) const;

  // Processes and urges, in turn_processes.cpp.

  void feel();
  void apply(const Process::Effect& effect);
  bool holds(Process::Circumstance circumstance) const;
  void add_to(Index attribute, float change);
  void start_urge(Index behaviour, std::vector<std::pair<Index, float>> expects,
                  const Signal* source);
  void end_urge(Index behaviour);
  const Urge* urge_for(Index behaviour) const;
  void weigh_urges();

  // Demons and resources, in turn_demons.cpp.

  void let_demons_shriek();
  float level_of(Index index);
  Index choose_behaviour(Index index);
  void share_resources();
  void pass_legs_to(Index demon);

  // States and plans, in turn_states.cpp.

  /// Removes and returns the messages in the inbox that must wait for the next turn.
  std::vector<agentlib::Letter> hold_back_letters();
  void read_letters();
  void handle(Index demon, const agentlib::Letter& letter);
  void act(Index demon);
  void take_up_again(Index demon);
  void run_plan(Index demon);
  void keep_schedule();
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
  const World& world_;
  PersonId id_;
  Mind& mind_;
  const Blueprint& blueprint_;
  std::span<const Happening> happenings_;
  Scratch& scratch_;
  Tick now_;
  /// The seconds since the mind's last turn.
  float elapsed_;
  /// Unset unless the person is outdoors.
  std::optional<agentlib::Body> body_;
  Position position_;
  /// The signal for which a process's handler is running.
  const Signal* signal_in_hand_ = nullptr;
  /// Counts the scripts' random draws in this turn, so that each draw differs.
  std::uint32_t calls_made_ = 0;
  /// Whether the errand of the demon that has the legs has yet to be sent.
  bool has_a_new_errand_ = false;
  /// Whether something has changed since the demons were updated.
  bool is_unsettled_ = false;
};

}  // namespace throng::mind
