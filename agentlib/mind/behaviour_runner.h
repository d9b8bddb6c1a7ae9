#pragma once

#include "agentlib/mind/mind_turn.h"

namespace throng::mind {

/// Runs the hierarchical state machine of the behaviour that one demon has chosen.
class BehaviourRunner {
 public:
  BehaviourRunner(MindTurn& turn, Index demon)
      : turn_(turn), demon_(demon), plan_(turn.mind.demons[demon].plan) {}

  /// Starts the plan, or resumes it if it is due.
  void act();
  void handle(const agentlib::Message& message);
  void drop_plan();

 private:
  using Wait = BehaviourPlan::Wait;

  const Behaviour& behaviour() const {
    return turn_.blueprint.behaviours[turn_.mind.demons[demon_].behaviour];
  }
  void resume_after_interruption();
  void run_plan();
  void follow_schedule();
  /// Changes to the state whose name a script function has returned.
  void change_state(const Value& name);
  void enter(Index state);
  /// Calls `function` in each state that has it, from `state` up to but excluding ancestor `end`.
  void call_outwards(Index state, Index end, std::string_view function);

  MindTurn& turn_;
  Index demon_;
  HeapOptional<BehaviourPlan>& plan_;
};

}  // namespace throng::mind
