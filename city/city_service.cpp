#include "city/city_service.h"

#include "base/threads.h"
#include "city/model/city_file.h"
#include "city/osm/town.h"
#include "city/routing/router.h"
#include "city/routing/waypoints.h"
#include "proto/city.pb.h"
#include "proto/geometry.h"
#include "proto/service.h"

namespace throng::city {
namespace {

void to_wire(std::string_view name, std::string_view kind, proto::Label& label) {
  label.set_name(std::string(name));
  label.set_kind(std::string(kind));
}

void to_wire(const RouteAnswer& answer, proto::Routes::Route& wire) {
  wire.set_failure(answer.failure);
  if (answer.route.empty()) return;
  wire.set_place(answer.route.place.value);
  if (answer.route.entrance) wire.set_entrance(answer.route.entrance.value);
  wire.set_length(answer.route.length());
  for (const Waypoint& waypoint : answer.route.waypoints) {
    for (const float number :
         {waypoint.point.x, waypoint.point.y, waypoint.room_left, waypoint.room_right}) {
      wire.add_waypoints(number);
    }
  }
}

Vec2 checked(const proto::Point& wire) {
  const Vec2 point = proto::from_wire(wire);
  if (!is_in_range(point)) throw InputError("({}, {}) is outside the city", point.x, point.y);
  return point;
}

/// CITY's answers. None of them changes anything, so they serve for requests and posts alike.
class Answers {
 public:
  explicit Answers(City city) : atlas_(std::move(city)), router_(atlas_) {}

  proto::Routes find_routes(const proto::FindRoutes& request) const {
    std::vector<RouteQuery> queries;
    for (const auto& query : request.queries()) {
      queries.push_back({proto::from_wire(query.from()),
                         query.has_place() ? PlaceId{query.place()} : PlaceId{}, query.goal()});
    }
    proto::Routes routes;
    for (const RouteAnswer& answer : router_.route_all(queries)) {
      const std::uint64_t tag = request.queries(routes.routes_size()).tag();
      proto::Routes::Route& wire = *routes.add_routes();
      wire.set_tag(tag);
      to_wire(answer, wire);
      if (!request.points_only()) add_surfaces(answer.route, wire);
    }
    return routes;
  }

  proto::Location locate(const proto::Locate& request) const {
    const Vec2 point = checked(request.point());
    const Origin& origin = atlas_.city().origin;
    proto::Location location;
    location.set_x(origin.x + point.x);
    location.set_y(origin.y + point.y);
    if (origin.on_earth) {
      const LonLat place = Projection(origin.place).to_earth(point.x, point.y);
      location.set_lon(place.lon);
      location.set_lat(place.lat);
    }
    for (const Holder& holder : atlas_.holders_of(point)) {
      to_wire(holder.name, holder.kind, *location.add_places());
    }
    return location;
  }

  proto::InPlace is_in_place(const proto::IsInPlace& request) const {
    const PlaceId id{request.place()};
    if (!atlas_.city().places.contains(id))
      throw InputError("there is no place number {}", id.value);
    const Place& place = atlas_.city().places[id];
    proto::InPlace answer;
    answer.set_tag(request.tag());
    answer.set_inside(place.shape.contains(checked(request.point())));
    to_wire(place.name, place.kind, *answer.mutable_place());
    return answer;
  }

  proto::PlaceList list_places() const {
    proto::PlaceList list;
    for (const PlaceId id : atlas_.city().places.ids()) {
      const Place& place = atlas_.city().places[id];
      proto::PlaceList::Entry& entry = *list.add_places();
      entry.set_name(place.name);
      entry.set_kind(place.kind);
      entry.set_reachable(!place.accesses.empty());
      proto::to_wire(atlas_.meeting_point(id), *entry.mutable_meeting_point());
    }
    return list;
  }

 private:
  void add_surfaces(const Route& route, proto::Routes::Route& wire) const {
    for (const AreaId id : surfaces_of(route, atlas_)) {
      const Area& area = atlas_.city().areas[id];
      to_wire(atlas_.city().display_name(area), name_of(area.kind), *wire.add_surfaces());
    }
  }

  Atlas atlas_;
  Router router_;
};

City ground_of(const proto::RunSpec& run, const CompileProgress& progress) {
  if (run.has_walkable()) {
    Plan plan = plan_floor(proto::from_wire(run.walkable()),
                           {.x = run.origin().x(), .y = run.origin().y()});
    return compile(plan, progress);
  }
  if (run.has_town_size())
    return import_map_xml(town_xml(static_cast<int>(run.town_size())), "Town", progress).city;
  return is_city_file(run.city_file()) ? load_city(run.city_file())
                                       : import_map(run.city_file(), {}, progress).city;
}

void serve(proto::EventLoop& loop, proto::Service& service, const CompileProgress& progress) {
  // A run keeps its own copy, so that it can go on after the map has changed or gone.
  const Path stored = service.files().city();
  const bool is_stored = std::filesystem::exists(stored);
  City city = is_stored ? load_city(stored) : build_city(service.run(), progress);
  proto::CityData data;
  data.set_packed(pack_city(city));
  if (!is_stored) save_city(stored, data.packed());
  const Answers answers(std::move(city));

  service.answer<proto::GetCity>([&](const auto&) -> const proto::CityData& { return data; });
  service.answer<proto::ListPlaces>([&](const auto&) { return answers.list_places(); });
  service.answer<proto::Locate>([&](const auto& request) { return answers.locate(request); });
  service.answer<proto::FindRoutes>(
      [&](const auto& request) { return answers.find_routes(request); });
  service.answer<proto::IsInPlace>(
      [&](const auto& request) { return answers.is_in_place(request); });
  service.receive<proto::FindRoutes>(
      [&](const auto& post) { service.reply(answers.find_routes(post)); });
  service.receive<proto::IsInPlace>(
      [&](const auto& post) { service.reply(answers.is_in_place(post)); });
  service.enlist();
  loop.run();
}

}  // namespace

City build_city(const proto::RunSpec& run, const CompileProgress& progress) {
  City city = ground_of(run, progress);
  std::vector<Site> sites;
  for (const proto::PlaceSpec& place : run.places()) {
    sites.push_back(site_of_area(place.name(), place.kind(), proto::from_wire(place.area())));
  }
  add_sites(city, std::move(sites));
  return city;
}

void run_city_service(const std::string& endpoint, const CompileProgress& progress) {
  proto::EventLoop loop;
  proto::Service service(loop, endpoint, proto::city_service, "city");
  with_threads(service.run().threads(), [&] { serve(loop, service, progress); });
}

}  // namespace throng::city
