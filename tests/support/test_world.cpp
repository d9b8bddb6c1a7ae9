#include "tests/support/test_world.h"

#include "deploy/scenario/scenario.h"
#include "rbbs/language/sentence.h"

namespace throng::tests {

std::string wkt_box(double west, double south, double east, double north) {
  return fmt::format("\"POLYGON (({0} {1}, {2} {1}, {2} {3}, {0} {3}, {0} {1}))\"", west, south,
                     east, north);
}

std::string open_square(int people) {
  const double half = std::sqrt(people / 0.5) / 2;
  const double edge = half + 100;
  std::string text = "[city]\nwalkable = " + wkt_box(-edge, -edge, edge, edge) + "\n";
  const std::array sides{
      wkt_box(-edge, -edge, 5 - edge, edge), wkt_box(edge - 5, -edge, edge, edge),
      wkt_box(-edge, -edge, edge, 5 - edge), wkt_box(-edge, edge - 5, edge, edge)};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    text += fmt::format(
        "[[place]]\nname = 'side {0}'\narea = {1}\n[[crowd]]\npeople = {2}\ngoal = 'side "
        "{0}'\narea = {3}\n",
        side, sides[side], people / 4, wkt_box(-half, -half, half, half));
  }
  return text;
}

Path source_directory() {
  return THRONG_SOURCE_DIR;
}

Path data_directory() {
  const char* configured = secure_getenv("THRONG_DATA");
  return configured != nullptr ? Path(configured) : source_directory() / "../shared/data";
}

proto::RunSpec spec_of(const std::string& scenario) {
  return deploy::parse_scenario(scenario, "scene.toml").spec;
}

const city::Atlas& town() {
  static const city::Atlas atlas(city::build_city(spec_of("[run]\ntown = 3")));
  return atlas;
}

TestWorld::TestWorld(const std::string& scenario, agentlib::Rank rank_count)
    : TestWorld(scenario, city::build_city(spec_of(scenario)), rank_count) {}

TestWorld::TestWorld(const std::string& scenario, city::City compiled, agentlib::Rank rank_count)
    : TestWorld(spec_of(scenario), std::move(compiled), rank_count) {}

TestWorld::TestWorld(const std::string& scenario, const TestWorld& saved)
    : TestWorld(spec_of(scenario), saved.compiled_city, 1, saved.cluster.checkpoint()) {}

TestWorld::TestWorld(proto::RunSpec spec, city::City compiled, agentlib::Rank rank_count,
                     const proto::Checkpoint& saved)
    : run(std::move(spec)),
      compiled_city(std::move(compiled)),
      ranks(rank_count),
      cluster(run, compiled_city, &ranks.lead(), saved) {
  cluster.simulation().object_service().on_program_call(
      [this](const auto& call) { program_calls.push_back(call); });
  if (saved.snapshots().empty()) cluster.set_up(std::bind_front(&TestWorld::observe, this));
}

void TestWorld::observe(const std::string& service, proto::GrantDone& result) {
  for (const proto::Event& event : result.events()) {
    if (service == proto::rbbs_service && event.type() == "rule") {
      rule_firings.push_back(event.who() + ": " + event.what());
    } else if (service == proto::crowd_service &&
               (event.type() == "arrived" || event.type() == "failed")) {
      outcomes.push_back({event.who(), event.what(), event.why()});
    } else {
      (service == proto::rbbs_service ? other_events : events)
          .push_back({event.type(), event.who(), event.what(), event.why()});
    }
  }
  for (proto::Post& post : *result.mutable_mail()) {
    if (post.type() == proto::type_of<proto::FindRoutes>())
      routes_requested += proto::parse<proto::FindRoutes>(post.payload()).queries_size();
    if (post.type() == proto::type_of<proto::CityChanged>())
      tiles_rebuilt += proto::parse<proto::CityChanged>(post.payload()).tiles_rebuilt();
    if (post.type() == proto::type_of<proto::Densities>() && !reports_jams) post.clear_payload();
  }
  if (service == proto::crowd_service && !result.fingerprints().empty())
    fingerprint = result.fingerprints(0).hashes(0);
}

void TestWorld::say(const std::string& sentence) {
  const rbbs::Sentence parsed = rbbs::parse_sentence(sentence);
  if (parsed.command.what_case() != proto::ObjectCommand::WHAT_NOT_SET) {
    objects.check(parsed.command);
    return objects.execute(parsed.command);
  }
  if (parsed.verb == rbbs::Sentence::Verb::change)
    return cluster.city_service().apply(parsed.change);
  crowds.check(parsed.order);
  crowds.execute(parsed.order);
}

void TestWorld::step() {
  // A prime, so that the checks fall on every tick of a window in turn.
  constexpr Tick validation_period = 47;
  cluster.step(std::bind_front(&TestWorld::observe, this));
  if (++tick % validation_period == 1 && validates) cluster.validate();
}

bool TestWorld::step_until(const std::function<bool()>& is_true, Tick max_ticks) {
  for (const Tick end = tick + max_ticks; tick < end && !is_true();) {
    step();
  }
  return is_true();
}

Vec2 TestWorld::origin() const {
  return {static_cast<float>(run.origin().x()), static_cast<float>(run.origin().y())};
}

std::vector<PersonId> TestWorld::people_of(const std::string& name) const {
  const crowd::Subject subject{crowds.roster().find_crowd(name), crowds.roster().find_group(name)};
  if (!subject.crowd && !subject.group) throw Failure("nobody is called {}", name);
  return crowds.roster().people_of(subject);
}

std::vector<Vec2> TestWorld::positions_of(const std::string& name) const {
  std::vector<Vec2> all;
  for (const PersonId id : people_of(name)) {
    all.push_back(origin() + population.position_of(id).point);
  }
  return all;
}

std::vector<LogEvent> TestWorld::events_of(std::string_view type) const {
  std::vector<LogEvent> found = events;
  std::erase_if(found, [&](const auto& event) { return event.type != type; });
  return found;
}

std::vector<agentlib::Person> TestWorld::people() const {
  std::vector<agentlib::Person> all;
  for (const PersonId id : IdRange<PersonId>{population.people().size()}) {
    all.push_back(population.person(id));
  }
  return all;
}

std::vector<agentlib::Body> TestWorld::bodies() const {
  std::vector<agentlib::Body> all;
  population.people().for_each_record([&](const auto& record) {
    if (record.body) all.push_back(*record.body);
  });
  return all;
}

std::vector<Vec2> TestWorld::positions() const {
  std::vector<Vec2> all;
  for (const agentlib::Body& body : bodies()) {
    all.push_back(origin() + body.position);
  }
  return all;
}

const smartobjects::Object& TestWorld::object(std::string_view name) const {
  return objects.store()[objects.store().object_named(name)];
}

std::string TestWorld::value_of(std::string_view name, std::string_view field) const {
  const smartobjects::Fields& fields = objects.store().kinds[object(name).kind].fields;
  return object(name).values[require_index(fields, field, "field")].to_string();
}

std::string TestWorld::state() const {
  return encode_sections([this](StateWriter& archive) {
    population.save(archive);
    crowds.save(archive);
    objects.save(archive);
  });
}

}  // namespace throng::tests
