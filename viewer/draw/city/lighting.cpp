#include "viewer/draw/city/lighting.h"

#include <osg/Depth>
#include <osg/Scissor>
#include <osg/Texture2D>

#include "viewer/core/math/daylight.h"

namespace throng::viewer {
namespace {

constexpr float min_height = -60;

osg::ref_ptr<osg::Texture2D> make_shadow_map(int size) {
  osg::ref_ptr map = new osg::Texture2D;
  map->setTextureSize(size, size);
  map->setInternalFormat(GL_DEPTH_COMPONENT32F);
  map->setSourceFormat(GL_DEPTH_COMPONENT);
  map->setSourceType(GL_FLOAT);
  map->setShadowComparison(true);
  map->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  map->setWrap(osg::Texture::WRAP_S, osg::Texture::CLAMP_TO_EDGE);
  map->setWrap(osg::Texture::WRAP_T, osg::Texture::CLAMP_TO_EDGE);
  return map;
}

NodePtr make_sky() {
  constexpr int segments = 24;
  constexpr std::array elevations{-90.0F, -30.0F, 0.0F,  3.0F,  7.0F, 13.0F,
                                  21.0F,  32.0F,  48.0F, 68.0F, 90.0F};
  Mesh dome;
  for (const float elevation : elevations) {
    for (int step = 0; step <= segments; ++step) {
      const Vec2 out = direction_at(step, segments);
      const std::uint32_t corner = dome.add_vertex(
          with_z(out * std::cos(elevation * degree), std::sin(elevation * degree)), {});
      if (step == 0 || elevation == elevations.front()) continue;
      dome.add_triangle(corner, corner - segments - 1, corner - segments - 2);
      dome.add_triangle(corner, corner - segments - 2, corner - 1);
    }
  }
  const NodePtr sky = dome.geometry(shader_state("sky.vert", "unshadowed.frag", RenderPass::sky));
  sky->setCullingActive(false);
  sky->getStateSet()->setAttribute(new osg::Depth(osg::Depth::LEQUAL, 1, 1, false));
  sky->getStateSet()->setMode(GL_CLIP_DISTANCE0, osg::StateAttribute::OFF);
  return sky;
}

}  // namespace

Lighting::Lighting(osg::Node* casters, osg::StateSet& state, DetailScale detail)
    : state_(&state), map_size_(detail > 1 ? 4096 : 2048) {
  const osg::ref_ptr map = make_shadow_map(map_size_);
  state.setTextureAttribute(shadow_unit, map);
  set_uniform("shadow_map", shadow_unit);

  shadow_camera_->setReferenceFrame(osg::Camera::ABSOLUTE_RF_INHERIT_VIEWPOINT);
  shadow_camera_->setRenderOrder(osg::Camera::PRE_RENDER);
  shadow_camera_->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
  shadow_camera_->setImplicitBufferAttachmentMask(0, 0);
  shadow_camera_->attach(osg::Camera::DEPTH_BUFFER, map);
  shadow_camera_->setDrawBuffer(GL_NONE);
  shadow_camera_->setReadBuffer(GL_NONE);
  shadow_camera_->setClearMask(GL_DEPTH_BUFFER_BIT);
  shadow_camera_->setViewport(0, 0, map_size_, map_size_);
  shadow_camera_->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
  osg::StateSet* depth_only = shadow_camera_->getOrCreateStateSet();
  depth_only->setAttribute(shader_state("depth.vert", "depth.frag", RenderPass::solids)
                               ->getAttribute(osg::StateAttribute::PROGRAM),
                           osg::StateAttribute::OVERRIDE);
  // Back faces cast shadows too, because a wall that is cut open has no top.
  depth_only->setMode(GL_CULL_FACE, osg::StateAttribute::OFF);
  // The outermost texels stay clear, so that everything outside the shadow map is sunlit.
  depth_only->setAttributeAndModes(new osg::Scissor(1, 1, map_size_ - 2, map_size_ - 2));
  shadow_camera_->addChild(casters);
}

NodePtr Lighting::node() const {
  return group_of({shadow_camera_, make_sky()});
}

void Lighting::set_uniform(const char* name, const auto& value) {
  osg::Uniform* uniform = state_->getUniform(name);
  uniform == nullptr ? state_->addUniform(new osg::Uniform(name, value))
                     : void(uniform->set(value));
}

void Lighting::update(const Session& session) {
  constexpr double ticks_per_hour = 3600 * ticks_per_second;
  const Camera& camera = session.camera;
  const Daylight light =
      daylight_at(session.atlas->city().origin, session.time_of_day() / ticks_per_hour);

  // The radius changes in steps, so that zooming seldom needs a new shadow map.
  const float span = 1.3F * camera.distance + (session.atlas->city().is_authored ? 40.0F : 130.0F);
  const float radius = std::exp2(std::ceil(2 * std::log2(span)) / 2);
  const Vec2 centre = xy_of(camera.focus) +
                      direction_at(camera.heading) * (0.45F * radius * std::cos(camera.pitch));
  const bool is_stale = radius != covered_.radius ||
                        distance(centre, covered_.centre) > radius / 5 ||
                        (light.sun - covered_.sun).length() > 0.3F * degree ||
                        session.cutaway.floor != covered_.floor;
  set_visible(*shadow_camera_, is_stale);
  if (is_stale) {
    covered_ = {centre, radius, light.sun, session.cutaway.floor};
    aim_shadow_camera();
  }

  set_uniform("eye", camera.eye());
  set_uniform("sun_direction", covered_.sun);
  set_uniform("sunlight", light.sunlight);
  set_uniform("skylight", light.skylight);
  set_uniform("zenith_colour", light.zenith);
  set_uniform("horizon_colour", light.horizon);
  set_uniform("night_factor", light.night);
  set_uniform("haze_density", 1 / (2500 + 14 * camera.distance));
  set_uniform("cut_height", std::min(session.cutaway.high, max_height));
  state_->setMode(GL_CLIP_DISTANCE0,
                  session.cutaway.floor ? osg::StateAttribute::ON : osg::StateAttribute::OFF);
}

void Lighting::aim_shadow_camera() {
  const float texel = 2 * covered_.radius / static_cast<float>(map_size_);
  // The centre snaps to whole texels, so that shadow edges do not move between redraws.
  const Vec2 centre =
      Vec2{std::round(covered_.centre.x / texel), std::round(covered_.centre.y / texel)} * texel;
  const Box box = Box::around(centre, covered_.radius);
  osg::Matrixd shear;
  shear(2, 0) = -covered_.sun.x() / covered_.sun.z();
  shear(2, 1) = -covered_.sun.y() / covered_.sun.z();
  const osg::Matrixd projection = shear * osg::Matrixd::ortho(box.low.x, box.high.x, box.low.y,
                                                              box.high.y, -max_height, -min_height);
  shadow_camera_->setProjectionMatrix(projection);
  set_uniform("to_shadow_map", osg::Matrixf(projection * osg::Matrixd::translate(1, 1, 1) *
                                            osg::Matrixd::scale(0.5, 0.5, 0.5)));
  set_uniform("shadow_texel", texel);
}

}  // namespace throng::viewer
