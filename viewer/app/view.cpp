#include "viewer/app/view.h"

#include <fmt/format.h>

#include "base/error.h"

namespace throng::viewer {

View::View(Feed& feed, const Options& options, Canvas& canvas, Gui& gui)
    : canvas_(canvas),
      gui_(gui),
      shows_panels_(options.shows_panels || !options.saves_images()),
      session_(std::make_shared<Session>(feed)),
      orders_(*session_),
      scene_(*session_->atlas, canvas.detail()) {
  session_->overlays = options.overlays;
  session_->camera.size = canvas.size();
  if (const std::vector<Level> floors = session_->floors();
      options.floor && std::ranges::count(floors, *options.floor) == 0)
    throw InputError("--level: this city has only {}", fmt::join(floors, ", "));
  session_->cut_at(options.floor);
  try {
    apply_viewpoint(options.viewpoint, *session_);
  } catch (const InputError& error) {
    throw InputError("--camera: {}", error.what());
  }
  // Requests all labels' glyphs at once, so that the font is not rebuilt as names come into view.
  for (const Landmark& landmark : session_->landmark_index.landmarks()) {
    gui.glyphs.shape(landmark.name);
  }
}

View::~View() {
  if (!orders_.has_avatar()) return;
  orders_.leave_first_person();
  session_->feed.wait(Seconds(0.2));  // Gives the order time to be sent.
}

void View::run_gui_frame(Seconds elapsed) {
  gui_.run_frame(canvas_.size(), elapsed, [&] { lay_out(elapsed, canvas_.size()); });
}

void View::lay_out(Seconds elapsed, Vec2 size) {
  session_->camera.size = size;
  // The panels are laid out within the 3D viewport.
  const ImVec2 window_size = std::exchange(ImGui::GetIO().DisplaySize, size);
  handle_controls(*session_, orders_, panels_, gui_, elapsed);
  session_->update(elapsed);
  draw_annotations(*session_, gui_);
  show_legends(*session_);
  show_credit(*session_, shows_panels_ && !session_->is_live(), gui_);
  panels_.cluster.show(*session_, gui_);
  if (shows_panels_) {
    show_toolbar(*session_, panels_, gui_);
    panels_.console.show(*session_, orders_, gui_);
    if (!session_->is_live()) show_timeline(*session_);
    constexpr float keys_panel_height = 250;
    const float inspector_bottom =
        panels_.shows_inspector ? show_inspector(*session_, orders_, gui_) : 0;
    const bool have_room = inspector_bottom == 0 ||
                           inspector_bottom + keys_panel_height < ImGui::GetIO().DisplaySize.y;
    if (panels_.shows_keys && have_room) show_keys(*session_, orders_);
  }
  show_feed_status(session_->feed, true, gui_);
  ImGui::GetIO().DisplaySize = window_size;
}

void View::draw() {
  scene_.update(*session_);
  canvas_.draw(session_->camera, {scene_.node(), gui_.node()});
}

}  // namespace throng::viewer
