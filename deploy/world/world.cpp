#include "deploy/world/world.h"

#include "base/memory.h"
#include "base/threads.h"
#include "city/model/city_file.h"
#include "crowd/service/frame_builder.h"
#include "deploy/world/simulation.h"
#include "proto/city.pb.h"
#include "proto/service/frame_publisher.h"

namespace throng::deploy {
namespace {

city::City fetch_city(proto::Service& service) {
  service.wait_for(proto::city_service);
  return city::unpack_city(
      service.connection().ask_and_wait<proto::CityData>(proto::GetCity()).packed());
}

Simulation load_simulation(proto::Service& crowd_link, proto::Service& object_link,
                           agentlib::Ranks* ranks) {
  city::City compiled = fetch_city(crowd_link);
  try {
    return {crowd_link, object_link, std::move(compiled), ranks};
  } catch (const std::exception& error) {
    // The objects are restored first.
    const auto is_read = [](const auto& section) { return section.second.is_read; };
    const StateReader* objects = object_link.saved();
    const bool has_objects =
        objects == nullptr || std::ranges::all_of(objects->sections(), is_read);
    (has_objects ? crowd_link : object_link).blame_stored_files(error);
    throw;
  }
}

/// Runs a Simulation as the controller grants time, and serves its frames to viewers.
class World final : public proto::FrameSource {
 public:
  World(proto::EventLoop& loop, const proto::Address& controller, proto::Service& crowd_link,
        proto::Service& object_link, agentlib::Ranks* ranks)
      : crowd_link_(crowd_link),
        object_link_(object_link),
        simulation_(load_simulation(crowd_link, object_link, ranks)),
        frames_(loop, controller, crowd_link.welcome(), *this,
                [this] { crowd_link_.with_state([this] { run_granted_ticks(); }); }) {
    crowd_.serve(crowd_link, *this);
    objects_.serve(object_link);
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
    proto::Frame frame = crowd::build_frame(crowd_.crowds(), watch);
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
      // A placed building or a footprint is drawn as an object, not as a change.
      if (city_edit.placed_building || city_edit.object) continue;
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
    simulation_.begin_grant();
    granted_until_ = crowd_link_.grant()->first_tick() + ticks;
    run_granted_ticks();
  }

  /// Returns early while a lossless subscriber blocks the clock, and is called again on release.
  void run_granted_ticks() {
    if (!granted_until_) return;
    while (frames_.publish()) {
      if (tick() < *granted_until_) {
        simulation_.step();
        continue;
      }
      granted_until_.reset();
      crowd_link_.finish_grant();
      object_link_.finish_grant();
      return;
    }
  }

  proto::Service& crowd_link_;
  proto::Service& object_link_;
  Simulation simulation_;
  const city::Atlas& atlas_ = simulation_.atlas();
  const agentlib::PopulationView& population_ = simulation_.population();
  smartobjects::ObjectService& objects_ = simulation_.object_service();
  crowd::CrowdService& crowd_ = simulation_.crowd_service();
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
