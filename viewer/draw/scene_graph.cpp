#include "viewer/draw/scene_graph.h"

#include "viewer/draw/overlays/city_overlays.h"

namespace throng::viewer {
namespace {

/// Builds the tunnels, and a plane below them that shows the outlines of the buildings above.
NodePtr build_underground(const city::Atlas& atlas) {
  const float z = atlas.city().levels.begin()->second.height - 0.5F;
  Mesh rock(colour_of(0x5a554e));
  const Box middle = Box::around({}, 100);
  rock.add_shape(Shape::of(middle), z);
  add_horizon_plane(rock, middle, z);
  Mesh footprints(colour_of(0xffffff, 0.3F));
  for (const city::Solid& solid : atlas.city().solids) {
    footprints.add_outline(solid.shape, z);
  }
  return group_of({build_decks(atlas, Decks::tunnels),
                   rock.geometry(ground_layer_state(GroundLayer::horizon, "unshadowed.frag")),
                   footprints.geometry(line_state(1))});
}

bool shows_tunnels(const Session& session) {
  return session.cutaway.is_underground() && !session.atlas->city().is_authored;
}

auto is_on(Overlay overlay) {
  return [overlay](const Session& session) { return session.overlays[overlay]; };
}

}  // namespace

SceneGraph::SceneGraph(const city::Atlas& atlas, DetailScale detail)
    : lazy_nodes_{{shows_tunnels, build_underground},
                  {is_on(Overlay::areas), build_area_overlay},
                  {is_on(Overlay::graphs), build_graph_overlay},
                  {is_on(Overlay::navmesh), build_navmesh_overlay}},
      lighting_(shadow_casters_, *root_->getOrCreateStateSet(), detail),
      people_(detail) {
  const city::City& city = atlas.city();
  flat_->addChild(build_ground(atlas, detail));
  if (!city.scenery.models.empty()) {
    shadow_casters_->addChild(build_models(atlas));
  } else if (city.is_authored) {
    shadow_casters_->addChild(build_floor_walls(atlas));
  } else {
    flat_->addChild(build_street_details(atlas, detail));
    shadow_casters_->addChild(group_of({build_buildings(atlas, detail), build_trees(atlas, detail),
                                        build_decks(atlas, Decks::bridges)}));
  }
  root_->getStateSet()->setMode(GL_CULL_FACE, osg::StateAttribute::ON);
  root_->getStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
  root_->addChild(group_of({lighting_.node(), shadow_casters_, flat_, people_.node(),
                            objects_.node(), overlays_.node()}));
}

void SceneGraph::update(const Session& session) {
  set_visible(*shadow_casters_, !shows_tunnels(session));
  set_visible(*flat_, !shows_tunnels(session));
  for (LazyNode& part : lazy_nodes_) {
    const bool is_shown = part.is_shown(session);
    if (is_shown && !part.node) root_->addChild(part.node = part.build(*session.atlas));
    if (part.node) set_visible(*part.node, is_shown);
  }
  lighting_.update(session);
  people_.update(session);
  objects_.update(session);
  overlays_.update(session);
}

}  // namespace throng::viewer
