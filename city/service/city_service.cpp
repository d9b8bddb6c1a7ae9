#include "city/service/city_service.h"

#include "base/archive.h"
#include "base/bytes.h"
#include "base/threads.h"
#include "city/model/city_file.h"
#include "city/service/answers.h"
#include "city/service/changes.h"
#include "proto/crowd.pb.h"
#include "proto/service.h"

namespace throng::city {
namespace {

template <class... Requests>
void answer_all(proto::Service& service, const LiveCity& city) {
  (service.answer<Requests>([&](const Requests& request) { return answer(city, request); }), ...);
}

void announce(proto::Service& service, const LiveCity::Applied& applied) {
  constexpr std::array<std::array<const char*, 2>, 3> event_types{
      {{"closed", "reopened"}, {"obstructed", "cleared"}, {"tagged", "untagged"}}};
  const Alteration& alteration = applied.change.alteration;
  service.emit(event_types[static_cast<std::size_t>(alteration.kind)][applied.change.lifts ? 1 : 0],
               "city", alteration.name);
  proto::CityChanged news;
  news.set_change(to_bytes(applied.change));
  news.set_tiles_rebuilt(static_cast<std::uint32_t>(applied.tiles_rebuilt));
  service.post(news);
}

std::vector<Jam> jams_in(const proto::Densities& densities) {
  std::vector<Jam> jams;
  for (const proto::Densities::Jam& jam : densities.jams()) {
    jams.push_back(
        {static_cast<Level>(jam.level()), jam.row(), jam.column(), jam.density(), jam.speed()});
  }
  return jams;
}

void serve(proto::EventLoop& loop, proto::Service& service, const CompileProgress& progress) {
  // A run keeps its own copy, so that it can go on after the map has changed or gone.
  const Path stored = service.files().city();
  const bool is_stored = std::filesystem::exists(stored);
  City compiled = is_stored ? load_city(stored) : build_city(service.run(), progress);
  proto::CityData data;
  data.set_packed(pack_city(compiled));
  data.set_hash(hash_bytes(data.packed()));
  if (!is_stored) save_city(stored, data.packed());
  LiveCity city(std::move(compiled), service.run(),
                service.saved() != nullptr ? service.saved()->state() : "");

  service.answer<proto::GetCity>([&](const auto&) -> const proto::CityData& { return data; });
  service.answer<proto::GetCityHash>([&](const auto&) {
    proto::CityData only_hash;
    only_hash.set_hash(data.hash());
    return only_hash;
  });
  answer_all<proto::FindRoutes, proto::FindWayAcross, proto::Locate, proto::IsInPlace,
             proto::ListPlaces, proto::ListAreas, proto::HasLineOfSight, proto::FindRefuges>(
      service, city);
  service.answer<proto::Change>([&](const auto& change) {
    if (change.kind() == proto::Change::TAG && !change.lifts()) city.require_weighed(change.name());
    Overlay rehearsal = city.atlas().overlay();
    rehearsal.apply(resolve(change, city.atlas(), rehearsal));
    return proto::Done();
  });
  service.receive<proto::FindRoutes>([&](const auto& post) { service.reply(answer(city, post)); });
  service.receive<proto::IsInPlace>([&](const auto& post) { service.reply(answer(city, post)); });
  service.receive<proto::Change>(
      [&](const auto& change) { announce(service, city.apply(change)); });
  service.receive_from<proto::Densities>(
      proto::crowd_service, [&](const auto& densities) { city.set_jams(jams_in(densities)); });
  // One standing question, so that a city without jams costs no messages.
  bool has_asked_for_densities = service.saved() != nullptr;
  service.on_grant([&] {
    service.deliver_mail();
    if (!std::exchange(has_asked_for_densities, true)) {
      proto::GetDensities question;
      question.set_every(LiveCity::density_period);
      service.post(question);
    }
    if (service.tick() % proto::window_ticks == 0) {
      for (const LiveCity::Applied& applied : city.apply_due(service.tick())) {
        announce(service, applied);
      }
    }
    service.finish_grant();
  });
  service.on_save([&] {
    proto::Snapshot snapshot;
    snapshot.set_state(city.save());
    return snapshot;
  });
  service.enlist();
  loop.run();
}

}  // namespace

void run_city_service(const std::string& endpoint, const CompileProgress& progress) {
  proto::EventLoop loop;
  proto::Service service(loop, endpoint, proto::city_service, "city");
  with_threads(service.run().threads(), [&] { serve(loop, service, progress); });
}

}  // namespace throng::city
