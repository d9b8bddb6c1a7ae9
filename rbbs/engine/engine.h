#pragma once

#include <deque>

#include "proto/crowd.pb.h"
#include "rbbs/engine/deeds.h"

namespace throng::rbbs {

/// Fires rules as their conditions come true. It sends no messages itself: what it has to say waits
/// in its outbox. Until somebody adds to the stock base it sleeps, and asks for no news.
class Engine {
 public:
  /// That a rule at the top holds for a subject, and so will not fire again until it has not.
  struct Latch {
    enum class Outcome : std::uint8_t { fired, outranked, unlucky };

    RuleId rule;
    Outcome outcome = Outcome::fired;

    static auto fields(auto& self) { return std::tie(self.rule, self.outcome); }
  };

  /// A subject's way down a tree.
  struct Episode {
    RuleId root;
    /// The last that fired.
    RuleId at;
    Binding binding;
    /// By then CROWD has told what became of that rule's orders.
    Tick goes_on_at = 0;

    static auto fields(auto& self) {
      return std::tie(self.root, self.at, self.binding, self.goes_on_at);
    }
  };

  /// That a rule has fired for somebody, or done something to them.
  struct Firing {
    Origin origin;
    Subject subject;

    static auto fields(auto& self) { return std::tie(self.origin, self.subject); }
  };

  struct Memory {
    std::vector<Latch> latches;
    std::vector<Episode> episodes;
    /// The last few.
    std::vector<Firing> history;

    static auto fields(auto& self) { return std::tie(self.latches, self.episodes, self.history); }
  };

  /// How a rule stands.
  struct Career {
    Tick added = 0;
    Tick due = never;
    std::uint64_t signature = 0;
    /// It is still to be tried for everybody.
    bool is_new = true;
    std::uint64_t firings = 0;
    Firing last;

    static auto fields(auto& self) {
      return std::tie(self.added, self.due, self.signature, self.is_new, self.firings, self.last);
    }
  };

  /// How a rule was last put. It is kept when the rule is gone.
  struct Citation {
    std::string text;
    std::string source;

    static auto fields(auto& self) { return std::tie(self.text, self.source); }
  };

  /// With the run's files. Like all that take statements, this throws InputError, and then changes
  /// nothing.
  Engine(const proto::RunSpec& run, const PlaceNames& places);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // What it is told.

  void load(const proto::RuleFile& file, Tick now);
  void take(const Statement& statement, Tick now);
  void take(const proto::PeopleNews& news);
  void take(const proto::ObjectNews& news);
  void take(const proto::GroupReport& report, Tick now);

  /// Has CROWD and SMART OBJECT asked for what the rules need to know, if they have not been.
  void ask_for_news();
  /// Fires rules until no more come true.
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
  /// Null if it is no longer in force.
  const Rule* rule(RuleId id) const;

  /// How the rules were put goes into the archive's notes.
  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  /// A rule that has come true.
  struct Match {
    Rule::Index rule = 0;
    Binding binding;
    /// Its place among the subject's, for a rule below another.
    std::optional<RuleId> episode;
  };

  /// Actions that wait for news.
  struct Job {
    RuleId rule;
    std::uint32_t next_deed = 0;
    Binding binding;
    /// From then on it waits for no group.
    Tick deadline = 0;

    static auto fields(auto& self) {
      return std::tie(self.rule, self.next_deed, self.binding, self.deadline);
    }
  };

  /// What CROWD or SMART OBJECT was last asked for, and has last answered.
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

  // The rules. These are in engine.cpp.

  void adopt(Library library, Tick now);
  void open_book();
  void drop_latches(const std::set<RuleId>& rules);
  /// Reads a typed sentence again, by the glossary that is in force. It fails if that no longer
  /// can.
  void resolve_errand(RuleId id);
  RuleId enter(const Rule& rule, Tick now);
  void subscribe(Subscription& subscription, auto request);
  bool is_informed() const {
    return people_.asked == people_.answered && objects_.asked == objects_.answered;
  }
  void do_jobs();
  /// Returns false if it has to wait.
  bool work_on(Job& job, const Rule& rule);
  void remember(Subject subject, const Firing& firing);

  // Matching and firing. These are in matching.cpp.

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
  /// Ends those of a subject's episodes before they have come to a leaf.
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
  /// When episodes are to be looked at again.
  std::set<std::pair<Tick, Subject>> timers_;
  std::deque<Job> jobs_;
  Subscription people_;
  Subscription objects_;

  /// By the library's key, for the rules in force.
  std::map<std::string, RuleId> ids_;
  Table<RuleId, Citation> citations_;

  std::map<RuleId, Rule::Index> index_of_;
  /// What was typed to be done at once, until it has been.
  std::map<RuleId, Rule> errands_;
  std::vector<std::string> events_;

  // These are empty between cycles.
  std::vector<std::pair<Rule::Index, Subject>> agenda_;
  std::vector<Subject> episodes_due_;
  std::map<std::pair<Subject, Rule::Index>, int> repeats_;
};

}  // namespace throng::rbbs
