#pragma once

#include "agentlib/mind/minds.h"

namespace throng::mind {

/// One mind's turn, through all its layers.
class Thinking {
 public:
  /// What the turns of a tick share, so that none has to allocate it.
  struct Scratch {
    struct Candidate {
      float strength = 0;
      PersonId person;
      Vec2 at;
    };

    std::vector<Candidate> candidates;
    /// By generator, the strongest first.
    std::vector<std::vector<Signal>> signals;
    Allotment allotment;
  };

  Thinking(Minds& minds, PersonId id, Mind& mind, std::span<const Happening> happenings,
           Scratch& scratch);

  /// Returns when it is next due.
  Tick think();

 private:
  /// The engine, as one script sees it. It is in script_calls.cpp.
  class Calls;

  const agentlib::Person& person() const { return world_.population.people()[id_]; }
  const Behaviour& behaviour_of(Index demon) const {
    return blueprint_.behaviours[mind_.demons[demon].behaviour];
  }
  float loudness_of(Index demon) const {
    return mind_.demons[demon].level * blueprint_.demons[demon].loudness;
  }

  // These are in thinking.cpp.

  void vote();
  void cast_ballot(Index index, float motivation, const Signal* source,
                   std::vector<agentlib::Ballot>& ballots);
  void note_moods();
  Tick next_due() const;
  void report(std::string_view type, std::string_view what, std::string_view why = "");
  void break_down(const Part& part, const std::string& why);

  // What do I notice? These are in senses.cpp.

  void sense();
  void sense_people(const Generator& generator, std::vector<Signal>& signals) const;
  void sense_objects(const Generator& generator, std::vector<Signal>& signals) const;
  void sense_events(const Generator& generator, std::vector<Signal>& signals) const;
  Signal signal_from(const agentlib::Letter& letter) const;
  /// Zero if they have no such attribute. It is one of the library's.
  float attribute_of(PersonId other, Index attribute) const;
  /// As scripts are told of them.
  Value describe(const Signal& signal) const;
  Value describe(Position position) const;

  // What do I want? These are in processes.cpp.

  void feel();
  void apply(const Process::Effect& effect);
  bool holds(Process::Circumstance circumstance) const;
  void add_to(Index attribute, float change);
  void start_urge(Index behaviour, std::vector<std::pair<Index, float>> expects,
                  const Signal* source);
  void end_urge(Index behaviour);
  const Urge* urge_for(Index behaviour) const;
  void weigh_urges();

  // Which concern gets my legs? These are in demons.cpp.

  void let_demons_shriek();
  float level_of(Index index);
  Index choose_behaviour(Index index);
  void share_resources();
  void pass_legs_to(Index demon);

  // What are the steps? These are in states.cpp.

  /// Takes those out of the inbox that are for its next turn.
  std::vector<agentlib::Letter> hold_back_letters();
  void read_letters();
  void handle(Index demon, const agentlib::Letter& letter);
  void act(Index demon);
  void take_up_again(Index demon);
  void run_plan(Index demon);
  void keep_schedule();
  /// To the state that a function has named.
  void change_state(Index demon, const Value& name);
  void enter(Index demon, Index state);
  void drop_plan(Index demon);
  /// Calls `function` of each state that has it, from that one outwards and short of `end`.
  void call_outwards(Index demon, Index state, Index end, std::string_view function);
  void set_errand(Index demon, Errand errand);

  // Scripts. These are in script_calls.cpp. They give nothing if the script fails, or has before.

  /// For a function that does not wait.
  std::optional<Value> call(const Part& part, const std::string& function,
                            std::vector<Value> arguments = {}, Index demon = no_index);
  /// Gives what its state's `run` returns, and nothing while that waits.
  std::optional<Value> resume(Index demon);

  Minds& minds_;
  const World& world_;
  PersonId id_;
  Mind& mind_;
  const Blueprint& blueprint_;
  std::span<const Happening> happenings_;
  Scratch& scratch_;
  Tick now_;
  /// Seconds since its last turn.
  float elapsed_;
  /// Unset unless they are outdoors.
  std::optional<agentlib::Body> body_;
  Position position_;
  /// The signal that a process's function has been called for.
  const Signal* signal_in_hand_ = nullptr;
  /// Tells the random numbers of its scripts apart.
  std::uint32_t calls_made_ = 0;
  /// The errand of whoever has the legs is yet to be sent.
  bool has_a_new_errand_ = false;
  /// Something has changed that the demons have not seen.
  bool is_unsettled_ = false;
};

}  // namespace throng::mind
