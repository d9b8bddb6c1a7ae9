#include "deploy/world/world.h"

#include "base/memory.h"
#include "base/threads.h"
#include "city/model/city_file.h"
#include "city/service/building_placement.h"
#include "crowd/service/crowd_service.h"
#include "proto/city.pb.h"
#include "proto/service/frame_publisher.h"
#include "smartobjects/service/object_service.h"

namespace throng::deploy {
namespace {

city::Atlas fetch_city(proto::Service& service) {
  service.wait_for(proto::city_service);
  city::Atlas atlas(city::unpack_city(
      service.connection().ask_and_wait<proto::CityData>(proto::GetCity()).packed()));
  city::place_initial_buildings(service.run(), atlas);
  return atlas;
}

class World final : public proto::FrameSource {
 public:
  World(proto::EventLoop& loop, const proto::Address& controller, proto::Service& crowd_link,
        proto::Service& object_link, agentlib::Ranks* ranks)
      : crowd_link_(crowd_link),
        object_link_(object_link),
        atlas_(fetch_city(crowd_link)),
        population_(atlas_, crowd_link.run().seed(), ranks),
        objects_(object_link, atlas_, population_),
        crowd_(crowd_link, atlas_, population_, objects_.objects().object_queries(), *this),
        frames_(loop, controller, crowd_link.welcome(), *this, [this] { run_granted_ticks(); }) {
    crowd_link.answer<proto::FindFrameChannel>([this](const auto&) {
      return frames_.channel_for(crowd_link_.connection().origin().role());
    });
    crowd_link.answer_later<proto::ReleaseClock>([this](const auto&, const auto& respond) {
      if (crowd_link_.connection().origin().client() != 0)
        throw InputError("only the controller can release the clock");
      frames_.stop_blocking_clock();
      respond(proto::Done());
    });
    for (proto::Service* link : {&crowd_link, &object_link}) {
      link->on_grant([this] { begin_if_granted(); });
      link->register_self();
    }
  }

  Tick tick() const override { return population_.tick(); }

  proto::Frame frame(const proto::Watch& watch) const override {
    proto::Frame frame = crowd_.frame(watch);
    objects_.appearance().add_to(frame, proto::region_of(watch));
    return frame;
  }

  Absence absence_of(PersonId person) const override {
    switch (population_.people()[person].presence) {
      case agentlib::Presence::indoors: return Absence::indoors;
      case agentlib::Presence::gone: return Absence::removed;
      default: return Absence::out_of_view;
    }
  }

  proto::Fixtures fixtures() const override {
    proto::Fixtures fixtures = objects_.appearance().fixtures();
    for (const city::CityEdit& city_edit : atlas_.overlay().edits()) {
      // A placed building is drawn as an object, not as a change.
      if (city_edit.placed_building) continue;
      std::vector<city::Patch> patches = city_edit.patches;
      for (const EntranceId door : city_edit.doors) {
        constexpr float door_radius = 1.3F;
        patches.push_back(
            {ground_level, Shape::disc(atlas_.city().entrances[door].door, door_radius)});
      }
      for (const city::Patch& patch : patches) {
        proto::Change& change = *fixtures.add_changes();
        static_assert(static_cast<int>(city::CityEdit::Kind::tag) == proto::Change::TAG);
        change.set_kind(static_cast<proto::Change::Kind>(city_edit.kind));
        change.set_name(city_edit.name);
        change.set_level(patch.level);
        proto::to_wire(patch.shape, *change.mutable_area());
      }
    }
    return fixtures;
  }

  std::uint64_t fixtures_version() const override {
    return crowd_.city_changes_seen() + objects_.objects().store().layout_version;
  }

 private:
  /// The two services run their ticks together, so this waits until both have a grant.
  void begin_if_granted() {
    if (crowd_link_.grant() == nullptr || object_link_.grant() == nullptr) return;
    const Tick ticks = crowd_link_.grant()->ticks();
    // Set-up allocates much memory that the run does not need.
    if (ticks > 0 && ++grants_run_ <= 2) release_free_memory();
    if (ticks > 0) crowd_.record();
    // An order may name an object that is placed in the same window.
    object_link_.timed("mail", [&] { object_link_.deliver_posts(); });
    crowd_link_.timed("mail", [&] { crowd_link_.deliver_posts(); });
    // CITY must learn of the lifts before it is asked for any route.
    if (ticks == 0 && !objects_.set_up()) crowd_.set_up();
    granted_until_ = crowd_link_.grant()->first_tick() + ticks;
    run_granted_ticks();
  }

  /// Returns early while a lossless subscriber blocks the clock, and is called again on release.
  void run_granted_ticks() {
    if (!granted_until_) return;
    while (frames_.publish()) {
      if (tick() < *granted_until_) {
        step();
        continue;
      }
      granted_until_.reset();
      crowd_link_.finish_grant();
      object_link_.finish_grant();
      return;
    }
  }

  void step() {
    const Tick now = tick();
    crowd_.prepare();
    std::vector<agentlib::Notice> agent_events;
    crowd_link_.timed("steering", [&] { agent_events = population_.steer_everyone(); });
    crowd_link_.timed("plans", [&] { crowd_.advance(now, agent_events); });
    crowd_link_.timed("traffic", [&] { crowd_.advance_traffic(); });
    crowd_link_.timed("appearing", [&] { population_.bring_out(); });
    object_link_.timed("objects", [&] { objects_.advance(now); });
    crowd_link_.timed(
        "moving", [&] { crowd_link_.record_fingerprint("where people are", population_.move()); });
    crowd_link_.timed("observing", [&] { crowd_.observe(); });
    crowd_link_.set_tick(tick());
    object_link_.set_tick(tick());
    crowd_link_.timed("recording", [&] { crowd_.record(); });
  }

  proto::Service& crowd_link_;
  proto::Service& object_link_;
  city::Atlas atlas_;
  agentlib::Population population_;
  smartobjects::ObjectService objects_;
  crowd::CrowdService crowd_;
  proto::FramePublisher frames_;
  std::optional<Tick> granted_until_;
  std::uint64_t grants_run_ = 0;
};

}  // namespace

void run_world(const proto::Address& controller, const OtherRanks& others) {
  proto::EventLoop loop;
  proto::Service crowd_link(loop, controller, proto::crowd_service, "world");
  proto::Service object_link(loop, controller, proto::object_service, "world");
  with_threads(others.agree_on_threads(crowd_link.run().threads()), [&] {
    World world(loop, controller, crowd_link, object_link, others.ranks);
    loop.run();
  });
}

}  // namespace throng::deploy
