#include "tests/support/rule_test_world.h"

#include "proto/window.h"

namespace throng::tests {
namespace {

proto::RuleFile file_of(const std::string& rules) {
  proto::RuleFile file;
  file.set_path("test.rules");
  file.set_text(rules);
  return file;
}

}  // namespace

RuleTestWorld::RuleTestWorld(const std::string& rules, const std::string& scenario)
    : RuleTestWorld(
          rules, scenario,
          spec_of(scenario).has_walkable() ? city::build_city(spec_of(scenario)) : town().city()) {}

RuleTestWorld::RuleTestWorld(const std::string& rules, const std::string& scenario,
                             city::City compiled)
    : TestWorld(scenario, std::move(compiled)) {
  *run.add_rule_files() = file_of(rules);
  engine = std::make_unique<rbbs::Engine>(run, atlas.place_names());
  engine->update_subscriptions();
  for (const rbbs::Outbox::Post& post : engine->take_outbox().posts) {
    deliver(post);
  }
}

void RuleTestWorld::add_statement(const std::string& sentence) {
  engine->apply(rbbs::parse_sentence(sentence).statement, tick);
}

void RuleTestWorld::load(const std::string& rules) {
  engine->load(file_of(rules), tick);
}

void RuleTestWorld::deliver(const rbbs::Outbox::Post& post) {
  if (const auto* order = std::get_if<proto::Order>(&post)) crowds.execute(*order);
  if (const auto* command = std::get_if<proto::ObjectCommand>(&post)) objects.execute(*command);
  if (const auto* interests = std::get_if<proto::Interests>(&post))
    rule_feed_.set_interests(*interests);
  if (const auto* interests = std::get_if<proto::ObjectInterests>(&post))
    watch_.subscribe(*interests);
}

void RuleTestWorld::exchange_messages() {
  if (const auto news = rule_feed_.take_update()) engine->apply(*news);
  if (const auto news = watch_.take_news(objects.store())) engine->apply(*news);
  for (; outcomes_reported_ < outcomes.size(); ++outcomes_reported_) {
    proto::GroupReport report;
    report.set_group(outcomes[outcomes_reported_].who);
    report.set_arrived(outcomes[outcomes_reported_].failure.empty());
    if (outcomes[outcomes_reported_].was_ordered) engine->apply(report, tick);
  }
  for (const rbbs::Outbox::Post& post : posts_) {
    deliver(post);
  }
  engine->run(tick);
  rbbs::Outbox outbox = engine->take_outbox();
  posts_ = std::move(outbox.posts);
  for (const rbbs::Outbox::Event& event : outbox.events) {
    event.type == "rule" ? firings_.push_back(event.who + ": " + event.what)
                         : other_events.push_back(event);
  }
}

void RuleTestWorld::run_for(Tick ticks) {
  for (const Tick end = tick + ticks; tick < end; step()) {
    if (tick % proto::window_ticks == 0) exchange_messages();
  }
}

bool RuleTestWorld::run_until_fired(const std::string& rule, Tick max_ticks) {
  const std::size_t before = count_firings(rule);
  for (const Tick end = tick + max_ticks; tick < end && count_firings(rule) == before;) {
    run_for(proto::window_ticks);
  }
  return count_firings(rule) > before;
}

std::size_t RuleTestWorld::count_firings(const std::string& rule) const {
  return std::ranges::count_if(
      firings_, [&](const std::string& firing) { return firing.ends_with(": " + rule); });
}

std::size_t RuleTestWorld::count_matching(const std::string& question) const {
  rbbs::Noun counted = rbbs::parse_sentence("how many " + question).about;
  rbbs::Vocabulary vocabulary = engine->fact_base().vocabulary;
  rbbs::Resolver(vocabulary, engine->rule_set().glossary, nullptr).resolve_qualifiers(counted);
  return engine->evaluator().subjects_of(counted, {}, {}).size();
}

void RuleTestWorld::restore_engine() {
  const std::string bytes = encode_sections([&](StateWriter& state) { engine->save(state); });
  StateReader reader(bytes);
  engine = std::make_unique<rbbs::Engine>(run, atlas.place_names());
  engine->restore(reader);
}

}  // namespace throng::tests
