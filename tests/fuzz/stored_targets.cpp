#include "tests/fuzz/stored_targets.h"

#include "base/threads.h"
#include "base/untrusted.h"
#include "city/model/city_file.h"
#include "city/service/query_handlers.h"
#include "controller/storage/stored_run.h"
#include "crowd/service/frame_builder.h"
#include "crowd/service/whereabouts.h"
#include "deploy/local/local_cluster.h"
#include "proto/geometry.h"
#include "rbbs/answers/explanation.h"
#include "tests/fuzz/sample_runs.h"

namespace throng::tests {
namespace {

/// A service answers a question that fails with an error, and goes on.
void ask(const std::function<void()>& question) try {
  question();
} catch (const std::exception& error) {
  if (!may_come_from_bad_data(error)) throw;
}

void ask_city(const city::LiveCity& city) {
  ask([&] { answer(city, proto::ListPlaces()); });
  proto::ListAreas areas;
  areas.set_with_shapes(true);
  ask([&] { answer(city, areas); });
  const auto& places = city.atlas().city().places;
  for (const PlaceId place : IdRange<PlaceId>{std::min<std::size_t>(places.size(), 4)}) {
    proto::Locate locate;
    proto::to_wire(places[place].position, *locate.mutable_point());
    ask([&] { answer(city, locate); });
    proto::FindRefuges refuges;
    *refuges.mutable_near() = locate.point();
    refuges.set_radius(30);
    ask([&] { answer(city, refuges); });
    proto::FindRoutes routes;
    *routes.add_queries()->mutable_from() = locate.point();
    routes.mutable_queries(0)->set_place(static_cast<std::uint32_t>(places.size() - 1));
    routes.set_traveller(place.value % 2 == 0 ? proto::PEDESTRIAN : proto::CAR);
    ask([&] { answer(city, routes); });
  }
}

void ask_about_people(deploy::LocalCluster& cluster) {
  constexpr std::uint32_t people = 40;
  const crowd::Crowds& crowds = cluster.simulation().crowd_service().crowds();
  ask([&] { crowd::list_groups({}, crowds.roster()); });
  proto::GetPeople everybody;
  everybody.mutable_who()->set_everybody(true);
  everybody.add_places("park");
  ask([&] { crowd::describe_people(everybody, crowds); });
  for (std::uint32_t id = 0; id < people; ++id) {
    proto::Who who;
    who.set_person(id);
    ask([&] { crowd::whereabouts_of(who, crowds); });
    ask([&] { rbbs::explain_history(cluster.engine(), rbbs::Subject::of(PersonId{id})); });
    ask([&] { rbbs::explain_history(cluster.engine(), rbbs::Subject::of(GroupId{id})); });
  }
}

void draw(deploy::Simulation& simulation) {
  proto::Watch watch;
  watch.set_most_routes(100);
  proto::Frame frame = crowd::build_frame(simulation.crowd_service().crowds(), watch);
  simulation.object_service().appearance().add_to(frame, Box::around({}, max_coordinate));
  simulation.object_service().appearance().fixtures();
}

void exercise(deploy::LocalCluster& cluster) {
  constexpr Tick ticks = 5 * proto::window_ticks;
  draw(cluster.simulation());
  ask_about_people(cluster);
  for (Tick tick = 0; tick < ticks; ++tick) {
    cluster.step();
  }
  ask_city(cluster.city_service().city());
  draw(cluster.simulation());
  cluster.checkpoint();
}

void write_run(const SampleRun& run, const proto::RunFiles& files) {
  const auto write = [](const Path& path, FileFormat format, const StoredRecord& record) {
    RecordWriter(path, {format.name, record.version}).append(record.bytes);
  };
  write(files.spec(), spec_format, run.spec);
  write(files.city(), city_format, run.city);
  if (!run.checkpoint.bytes.empty()) write(files.checkpoint(), checkpoint_format, run.checkpoint);
  RecordWriter journal(files.journal(), journal_format);
  for (const std::string& command : run.commands) {
    journal.append(command);
  }
}

void resume(const SampleRun& run) {
  const ScratchRun scratch;
  write_run(run, scratch.files);
  const controller::StoredRun stored(scratch.files.directory);
  const bool is_restored = !stored.checkpoint.snapshots().empty();
  if (!is_restored && !run.checkpoint.bytes.empty()) throw InputError("the checkpoint is damaged");
  const city::City city = city::load_city(scratch.files.city());
  // As in a real run, a service that fails in this way has its input blamed; see ReportBadState.
  std::optional<deploy::LocalCluster> cluster;
  read_untrusted("loading",
                 [&] { cluster.emplace(stored.spec, city, nullptr, stored.checkpoint); });
  read_untrusted("running", [&] {
    for (const proto::JournalEntry& entry : stored.journal) {
      if (entry.has_command()) cluster->submit(entry.command());
    }
    if (!is_restored) cluster->set_up();
    exercise(*cluster);
  });
}

/// Where in a sample a target puts its input.
using Replace = void (*)(SampleRun&, std::string);
/// Adds a record's values to a forger. The flag says whether 0.1 wrote it.
using Describe = void (*)(Forger&, const std::string&, bool, const Forger::Embed&);
/// The records in a sample that a target begins with.
using Records = std::vector<std::string> (*)(const SampleRun&);

const SampleRun& sample_for(std::string_view input) {
  if (input.empty()) throw InputError("the input is empty");
  return sample_runs()[static_cast<std::uint8_t>(input.front()) % sample_runs().size()];
}

FuzzTarget target_for(std::string_view name, Records records, Replace replace, Describe describe) {
  const auto run = [replace](std::string_view input) {
    SampleRun forged = sample_for(input);
    replace(forged, std::string(input.substr(1)));
    with_threads(1, [&] { resume(forged); });
  };
  const auto seeds = [records] {
    std::vector<std::string> all;
    for (std::size_t index = 0; index < sample_runs().size(); ++index) {
      for (const std::string& record : records(sample_runs()[index])) {
        all.push_back(static_cast<char>(index) + record);
      }
    }
    return all;
  };
  const auto add_values = [describe](Forger& forger, const std::string& input) {
    const bool is_of_0_1 = sample_for(input).city.version == 1;
    describe(forger, input.substr(1), is_of_0_1,
             [sample = input.front()](const std::string& record) { return sample + record; });
  };
  return {name, run, seeds, add_values};
}

void describe_city(Forger& forger, const std::string& record, bool is_of_0_1,
                   const Forger::Embed& embed) {
  is_of_0_1 ? forger.add_0_1("CityFile", record, embed) : forger.add_sections(record, embed);
}

void describe_checkpoint(Forger& forger, const std::string& record, bool is_of_0_1,
                         const Forger::Embed& embed) {
  if (!is_of_0_1) return forger.add_message(proto::Checkpoint(), record, embed);
  const std::map<std::string, std::string> layouts{{proto::city_service, "CityService"},
                                                   {proto::crowd_service, "CrowdService"},
                                                   {proto::object_service, "ObjectService"},
                                                   {proto::rbbs_service, "RbbsService"}};
  const auto checkpoint = proto::parse<proto::Checkpoint>(record);
  for (int index = 0; index < checkpoint.snapshots_size(); ++index) {
    const auto layout = layouts.find(checkpoint.snapshots(index).service());
    if (layout == layouts.end()) continue;
    forger.add_0_1(layout->second, checkpoint.snapshots(index).state(),
                   [record, index, embed](const std::string& state) {
                     auto forged = proto::parse<proto::Checkpoint>(record);
                     forged.mutable_snapshots(index)->set_state(state);
                     return embed(forged.SerializeAsString());
                   });
  }
}

template <class Message>
void describe_message(Forger& forger, const std::string& record, bool /*is_of_0_1*/,
                      const Forger::Embed& embed) {
  forger.add_message(Message(), record, embed);
}

template <StoredRecord SampleRun::* file>
std::vector<std::string> record_in(const SampleRun& run) {
  return {(run.*file).bytes};
}

template <StoredRecord SampleRun::* file>
void replace_record(SampleRun& run, std::string record) {
  // A run makes the most use of its spec and its city as it begins.
  if (file != &SampleRun::checkpoint) run.checkpoint = {};
  (run.*file).bytes = std::move(record);
}

template <StoredRecord SampleRun::* file>
FuzzTarget target_for(std::string_view name, Describe describe) {
  return target_for(name, record_in<file>, replace_record<file>, describe);
}

}  // namespace

std::vector<FuzzTarget> stored_targets() {
  return {target_for<&SampleRun::city>("city", describe_city),
          target_for<&SampleRun::checkpoint>("checkpoint", describe_checkpoint),
          target_for<&SampleRun::spec>("spec", describe_message<proto::RunSpec>),
          target_for(
              "commands", [](const SampleRun& run) { return run.commands; },
              [](SampleRun& run, std::string entry) { run.commands = {std::move(entry)}; },
              describe_message<proto::JournalEntry>)};
}

}  // namespace throng::tests
