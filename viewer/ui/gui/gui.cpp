#include "viewer/ui/gui/gui.h"

#include <cstring>

#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {
namespace {

class DrawLists : public osg::Drawable {
 public:
  DrawLists() {
    setUseDisplayList(false);
    setUseVertexBufferObjects(false);
    setCullingActive(false);
  }

  void drawImplementation(osg::RenderInfo& info) const override {
    const ImDrawData* data = ImGui::GetDrawData();
    if (data == nullptr || data->CmdListsCount == 0) return;
    osg::State& state = *info.getState();
    state.disableAllVertexArrays();
    state.unbindVertexBufferObject();
    state.unbindElementBufferObject();
    state.setClientActiveTextureUnit(0);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    for (const GLenum array : {GL_VERTEX_ARRAY, GL_TEXTURE_COORD_ARRAY, GL_COLOR_ARRAY}) {
      glEnableClientState(array);
    }
    glPushAttrib(GL_SCISSOR_BIT | GL_VIEWPORT_BIT);
    glViewport(0, 0, floor_to_int(data->DisplaySize.x), floor_to_int(data->DisplaySize.y));
    glEnable(GL_SCISSOR_TEST);
    for (const ImDrawList* list : std::span(&data->CmdLists[0], data->CmdListsCount)) {
      for (const ImDrawCmd& command : list->CmdBuffer) {
        draw(command, *list, data->DisplaySize.y);
      }
    }
    glPopAttrib();
    glPopClientAttrib();
  }

 private:
  static void draw(const ImDrawCmd& command, const ImDrawList& list, float screen_height) {
    const ImVec4& clip = command.ClipRect;
    if (command.ElemCount == 0 || clip.z <= clip.x || clip.w <= clip.y) return;
    const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
    glVertexPointer(2, GL_FLOAT, sizeof first, &first.pos);
    glTexCoordPointer(2, GL_FLOAT, sizeof first, &first.uv);
    glColorPointer(4, GL_UNSIGNED_BYTE, sizeof first, &first.col);
    glScissor(floor_to_int(clip.x), floor_to_int(screen_height - clip.w),
              floor_to_int(clip.z - clip.x), floor_to_int(clip.w - clip.y));
    static_assert(sizeof(ImDrawIdx) == sizeof(GLushort));
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount), GL_UNSIGNED_SHORT,
                   list.IdxBuffer.Data + command.IdxOffset);
  }
};

void set_style(ImGuiStyle& style) {
  ImGui::StyleColorsDark(&style);
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = 4;
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 7};
  style.FramePadding = {7, 3};
  style.WindowMinSize = {8, 8};
  style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.09F, 0.12F, 0.84F};
  style.Colors[ImGuiCol_PopupBg] = {0.07F, 0.09F, 0.12F, 0.96F};
  style.Colors[ImGuiCol_TextDisabled] = {0.66F, 0.71F, 0.77F, 1};
  style.Colors[ImGuiCol_Button] = style.Colors[ImGuiCol_FrameBg] = {0.22F, 0.28F, 0.36F, 0.9F};
}

}  // namespace

Gui::Gui() : node_(new DrawLists) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  Input::configure(io);
  set_style(ImGui::GetStyle());
  const StatePtr state = blended_shader_state("panel.vert", "textured.frag", RenderPass::panels);
  state->setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
  state->addUniform(screen_);
  node_->setStateSet(state);
}

void Gui::upload_font() {
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  const osg::ref_ptr image = new osg::Image;
  image->allocateImage(width, height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
  std::memcpy(image->data(), pixels, image->getTotalSizeInBytes());
  const osg::ref_ptr texture = new osg::Texture2D(image);
  texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
  texture->setResizeNonPowerOfTwoHint(false);
  node_->getStateSet()->setTextureAttribute(texture_unit, texture);
}

void Gui::run_frame(Vec2 size, Seconds elapsed, const std::function<void()>& contents) {
  ImGuiIO& io = ImGui::GetIO();
  if (glyphs.rebuild(*io.Fonts)) upload_font();
  io.DisplaySize = size;
  // The time step is capped, so that a slow frame does not make one key press repeat.
  io.DeltaTime = static_cast<float>(std::clamp(elapsed.count(), 1e-3, 0.1));
  screen_->set(osg::Vec2f(size.x, size.y));
  input.send_to_imgui(io);
  ImGui::NewFrame();
  contents();
  ImGui::Render();
}

void Gui::text(std::string_view words, Rgb colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, imgui_colour(colour));
  text(words);
  ImGui::PopStyleColor();
}

void focus_next_item() {
  // ImGui 1.90.1 finds the item only if its window already has the focus.
  ImGui::SetWindowFocus();
  ImGui::SetKeyboardFocusHere();
}

void begin_panel(const char* id, Vec2 anchor, Vec2 offset, float width, bool takes_input) {
  constexpr float margin = 8;
  const Vec2 available = ImGui::GetIO().DisplaySize - Vec2{margin, margin} * 2;
  ImGui::SetNextWindowPos(
      Vec2{margin + available.x * anchor.x, margin + available.y * anchor.y} + offset,
      ImGuiCond_Always, anchor);
  if (width > 0) ImGui::SetNextWindowSizeConstraints({width, 0}, {width, available.y});
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoNav | (takes_input ? 0 : ImGuiWindowFlags_NoInputs));
}

}  // namespace throng::viewer
