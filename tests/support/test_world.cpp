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

TestWorld::TestWorld(proto::RunSpec spec, city::City compiled, StateReader* saved_city,
                     agentlib::Rank rank_count)
    : run(std::move(spec)),
      city(std::move(compiled), run, saved_city),
      ranks(rank_count),
      population(atlas, run.seed(), &ranks.lead()),
      objects(run, atlas, population),
      crowds(run, atlas, population, objects.object_queries()) {}

TestWorld::TestWorld(const std::string& scenario, const TestWorld& saved)
    : TestWorld(spec_of(scenario), saved.atlas.city(),
                std::make_unique<StateReader>(saved.city.encode_state()).get(), 1) {
  const std::string state = saved.state();
  StateReader archive(state);
  population.restore(archive);
  crowds.restore(archive);
  objects.restore(archive);
  tick = saved.tick;
}

TestWorld::TestWorld(const std::string& scenario, city::City compiled, agentlib::Rank rank_count)
    : TestWorld(spec_of(scenario), std::move(compiled), rank_count) {}

TestWorld::TestWorld(proto::RunSpec spec, city::City compiled, agentlib::Rank rank_count)
    : TestWorld(std::move(spec), std::move(compiled), nullptr, rank_count) {
  objects.place_initial_objects();
  drain_object_outbox();
  crowds.populate();
  apply_due_changes();
  do {
    crowds.request_initial_routes();
  } while (answer_queries());
}

void TestWorld::apply_due_changes() {
  for (const city::LiveCity::Applied& applied : city.apply_due(tick)) {
    on_city_change(applied);
  }
}

void TestWorld::on_city_change(const city::LiveCity::Applied& applied) {
  tiles_rebuilt += applied.tiles_rebuilt;
  population.on_city_change(applied.change);
  crowds.executor().reroute_around(applied.change.edit);
}

void TestWorld::drain_object_outbox() {
  smartobjects::Outbox outbox = objects.take_outbox();
  for (const auto& [type, who, what, why] : outbox.events) {
    events.push_back({type, who, what, why});
  }
  std::ranges::move(outbox.programs, std::back_inserter(program_calls));
  for (const ObjectId building : outbox.buildings) {
    for (const city::LiveCity::Applied& applied :
         city.place_building(objects.describe_building(building))) {
      on_city_change(applied);
    }
  }
  if (outbox.shafts) city.set_shafts(std::move(*outbox.shafts));
}

bool TestWorld::answer_queries() {
  const crowd::Outbox outbox = crowds.take_outbox();
  for (const auto& request : outbox.routes) {
    crowds.executor().handle_route(request.tag, router.route(request.query));
  }
  for (const auto& query : outbox.confirmations) {
    crowds.executor().handle_confirmation(
        query.tag, atlas.city().places[query.place].contains(query.position));
  }
  outcomes.insert(outcomes.end(), outbox.outcomes.begin(), outbox.outcomes.end());
  events.insert(events.end(), outbox.events.begin(), outbox.events.end());
  routes_requested += outbox.routes.size();
  return !outbox.routes.empty() || !outbox.confirmations.empty();
}

void TestWorld::say(const std::string& sentence) {
  const rbbs::Sentence parsed = rbbs::parse_sentence(sentence);
  if (parsed.command.what_case() != proto::ObjectCommand::WHAT_NOT_SET) {
    objects.check(parsed.command);
    return objects.execute(parsed.command);
  }
  if (parsed.verb == rbbs::Sentence::Verb::change) return on_city_change(city.apply(parsed.change));
  crowds.check(parsed.order);
  crowds.execute(parsed.order);
}

void TestWorld::step() {
  apply_due_changes();
  crowds.advance(population.steer_everyone());
  crowds.advance_traffic();
  if (reports_jams && tick > 0 && tick % city::LiveCity::density_period == 0)
    city.set_jams(population.people().jams());
  population.bring_out();
  objects.advance();
  drain_object_outbox();
  fingerprint = population.move();
  ++tick;
  answer_queries();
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

std::vector<crowd::Outbox::Event> TestWorld::events_of(std::string_view type) const {
  std::vector<crowd::Outbox::Event> found = events;
  std::erase_if(found, [&](const auto& event) { return event.type != type; });
  return found;
}

std::vector<agentlib::Person> TestWorld::people() const {
  std::vector<agentlib::Person> all;
  population.people().for_each_record([&](const auto& record) { all.push_back(record.person); });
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
