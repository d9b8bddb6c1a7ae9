#include "viewer/studio/stage/person_panel.h"

#include "viewer/studio/editors/views.h"

namespace throng::studio {

bool PersonPanel::watch(const viewer::Session& session) {
  constexpr std::size_t most_samples = 2400;
  constexpr double ticks_to_arrive = 20;
  const std::optional<viewer::Dossier>& dossier = session.dossier();
  if (!dossier || !dossier->mind) return false;
  tick_ = session.feed.moment().tick;
  if (std::exchange(person_, dossier->person) != dossier->person ||
      mind_->blueprint() != dossier->mind->blueprint() ||
      mind_->attributes_size() != dossier->mind->attributes_size()) {
    history_.clear();
    awaited_.clear();
  }
  if (std::exchange(mind_, dossier->mind) == dossier->mind) return true;
  // After a rewind, the samples of later ticks are dropped.
  std::erase_if(history_, [&](const Sample& any) { return any.tick >= tick_; });
  std::erase_if(awaited_, [&](const auto& any) {
    return std::abs(tick_ - any.second.second) > ticks_to_arrive;
  });
  Sample& sample = history_.emplace_back(Sample{tick_});
  for (const proto::Mind::Attribute& any : mind_->attributes()) {
    sample.shares.push_back((any.value() - any.least()) /
                            std::max(any.most() - any.least(), 1e-6F));
  }
  if (history_.size() > most_samples) history_.pop_front();
  return true;
}

void PersonPanel::show(Production& production) {
  Widgets& widgets = desk_.widgets;
  const Widgets::Scope scope(widgets, "person");
  viewer::Session& session = production.view()->session();
  ImGui::AlignTextToFramePadding();
  widgets.text(fmt::format("Person {}", person_.value), ink::marked);
  ImGui::SameLine();
  const bool is_following = session.ride() == viewer::Ride::follow;
  if (widgets.tab("Follow", is_following))
    session.set_ride(is_following ? viewer::Ride::none : viewer::Ride::follow);
  const Item* blueprint =
      desk_.catalogue().find(Sort::blueprint, mind_->blueprint(), desk_.scenario);
  widgets.flow("Edit");
  if (blueprint != nullptr && widgets.button("Edit", "Open their blueprint"))
    desk_.open(*blueprint);
  ImGui::BeginChild("mind");
  show_attributes(production);
  show_history();
  proto::Mind rest = *mind_;
  rest.clear_attributes();
  viewer::show_mind(rest, widgets.gui);
  ImGui::EndChild();
}

void PersonPanel::show_attributes(Production& production) {
  for (int index = 0; index < mind_->attributes_size(); ++index) {
    const proto::Mind::Attribute& any = mind_->attributes(index);
    std::array numbers{any.value(), any.optimum(), any.tolerance()};
    for (std::size_t aspect = 0; aspect < numbers.size(); ++aspect) {
      if (const auto found = awaited_.find({any.name(), aspect}); found != awaited_.end())
        numbers.at(aspect) = found->second.first;
    }
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    ImGui::GetWindowDrawList()->AddRectFilled(
        to_imgui(corner + Vec2{0, 10}), to_imgui(corner + Vec2{3, 28}),
        paint(ink::series.at(static_cast<std::size_t>(index) % ink::series.size())));
    const auto nudge = attribute_slider(
        desk_.widgets, any.name(), {numbers[0], numbers[1], numbers[2]}, any.least(), any.most());
    if (!nudge || nudge->number == numbers.at(nudge->aspect)) continue;
    awaited_[{any.name(), nudge->aspect}] = {nudge->number, tick_};
    proto::Adjustment adjustment;
    adjustment.set_attribute(any.name());
    adjustment.set_aspect(static_cast<proto::Adjustment::Aspect>(nudge->aspect));
    adjustment.set_number(nudge->number);
    production.adjust(person_, adjustment);
  }
}

void PersonPanel::show_history() const {
  constexpr double shortest = 30 * ticks_per_second;
  if (history_.empty() || mind_->attributes().empty()) return;
  const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
  const Vec2 size{ImGui::GetContentRegionAvail().x, 96};
  const double span = std::max(history_.back().tick - history_.front().tick, shortest);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImGui::Dummy(to_imgui(size));
  desk_.widgets.note("history");
  list.AddRectFilled(to_imgui(corner), to_imgui(corner + size), paint(ink::well), 3);
  for (std::size_t index = 0; index < history_.back().shares.size(); ++index) {
    for (const Sample& sample : history_) {
      const auto age = static_cast<float>((history_.back().tick - sample.tick) / span);
      list.PathLineTo(to_imgui(
          corner + Vec2{size.x * (1 - age), 3 + (size.y - 6) * (1 - sample.shares[index])}));
    }
    list.PathStroke(paint(ink::series.at(index % ink::series.size())), 0, 1.5F);
  }
  desk_.widgets.text(fmt::format("The last {:.0f} s", span / ticks_per_second), ink::dim);
}

void PersonPanel::draw_votes(const viewer::Session& session) const {
  const viewer::Actor* actor = session.cast.find(person_);
  const auto election =
      std::ranges::find(mind_->elections(), "move", &proto::Mind::Election::group);
  if (actor == nullptr || election == mind_->elections().end()) return;
  float best = 1e-6F;
  for (const proto::Mind::Election::Nominee& nominee : election->nominees()) {
    best = std::max(best, nominee.score());
  }
  const float reach = sketch_.upwards(actor->feet, 80).length();
  for (int index = 0; index < election->nominees_size(); ++index) {
    const proto::Mind::Election::Nominee& nominee = election->nominees(index);
    const bool wins = std::cmp_equal(index, election->winner());
    const Rgb colour = wins ? ink::marked : nominee.is_barred() ? ink::fault : ink::plain;
    const Vec2 way = viewer::direction_at((election->way() + nominee.turn()) * viewer::degree);
    const Vec3 tip =
        actor->feet + viewer::lifted(way * (reach * std::max(nominee.score() / best, 0.25F)), 0);
    sketch_.arrow(actor->feet, tip, colour, wins ? 3 : 2);
    sketch_.label(tip, fmt::format("{:.2f}", nominee.score()), colour);
  }
}

}  // namespace throng::studio
