// `throng-studio`, which `throng studio` starts: its options, its main loop and its layout.

#include <nlohmann/json.hpp>

#include <iostream>
#include <thread>

#include "base/command_line.h"
#include "proto/storage/output_guard.h"
#include "viewer/studio/editors/views.h"
#include "viewer/studio/files/project_inputs.h"
#include "viewer/studio/library_panel.h"
#include "viewer/studio/viewport/viewport.h"

namespace throng::studio {
namespace {

using viewer::Seconds;
using viewer::WallClock;

constexpr float library_width = 250, min_viewport_width = 620, min_editor_width = 360,
                max_editor_width = 430;

// Waiting for the disk would stall each frame.
constexpr proto::OutputKind outline_output{
    .name = "an outline",
    .signature = R"x(\{"busy":(true|false),"(controls|notice)":)x",
    .is_durable = false};

std::optional<proto::OutputFile> claim_outline(const Path& path, const ProjectFolder& folder,
                                               bool overwrite) {
  if (path.empty()) return std::nullopt;
  return proto::OutputGuard(inputs_of(folder)).claim(path, outline_output, overwrite);
}

class StudioWindow {
 public:
  /// `scenario` is a path within the folder, or empty for its first scenario. `outline` is the JSON
  /// file that describes the window to other programs, or empty for none.
  StudioWindow(const Path& folder, const std::string& scenario, const viewer::Options& view,
               const Path& outline)
      : app_(folder, gui_),
        outline_(claim_outline(outline, app_.project.folder, view.overwrite)),
        canvas_(viewer::Canvas::Kind::window, view.size),
        viewport_(app_, canvas_, view.viewpoint) {
    gui_.glyphs.add_font_for_code();
    const std::vector<Item>& items = app_.catalogue().items();
    const Item* first = scenario.empty() ? &items.front() : app_.catalogue().at(scenario);
    if (first != nullptr && first->type == ItemType::scenario) {
      app_.scenario = first->path;
      app_.open(*first);
    } else if (!scenario.empty()) {
      throw InputError("{}: is neither a folder nor a scenario", (folder / scenario).string());
    }
  }

  /// Runs one iteration of the main loop. Returns false once the window has been closed.
  bool run_once() {
    const WallClock::time_point now = WallClock::now();
    const Seconds elapsed = std::min<Seconds>(now - std::exchange(iterated_at_, now), Seconds(1));
    const std::optional<std::size_t> events = canvas_.poll_events(gui_.input);
    if (!events) return false;
    const bool has_input = *events > 0 || gui_.input.has_pending();
    if (has_input) active_at_ = now;
    sync_files(now);
    // Changes to code are applied only after a pause in typing.
    app_.try_run(
        [&] { viewport_.update(elapsed, !app_.is_in_code || now - changed_at_ > Seconds(0.4)); });

    // An unchanged view is redrawn only occasionally, because rendering can use every core.
    viewer::View* view = viewport_.run_controller().view();
    const bool is_playing = view != nullptr && !view->session().feed.clock().is_paused;
    if (is_playing || now - active_at_ < Seconds(0.7) || now - drawn_at_ > Seconds(0.3)) {
      const Vec2 size = canvas_.size();
      const Seconds frame_time = now - std::exchange(drawn_at_, now);
      app_.widgets.begin_frame();
      gui_.run_frame(size, frame_time, [&] { lay_out(size, frame_time); });
      view != nullptr ? view->draw() : canvas_.draw({.size = size}, {gui_.node()});
      quiet_frames_ += has_input ? 0 : 1;
      if (outline_) write_outline();
    }
    std::this_thread::sleep_until(now +
                                  Seconds(canvas_.is_software_renderer() ? 1.0 / 30 : 1.0 / 60));
    return true;
  }

  /// Throws Failure if a file could not be saved.
  void close() {
    ProjectFolder& folder = app_.project.folder;
    app_.refresh(0);
    folder.save();
    for (const std::string& notice : folder.take_notices()) {
      std::cerr << notice << '\n';
    }
    if (!folder.is_saved()) throw Failure("the last changes could not be saved");
  }

 private:
  void sync_files(WallClock::time_point now) {
    ProjectFolder& folder = app_.project.folder;
    if (now - reloaded_at_ > Seconds(0.5)) {
      folder.reload();
      reloaded_at_ = now;
    }
    if (!folder.is_saved() && now - saved_at_ > Seconds(0.2)) {
      folder.save();
      saved_at_ = now;
    }
    // The refresh comes after `reload` and `save`, since either can read an external change.
    const float available = canvas_.size().x - library_width - min_viewport_width;
    app_.refresh(static_cast<std::size_t>(std::max(available / min_editor_width, 1.0F)));
    if (std::exchange(version_, folder.version()) != version_) active_at_ = changed_at_ = now;
    // A drag is one undo step, and so is a burst of typing.
    if (!ImGui::IsAnyMouseDown() && (!app_.is_in_code || now - changed_at_ > Seconds(1.5)))
      folder.end_step();
  }

  void lay_out(Vec2 size, Seconds elapsed) {
    // An editor that is opened during this frame is shown from the next frame.
    const auto count = std::ssize(app_.editors);
    const float right = size.x - library_width;
    const float width = std::floor(std::clamp(
        (right - min_viewport_width) / static_cast<float>(std::max<std::ptrdiff_t>(count, 1)),
        min_editor_width, max_editor_width));
    float left = std::max(right - width * static_cast<float>(count), 100.0F);
    viewport_.show({{}, {left, size.y}}, elapsed);
    app_.is_in_code = false;
    auto editor = app_.editors.begin();
    for (std::ptrdiff_t index = 0; index < count; ++index, left += width) {
      show_editor(app_, *editor++, {{left, 0}, {left + width, size.y}});
    }
    Widgets::begin_pane("side", {{right, 0}, size});
    show_side_panel();
    ImGui::End();
  }

  void show_side_panel() {
    PersonPanel* person = viewport_.person();
    if (std::exchange(has_person_, person != nullptr) != has_person_) shows_person_ = has_person_;
    if (app_.widgets.tab("Library", !shows_person_)) shows_person_ = false;
    if (person != nullptr) {
      ImGui::SameLine();
      if (app_.widgets.tab("Person", shows_person_)) shows_person_ = true;
    }
    ImGui::Separator();
    // The bar may have switched to a run without a view earlier in this frame.
    if (shows_person_ && person != nullptr && viewport_.run_controller().view() != nullptr)
      return person->show(viewport_.run_controller());
    library_.show();
  }

  void write_outline() {
    const auto corners = [](const Box& box) {
      return nlohmann::json{box.low.x, box.low.y, box.high.x, box.high.y};
    };
    nlohmann::json outline{{"quiet_frames", quiet_frames_},
                           {"busy", viewport_.has_pending_changes()},
                           {"status", viewport_.run_controller().status()},
                           {"notice", app_.notice()},
                           {"run", viewport_.run_controller().run_directory().string()}};
    for (const auto& [name, control] : app_.widgets.controls()) {
      outline["controls"][name] = {{"box", corners(control.box)}, {"clip", corners(control.clip)}};
    }
    outline_->write(outline.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }

  viewer::Gui gui_;
  AppState app_;
  std::optional<proto::OutputFile> outline_;
  viewer::Canvas canvas_;
  Viewport viewport_;
  LibraryPanel library_{app_};
  bool has_person_ = false;
  bool shows_person_ = false;
  std::uint64_t version_ = 0;
  std::uint64_t quiet_frames_ = 0;
  WallClock::time_point iterated_at_ = WallClock::now();
  WallClock::time_point drawn_at_, active_at_, changed_at_, saved_at_, reloaded_at_;
};

int run(int argc, char** argv) {
  CLI::App app("Edit minds, objects and scenarios while the city runs.", "throng studio");
  std::string input = ".";
  std::string outline;
  viewer::Options given;
  viewer::RawOptions raw{.camera = "air", .size = "1600x900"};
  app.add_option("FOLDER", input, "Your files, or a scenario among them (this folder)");
  app.add_option("--camera", raw.camera, "As for `throng view` (air)")->type_name("VIEW");
  app.add_option("--size", raw.size, "In pixels (1600x900)")->type_name("WxH");
  app.add_option("--outline", outline, "Keep a list of the window's controls there, as JSON")
      ->type_name("FILE");
  app.add_flag("--overwrite", given.overwrite, "Replace an outline that Throng did not write");
  if (!parse_command_line(app, argc, argv)) return 0;

  const viewer::Options view = viewer::read_options(raw, given);
  Path folder = input;
  std::string scenario;
  if (std::filesystem::is_regular_file(folder)) {
    scenario = folder.filename().string();
    folder = std::filesystem::absolute(folder).parent_path();
  }
  constexpr Vec2 min_size{min_viewport_width + min_editor_width + library_width, 600};
  if (view.size.x < min_size.x || view.size.y < min_size.y)
    throw InputError("--size: the studio needs at least {}x{}", min_size.x, min_size.y);
  StudioWindow window(folder, scenario, view, outline);
  // Error messages then use the same relative paths as the library.
  std::filesystem::current_path(folder);
  try {
    while (window.run_once()) {
    }
  } catch (const std::exception&) {
    window.close();
    throw;
  }
  window.close();
  return 0;
}

}  // namespace
}  // namespace throng::studio

int main(int argc, char** argv) try {
  return throng::studio::run(argc, argv);
} catch (const std::exception& error) {
  return throng::report_failure(error);
}
