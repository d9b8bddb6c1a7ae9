#include "viewer/studio/viewport/person_panel.h"

#include "viewer/studio/editors/views.h"

namespace throng::studio {

bool PersonPanel::update(const viewer::Session& session) {
  constexpr std::size_t max_samples = 2400;
  constexpr double pending_ticks = 20;
  const std::shared_ptr<const viewer::PersonDetails>& details = session.details();
  if (!details || !details->has_mind()) return false;
  const std::shared_ptr<const proto::Mind> latest(details, &details->mind());
  tick_ = session.feed.playback().tick;
  if (std::exchange(person_.value, details->person()) != details->person() ||
      mind_->blueprint() != latest->blueprint() ||
      mind_->attributes_size() != latest->attributes_size()) {
    history_.clear();
    pending_.clear();
  }
  if (std::exchange(mind_, latest) == latest) return true;
  // After a rewind, the samples of later ticks are dropped.
  std::erase_if(history_, [&](const Sample& any) { return any.tick >= tick_; });
  std::erase_if(pending_, [&](const auto& any) {
    return std::abs(tick_ - any.second.second) > pending_ticks;
  });
  Sample& sample = history_.emplace_back(Sample{tick_});
  for (const proto::Mind::Attribute& any : mind_->attributes()) {
    sample.fractions.push_back((any.value() - any.least()) /
                               std::max(any.most() - any.least(), 1e-6F));
  }
  if (history_.size() > max_samples) history_.pop_front();
  return true;
}

void PersonPanel::show(RunController& run_controller) {
  Widgets& widgets = app_.widgets;
  const Widgets::Scope scope(widgets, "person");
  viewer::Session& session = run_controller.view()->session();
  ImGui::AlignTextToFramePadding();
  widgets.text(fmt::format("Person {}", person_.value), palette::highlight);
  ImGui::SameLine();
  const bool is_following = session.camera_mode() == viewer::CameraMode::follow;
  if (widgets.tab("Follow", is_following)) session.toggle_follow();
  const Item* blueprint =
      app_.catalogue().find(ItemType::blueprint, mind_->blueprint(), app_.scenario);
  widgets.same_line_if_fits("Edit");
  if (blueprint != nullptr && widgets.button("Edit", "Open their blueprint")) app_.open(*blueprint);
  ImGui::BeginChild("mind");
  show_attributes(run_controller);
  show_history();
  proto::Mind rest = *mind_;
  rest.clear_attributes();
  viewer::show_mind(rest, widgets.gui);
  ImGui::EndChild();
}

void PersonPanel::show_attributes(RunController& run_controller) {
  for (int index = 0; index < mind_->attributes_size(); ++index) {
    const proto::Mind::Attribute& any = mind_->attributes(index);
    std::array numbers{any.value(), any.optimum(), any.tolerance()};
    for (std::size_t aspect = 0; aspect < numbers.size(); ++aspect) {
      if (const auto* dragged = find_in(pending_, std::pair(any.name(), aspect)))
        numbers.at(aspect) = dragged->first;
    }
    const Vec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner + Vec2{0, 10}, corner + Vec2{3, 28},
        imgui_colour(palette::series.at(static_cast<std::size_t>(index) % palette::series.size())));
    const auto change = attribute_slider(
        app_.widgets, any.name(), {numbers[0], numbers[1], numbers[2]}, any.least(), any.most());
    if (!change || change->number == numbers.at(change->aspect)) continue;
    pending_[{any.name(), change->aspect}] = {change->number, tick_};
    proto::Adjustment adjustment;
    adjustment.set_attribute(any.name());
    adjustment.set_aspect(static_cast<proto::Adjustment::Aspect>(change->aspect));
    adjustment.set_number(change->number);
    run_controller.adjust(person_, adjustment);
  }
}

void PersonPanel::show_history() const {
  constexpr double min_span = 30 * ticks_per_second;
  if (history_.empty() || mind_->attributes().empty()) return;
  const Vec2 corner = ImGui::GetCursorScreenPos();
  const Vec2 size{ImGui::GetContentRegionAvail().x, 96};
  const double span = std::max(history_.back().tick - history_.front().tick, min_span);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::Dummy(size);
  app_.widgets.record_control("history");
  list.AddRectFilled(corner, corner + size, imgui_colour(palette::inset_background), 3);
  for (std::size_t index = 0; index < history_.back().fractions.size(); ++index) {
    for (const Sample& sample : history_) {
      const auto age = static_cast<float>((history_.back().tick - sample.tick) / span);
      list.PathLineTo(corner +
                      Vec2{size.x * (1 - age), 3 + (size.y - 6) * (1 - sample.fractions[index])});
    }
    list.PathStroke(imgui_colour(palette::series.at(index % palette::series.size())), 0, 1.5F);
  }
  app_.widgets.text(fmt::format("The last {:.0f} s", span / ticks_per_second), palette::dim);
}

void PersonPanel::draw_votes(const viewer::Session& session) const {
  const viewer::InterpolatedPerson* person = session.people.find(person_);
  const auto vote = std::ranges::find(mind_->elections(), "move", &proto::Mind::Election::group);
  if (person == nullptr || vote == mind_->elections().end()) return;
  float best = 1e-6F;
  for (const proto::Mind::Election::Nominee& nominee : vote->nominees()) {
    best = std::max(best, nominee.score());
  }
  const float longest = gizmos_.upwards(person->feet, 80).length();
  for (int index = 0; index < vote->nominees_size(); ++index) {
    const proto::Mind::Election::Nominee& nominee = vote->nominees(index);
    const bool wins = std::cmp_equal(index, vote->winner());
    const Rgb colour = wins                  ? palette::highlight
                       : nominee.is_barred() ? palette::error
                                             : palette::plain;
    const Vec2 direction = direction_at((vote->way() + nominee.turn()) * degree);
    const Vec3 tip =
        person->feet + with_z(direction * (longest * std::max(nominee.score() / best, 0.25F)), 0);
    gizmos_.arrow(person->feet, tip, colour, wins ? 3 : 2);
    gizmos_.label(tip, fmt::format("{:.2f}", nominee.score()), colour);
  }
}

}  // namespace throng::studio
