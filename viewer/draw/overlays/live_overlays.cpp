#include "viewer/draw/overlays/live_overlays.h"

#include <osg/Texture2D>

#include "viewer/core/frame/colour_scale.h"
#include "viewer/core/frame/density_map.h"
#include "viewer/draw/people/person_mesh.h"

namespace throng::viewer {
namespace {

const Vec3 lift(0, 0, 0.06F);

void add_trails(const Session& session, Mesh& lines) {
  constexpr std::ptrdiff_t max_trails = 600;
  const Projector projector(session.camera);
  std::vector<const InterpolatedPerson*> people;
  for (const InterpolatedPerson& person : session.people.all()) {
    if (projector.pixel_of(person.feet, 20)) people.push_back(&person);
  }
  const auto end = people.begin() + std::min(max_trails, std::ssize(people));
  std::ranges::nth_element(people, end, {}, [&](const InterpolatedPerson* person) {
    return (person->feet - session.camera.focus).length2();
  });
  people.erase(end, people.end());

  const double now = session.feed.playback().tick;
  std::vector<SnapshotPtr> history = session.feed.recent_snapshots();
  std::erase_if(history, [&](const SnapshotPtr& snapshot) { return snapshot->tick > now; });
  std::ranges::reverse(history);
  for (const InterpolatedPerson* person : people) {
    lines.colour = Outfit(*person).top;
    Vec3 later = person->feet;
    for (const SnapshotPtr& snapshot : history) {
      const PersonSnapshot* earlier = snapshot->find(person->id);
      if (earlier == nullptr) break;
      lines.colour.a() = 1 - static_cast<float>(now - snapshot->tick) / Feed::trail_ticks;
      lines.add_line(std::exchange(later, earlier->feet) + lift, earlier->feet + lift);
    }
  }
}

void add_routes(const Session& session, Mesh& lines) {
  for (const auto& [id, waypoints] : session.snapshot().routes) {
    const InterpolatedPerson* person = session.people.find(id);
    if (person == nullptr) continue;
    const bool is_selected = session.is_selected(*person);
    if (!is_selected && !session.overlays[Overlay::routes]) continue;
    lines.colour = is_selected ? colour_of(selection_colour) : colour_of(0xff2f92, 0.45F);
    Vec3 last = person->feet;
    for (const Vec3& waypoint : waypoints) {
      lines.add_line(std::exchange(last, waypoint) + lift, waypoint + lift);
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
  if (session.subject() != nullptr && session.camera_mode() != CameraMode::first_person) {
    for (const InterpolatedPerson& person : session.people.all()) {
      if (session.is_selected(person))
        lines.add_outline(Shape::disc(xy_of(person.feet), 0.45F), person.feet.z() + 0.06F);
    }
  } else if (const auto* area = std::get_if<AreaId>(&session.selection())) {
    add_area(atlas, *area, lines);
  } else if (const auto* id = std::get_if<PlaceId>(&session.selection())) {
    const city::Place& place = atlas.city().places[*id];
    lines.add_outline(place.shape, atlas.height_at(place.position) + 0.15F);
    if (const city::Entrance* entrance = entrance_of(place, atlas.city())) {
      const city::Solid& building = atlas.city().solids[entrance->building];
      lines.add_outline(building.shape, building.height + 0.1F);
    }
  } else if (const auto* object = std::get_if<ObjectId>(&session.selection());
             object != nullptr && session.snapshot().fixtures->objects.contains(*object)) {
    const Vec3 foot = Vec3() * session.objects().matrix_of(*object);
    lines.add_outline(Shape::disc(xy_of(foot), 1.2F), foot.z() + 0.15F);
  }
}

}  // namespace

LiveOverlays::LiveOverlays() {
  density_image_->allocateImage(DensityMap::cells, DensityMap::cells, 1, GL_RGBA, GL_UNSIGNED_BYTE);
  const osg::ref_ptr texture = new osg::Texture2D(density_image_);
  texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  density_->setStateSet(blended_shader_state("overlay.vert", "textured.frag", RenderPass::fills));
  density_->getStateSet()->setTextureAttribute(texture_unit, texture);
}

void LiveOverlays::update(const Session& session) {
  if (std::exchange(fixtures_, session.snapshot().fixtures) != session.snapshot().fixtures)
    update_city_edits(session);
  Mesh lines;
  if (session.overlays[Overlay::trails]) add_trails(session, lines);
  add_routes(session, lines);
  add_selection(session, lines);
  lines.refill(*lines_);
  set_visible(*density_, false);
  if (session.overlays[Overlay::density]) update_density(session);
  pressure_.update(session);
}

void LiveOverlays::update_city_edits(const Session& session) {
  using Kind = city::CityEdit::Kind;
  constexpr float obstacle_height = 1.1F;
  Mesh obstacles(colour_of(0xe8772e));
  Mesh fills;
  for (const city::CityEdit& edit : fixtures_->city_edits) {
    fills.colour =
        edit.kind == Kind::closure ? colour_of(0xf00a3c, 0.6F) : colour_of(0x8a4fe0, 0.25F);
    for (const city::Patch& patch : edit.patches) {
      const float z = session.atlas->height_at({patch.shape.bounds().centre(), patch.level});
      if (edit.kind != Kind::obstacle) {
        fills.add_shape(patch.shape, z + 0.02F);
        continue;
      }
      obstacles.add_shape(patch.shape, z + obstacle_height);
      patch.shape.for_each_edge(
          [&](const Segment& side) { obstacles.add_wall(side, z, z + obstacle_height); });
    }
  }
  obstacles.refill(*obstacles_);
  fills.refill(*fills_);
}

void LiveOverlays::update_density(const Session& session) {
  const Camera& camera = session.camera;
  const float z = session.atlas->height_at({{}, session.cutaway.floor.value_or(ground_level)});
  const Box view = camera.footprint(100 + 1.6F * camera.distance);
  const Box& city = session.landmark_index.bounds();
  const DensityMap map({city.nearest_to(view.low), city.nearest_to(view.high)},
                       session.people.all(), session.snapshot(), z - 1.5F, z + 1.5F);
  unsigned char* byte = density_image_->data();
  for (const float density : map.values) {
    const float position = density_scale.position_of(density);
    Colour colour = colour_on_scale(position);
    colour.a() = 0.8F * smooth_step(0, 0.25F, position);
    for (int channel = 0; channel < 4; ++channel) {
      *byte++ = static_cast<unsigned char>(colour[channel] * 255);
    }
  }
  density_image_->dirty();

  Mesh quad;
  for (const Vec2 corner : unit_square) {
    quad.texcoord = {corner.x, corner.y, 0, 0};
    quad.add_vertex(with_z(map.bounds.low + corner * map.bounds.size().x, z + 0.15F), osg::Z_AXIS);
  }
  quad.add_fan(4);
  quad.refill(*density_);
}

}  // namespace throng::viewer
