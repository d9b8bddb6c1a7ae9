#include "clients/monitor/prometheus_exporter.h"

#include <prometheus/collectable.h>
#include <prometheus/exposer.h>
#include <prometheus/metric_family.h>

#include <iostream>
#include <mutex>

#include "base/error.h"

namespace throng::clients {
namespace {

using Families = std::vector<prometheus::MetricFamily>;
using Labels = std::vector<prometheus::ClientMetric::Label>;

/// A metric whose name ends in `_total` is a counter.
void add_metric(Families& families, const std::string& name, const char* help, const Json& value,
                Labels labels = {}) {
  if (value.is_null()) return;
  auto family = std::ranges::find(families, "throng_" + name, &prometheus::MetricFamily::name);
  const auto type =
      name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
  if (family == families.end()) family = families.insert(family, {"throng_" + name, help, type});
  prometheus::ClientMetric& metric = family->metric.emplace_back();
  metric.label = std::move(labels);
  metric.counter.value = metric.gauge.value =
      value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
}

Families metrics_of_stats(const Json& stats) {
  Families all;
  add_metric(all, "ticks_total", "Ticks of 0.1 s that have been run.", stats["tick"]);
  add_metric(all, "paused", "Whether the clock is paused.", stats["paused"]);
  for (const char* where : {"outdoors", "indoors"}) {
    add_metric(all, "people", "People in the world.", stats[where], {{"where", where}});
  }
  add_metric(all, "people_walking", "People on their way.", stats["walking"]);
  add_metric(all, "people_stuck", "People who get nowhere.", stats["stuck"]);
  for (const std::string outcome : {"started", "arrived", "failed"}) {
    add_metric(all, "trips_total", "Trips, counted per person.", stats["trips_" + outcome],
               {{"outcome", outcome}});
  }
  const Json& traffic = stats["traffic"];
  for (const auto& [kind, key] :
       {std::pair{"car", "cars"}, {"bicycle", "bicycles"}, {"bus", "buses"}}) {
    add_metric(all, "vehicles", "Vehicles on the road.", traffic[key], {{"kind", kind}});
  }
  add_metric(all, "vehicles_standing", "Vehicles that stand.", traffic["standing"]);
  add_metric(all, "vehicle_speed_meters_per_second", "Their mean.", traffic["mean_speed"]);
  add_metric(all, "bus_riders", "People in buses.", traffic["riders"]);
  add_metric(all, "people_at_stops", "People who wait for a bus.", traffic["at_stops"]);
  for (const Json& service : stats["services"]) {
    const prometheus::ClientMetric::Label name{"service", service["name"]};
    add_metric(all, "service_up", "Whether a service answers in time.", service["health"] == "ok",
               {name});
    for (const char* direction : {"received", "sent"}) {
      add_metric(all, "messages_total", "Messages through the controller.", service[direction],
                 {name, {"way", direction}});
    }
    add_metric(all, "message_bytes_total", "Their payloads, both ways.", service["bytes"], {name});
    for (const auto& [phase, seconds] : service["seconds"].items()) {
      add_metric(all, "phase_seconds_total", "Wall time spent on ticks.", seconds,
                 {name, {"phase", phase}});
    }
  }
  return all;
}

Families metrics_of_gauges(const Json& report) {
  Families all;
  for (const Json& gauge : report["gauges"]) {
    const prometheus::ClientMetric::Label name{"gauge", gauge["name"]};
    for (const char* direction : {"forward", "backward", "entered", "left"}) {
      add_metric(all, "gauge_passages_total", "People over a line, or into and out of an area.",
                 gauge.value(direction, Json()), {name, {"way", direction}});
    }
    add_metric(all, "gauge_people", "People in an area.", gauge.value("people", Json()), {name});
    add_metric(all, "gauge_people_per_square_meter", "An area's density.",
               gauge.value("density", Json()), {name});
    add_metric(all, "gauge_pressure_per_square_second", "The highest crowd pressure in an area.",
               gauge.value("pressure", Json()), {name});
    add_metric(all, "gauge_speed_meters_per_second", "Their mean speed.", gauge["speed"], {name});
  }
  return all;
}

/// The server's thread reads these metrics, so a mutex guards them.
class Collector final : public prometheus::Collectable {
 public:
  void set(const std::string& topic, Families families) {
    const std::scoped_lock lock(mutex_);
    by_topic_[topic] = std::move(families);
  }

  Families Collect() const override {
    const std::scoped_lock lock(mutex_);
    Families all;
    for (const auto& [topic, families] : by_topic_) {
      all.insert(all.end(), families.begin(), families.end());
    }
    return all;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Families> by_topic_;
};

}  // namespace

MetricsSink serve_metrics(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const std::string host = colon == std::string::npos ? "127.0.0.1" : address.substr(0, colon);
  const std::string port = address.substr(colon + 1);
  if (port.empty() || port.size() > 5 ||
      port.find_first_not_of("0123456789") != std::string::npos || std::stoi(port) > UINT16_MAX ||
      host.empty() || host.find(',') != std::string::npos)
    throw InputError("--prometheus: must be PORT or HOST:PORT, not \"{}\"", address);
  const auto collector = std::make_shared<Collector>();
  std::shared_ptr<prometheus::Exposer> server;
  try {
    server = std::make_shared<prometheus::Exposer>(host + ":" + port, 1);
  } catch (const std::exception&) {
    throw InputError("--prometheus: cannot listen on {}:{}; is it in use?", host, port);
  }
  server->RegisterCollectable(collector);
  std::cerr << fmt::format("Metrics are at http://{}:{}/metrics\n", host,
                           server->GetListeningPorts().front());
  return [collector, server](const Json& report) {
    if (report["topic"] == "stats") collector->set("stats", metrics_of_stats(report));
    if (report["topic"] == "gauges") collector->set("gauges", metrics_of_gauges(report));
  };
}

}  // namespace throng::clients
