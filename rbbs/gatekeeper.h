#pragma once

#include "rbbs/directory.h"
#include "rbbs/engine/engine.h"
#include "rbbs/request.h"

namespace throng::rbbs {

/// Checks each command that would change the world, and submits it to the controller's journal. An
/// accepted command takes effect later, so the validator tracks pending ones for further checks.
/// None of this is simulation state.
class Gatekeeper {
 public:
  /// `library` is the engine's library at the start of the run, or after a restore.
  Gatekeeper(proto::Service& service, const Directory& directory, Library library);

  /// Each overload either throws InputError or ensures that the request is answered.
  void admit(const proto::Sentence& said, const Sentence& sentence, const Request& request);
  void admit(const proto::RuleFile& file, const Request& request);

  /// Records a command that bypassed accept(): a rule's order, or another service's sentence.
  void note(const proto::Order& order) { note_promise(order); }
  void note(const Statement& statement);

  /// These two include every accepted statement, even if the engine does not have it yet.
  const Library& library() const { return library_; }
  const Book& book() const { return book_; }
  /// Returns where a pending group will be created, if that is known.
  std::optional<proto::Point> promised_start_of(const std::string& group) const;

 private:
  /// Whether the last accepted city change of some name applied or lifted it, and when.
  struct Promise {
    bool is_in_force = false;
    Tick tick = 0;
  };
  using Then = std::function<void()>;

  void read_journal();
  void adopt(Library library);
  void check(const std::shared_ptr<const Rule>& errand, std::size_t deed, const Request& request,
             const Then& then);
  void check(const Deed& deed, const Request& request, const Then& then);
  void check(const proto::Order& order, const Request& request, const Then& then);
  void check(const proto::Change& change, const Request& request, const Then& then);
  /// Returns false if the order creates a group whose name is already pending.
  bool note_promise(const proto::Order& order);
  void note_promise(const proto::Change& change);
  static void submit(const proto::Message& command, const proto::Answer& answer,
                     const Request& request);

  proto::Service& service_;
  const Directory& directory_;
  Library library_;
  Vocabulary vocabulary_;
  Book book_;
  /// Where each group whose creation was accepted starts, by folded name.
  std::map<std::string, proto::Spot> promised_groups_;
  std::map<std::pair<proto::Change::Kind, std::string>, Promise> promised_changes_;
  /// Until this tick, CROWD may not have received an accepted order that gives people minds.
  Tick minds_promised_until_ = 0;
};

}  // namespace throng::rbbs
