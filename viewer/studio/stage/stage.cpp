#include "viewer/studio/stage/stage.h"

#include "viewer/studio/files/modelling.h"

namespace throng::studio {

using viewer::Seconds;

Stage::Stage(Desk& desk, viewer::Canvas& canvas, viewer::Viewpoint viewpoint)
    : desk_(desk),
      viewpoint_(std::move(viewpoint)),
      city_(canvas, desk.widgets.gui),
      trial_(canvas, desk.widgets.gui),
      sketch_(desk.widgets),
      map_tools_(desk, sketch_),
      workshop_(desk, sketch_),
      person_(desk, sketch_) {}

void Stage::update(Seconds elapsed, bool is_at_rest) {
  if (desk_.project.folder.is_saved()) {
    desk_.is_in_workshop ? update_trial(is_at_rest) : update_city(is_at_rest);
  }
  city_.update(elapsed);
  trial_.update(elapsed);
}

bool Stage::is_behind() {
  const std::uint64_t version = desk_.project.folder.version();
  return !desk_.project.folder.is_saved() || production().is_busy() ||
         (desk_.is_in_workshop
              ? trial_version_ != version || tried_ != name_in(desk_.model)
              : !desk_.scenario.empty() &&
                    (desk_.scenario != city_.scenario() || (is_live_ && city_version_ != version)));
}

void Stage::update_city(bool may_apply) {
  const std::uint64_t version = desk_.project.folder.version();
  if (desk_.scenario.empty()) return city_.close();
  if (desk_.scenario != city_.scenario()) {
    city_.stage(desk_.scenario, viewpoint_);
    city_version_ = version;
  }
  if (is_live_ && may_apply && std::exchange(city_version_, version) != version)
    city_.apply(Production::IfNeeded::restart);
}

void Stage::update_trial(bool may_apply) {
  const Item& item = *desk_.catalogue().at(desk_.model);
  const std::uint64_t version = desk_.project.folder.version();
  if (tried_ == item.name && (!may_apply || trial_version_ == version)) return;
  trial_version_ = version;
  // If the kind has an error, its editor shows that, and the last valid version keeps running.
  const smartobjects::Kind* kind = desk_.project.checks().kind_of(item);
  if (kind == nullptr) return;
  const Path scenario = scratch_.path() / "trial.toml";
  write_file_atomically(scenario, trial_scenario(item, *kind, desk_.project));
  if (std::exchange(tried_, item.name) == item.name)
    return trial_.apply(Production::IfNeeded::restart);
  constexpr double from_the_front_left = 240, pitch = 24;
  trial_.stage(scenario, {.kind = viewer::Viewpoint::Kind::numbers,
                          .numbers = {0, 0, std::max(7.5, 3.0 * reach_of(*kind)),
                                      from_the_front_left, pitch}});
}

void Stage::show(const Box& room, Seconds elapsed) {
  constexpr float bar_height = 122;
  const Box picture{room.low, {room.high.x, room.high.y - bar_height}};
  desk_.widgets.note("city", picture, picture);
  const bool had_person = std::exchange(has_person_, false);
  if (viewer::View* view = production().view()) {
    view->panels().takes_left_button = !sketch_.has_the_mouse();
    view->panels().shows_inspector =
        !had_person && !std::holds_alternative<AreaId>(view->session().selection());
    view->lay_out(elapsed, picture.size());
    work_on_the_picture(view->session());
  } else {
    Widgets::begin_pane("no city", picture);
    ImGui::SetCursorPos(to_imgui(picture.size() * 0.2F));
    desk_.widgets.text(desk_.scenario.empty() && !desk_.is_in_workshop
                           ? "Nothing runs yet. In the library, click New and pick scenario."
                       : production().is_busy() ? "Building the city…"
                                                : "It starts once its fault is mended.",
                       ink::dim);
    ImGui::End();
  }
  show_bar({{room.low.x, picture.high.y}, room.high});
}

void Stage::work_on_the_picture(const viewer::Session& session) {
  sketch_.begin(session.camera);
  const Item* item = desk_.catalogue().at(desk_.is_in_workshop ? desk_.model : desk_.scenario);
  if (item != nullptr && item->sort == Sort::scenario && item->document) {
    map_tools_.work_on(*item, session);
  } else if (item != nullptr && item->sort == Sort::object) {
    if (const smartobjects::Kind* kind = desk_.project.checks().kind_of(*item))
      workshop_.work_on(*item, *kind, session);
  }
  has_person_ = person_.watch(session);
  if (has_person_) person_.draw_votes(session);
}

void Stage::show_bar(const Box& box) {
  Widgets::begin_pane("bar", box);
  {
    const Widgets::Scope scope(desk_.widgets, "bar");
    viewer::View* view = production().view();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {5, 5});
    if (const Item* model = desk_.is_in_workshop ? desk_.catalogue().at(desk_.model) : nullptr) {
      workshop_.show_buttons(*model, view != nullptr ? &view->steering() : nullptr);
    } else {
      map_tools_.show_buttons();
    }
    show_run_buttons();
    ImGui::PopStyleVar();
    show_status();
  }
  ImGui::End();
}

void Stage::show_run_buttons() {
  Widgets& widgets = desk_.widgets;
  Production& shown = production();
  const bool has_scenario = !shown.scenario().empty();
  const bool was_in_workshop = desk_.is_in_workshop;
  if (widgets.button("Apply", "Bring the run in line with the files.", has_scenario)) {
    desk_.project.folder.save();
    desk_.guard([&] { shown.apply(Production::IfNeeded::ask); });
  }
  ImGui::SameLine();
  if (widgets.button("Restart", "Run it again from its start.", has_scenario)) {
    desk_.project.folder.save();
    desk_.guard([&] { shown.restart(); });
  }
  ImGui::SameLine();
  if (was_in_workshop) {
    if (widgets.button("To the city")) desk_.is_in_workshop = false;
  } else {
    widgets.tick("Live", is_live_,
                 "Apply each change as it is saved, and restart if it takes that.");
  }
  if (shown.view() != nullptr) show_rewind(shown.view()->session());
}

void Stage::show_rewind(viewer::Session& session) {
  const auto now = static_cast<float>(session.feed.moment().tick) * seconds_per_tick;
  float seconds = std::min(rewound_to_.value_or(now), now);
  const auto tick = static_cast<Tick>(std::floor(seconds)) * ticks_per_second;
  const std::string label =
      rewound_to_ ? "Rewind to " + format_time_of_day(session.feed.clock().start + tick) : "Rewind";
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderFloat("##rewind", &seconds, 0, now, label.c_str(),
                     ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  desk_.widgets.note("Rewind");
  desk_.widgets.tip("Go back, and on from there with all that you have changed since.");
  if (ImGui::IsItemActive()) {
    rewound_to_ = seconds;
  } else if (std::exchange(rewound_to_, std::nullopt)) {
    desk_.project.folder.save();
    desk_.guard([&] { production().rewind(tick); });
  }
}

void Stage::show_status() {
  Widgets& widgets = desk_.widgets;
  const Production& shown = production();
  ImGui::BeginChild("status");
  if (const std::string notice = desk_.notice(); !notice.empty()) widgets.text(notice, ink::marked);
  const Problem problem = problem_in(shown.status(), desk_.catalogue());
  const Item* item = shown.has_failed() ? desk_.catalogue().at(problem.file) : nullptr;
  if (item != nullptr) {
    if (widgets.button("Show")) desk_.open(*item).page = Editor::Page::file;
    ImGui::SameLine();
  }
  widgets.text(shown.status(), shown.has_failed() ? ink::fault : ink::good);
  ImGui::EndChild();
}

}  // namespace throng::studio
