#include "deploy/world.h"

#include "base/threads.h"
#include "city/model/city_file.h"
#include "crowd/crowd_service.h"
#include "proto/city.pb.h"
#include "smartobjects/object_service.h"

namespace throng::deploy {
namespace {

city::City fetch_city(proto::Service& service) {
  service.wait_for(proto::city_service);
  return city::unpack_city(
      service.connection().ask_and_wait<proto::CityData>(proto::GetCity()).packed());
}

class World {
 public:
  World(proto::Service& crowd_link, proto::Service& object_link)
      : crowd_link_(crowd_link),
        object_link_(object_link),
        atlas_(fetch_city(crowd_link)),
        population_(atlas_, crowd_link.run().seed()),
        objects_(object_link, atlas_.city(), population_),
        crowd_(crowd_link, atlas_, population_, objects_.usables()) {
    for (proto::Service* link : {&crowd_link, &object_link}) {
      link->on_grant([this] { run_if_granted(); });
      link->enlist();
    }
  }

 private:
  /// The two services share their ticks, so each grant waits for its twin.
  void run_if_granted() {
    if (crowd_link_.grant() == nullptr || object_link_.grant() == nullptr) return;
    const Tick first = crowd_link_.grant()->first_tick();
    const Tick end = first + crowd_link_.grant()->ticks();
    if (end > first) crowd_.record(first);
    crowd_link_.deliver_mail();

    object_link_.deliver_mail();
    if (end == first) crowd_.set_up();
    for (Tick tick = first; tick < end; ++tick) {
      step(tick);
    }
    crowd_link_.finish_grant();
    object_link_.finish_grant();
  }

  void step(Tick tick) {
    const std::vector<agentlib::Notice> notices = population_.steer_everyone();
    crowd_.advance(tick, notices);
    population_.bring_out();
    objects_.advance(tick);
    population_.move();
    crowd_.record(tick + 1);
  }

  proto::Service& crowd_link_;
  proto::Service& object_link_;
  city::Atlas atlas_;
  agentlib::Population population_;
  smartobjects::ObjectService objects_;
  crowd::CrowdService crowd_;
};

}  // namespace

void run_world(const std::string& endpoint) {
  proto::EventLoop loop;
  proto::Service crowd_link(loop, endpoint, proto::crowd_service, "world");
  proto::Service object_link(loop, endpoint, proto::object_service, "world");
  with_threads(crowd_link.run().threads(), [&] {
    World world(crowd_link, object_link);
    loop.run();
  });
}

}  // namespace throng::deploy
