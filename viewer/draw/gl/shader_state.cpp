#include "viewer/draw/gl/shader_state.h"

#include <osg/BlendFunc>
#include <osg/Depth>
#include <osg/LineWidth>
#include <osg/Program>
#include <osg/Stencil>

#include <map>

namespace throng::viewer {
namespace {

osg::ref_ptr<osg::Shader> shader(osg::Shader::Type type, const std::string& name) {
  static const std::map<std::string, std::string> sources{
#include "shaders.inc"
  };
  osg::ref_ptr shader =
      new osg::Shader(type, "#version 330 compatibility\n" + sources.at("common.glsl") +
                                "#line 1\n" + sources.at(name));
  shader->setName(name);
  return shader;
}

}  // namespace

StatePtr shader_state(const std::string& vertex, const std::string& fragment, RenderPass pass,
                      int layer) {
  // Programs are cached, because compiling one causes a visible pause.
  static std::map<std::pair<std::string, std::string>, osg::ref_ptr<osg::Program>> programs;
  osg::ref_ptr<osg::Program>& program = programs[{vertex, fragment}];
  if (!program) {
    program = new osg::Program;
    program->addShader(shader(osg::Shader::VERTEX, vertex));
    program->addShader(shader(osg::Shader::FRAGMENT, fragment));
  }
  osg::ref_ptr state = new osg::StateSet;
  state->setAttribute(program);
  state->setRenderBinDetails(static_cast<int>(pass) + layer,
                             pass == RenderPass::solids ? "SORT_FRONT_TO_BACK" : "RenderBin");
  state->setNestRenderBins(false);
  return state;
}

StatePtr blended_shader_state(const std::string& vertex, const std::string& fragment,
                              RenderPass pass) {
  osg::ref_ptr state = shader_state(vertex, fragment, pass);
  state->setAttributeAndModes(new osg::BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA));
  state->setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0, 1, false));
  state->setMode(GL_CULL_FACE, osg::StateAttribute::OFF);
  return state;
}

StatePtr shadow_shader_state(const std::string& vertex) {
  osg::ref_ptr state = blended_shader_state(vertex, "shadowed.frag", RenderPass::shadows);
  state->setAttributeAndModes(new osg::BlendFunc(GL_DST_COLOR, GL_ZERO));
  // The stencil keeps overlapping shadows from darkening a pixel twice.
  const osg::ref_ptr stencil = new osg::Stencil;
  stencil->setFunction(osg::Stencil::EQUAL, 0, ~0U);
  stencil->setOperation(osg::Stencil::KEEP, osg::Stencil::KEEP, osg::Stencil::INCR);
  state->setAttributeAndModes(stencil);
  return state;
}

StatePtr solid_state() {
  return shader_state("surface.vert", "shadowed.frag", RenderPass::solids);
}

StatePtr fill_state() {
  return blended_shader_state("overlay.vert", "overlay.frag", RenderPass::fills);
}

StatePtr line_state(float width) {
  StatePtr state = blended_shader_state("overlay.vert", "overlay.frag", RenderPass::lines);
  state->setAttribute(new osg::LineWidth(width));
  return state;
}

StatePtr exempt_from_cutaway(const StatePtr& state) {
  state->addUniform(new osg::Uniform("cut_height", max_height));
  return state;
}

}  // namespace throng::viewer
