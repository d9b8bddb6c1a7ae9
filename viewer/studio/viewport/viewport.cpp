#include "viewer/studio/viewport/viewport.h"

#include "viewer/studio/files/tools/workshop_operations.h"

namespace throng::studio {

using viewer::Seconds;

Viewport::Viewport(AppState& app, viewer::Canvas& canvas, viewer::Viewpoint viewpoint)
    : app_(app),
      viewpoint_(std::move(viewpoint)),
      city_run_(canvas, app.widgets.gui),
      workshop_run_(canvas, app.widgets.gui) {}

void Viewport::update(Seconds elapsed, bool is_idle) {
  if (app_.project.folder.is_saved())
    app_.is_in_workshop ? update_workshop(is_idle) : update_city(is_idle);
  city_run_.update(elapsed);
  workshop_run_.update(elapsed);
}

bool Viewport::has_pending_changes() {
  const std::uint64_t version = app_.project.folder.version();
  return !app_.project.folder.is_saved() || run_controller().is_busy() ||
         (app_.is_in_workshop
              ? workshop_version_ != version || workshop_kind_ != item_name_of(app_.workshop_item)
              : !app_.scenario.empty() && (app_.scenario != city_run_.scenario() ||
                                           (is_live_ && city_version_ != version)));
}

void Viewport::update_city(bool may_apply) {
  const std::uint64_t version = app_.project.folder.version();
  if (app_.scenario.empty()) return city_run_.close();
  if (app_.scenario != city_run_.scenario()) {
    city_run_.start(app_.scenario, viewpoint_);
    city_version_ = version;
  }
  if (is_live_ && may_apply && std::exchange(city_version_, version) != version)
    city_run_.apply(RunController::RestartPolicy::restart);
}

void Viewport::update_workshop(bool may_apply) {
  const Item& item = *app_.catalogue().at(app_.workshop_item);
  const std::uint64_t version = app_.project.folder.version();
  if (workshop_kind_ == item.name && (!may_apply || workshop_version_ == version)) return;
  workshop_version_ = version;
  // If the kind has an error, its editor shows that, and the last valid version keeps running.
  const smartobjects::Kind* kind = app_.validator().kind_of(item);
  if (kind == nullptr) return;
  const Path scenario = scratch_.path() / "trial.toml";
  write_file_atomically(scenario, test_scenario(item, *kind, app_.project));
  if (std::exchange(workshop_kind_, item.name) == item.name)
    return workshop_run_.apply(RunController::RestartPolicy::restart);
  constexpr double bearing = 240, pitch = 24;
  workshop_run_.start(scenario,
                      {.kind = viewer::Viewpoint::Kind::numbers,
                       .numbers = {0, 0, std::max(7.5, 3.0 * extent_of(*kind)), bearing, pitch}});
}

void Viewport::show(const Box& bounds, Seconds elapsed) {
  constexpr float bar_height = 122;
  const Box view_box{bounds.low, {bounds.high.x, bounds.high.y - bar_height}};
  app_.widgets.record_control("city", view_box, view_box);
  const bool had_person = std::exchange(has_person_, false);
  if (viewer::View* view = run_controller().view()) {
    view->panels().takes_left_button = !gizmos_.captures_mouse();
    view->panels().shows_inspector =
        !had_person && !std::holds_alternative<AreaId>(view->session().selection());
    view->lay_out(elapsed, view_box.size());
    update_tools(view->session());
  } else {
    Widgets::begin_pane("no city", view_box);
    ImGui::SetCursorPos(view_box.size() * 0.2F);
    app_.widgets.text(app_.scenario.empty() && !app_.is_in_workshop
                          ? "Nothing runs yet. In the library, click New and pick scenario."
                      : run_controller().is_busy() ? "Building the city…"
                                                   : "It starts once its fault is mended.",
                      palette::dim);
    ImGui::End();
  }
  Widgets::begin_pane("bar", {{bounds.low.x, view_box.high.y}, bounds.high});
  show_bar();
  ImGui::End();
}

void Viewport::update_tools(const viewer::Session& session) {
  gizmos_.begin(session.camera);
  const Item* item = app_.catalogue().at(app_.is_in_workshop ? app_.workshop_item : app_.scenario);
  if (item != nullptr && item->type == ItemType::scenario && item->document) {
    map_tools_.update(*item, session);
  } else if (item != nullptr && item->type == ItemType::object) {
    if (const smartobjects::Kind* kind = app_.validator().kind_of(*item))
      workshop_tools_.update(*item, *kind, session);
  }
  has_person_ = person_.update(session);
  if (has_person_) person_.draw_votes(session);
}

void Viewport::show_bar() {
  Widgets& widgets = app_.widgets;
  const Widgets::Scope scope(widgets, "bar");
  viewer::View* view = run_controller().view();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {5, 5});
  if (const Item* kind = app_.is_in_workshop ? app_.catalogue().at(app_.workshop_item) : nullptr) {
    workshop_tools_.show_buttons(*kind, view != nullptr ? &view->orders() : nullptr);
  } else {
    map_tools_.show_buttons();
  }
  show_run_buttons();
  ImGui::PopStyleVar();

  const RunController& shown = run_controller();
  ImGui::BeginChild("status");
  if (const std::string notice = app_.notice(); !notice.empty())
    widgets.text(notice, palette::highlight);
  const FileError error = parse_file_error(shown.status(), app_.catalogue());
  const Item* item = shown.has_failed() ? app_.catalogue().at(error.file) : nullptr;
  if (item != nullptr) {
    if (widgets.button("Show")) app_.open(*item).page = Editor::Page::file;
    ImGui::SameLine();
  }
  widgets.text(shown.status(), shown.has_failed() ? palette::error : palette::success);
  ImGui::EndChild();
}

void Viewport::show_run_buttons() {
  Widgets& widgets = app_.widgets;
  RunController& shown = run_controller();
  const bool has_scenario = !shown.scenario().empty();
  if (widgets.button("Apply", "Bring the run in line with the files.", has_scenario))
    save_and([&] { shown.apply(RunController::RestartPolicy::ask); });
  ImGui::SameLine();
  if (widgets.button("Restart", "Run it again from its start.", has_scenario))
    save_and([&] { shown.restart(); });
  ImGui::SameLine();
  if (app_.is_in_workshop) {
    if (widgets.button("To the city")) app_.is_in_workshop = false;
  } else {
    widgets.checkbox("Live", is_live_,
                     "Apply each change as it is saved, and restart if it takes that.");
  }
  if (shown.view() != nullptr) show_rewind(shown.view()->session());
}

void Viewport::show_rewind(viewer::Session& session) {
  const auto now = static_cast<float>(session.feed.playback().tick) * seconds_per_tick;
  float seconds = std::min(rewound_to_.value_or(now), now);
  const auto tick = static_cast<Tick>(std::floor(seconds)) * ticks_per_second;
  const std::string label =
      rewound_to_ ? "Rewind to " + format_time_of_day(session.feed.clock().start + tick) : "Rewind";
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderFloat("##rewind", &seconds, 0, now, label.c_str(),
                     ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  app_.widgets.record_control("Rewind",
                              "Go back, and on from there with all that you have changed since.");
  if (ImGui::IsItemActive()) {
    rewound_to_ = seconds;
  } else if (std::exchange(rewound_to_, std::nullopt)) {
    save_and([&] { run_controller().rewind(tick); });
  }
}

}  // namespace throng::studio
