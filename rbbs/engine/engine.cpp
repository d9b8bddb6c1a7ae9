#include "rbbs/engine/engine.h"

#include <ranges>

#include "base/text.h"
#include "rbbs/engine/patience.h"

namespace throng::rbbs {

Engine::Engine(const proto::RunSpec& run, const PlaceNames& places)
    : places_(places),
      seed_(run.seed()),
      library_(run),
      knowledge_(run.seed()),
      judge_(knowledge_, book_, run.start()),
      deeds_(knowledge_, judge_, places, outbox_, run.seed()) {
  adopt(library_, 0);
}

void Engine::load(const proto::RuleFile& file, Tick now) {
  Library changed = library_;
  changed.load(file);
  adopt(std::move(changed), now);
}

void Engine::take(const Statement& statement, Tick now) {
  if (is_lasting(statement)) {
    Library changed = library_;
    changed.take(statement);
    return adopt(std::move(changed), now);
  }
  Rule errand =
      Resolver(knowledge_.vocabulary, book_.glossary, &places_).resolve(statement, nullptr);
  errand.id = enter(errand, now);
  is_awake_ = true;
  if (Binding binding{.since = now}; is_lucky(errand, binding, now)) {
    jobs_.push_back({errand.id, 0, binding, now + patience_for_a_group});
    errands_.emplace(errand.id, std::move(errand));
  }
}

void Engine::take(const proto::PeopleNews& news) {
  people_.answered = news.version();
  knowledge_.take(news);
}

void Engine::take(const proto::ObjectNews& news) {
  objects_.answered = news.version();
  knowledge_.take(news);
}

void Engine::take(const proto::GroupReport& report, Tick now) {
  if (is_awake_ && !report.arrived())
    knowledge_.set(knowledge_.find(report.group()), Topic::of(Trait::Kind::state, word::stranded),
                   true, {{}, now});
}

void Engine::adopt(Library library, Tick now) {
  // Compile with a scratch vocabulary first, so that an error leaves no new words behind.
  Vocabulary scratch;
  const Book trial(library, scratch, &places_);
  library_ = std::move(library);
  is_awake_ = is_awake_ || library_.is_used();

  const std::map<std::string, RuleId> known = std::exchange(ids_, {});
  std::set<RuleId> outdated;
  std::ranges::copy(known | std::views::values, std::inserter(outdated, outdated.end()));
  for (const Rule& rule : trial.rules) {
    const auto found = known.find(rule.key);
    const RuleId id = ids_[rule.key] = found == known.end() ? enter(rule, now) : found->second;
    Career& career = careers_[id];
    const Rule* before = this->rule(id);
    const bool is_reworded = fold(citations_[id].text) != fold(rule.text) ||
                             (before != nullptr && !before->above != !rule.above);
    if (!is_reworded) outdated.erase(id);
    if (found == known.end() || is_reworded)
      career.due = rule.schedule && !rule.above ? judge_.due(*rule.schedule, now) : never;
    career.is_new = career.is_new || is_reworded;
    citations_[id] = {rule.text, rule.source};
  }
  drop_latches(outdated);
  const Sorts sorts_before = knowledge_.sorts;
  open_book();
  for (const auto& [id, errand] : std::exchange(errands_, {})) {
    resolve_errand(id);
  }
  if (knowledge_.sorts == sorts_before) return;
  for (const Rule& rule : book_.rules) {
    careers_[rule.id].is_new = true;
  }
}

void Engine::open_book() {
  book_ = Book(library_, knowledge_.vocabulary, &places_);
  knowledge_.sorts = book_.glossary.sorts;
  events_ = book_.events();
  index_of_.clear();
  for (Rule::Index index = 0; index < book_.rules.size(); ++index) {
    book_.rules[index].id = ids_.at(book_.rules[index].key);
    index_of_[book_.rules[index].id] = index;
  }
  judge_.count_afresh();
}

void Engine::drop_latches(const std::set<RuleId>& rules) {
  using enum Subject::Kind;
  if (rules.empty()) return;
  for (const Subject::Kind kind : {city, person, group}) {
    knowledge_.for_each(kind, [&](Subject subject) {
      if (memories_[subject].latches.empty()) return;
      std::erase_if(memories_.edit(subject).latches,
                    [&](Latch latch) { return rules.contains(latch.rule); });
    });
  }
}

void Engine::resolve_errand(RuleId id) {
  const std::string& text = citations_[id].text;
  try {
    Rule errand = Resolver(knowledge_.vocabulary, book_.glossary, &places_)
                      .resolve(parse_sentence(text).statement, nullptr);
    errand.id = id;
    errands_.emplace(id, std::move(errand));
  } catch (const InputError& error) {
    outbox_.events.push_back({"refused", "rules", text, error.what()});
  }
}

RuleId Engine::enter(const Rule& rule, Tick now) {
  citations_.add({rule.text, rule.source});
  return careers_.add({.added = now});
}

const Rule* Engine::rule(RuleId id) const {
  if (const auto found = index_of_.find(id); found != index_of_.end())
    return &book_.rules[found->second];
  return errands_.contains(id) ? &errands_.at(id) : nullptr;
}

void Engine::subscribe(Subscription& subscription, auto request) {
  std::string bytes = request.SerializeAsString();
  if (subscription.asked > 0 && bytes == subscription.request) return;
  subscription.request = std::move(bytes);
  request.set_version(++subscription.asked);
  outbox_.posts.emplace_back(std::move(request));
}

void Engine::ask_for_news() {
  if (!is_awake_) return;
  proto::Interests interests;
  for (const std::string& place : knowledge_.vocabulary.places().words()) {
    interests.add_places(place);
  }
  interests.mutable_events()->Add(events_.begin(), events_.end());
  subscribe(people_, std::move(interests));

  proto::ObjectInterests watched;
  for (const std::string& both : knowledge_.vocabulary.object_fields().words()) {
    proto::ObjectInterests::Field& field = *watched.add_fields();
    field.set_object(both.substr(0, both.find('\n')));
    field.set_name(both.substr(both.find('\n') + 1));
  }
  if (!watched.fields().empty()) subscribe(objects_, std::move(watched));
}

void Engine::do_jobs() {
  for (; !jobs_.empty() && is_informed(); jobs_.pop_front()) {
    Job& job = jobs_.front();
    const Rule* owner = rule(job.rule);
    // A one-shot statement has not been matched, so its partner still has to be bound.
    if (owner != nullptr && errands_.contains(job.rule)) judge_.holds(*owner, job.binding);
    if (owner != nullptr && !work_on(job, *owner)) return;
    errands_.erase(job.rule);
  }
}

bool Engine::work_on(Job& job, const Rule& rule) {
  for (; job.next_deed < rule.deeds.size(); ++job.next_deed) {
    const Deed& deed = rule.deeds[job.next_deed];
    if (judge_.now() < job.deadline && deeds_.awaits_a_group(deed)) return false;
    for (const Subject subject : deeds_.perform(deed, rule, job.binding)) {
      remember(subject, {{rule.id, judge_.now()}, job.binding.subject});
    }
  }
  return true;
}

void Engine::remember(Subject subject, const Firing& firing) {
  constexpr std::size_t most_remembered = 12;
  std::vector<Firing>& history = memories_.edit(subject).history;
  if (!history.empty() && history.back().origin.rule == firing.origin.rule &&
      history.back().origin.tick == firing.origin.tick)
    return;
  if (history.size() == most_remembered) history.erase(history.begin());
  history.push_back(firing);
}

void Engine::save(ArchiveWriter& archive) const {
  archive.begin_part("facts");
  archive.write(knowledge_);
  archive.begin_part("rules and episodes");
  archive.write(fields(*this));
  archive.begin_notes();
  archive.write(Vocabulary::notes(knowledge_.vocabulary));
  archive.write(std::tie(ids_, citations_));
  library_.save(archive);
  std::vector<RuleId> waiting;
  std::ranges::copy(errands_ | std::views::keys, std::back_inserter(waiting));
  archive.write(waiting);
}

void Engine::restore(ArchiveReader& archive) {
  archive.read(knowledge_);
  auto state = std::tuple_cat(fields(*this), Vocabulary::notes(knowledge_.vocabulary),
                              std::tie(ids_, citations_));
  archive.read(state);
  library_.restore(archive);
  open_book();
  for (const RuleId id : archive.next<std::vector<RuleId>>()) {
    resolve_errand(id);
  }
}

}  // namespace throng::rbbs
