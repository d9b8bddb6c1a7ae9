#pragma once

#include "rbbs/directory.h"
#include "rbbs/engine/engine.h"
#include "rbbs/request.h"

namespace throng::rbbs {

/// Checks whatever would change the world, and has the controller journal it. What it has accepted
/// may not have taken effect yet, so it keeps track of that for later checks. None of this is
/// state.
class Gatekeeper {
 public:
  /// `library` is the engine's, as the run starts or is restored.
  Gatekeeper(proto::Service& service, const Directory& directory, Library library);

  /// Each throws InputError, or else sees to it that the request is answered.
  void admit(const proto::Sentence& said, const Sentence& sentence, const Request& request);
  void admit(const proto::RuleFile& file, const Request& request);

  /// For what has not come this way: a rule's order, and another service's sentence.
  void note(const proto::Order& order) { note_promise(order); }
  void note(const Statement& statement);

  /// With all that has been accepted.
  const Library& library() const { return library_; }
  const Book& book() const { return book_; }
  /// Where a group is about to be created.
  std::optional<proto::Point> promised_start_of(const std::string& group) const;

 private:
  /// What the last change that was accepted under some name did, and when.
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
  /// Returns false if the order makes a group whose name is promised already.
  bool note_promise(const proto::Order& order);
  void note_promise(const proto::Change& change);
  static void submit(const proto::Message& command, const proto::Answer& answer,
                     const Request& request);

  proto::Service& service_;
  const Directory& directory_;
  Library library_;
  Vocabulary vocabulary_;
  Book book_;
  /// The groups whose creation was accepted, by folded name, and where.
  std::map<std::string, proto::Spot> promised_groups_;
  std::map<std::pair<proto::Change::Kind, std::string>, Promise> promised_changes_;
  /// CROWD may not yet have heard of minds that were given before then.
  Tick minds_promised_until_ = 0;
};

}  // namespace throng::rbbs
