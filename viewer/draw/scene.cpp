#include "viewer/draw/scene.h"

#include "viewer/draw/city_overlays.h"
#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

/// Builds the tunnels, and a plane below them that shows the outlines of the buildings above.
NodePtr build_underworld(const city::Atlas& atlas) {
  const float z = atlas.city().sheets.begin()->second.height - 0.5F;
  Mesh rock;
  rock.colour = colour_of(0x5a554e);
  const Box middle = Box::around({}, 100);
  rock.add_shape(Shape::of(middle), z);
  add_plain(rock, middle, z);
  Mesh plan;
  plan.colour = colour_of(0xffffff, 0.3F);
  for (const city::Solid& solid : atlas.city().solids) {
    plan.add_outline(solid.shape, z);
  }
  return group_of(nullptr, {build_tunnels(atlas),
                            group_of(state_of(Layer::beyond, "sunny.frag"), {rock.geometry()}),
                            group_of(line_state(1), {plan.geometry()})});
}

bool shows_tunnels(const Session& session) {
  return session.cutaway.is_underground() && !session.atlas->city().is_drawn;
}

auto is_on(Overlay overlay) {
  return [overlay](const Session& session) { return session.overlays[overlay]; };
}

void show(osg::Node& node, bool is_shown) {
  node.setNodeMask(is_shown ? ~0U : 0);
}

}  // namespace

Scene::Scene(const city::Atlas& atlas, Detail detail)
    : optionals_{{shows_tunnels, build_underworld},
                 {is_on(Overlay::areas), build_area_overlay},
                 {is_on(Overlay::graphs), build_graph_overlay},
                 {is_on(Overlay::navmesh), build_navmesh_overlay}},
      lighting_(standing_, *root_->getOrCreateStateSet(), detail),
      people_(detail) {
  const city::City& city = atlas.city();
  flat_->addChild(build_ground(atlas, detail));
  if (!city.scenery.models.empty()) {
    standing_->addChild(build_models(atlas));
  } else if (city.is_drawn) {
    standing_->addChild(build_floor_walls(atlas));
  } else {
    flat_->addChild(build_street_details(atlas, detail));
    standing_->addChild(group_of(nullptr, {build_buildings(atlas, detail),
                                           build_trees(atlas, detail), build_bridges(atlas)}));
  }
  root_->getStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);
  root_->getStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
  root_->addChild(group_of(nullptr, {lighting_.node(), standing_, flat_, people_.node(),
                                     objects_.node(), alterations_.node(), overlays_.node()}));
}

void Scene::update(const Session& session) {
  show(*standing_, !shows_tunnels(session));
  show(*flat_, !shows_tunnels(session));
  for (Optional& part : optionals_) {
    const bool is_shown = part.is_shown(session);
    if (is_shown && !part.node) root_->addChild(part.node = part.build(*session.atlas));
    if (part.node) show(*part.node, is_shown);
  }
  lighting_.update(session);
  people_.update(session);
  objects_.update(session);
  alterations_.update(session);
  overlays_.update(session);
}

}  // namespace throng::viewer
