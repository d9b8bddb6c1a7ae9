#include "smartobjects/object_service.h"

#include "base/bytes.h"
#include "proto/geometry.h"

namespace throng::smartobjects {

ObjectService::ObjectService(proto::Service& service, const city::City& city,
                             agentlib::Population& population)
    : service_(service), objects_(city, population) {
  if (service.saved()) {
    ArchiveReader archive(*service.saved());
    objects_.restore(archive);
  }
  service.answer<proto::ListObjects>([this](const auto&) { return list(); });
  service.on_save([this](ArchiveWriter& archive, proto::Snapshot&) {
    archive.begin_part("doors");
    objects_.save(archive);
  });
}

void ObjectService::advance(Tick tick) {
  service_.set_tick(tick);
  for (const Objects::Use& use : objects_.advance(tick)) {
    service_.emit("used", agentlib::name_of(use.person), objects_.name_of(use.object));
  }
  if (objects_.doors().size() > 0)
    service_.note_fingerprint("doors", hash_bytes(to_bytes(objects_.doors())));
}

proto::ObjectList ObjectService::list() const {
  proto::ObjectList list;
  list.set_tick(service_.tick());
  for (const ObjectId id : objects_.doors().ids()) {
    const AutomaticDoor& door = objects_.doors()[id];
    proto::ObjectList::Object& object = *list.add_objects();
    object.set_name(objects_.name_of(id));
    object.set_kind("automatic_door");
    proto::to_wire(objects_.position_of(id), *object.mutable_position());
    object.set_state(std::string(door.state()));
    object.set_travel(static_cast<float>(door.travel) / AutomaticDoor::ticks_to_slide);
    object.set_uses(door.uses);
  }
  return list;
}

}  // namespace throng::smartobjects
