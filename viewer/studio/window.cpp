// The main loop and the layout of the studio's window.

#include "viewer/studio/window.h"

#include <nlohmann/json.hpp>

#include <csignal>
#include <fstream>
#include <iostream>
#include <thread>

#include "viewer/studio/editors/views.h"
#include "viewer/studio/library_panel.h"
#include "viewer/studio/stage/stage.h"

namespace throng::studio {
namespace {

using viewer::Seconds;
using WallClock = std::chrono::steady_clock;

constexpr float library_width = 250, least_city = 620, least_editor = 360, most_editor = 430;

volatile std::sig_atomic_t is_asked_to_end = 0;

class StudioWindow {
 public:
  explicit StudioWindow(const Options& options)
      : outline_(options.outline),
        desk_(options.folder, gui_),
        canvas_(viewer::Canvas::Kind::window, options.size),
        stage_(desk_, canvas_, options.viewpoint),
        library_(desk_) {
    gui_.lettering.add_font_for_code();
    const std::vector<Item>& items = desk_.catalogue().items();
    const Item* first =
        options.scenario.empty() ? &items.front() : desk_.catalogue().at(options.scenario);
    if (first != nullptr && first->sort == Sort::scenario) {
      desk_.scenario = first->path;
      desk_.open(*first);
    } else if (!options.scenario.empty()) {
      throw InputError("{}: is neither a folder nor a scenario",
                       (options.folder / options.scenario).string());
    }
  }

  /// Runs one iteration of the main loop. Returns false once the window has been closed.
  bool turn() {
    const WallClock::time_point now = WallClock::now();
    const Seconds elapsed = std::min<Seconds>(now - std::exchange(turned_at_, now), Seconds(1));
    const std::optional<std::size_t> events = canvas_.take_events(gui_.input);
    if (!events || is_asked_to_end != 0) return false;
    const bool has_input = *events > 0 || gui_.input.is_waiting();
    if (has_input) stirred_at_ = now;
    tend_files(now);
    // Changes to code are applied only after a pause in typing.
    desk_.guard(
        [&] { stage_.update(elapsed, !desk_.is_in_code || now - changed_at_ > Seconds(0.4)); });

    // An unchanged view is redrawn only occasionally, because rendering can use every core.
    viewer::View* view = stage_.production().view();
    const bool moves = view != nullptr && !view->session().feed.clock().is_paused;
    if (moves || now - stirred_at_ < Seconds(0.7) || now - drawn_at_ > Seconds(0.3)) {
      draw(now - std::exchange(drawn_at_, now));
      quiet_frames_ += has_input ? 0 : 1;
      if (!outline_.empty()) write_outline();
    }
    std::this_thread::sleep_until(now + Seconds(canvas_.is_in_software() ? 1.0 / 30 : 1.0 / 60));
    return true;
  }

  /// Throws Failure if a file could not be saved.
  void close() {
    Folder& folder = desk_.project.folder;
    desk_.refresh(0);
    folder.save();
    for (const std::string& notice : folder.take_notices()) {
      std::cerr << notice << '\n';
    }
    if (!folder.is_saved()) throw Failure("the last changes could not be saved");
  }

 private:
  void tend_files(WallClock::time_point now) {
    Folder& folder = desk_.project.folder;
    if (now - looked_at_ > Seconds(0.5)) {
      folder.look_outside();
      looked_at_ = now;
    }
    if (!folder.is_saved() && now - saved_at_ > Seconds(0.2)) {
      folder.save();
      saved_at_ = now;
    }
    // The refresh comes after `reload` and `save`, since either can read an external change.
    const float room = canvas_.size().x - library_width - least_city;
    desk_.refresh(static_cast<std::size_t>(std::max(room / least_editor, 1.0F)));
    if (std::exchange(version_, folder.version()) != version_) stirred_at_ = changed_at_ = now;
    // A drag is one undo step, and so is a burst of typing.
    if (!ImGui::IsAnyMouseDown() && (!desk_.is_in_code || now - changed_at_ > Seconds(1.5)))
      folder.end_step();
  }

  void draw(Seconds elapsed) {
    const Vec2 size = canvas_.size();
    viewer::View* view = stage_.production().view();
    desk_.widgets.begin_frame();
    gui_.compose(size, elapsed, [&] { lay_out(size, elapsed); });
    view != nullptr ? view->draw() : canvas_.draw({.size = size}, {gui_.node()});
  }

  void lay_out(Vec2 size, Seconds elapsed) {
    // An editor that is opened during this frame is shown from the next frame.
    const auto count = std::ssize(desk_.editors);
    const float right = size.x - library_width;
    const float width = std::floor(
        std::clamp((right - least_city) / static_cast<float>(std::max<std::ptrdiff_t>(count, 1)),
                   least_editor, most_editor));
    float left = std::max(right - width * static_cast<float>(count), 100.0F);
    stage_.show({{}, {left, size.y}}, elapsed);
    desk_.is_in_code = false;
    auto editor = desk_.editors.begin();
    for (std::ptrdiff_t index = 0; index < count; ++index, left += width) {
      show_editor(desk_, *editor++, {{left, 0}, {left + width, size.y}});
    }
    Widgets::begin_pane("side", {{right, 0}, size});
    show_side();
    ImGui::End();
  }

  void show_side() {
    PersonPanel* person = stage_.person();
    if (std::exchange(has_person_, person != nullptr) != has_person_) shows_person_ = has_person_;
    if (desk_.widgets.tab("Library", !shows_person_)) shows_person_ = false;
    if (person != nullptr) {
      ImGui::SameLine();
      if (desk_.widgets.tab("Person", shows_person_)) shows_person_ = true;
    }
    ImGui::Separator();
    // The bar may have switched to a run without a view earlier in this frame.
    if (shows_person_ && person != nullptr && stage_.production().view() != nullptr)
      return person->show(stage_.production());
    library_.show();
  }

  void write_outline() {
    const auto corners = [](const Box& box) {
      return nlohmann::json{box.low.x, box.low.y, box.high.x, box.high.y};
    };
    nlohmann::json outline{{"quiet_frames", quiet_frames_},
                           {"busy", stage_.is_behind()},
                           {"status", stage_.production().status()},
                           {"notice", desk_.notice()},
                           {"run", stage_.production().run_directory().string()}};
    for (const auto& [name, spot] : desk_.widgets.spots()) {
      outline["controls"][name] = {{"box", corners(spot.box)}, {"clip", corners(spot.clip)}};
    }
    // A rename makes the write atomic. There is no fsync, which would stall the frame.
    const Path draft = outline_.string() + ".new";
    if (!(std::ofstream(draft) << outline.dump(-1, ' ', false,
                                               nlohmann::json::error_handler_t::replace)))
      throw InputError("--outline: {} cannot be written", outline_.string());
    std::filesystem::rename(draft, outline_);
  }

  Path outline_;
  viewer::Gui gui_;
  Desk desk_;
  viewer::Canvas canvas_;
  Stage stage_;
  LibraryPanel library_;
  bool has_person_ = false;
  bool shows_person_ = false;
  std::uint64_t version_ = 0;
  std::uint64_t quiet_frames_ = 0;
  WallClock::time_point turned_at_ = WallClock::now();
  WallClock::time_point drawn_at_, stirred_at_, changed_at_, saved_at_, looked_at_;
};

}  // namespace

void run_studio(const Options& options) {
  constexpr Vec2 least{least_city + least_editor + library_width, 600};
  if (options.size.x < least.x || options.size.y < least.y)
    throw InputError("--size: the studio needs at least {}x{}", least.x, least.y);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::ignore = std::signal(signal, [](int) { is_asked_to_end = 1; });
  }
  StudioWindow window(options);
  std::filesystem::current_path(options.folder);
  try {
    while (window.turn()) {
    }
  } catch (const std::exception&) {
    window.close();
    throw;
  }
  window.close();
}

}  // namespace throng::studio
