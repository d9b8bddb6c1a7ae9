#include "clients/json_output.h"

#include <fmt/core.h>

#include <iostream>

#include "base/error.h"

namespace throng::clients {
namespace {

void add_location(const proto::Location& location, Json& json) {
  json["x"] = rounded(location.x(), 1e3);
  json["y"] = rounded(location.y(), 1e3);
  json["z"] = rounded(location.z(), 1e3);
  json["level"] = location.level();
  json["lon"] = location.has_lon() ? Json(rounded(location.lon(), 1e8)) : Json();
  json["lat"] = location.has_lat() ? Json(rounded(location.lat(), 1e8)) : Json();
  json["places"] = Json::array();
  for (const proto::Label& label : location.places()) {
    json["places"].push_back({{"name", label.name()}, {"kind", label.kind()}});
  }
}

Json to_json(const proto::Datum& datum) {
  if (datum.has_truth()) return datum.truth();
  if (datum.has_number()) {
    const bool is_integer =
        std::abs(datum.number()) < 1e15 && std::trunc(datum.number()) == datum.number();
    return is_integer ? Json(static_cast<std::int64_t>(datum.number())) : Json(datum.number());
  }
  if (datum.has_text()) return datum.text();
  if (!datum.has_table()) return {};
  Json list = Json::array();
  Json table = Json::object();
  for (int index = 0; index < std::min(datum.table().keys_size(), datum.table().values_size());
       ++index) {
    const proto::Datum& key = datum.table().keys(index);
    const Json value = to_json(datum.table().values(index));
    table[key.has_text() ? key.text() : fmt::format("{:g}", key.number())] = value;
    if (key.number() == index + 1) list.push_back(value);
  }
  return list.size() == table.size() ? list : table;
}

Json by_name(const auto& entries) {
  Json json = Json::object();
  for (const proto::NamedDatum& entry : entries) {
    json[entry.name()] = to_json(entry.value());
  }
  return json;
}

Json to_json(const proto::ObjectList::Object& object) {
  Json json{{"name", object.name()},
            {"kind", object.kind()},
            {"state", object.state()},
            {"uses", object.uses()},
            {"slots", object.slots()},
            {"free_slots", object.free_slots()},
            {"users", object.users()},
            {"queueing", object.queueing()},
            {"offers", object.offers()},
            {"behaviours", object.behaviours()},
            {"rule", object.rule()},
            {"fault", object.fault()},
            {"x", object.x()},
            {"y", object.y()},
            {"level", object.position().level()},
            {"values", by_name(object.values())}};
  for (const proto::ObjectList::Port& port : object.ports()) {
    json["ports"][port.name()] =
        port.is_input() ? Json{{"waiting", port.waiting()}, {"oldest", to_json(port.oldest())}}
                        : Json{{"wires", port.wires()}};
  }
  if (object.walk() > 0) json["walk"] = std::round(object.walk());
  return json;
}

Json to_json(const proto::Mind& mind) {
  Json json{{"blueprint", mind.blueprint()},
            {"role", mind.role()},
            {"thought", mind.thought()},
            {"asleep", mind.is_asleep()},
            {"faults", mind.faults()}};
  for (const char* key : {"attributes", "demons", "resources"}) {
    json[key] = Json::object();
  }
  for (const proto::Mind::Attribute& item : mind.attributes()) {
    json["attributes"][item.name()] = {{"value", rounded(item.value(), 1e5)},
                                       {"optimum", rounded(item.optimum(), 1e5)},
                                       {"tolerance", rounded(item.tolerance(), 1e5)},
                                       {"weight", rounded(item.weight(), 1e5)}};
  }
  for (const proto::Mind::Demon& item : mind.demons()) {
    json["demons"][item.name()] = {{"loudness", rounded(item.loudness(), 1e5)},
                                   {"performance", rounded(item.performance(), 1e5)},
                                   {"behaviour", item.behaviour()},
                                   {"state", item.state()}};
  }
  for (const proto::Mind::Resource& item : mind.resources()) {
    Json& holders = json["resources"][item.name()] = Json::object();
    for (const proto::Mind::Resource::Holding& holding : item.holdings()) {
      holders[holding.demon()] = rounded(holding.share(), 1e5);
    }
  }
  json["goods"] = by_name(mind.goods());
  json["places"] = by_name(mind.places());
  json["variables"] = by_name(mind.variables());
  return json;
}

}  // namespace

void print_now(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw Failure("cannot write to standard output");
}

Json to_json(const proto::Answer& answer) {
  Json json{{"ok", true}, {"tick", answer.tick()}, {"text", answer.text()}};
  if (answer.has_location()) add_location(answer.location(), json);
  if (answer.has_whereabouts()) {
    json["size"] = answer.whereabouts().size();
    json["physique"] = answer.whereabouts().physique();
    json["eagerness"] = rounded(answer.whereabouts().eagerness(), 100);
    json["doing"] = answer.whereabouts().doing();
    json["control"] = answer.whereabouts().control();
  }
  if (!answer.whereabouts().object().empty()) json["object"] = answer.whereabouts().object();
  if (answer.whereabouts().has_mind()) json["mind"] = to_json(answer.whereabouts().mind());
  if (answer.has_objects()) {
    json["total"] = answer.objects().total();
    json["objects"] = Json::array();
    for (const proto::ObjectList::Object& object : answer.objects().objects()) {
      json["objects"].push_back(to_json(object));
    }
  }
  if (answer.has_count()) json["count"] = answer.count();
  if (!answer.lines().empty()) json["lines"] = answer.lines();
  if (answer.has_clock()) {
    json["time_of_day"] = format_time_of_day(answer.clock().time_of_day());
    json["paused"] = answer.clock().paused();
    json["ended"] = answer.clock().ended();
  }
  if (answer.has_census()) {
    const proto::Census& census = answer.census();
    json["people"] = census.outdoors() + census.indoors();
    json["outdoors"] = census.outdoors();
    json["trips_started"] = census.trips_started();
    json["trips_arrived"] = census.trips_arrived();
    json["trips_failed"] = census.trips_failed();
  }
  return json;
}

Json to_json(const proto::Event& event) {
  Json json{{"time", seconds_of(event.tick())},
            {"type", event.type()},
            {"who", event.who()},
            {"what", event.what()}};
  if (!event.why().empty()) json["why"] = event.why();
  return json;
}

}  // namespace throng::clients
