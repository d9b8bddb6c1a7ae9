#pragma once

#include <deque>

#include "proto/crowd.pb.h"
#include "rbbs/engine/deeds.h"

namespace throng::rbbs {

/// Fires rules when their conditions become true. It sends no messages: its output waits in the
/// outbox. While it has only the stock rules, the engine sleeps and subscribes to nothing.
class Engine {
 public:
  /// Records that a root rule holds for a subject. The rule can fire again only after being false.
  struct Latch {
    enum class Outcome : std::uint8_t { fired, outranked, unlucky };

    RuleId rule;
    Outcome outcome = Outcome::fired;

    static auto fields(auto& self) { return std::tie(self.rule, self.outcome); }
  };

  /// One subject's progress through a tree of rules.
  struct Episode {
    RuleId root;
    /// The rule that fired last.
    RuleId at;
    Binding binding;
    /// The children wait until this tick, by which CROWD has reported on that rule's orders.
    Tick goes_on_at = 0;

    static auto fields(auto& self) {
      return std::tie(self.root, self.at, self.binding, self.goes_on_at);
    }
  };

  /// A firing of a rule, and the subject that it fired for.
  struct Firing {
    Origin origin;
    Subject subject;

    static auto fields(auto& self) { return std::tie(self.origin, self.subject); }
  };

  struct Memory {
    std::vector<Latch> latches;
    std::vector<Episode> episodes;
    /// The most recent firings that matched or affected the subject.
    std::vector<Firing> history;

    static auto fields(auto& self) { return std::tie(self.latches, self.episodes, self.history); }
  };

  struct Career {
    Tick added = 0;
    Tick due = never;
    std::uint64_t signature = 0;
    /// The rule has yet to be tested against every subject.
    bool is_new = true;
    std::uint64_t firings = 0;
    Firing last;

    static auto fields(auto& self) {
      return std::tie(self.added, self.due, self.signature, self.is_new, self.firings, self.last);
    }
  };

  /// A rule's latest wording and source. It outlives the rule, so that explanations can quote it.
  struct Citation {
    std::string text;
    std::string source;

    static auto fields(auto& self) { return std::tie(self.text, self.source); }
  };

  /// Loads the run's rule files. Every function that takes statements throws InputError for an
  /// invalid one, and then changes nothing.
  Engine(const proto::RunSpec& run, const PlaceNames& places);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;


  void load(const proto::RuleFile& file, Tick now);
  void take(const Statement& statement, Tick now);
  void take(const proto::PeopleNews& news);
  void take(const proto::ObjectNews& news);
  void take(const proto::GroupReport& report, Tick now);

  /// Subscribes to the CROWD and SMART OBJECT data that the rules test, if that set has changed.
  void ask_for_news();
  /// Fires rules until no further condition becomes true.
  void run(Tick now);
  Outbox take_outbox() { return std::exchange(outbox_, {}); }

  bool is_awake() const { return is_awake_; }
  const Library& library() const { return library_; }
  const Book& book() const { return book_; }
  const Knowledge& knowledge() const { return knowledge_; }
  const Judge& judge() const { return judge_; }
  const Memory& memory_of(Subject subject) const { return memories_[subject]; }
  const Career& career_of(const Rule& rule) const { return careers_[rule.id]; }
  const Citation& citation(RuleId id) const { return citations_[id]; }
  /// Returns null if the rule is no longer in force.
  const Rule* rule(RuleId id) const;

  /// The rules' wording goes into the archive's notes, which are outside the state hash.
  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  /// A rule whose condition has become true.
  struct Match {
    Rule::Index rule = 0;
    Binding binding;
    /// For a child rule, the `at` of the episode that it continues.
    std::optional<RuleId> episode;
  };

  /// A firing's remaining actions, which may have to wait for news from CROWD.
  struct Job {
    RuleId rule;
    std::uint32_t next_deed = 0;
    Binding binding;
    /// From this tick on, the job no longer waits for an unknown group.
    Tick deadline = 0;

    static auto fields(auto& self) {
      return std::tie(self.rule, self.next_deed, self.binding, self.deadline);
    }
  };

  /// The last request to CROWD or SMART OBJECT, its version, and the version last answered.
  struct Subscription {
    std::string request;
    std::uint32_t asked = 0;
    std::uint32_t answered = 0;

    static auto fields(auto& self) { return std::tie(self.request, self.asked, self.answered); }
  };

  static auto fields(auto& self) {
    return std::tie(self.is_awake_, self.careers_, self.memories_, self.timers_, self.jobs_,
                    self.people_, self.objects_);
  }

  // Loading rules and running jobs, defined in engine.cpp.

  void adopt(Library library, Tick now);
  void open_book();
  void drop_latches(const std::set<RuleId>& rules);
  /// Parses a one-shot statement again with the current glossary. Failure is a `refused` event.
  void resolve_errand(RuleId id);
  RuleId enter(const Rule& rule, Tick now);
  void subscribe(Subscription& subscription, auto request);
  bool is_informed() const {
    return people_.asked == people_.answered && objects_.asked == objects_.answered;
  }
  void do_jobs();
  /// Returns false if the job has to wait.
  bool work_on(Job& job, const Rule& rule);
  void remember(Subject subject, const Firing& firing);

  // Matching and firing, defined in matching.cpp.

  void note_changes();
  void note_partners(std::span<const Subject> concerned, const Book::Readers& readers);
  void note_city();
  void sweep(Rule::Index index);
  void find_due(std::vector<Match>& matches);
  void find_matches(std::vector<Match>& matches);
  std::optional<Match> next_in(const Episode& episode);
  void try_to_fire(Match match, int round);
  bool is_lucky(const Rule& rule, const Binding& binding, Tick tick) const;
  bool is_outranked(const Rule& rule, Subject subject) const;
  bool is_looping(const Rule& rule, Subject subject);
  void fire(const Rule& rule, const Binding& binding);
  /// Ends early each of the subject's episodes for which `is_abandoned` returns true.
  void abandon_episodes(Subject subject, auto&& is_abandoned);

  const PlaceNames& places_;
  Seed seed_;
  Library library_;
  Knowledge knowledge_;
  Book book_;
  Judge judge_;
  Outbox outbox_;
  Deeds deeds_;

  bool is_awake_ = false;
  Table<RuleId, Career> careers_;
  BySubject<Memory> memories_;
  /// When each subject's episodes must be tested again.
  std::set<std::pair<Tick, Subject>> timers_;
  std::deque<Job> jobs_;
  Subscription people_;
  Subscription objects_;

  /// The ids of the rules in force, by their keys in the library.
  std::map<std::string, RuleId> ids_;
  Table<RuleId, Citation> citations_;

  std::map<RuleId, Rule::Index> index_of_;
  /// Typed statements that run once, kept until their job is done.
  std::map<RuleId, Rule> errands_;
  std::vector<std::string> events_;

  // These are empty between cycles.
  std::vector<std::pair<Rule::Index, Subject>> agenda_;
  std::vector<Subject> episodes_due_;
  std::map<std::pair<Subject, Rule::Index>, int> repeats_;
};

}  // namespace throng::rbbs
