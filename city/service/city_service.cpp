#include "city/service/city_service.h"

#include <iostream>

#include "base/bytes.h"
#include "base/threads.h"
#include "base/untrusted.h"
#include "city/model/city_file.h"
#include "city/model/footprints.h"
#include "city/service/query_handlers.h"
#include "city/service/resolve_change.h"
#include "city/service/route_workers.h"
#include "proto/crowd.pb.h"
#include "proto/limits.h"
#include "proto/revisions.pb.h"
#include "proto/service/service.h"
#include "proto/storage/run_files.h"

namespace throng::city {
namespace {

constexpr Section way_watches_section{"way watches"};

template <class... Requests>
void register_handlers(proto::Service& service, const LiveCity& city) {
  (service.answer<Requests>([&](const Requests& request) { return answer(city, request); }), ...);
}

std::vector<Jam> jams_in(const proto::Densities& densities) {
  std::vector<Jam> jams;
  for (const proto::Densities::Jam& jam : densities.jams()) {
    jams.push_back(
        {static_cast<Level>(jam.level()), jam.row(), jam.column(), jam.density(), jam.speed()});
  }
  return jams;
}

/// A run stores its own copy of the city, so it can resume after the map is changed or deleted.
City city_of(proto::Service& service, const CompileProgress& progress, proto::CityData& data) {
  const std::string& stored = service.welcome().city();
  City city;
  if (stored.empty()) {
    city = build_city(service.run(), progress, &std::cerr);
  } else {
    read_untrusted(proto::RunFiles{service.welcome().directory()}.city().string(),
                   [&] { city = unpack_city(stored); });
  }
  data.set_packed(stored.empty() ? pack_city(city) : stored);
  data.set_hash(hash_bytes(data.packed()));
  if (stored.empty()) {
    proto::KeepCity request;
    request.set_packed(data.packed());
    service.connection().ask_and_wait<proto::Done>(request);
  }
  return city;
}

void serve(proto::EventLoop& loop, proto::Service& service, const CompileProgress& progress) {
  proto::CityData data;
  City compiled = city_of(service, progress, data);
  CityService city_service =
      service.with_state([&] { return CityService(service, std::move(compiled)); });
  const LiveCity& city = city_service.city();
  service.answer<proto::GetCity>(
      [city_data = &data](const auto&) -> const auto& { return *city_data; });
  service.answer<proto::GetCityHash>([&](const auto&) {
    proto::CityData only_hash;
    only_hash.set_hash(data.hash());
    return only_hash;
  });
  service.answer<proto::FindRoutes>([&](const proto::FindRoutes& request) {
    if (request.queries_size() > proto::max_routes_per_request)
      throw InputError("a question can ask for at most {} routes", proto::max_routes_per_request);
    return answer(city, request);
  });
  register_handlers<proto::FindWayAcross, proto::Locate, proto::IsInPlace, proto::ListPlaces,
                    proto::ListAreas, proto::HasLineOfSight, proto::FindRefuges>(service, city);
  service.answer<proto::Change>([&](const auto& change) {
    city.check(change);
    return proto::Done();
  });
  service.accept_command<proto::MakeChange>(
      [&](const auto& request) { city.check(request.change()); });
  service.receive<proto::FindRoutes>(
      [&](const auto& post) { service.reply(route_with_workers(post, city, service, loop)); });
  service.register_self();
  // Grants run in this loop rather than in a handler, because they wait for the workers.
  while (true) {
    loop.run_until([&] { return service.grant() != nullptr || service.has_run_ended(); });
    if (service.has_run_ended()) return;
    service.with_state([&] {
      city_service.run_grant();
      service.finish_grant();
    });
  }
}

}  // namespace

CityService::CityService(proto::Participant& participant, City compiled)
    : participant_(participant),
      city_(std::move(compiled), participant.run(), participant.saved()) {
  if (participant.saved() != nullptr) participant.saved()->read(way_watches_section, watches_);
  const auto reply = [this](const auto& post) { participant_.reply(answer(city_, post)); };
  participant.receive<proto::FindRoutes>(reply);
  participant.receive<proto::IsInPlace>(reply);
  participant.receive<proto::Change>([this](const auto& change) { apply(change); });
  participant.receive<proto::MakeChange>([this](const auto& request) {
    try {
      apply(request.change());
    } catch (const InputError& error) {
      participant_.emit("refused", "city", request.change().name(), error.what());
    }
  });
  participant.receive_from<proto::Densities>(
      proto::crowd_service, [this](const auto& densities) { city_.set_jams(jams_in(densities)); });
  participant.receive_from<proto::Shafts>(proto::object_service, [this](const auto& message) {
    city_.set_shafts(from_blob<std::vector<Shaft>>(shafts_blob, message.shafts()));
    watches_.on_change({}, true);
  });
  participant.receive_from<proto::Footprints>(proto::object_service,
                                              std::bind_front(&CityService::place, this));
  participant.receive_from<proto::WatchWays>(proto::crowd_service,
                                             std::bind_front(&CityService::watch_ways, this));
  participant.receive_from<proto::Building>(proto::object_service,
                                            std::bind_front(&CityService::place_building, this));
  participant.on_save([this](StateWriter& state, proto::Snapshot&) {
    city_.save(state);
    state.write(way_watches_section, watches_);
  });
  participant.on_validate([this] { city_.atlas().validate(); });
}

void CityService::run_grant() {
  changed_tiles_.clear();
  participant_.timed("routes", [&] { participant_.deliver_posts(); });
  if (!std::exchange(has_asked_for_densities_, true)) {
    proto::GetDensities request;
    request.set_every(LiveCity::density_period);
    participant_.post(request);
  }
  if (participant_.tick() % proto::window_ticks == 0) {
    for (const LiveCity::Applied& applied : city_.apply_due(participant_.tick())) {
      announce(applied);
    }
    follow_opening_hours();
  }
  post_opened_ways();
}

// Hundreds of shops can close in one minute, so they share an event.
void CityService::follow_opening_hours() {
  bool has_closed = false;
  bool has_opened = false;
  for (const LiveCity::Applied& applied : city_.apply_opening_hours(participant_.tick())) {
    (applied.change.removes ? has_opened : has_closed) = true;
    post_change(applied);
  }
  if (has_closed) participant_.emit("closed", "city", "opening hours");
  if (has_opened) participant_.emit("reopened", "city", "opening hours");
}

void CityService::watch_ways(const proto::WatchWays& request) {
  for (const proto::WatchWays::Watch& watch : request.watches()) {
    std::vector<WayWatches::WantedRoute> routes;
    for (const proto::FindRoutes::Query& query : watch.queries()) {
      routes.push_back({query.tag(), route_query_of(query)});
    }
    watches_.set(watch.person(), std::move(routes));
  }
}

void CityService::post_opened_ways() {
  proto::WaysOpened message;
  for (const WayWatches::Opened& opened : watches_.take_opened(city_.router())) {
    proto::WaysOpened::Way& way = *message.add_ways();
    way.set_person(opened.person);
    way.set_tag(opened.tag);
    if (opened.place) way.set_place(opened.place.value);
  }
  if (!message.ways().empty()) participant_.post(message);
}

void CityService::post_change(const LiveCity::Applied& applied) {
  watches_.on_change(applied.tiles, applied.can_open_a_way);
  proto::CityChanged message;
  message.set_change(to_blob(city_change_blob, applied.change));
  const std::size_t known = changed_tiles_.size();
  changed_tiles_.insert(applied.tiles.begin(), applied.tiles.end());
  message.set_tiles_rebuilt(static_cast<std::uint32_t>(changed_tiles_.size() - known));
  participant_.post(message);
}

void CityService::place(const proto::Footprints& message) {
  const auto footprints = from_blob<std::vector<Footprint>>(footprints_blob, message.footprints());
  std::vector<Change> changes;
  place_footprints(footprints, city_.atlas(), [&](const Change& change) {
    try {
      LiveCity::Applied applied = city_.apply(change);
      watches_.on_change(applied.tiles, applied.can_open_a_way);
      changes.push_back(std::move(applied.change));
    } catch (const InputError& error) {
      participant_.emit("refused", "city", change.edit.name, error.what());
    }
  });
  if (changes.empty()) return;
  proto::FootprintsPlaced placed;
  placed.set_changes(to_blob(city_changes_blob, changes));
  participant_.post(placed);
}

void CityService::place_building(const proto::Building& building) {
  const Table<PlaceId, Place>& places = city_.atlas().city().places;
  PlaceId id = PlaceId::at(places.size());
  try {
    for (const LiveCity::Applied& applied : city_.place_building(building)) {
      post_change(applied);
    }
  } catch (const InputError& error) {
    return participant_.emit("refused", building.name(), "building", error.what());
  }
  proto::PlaceList added;
  for (; places.contains(id); ++id.value) {
    describe_place(city_.atlas(), id, *added.add_places());
  }
  participant_.post(added);
}

void CityService::announce(const LiveCity::Applied& applied) {
  constexpr std::array<std::array<const char*, 2>, 3> event_types{
      {{"closed", "reopened"}, {"obstructed", "cleared"}, {"tagged", "untagged"}}};
  const CityEdit& edit = applied.change.edit;
  participant_.emit(
      event_types[static_cast<std::size_t>(edit.kind)][applied.change.removes ? 1 : 0], "city",
      edit.name);
  post_change(applied);
}

void run_city_service(const proto::Address& controller, const CompileProgress& progress) {
  proto::EventLoop loop;
  proto::Service service(loop, controller, proto::city_service, "city");
  with_threads(service.run().threads(), [&] { serve(loop, service, progress); });
}

}  // namespace throng::city
