#include "tests/support/rule_test_world.h"

namespace throng::tests {
namespace {

proto::RuleFile file_of(const std::string& rules) {
  proto::RuleFile file;
  file.set_path("test.rules");
  file.set_text(rules);
  return file;
}

proto::RunSpec with_rules(proto::RunSpec spec, const std::string& rules) {
  *spec.add_rule_files() = file_of(rules);
  return spec;
}

}  // namespace

RuleTestWorld::RuleTestWorld(const std::string& rules, const std::string& scenario)
    : RuleTestWorld(
          rules, scenario,
          spec_of(scenario).has_walkable() ? city::build_city(spec_of(scenario)) : town().city()) {}

RuleTestWorld::RuleTestWorld(const std::string& rules, const std::string& scenario,
                             city::City compiled)
    : TestWorld(with_rules(spec_of(scenario), rules), std::move(compiled)) {}

void RuleTestWorld::add_statement(const std::string& sentence) {
  engine->apply(rbbs::parse_sentence(sentence).statement, tick);
}

void RuleTestWorld::load(const std::string& rules) {
  engine->load(file_of(rules), tick);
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
      rule_firings, [&](const std::string& firing) { return firing.ends_with(": " + rule); });
}

std::size_t RuleTestWorld::count_matching(const std::string& question) const {
  rbbs::Noun counted = rbbs::parse_sentence("how many " + question).about;
  rbbs::Vocabulary vocabulary = engine->fact_base().vocabulary;
  rbbs::Resolver(vocabulary, engine->rule_set().glossary, nullptr).resolve_qualifiers(counted);
  return engine->evaluator().subjects_of(counted, {}, {}).size();
}

void RuleTestWorld::restore_engine() {
  cluster.restart_rbbs();
  engine = &cluster.engine();
}

}  // namespace throng::tests
