#include "tests/ruled_scene.h"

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

RuledScene::RuledScene(const std::string& rules, const std::string& scenario)
    : RuledScene(
          rules, scenario,
          spec_of(scenario).has_walkable() ? city::build_city(spec_of(scenario)) : town().city()) {}

RuledScene::RuledScene(const std::string& rules, const std::string& scenario, city::City compiled)
    : Scene(scenario, std::move(compiled)) {
  *run.add_rule_files() = file_of(rules);
  engine = std::make_unique<rbbs::Engine>(run, atlas.place_names());
  engine->ask_for_news();
  for (const rbbs::Outbox::Post& post : engine->take_outbox().posts) {
    deliver(post);
  }
}

void RuledScene::tell(const std::string& sentence) {
  engine->take(rbbs::parse_sentence(sentence).statement, tick);
}

void RuledScene::load(const std::string& rules) {
  engine->load(file_of(rules), tick);
}

void RuledScene::deliver(const rbbs::Outbox::Post& post) {
  if (const auto* order = std::get_if<proto::Order>(&post)) crowds.carry_out(*order);
  if (const auto* command = std::get_if<proto::ObjectCommand>(&post)) objects.carry_out(*command);
  if (const auto* interests = std::get_if<proto::Interests>(&post)) lookout_.take(*interests);
  if (const auto* interests = std::get_if<proto::ObjectInterests>(&post)) watch_.take(*interests);
}

void RuledScene::exchange_news() {
  if (const auto news = lookout_.take_news()) engine->take(*news);
  if (const auto news = watch_.take_news(objects.inventory())) engine->take(*news);
  for (; outcomes_told_ < outcomes.size(); ++outcomes_told_) {
    proto::GroupReport report;
    report.set_group(outcomes[outcomes_told_].who);
    report.set_arrived(outcomes[outcomes_told_].failure.empty());
    if (outcomes[outcomes_told_].was_ordered) engine->take(report, tick);
  }
  for (const rbbs::Outbox::Post& post : posts_) {
    deliver(post);
  }
  engine->run(tick);
  rbbs::Outbox outbox = engine->take_outbox();
  posts_ = std::move(outbox.posts);
  for (const rbbs::Outbox::Event& event : outbox.events) {
    event.type == "rule" ? firings_.push_back(event.who + ": " + event.what)
                         : complaints.push_back(event);
  }
}

void RuledScene::run_for(Tick ticks) {
  for (const Tick end = tick + ticks; tick < end; step()) {
    if (tick % proto::window_ticks == 0) exchange_news();
  }
}

bool RuledScene::run_until_fired(const std::string& rule, Tick most) {
  const std::size_t before = count_firings(rule);
  for (const Tick end = tick + most; tick < end && count_firings(rule) == before;) {
    run_for(proto::window_ticks);
  }
  return count_firings(rule) > before;
}

std::size_t RuledScene::count_firings(const std::string& rule) const {
  return std::ranges::count_if(
      firings_, [&](const std::string& firing) { return firing.ends_with(": " + rule); });
}

std::size_t RuledScene::how_many(const std::string& question) const {
  rbbs::Noun counted = rbbs::parse_sentence("how many " + question).about;
  rbbs::Vocabulary vocabulary = engine->knowledge().vocabulary;
  rbbs::Resolver(vocabulary, engine->book().glossary, nullptr).resolve_qualities(counted);
  return engine->judge().those(counted, {}, {}).size();
}

void RuledScene::restore_engine() {
  ArchiveWriter writer;
  engine->save(writer);
  const std::string bytes = writer.take();
  ArchiveReader reader(bytes);
  engine = std::make_unique<rbbs::Engine>(run, atlas.place_names());
  engine->restore(reader);
}

}  // namespace throng::tests
