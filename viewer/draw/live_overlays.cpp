#include "viewer/draw/live_overlays.h"

#include <osg/Texture2D>

#include "viewer/core/density.h"
#include "viewer/core/staging.h"
#include "viewer/draw/city_overlays.h"
#include "viewer/draw/figure_model.h"
#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

const Vec3 off_the_ground(0, 0, 0.06F);

void add_trails(const Session& session, Mesh& lines) {
  constexpr std::ptrdiff_t most_trails = 600;
  const Lens lens(session.camera);
  std::vector<const Actor*> actors;
  for (const Actor& actor : session.cast.actors()) {
    if (lens.pixel_of(actor.feet, 20)) actors.push_back(&actor);
  }
  const auto end = actors.begin() + std::min(most_trails, std::ssize(actors));
  std::ranges::nth_element(actors, end, {}, [&](const Actor* actor) {
    return (actor->feet - session.camera.focus).length2();
  });
  actors.erase(end, actors.end());

  const double now = session.feed.moment().tick;
  std::vector<SnapshotPtr> past = session.feed.past();
  std::erase_if(past, [&](const SnapshotPtr& snapshot) { return snapshot->tick > now; });
  std::ranges::reverse(past);
  for (const Actor* actor : actors) {
    lines.colour = Outfit(*actor).top;
    Vec3 later = actor->feet;
    for (const SnapshotPtr& snapshot : past) {
      const Figure* then = snapshot->find(actor->id);
      if (then == nullptr) break;
      lines.colour.a() = 1 - static_cast<float>(now - snapshot->tick) / Feed::trail_ticks;
      lines.add_line(std::exchange(later, then->feet) + off_the_ground,
                     then->feet + off_the_ground);
    }
  }
}

void add_routes(const Session& session, Mesh& lines) {
  for (const auto& [person, turns] : session.snapshot().routes) {
    const Actor* actor = session.cast.find(person);
    if (actor == nullptr) continue;
    const bool is_selected = session.is_selected(*actor);
    if (!is_selected && !session.overlays[Overlay::routes]) continue;
    lines.colour = is_selected ? colour_of(selection_colour) : colour_of(0xff2f92, 0.45F);
    Vec3 last = actor->feet;
    for (const Vec3& turn : turns) {
      lines.add_line(std::exchange(last, turn) + off_the_ground, turn + off_the_ground);
    }
  }
}

void add_area(const city::Atlas& atlas, AreaId id, Mesh& lines) {
  const auto& areas = atlas.city().areas;
  if (!areas[id].shape.empty()) {
    const Position inside{areas[id].shape.rings.front().front(), areas[id].level};
    return lines.add_outline(areas[id].shape, atlas.height_at(inside) + 0.15F);
  }
  // An area without a shape is outlined by way of its descendants.
  std::vector<bool> is_within(areas.size());
  is_within[id.value] = true;
  for (AreaId child{id.value + 1}; areas.contains(child); ++child.value) {
    if (!is_within[areas[child].parent.value]) continue;
    is_within[child.value] = areas[child].shape.empty();
    if (!is_within[child.value]) add_area(atlas, child, lines);
  }
}

void add_selection(const Session& session, Mesh& lines) {
  const city::Atlas& atlas = *session.atlas;
  lines.colour = colour_of(selection_colour);
  if (session.subject() != nullptr && session.ride() != Ride::eyes) {
    for (const Actor& actor : session.cast.actors()) {
      if (session.is_selected(actor))
        lines.add_outline(Shape::disc(plan_of(actor.feet), 0.45F), actor.feet.z() + 0.06F);
    }
  } else if (const auto* area = std::get_if<AreaId>(&session.selection())) {
    add_area(atlas, *area, lines);
  } else if (const auto* id = std::get_if<PlaceId>(&session.selection())) {
    const city::Place& place = atlas.city().places[*id];
    lines.add_outline(place.shape, atlas.height_at(place.position) + 0.15F);
    if (!place.accesses.empty() && place.accesses.front().entrance) {
      const city::Solid& building =
          atlas.city().solids[atlas.city().entrances[place.accesses.front().entrance].building];
      lines.add_outline(building.shape, building.height + 0.1F);
    }
  } else if (const auto* object = std::get_if<ObjectId>(&session.selection());
             object != nullptr && session.snapshot().fixtures->objects.contains(*object)) {
    const Vec3 foot = Vec3() * Staging(session.feed.moment()).matrix_of(*object);
    lines.add_outline(Shape::disc(plan_of(foot), 1.2F), foot.z() + 0.15F);
  }
}

}  // namespace

LiveOverlays::LiveOverlays() : lines_(Mesh().geometry()), density_(Mesh().geometry()) {
  lines_->setStateSet(line_state(2.5F));
  density_image_->allocateImage(DensityMap::cells, DensityMap::cells, 1, GL_RGBA, GL_UNSIGNED_BYTE);
  const osg::ref_ptr texture = new osg::Texture2D(density_image_);
  texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  density_->setStateSet(blended_state_with("ink.vert", "picture.frag", Pass::washes));
  density_->getStateSet()->setTextureAttribute(picture_unit, texture);
}

NodePtr LiveOverlays::node() const {
  return group_of(nullptr, {lines_, density_});
}

void LiveOverlays::update(const Session& session) {
  Mesh lines;
  if (session.overlays[Overlay::trails]) add_trails(session, lines);
  add_routes(session, lines);
  add_selection(session, lines);
  lines.refill(*lines_);
  density_->setNodeMask(0);
  if (session.overlays[Overlay::density]) paint_density(session);
}

void LiveOverlays::paint_density(const Session& session) {
  const Camera& camera = session.camera;
  const float z = session.atlas->height_at({{}, session.cutaway.floor.value_or(ground_level)});
  const Box view = camera.footprint(100 + 1.6F * camera.distance);
  const Box& city = session.gazetteer.bounds();
  const DensityMap map({city.nearest_to(view.low), city.nearest_to(view.high)},
                       session.cast.actors(), session.snapshot(), z - 1.5F, z + 1.5F);
  unsigned char* byte = density_image_->data();
  for (const float density : map.values()) {
    const float place = place_on_scale(density);
    Colour colour = colour_on_scale(place);
    colour.a() = 0.8F * smooth_step(0, 0.25F, place);
    for (int channel = 0; channel < 4; ++channel) {
      *byte++ = static_cast<unsigned char>(colour[channel] * 255);
    }
  }
  density_image_->dirty();

  Mesh sheet;
  for (const Vec2 corner : {Vec2{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
    sheet.pattern = {corner.x, corner.y, 0, 0};
    sheet.add_vertex(lifted(map.bounds().low + corner * map.bounds().size().x, z + 0.15F),
                     osg::Z_AXIS);
  }
  sheet.join(0, 1, 2);
  sheet.join(0, 2, 3);
  sheet.refill(*density_);
}

}  // namespace throng::viewer
