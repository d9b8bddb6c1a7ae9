// Runs scenarios for simulator.py. A fit needs thousands of short runs, so they share one process,
// and each city is compiled only once. A LocalCluster gives the same result as `throng run`.
//
// The program first prints the walking parameters, as a line of JSON. Then it answers each line
//   {"scenario": FILE, "seed": 1, "ticks": 3000, "walking": {NAME: VALUE, ...}}
// with the line
//   {"ticks": T, "people": P, "left": L, "overlap": SHARE}
// and 2 × T × P floats: every x, then every y, with NaN for whoever is absent.

#include <nlohmann/json.hpp>

#include <iostream>
#include <limits>
#include <map>
#include <span>

#include "agentlib/core/walking_parameters.h"
#include "agentlib/shards/agent_directory.h"
#include "base/threads.h"
#include "deploy/local/local_cluster.h"
#include "deploy/scenario/scenario.h"

namespace throng::tests {
namespace {

using nlohmann::json;

struct Scenario {
  explicit Scenario(const Path& file)
      : spec(deploy::parse_scenario(read_file(file), file).spec), city(city::build_city(spec)) {}

  proto::RunSpec spec;
  city::City city;
};

struct Sample {
  PersonId person;
  Vec2 position;
};

/// Everybody who is outdoors at one tick.
using Frame = std::vector<Sample>;

struct Recording {
  std::vector<Frame> frames;
  std::size_t people = 0;
  std::size_t left = 0;
};

Recording record(const proto::RunSpec& spec, const city::City& compiled, std::size_t max_ticks) {
  deploy::LocalCluster cluster(spec, compiled);
  cluster.set_up();
  const agentlib::Population& population = cluster.simulation().population();
  const Vec2 origin{static_cast<float>(spec.origin().x()), static_cast<float>(spec.origin().y())};
  Recording recording;
  do {
    cluster.step();
    const auto samples = population.people().pedestrians_in({Box::around({}, max_coordinate)});
    Frame& frame = recording.frames.emplace_back();
    frame.reserve(samples.size());
    for (const auto& sample : samples) {
      frame.push_back({sample.id, origin + sample.position});
    }
    recording.people = population.people().size();
    recording.left = population.count(agentlib::Presence::gone);
  } while (recording.frames.size() < max_ticks && recording.left < recording.people);
  return recording;
}

/// The share of people, sampled once a second, who are nearer to another than two bodies can be.
double overlap_in(const std::vector<Frame>& frames) {
  constexpr float least_distance = 0.25F;
  std::size_t samples = 0;
  std::size_t overlapping = 0;
  for (std::size_t tick = 0; tick < frames.size(); tick += ticks_per_second) {
    Frame frame = frames[tick];
    const auto x_of = [](const Sample& sample) { return sample.position.x; };
    std::ranges::sort(frame, {}, x_of);
    for (const Sample& one : frame) {
      const auto first = std::ranges::lower_bound(frame, x_of(one) - least_distance, {}, x_of);
      const auto last = std::ranges::upper_bound(frame, x_of(one) + least_distance, {}, x_of);
      const auto overlaps = [&](const Sample& other) {
        return other.person != one.person &&
               distance_squared(other.position, one.position) < square(least_distance);
      };
      if (std::any_of(first, last, overlaps)) ++overlapping;
    }
    samples += frame.size();
  }
  return static_cast<double>(overlapping) / static_cast<double>(std::max<std::size_t>(samples, 1));
}

void print(const Recording& recording) {
  const std::size_t plane = recording.frames.size() * recording.people;
  std::vector<float> tracks(2 * plane, std::numeric_limits<float>::quiet_NaN());
  for (std::size_t tick = 0; tick < recording.frames.size(); ++tick) {
    for (const auto& [person, position] : recording.frames[tick]) {
      const std::size_t index = tick * recording.people + person.value;
      tracks[index] = position.x;
      tracks[plane + index] = position.y;
    }
  }
  std::cout << json{{"ticks", recording.frames.size()},
                    {"people", recording.people},
                    {"left", recording.left},
                    {"overlap", overlap_in(recording.frames)}}
            << '\n';
  const auto bytes = std::as_bytes(std::span(tracks));
  std::cout.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
}

void print_parameters() {
  json rows = json::array();
  for (const agentlib::WalkingParameter& parameter : agentlib::walking_parameter_table()) {
    rows.push_back({{"name", parameter.name},
                    {"standard", parameter.standard},
                    {"least", parameter.least},
                    {"most", parameter.most},
                    {"is_fitted", parameter.is_fitted}});
  }
  std::cout << rows << '\n' << std::flush;
}

void serve() {
  print_parameters();
  std::map<std::string, Scenario> scenarios;
  for (std::string line; std::getline(std::cin, line);) {
    const json request = json::parse(line);
    const auto file = request.at("scenario").get<std::string>();
    const Scenario& scenario = scenarios.try_emplace(file, file).first->second;
    proto::RunSpec spec = scenario.spec;
    spec.set_seed(request.at("seed").get<std::uint64_t>());
    for (const auto& [name, value] : request.at("walking").get<std::map<std::string, float>>()) {
      proto::WalkingValue& given = *spec.add_walking();
      given.set_name(name);
      given.set_value(value);
    }
    print(record(spec, scenario.city, request.at("ticks").get<std::size_t>()));
  }
}

}  // namespace
}  // namespace throng::tests

int main() try {
  throng::with_threads(1, throng::tests::serve);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return throng::exit_failure;
}
