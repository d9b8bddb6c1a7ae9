// The part of the inspector that shows a mind.

#include <fmt/format.h>

#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

using proto::Mind;

constexpr float name_width = 104;
constexpr Rgb calm_colour = 0x4f9d69;
constexpr Rgb alarm_colour = 0xe0623d;
constexpr Rgb acting_colour = 0x4a90d9;
constexpr Rgb idle_colour = 0x66707c;

float x_at(const Box& bar, float fraction) {
  return bar.low.x + bar.size().x * std::clamp(fraction, 0.0F, 1.0F);
}

void fill_bar(const Box& bar, float from, float to, Rgb colour, float opacity = 1) {
  ImGui::GetWindowDrawList()->AddRectFilled(
      {x_at(bar, from), bar.low.y}, {x_at(bar, to), bar.high.y}, imgui_colour(colour, opacity));
}

Box add_bar(Gui& gui, std::string_view name) {
  const Vec2 start = ImGui::GetCursorScreenPos();
  const Vec2 end = start + Vec2{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
  gui.draw_clipped({start, {start.x + name_width - 4, end.y}}, start, name, 0xa8b5c4);
  ImGui::Dummy(end - start);
  const Box bar{start + Vec2{name_width, 0}, end};
  fill_bar(bar, 0, 1, 0x2a313b);
  return bar;
}

void caption(Gui& gui, const Box& bar, std::string_view words, float from = 0) {
  gui.draw_clipped(bar, {x_at(bar, from) + 4, bar.low.y}, words, 0xffffff);
}

/// The band shows the attribute's tolerance, and the mark shows its value.
void show_attribute(Gui& gui, const Mind::Attribute& any) {
  const auto fraction = [&](float value) {
    return (value - any.least()) / (any.most() - any.least());
  };
  const Box bar = add_bar(gui, any.name().substr(any.name().rfind('/') + 1));
  const bool is_pressing = std::abs(any.value() - any.optimum()) > any.tolerance();
  fill_bar(bar, fraction(any.optimum() - any.tolerance()),
           fraction(any.optimum() + any.tolerance()), calm_colour, 0.45F);
  const float mark = std::clamp(fraction(any.value()), 0.02F, 0.98F);
  fill_bar(bar, mark - 0.02F, mark + 0.02F, is_pressing ? alarm_colour : 0x9be3b3);
  // The number is placed so that it does not cover the mark.
  caption(gui, bar, fmt::format("{:.2f}", any.value()), mark < 0.5F ? mark + 0.02F : 0);
}

void show_demon(Gui& gui, const Mind::Demon& any) {
  const Box bar = add_bar(gui, any.name());
  const Rgb active_colour = any.kind() == "stress" ? alarm_colour : acting_colour;
  fill_bar(bar, 0, any.loudness(), any.performance() > 0 ? active_colour : idle_colour);
  if (any.loudness() > 0)
    caption(gui, bar, fmt::format("{:.2f} {}", any.loudness(), any.behaviour()));
  if (!any.state().empty()) gui.wrapped_text("  in " + any.state());
}

void show_resource(Gui& gui, const Mind::Resource& any) {
  const Box bar = add_bar(gui, any.name());
  fill_bar(bar, any.available(), 1, alarm_colour, 0.45F);
  float taken = 0;
  std::vector<std::string_view> holders;
  for (const Mind::Resource::Holding& holding : any.holdings()) {
    fill_bar(bar, taken, taken + holding.share() - 0.01F, acting_colour);
    taken += holding.share();
    holders.emplace_back(holding.demon());
  }
  caption(gui, bar, holders.empty() ? "free" : fmt::to_string(fmt::join(holders, ", ")));
}

/// Each nominee's bar is a stack of its voters' weighted votes.
void show_election(Gui& gui, const Mind::Election& any) {
  constexpr std::array colours{acting_colour, alarm_colour, calm_colour, 0xc59b2dU};
  float total = 1e-6F;
  for (std::size_t index = 0; const auto& voter : any.voters()) {
    total += voter.motivation();
    gui.text(fmt::format("{} × {:.2f}", voter.name(), voter.motivation()),
             colours.at(index++ % colours.size()));
  }
  for (int index = 0; index < any.nominees_size(); ++index) {
    const Mind::Election::Nominee& nominee = any.nominees(index);
    const Box bar = add_bar(gui, fmt::format("{} {:+}°", any.group(), std::lround(nominee.turn())));
    float sum = 0;
    for (int voter = 0; voter < std::min(nominee.votes_size(), any.voters_size()); ++voter) {
      const float fraction = nominee.votes(voter) * any.voters(voter).motivation() / total;
      fill_bar(bar, sum, sum + fraction, colours.at(voter % colours.size()));
      sum += fraction;
    }
    const bool wins = std::cmp_equal(index, any.winner());
    const char* outcome = nominee.is_barred() ? " wall" : wins ? " wins" : "";
    caption(gui, bar, fmt::format("{:.2f}{}", nominee.score(), outcome));
  }
}

void show_goods(Gui& gui, const proto::NamedDatum& any) {
  gui.wrapped_text(fmt::format("{:g} {}", any.value().number(), any.name()));
}

}  // namespace

void show_mind(const proto::Mind& mind, Gui& gui) {
  const auto show_section = [&](const char* title, const auto& items, auto show_one) {
    if (items.empty() || !ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen)) return;
    for (const auto& item : items) {
      show_one(gui, item);
    }
  };
  ImGui::Separator();
  gui.wrapped_text(fmt::format("Mind: {}{}", mind.blueprint(), mind.is_asleep() ? ", asleep" : ""));
  if (!mind.thought().empty()) gui.wrapped_text(fmt::format("“{}”", mind.thought()));
  for (const std::string& fault : mind.faults()) {
    gui.wrapped_text(fault);
  }
  show_section("Attributes", mind.attributes(), show_attribute);
  show_section("Demons", mind.demons(), show_demon);
  show_section("Resources", mind.resources(), show_resource);
  show_section("Votes", mind.elections(), show_election);
  show_section("Carries", mind.goods(), show_goods);
}

}  // namespace throng::viewer
