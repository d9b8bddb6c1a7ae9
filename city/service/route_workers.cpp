#include "city/service/route_workers.h"

#include "base/threads.h"
#include "city/model/city_file.h"
#include "city/service/query_handlers.h"

namespace throng::city {
namespace {

/// A smaller job is quicker to compute locally than to send.
constexpr int min_routes_per_job = 16;

struct JobPart {
  proto::RouteJob job;
  std::optional<proto::Routes> routes;
};

void serve_jobs(proto::EventLoop& loop, proto::Service& service) {
  service.wait_for(proto::city_service);
  LiveCity city(
      unpack_city(service.connection().ask_and_wait<proto::CityData>(proto::GetCity()).packed()),
      service.run());
  service.answer_later<proto::RouteJob>([&](const auto& job, const proto::Responder& respond) {
    if (service.connection().origin().client() != 0) throw InputError("only CITY gives out jobs");
    StateReader state(job.state());
    city.restore(state);
    respond(answer(city, job.request()));
  });
  service.register_self(false);
  loop.run();
}

}  // namespace

proto::Routes route_with_workers(const proto::FindRoutes& request, const LiveCity& city,
                                 proto::Service& service, proto::EventLoop& loop) {
  const int queries = request.queries_size();
  const int count =
      std::min(static_cast<int>(service.grant()->city_workers()) + 1, queries / min_routes_per_job);
  if (count < 2) return answer(city, request);

  const auto parts = std::make_shared<std::vector<JobPart>>(count);
  const auto outstanding = std::make_shared<int>(count - 1);
  const std::string state = city.encode_state();
  for (int index = 0; index < count; ++index) {
    proto::RouteJob& job = (*parts)[index].job;
    proto::FindRoutes& part = *job.mutable_request();
    part.set_points_only(request.points_only());
    part.set_traveller(request.traveller());
    for (int query = index; query < queries; query += count) {
      *part.add_queries() = request.queries(query);
    }
    if (index == 0) continue;
    job.set_state(state);
    service.connection().ask<proto::Routes>(
        job,
        [=](proto::Routes routes) {
          (*parts)[index].routes = std::move(routes);
          --*outstanding;
        },
        [=](const proto::Error&) { --*outstanding; });
  }
  parts->front().routes = answer(city, parts->front().job.request());
  loop.run_until([&] { return *outstanding == 0; });

  for (auto& [job, routes] : *parts) {
    if (!routes || routes->routes_size() != job.request().queries_size())
      routes = answer(city, job.request());
  }
  proto::Routes all;
  for (int query = 0; query < queries; ++query) {
    *all.add_routes() = std::move(*(*parts)[query % count].routes->mutable_routes(query / count));
  }
  return all;
}

void run_city_worker(const proto::Address& controller) {
  proto::EventLoop loop;
  proto::Service service(loop, controller, proto::city_worker_service, "city");
  try {
    with_threads(service.run().threads(), [&] { serve_jobs(loop, service); });
  } catch (const Failure&) {
    // A short run can end before its workers have started, which is not an error.
    if (!service.has_run_ended()) throw;
  }
}

}  // namespace throng::city
