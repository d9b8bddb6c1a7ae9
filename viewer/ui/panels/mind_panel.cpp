// The part of the inspector that shows a mind.

#include <fmt/format.h>

#include "proto/mind.pb.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

using proto::Mind;

constexpr float name_width = 104;
constexpr std::uint32_t calm_colour = 0x4f9d69;
constexpr std::uint32_t alarm_colour = 0xe0623d;
constexpr std::uint32_t acting_colour = 0x4a90d9;
constexpr std::uint32_t idle_colour = 0x66707c;

class MindPanel {
 public:
  MindPanel(const Mind& mind, Gui& gui)
      : mind_(mind), gui_(gui), list_(*ImGui::GetWindowDrawList()) {}

  void show() const {
    ImGui::Separator();
    show_text(fmt::format("Mind: {}{}", mind_.blueprint(), mind_.is_asleep() ? ", asleep" : ""));
    if (!mind_.thought().empty()) show_text(fmt::format("“{}”", mind_.thought()));
    std::ranges::for_each(mind_.faults(), [&](const std::string& fault) { show_text(fault); });
    show_section("Attributes", mind_.attributes(), &MindPanel::show_attribute);
    show_section("Demons", mind_.demons(), &MindPanel::show_demon);
    show_section("Resources", mind_.resources(), &MindPanel::show_resource);
    show_section("Votes", mind_.elections(), &MindPanel::show_election);
    show_section("Carries", mind_.goods(), &MindPanel::show_goods);
  }

 private:
  /// The background rectangle of a bar.
  struct Bar {
    Box box;

    float x_at(float fraction) const {
      return box.low.x + box.size().x * std::clamp(fraction, 0.0F, 1.0F);
    }
  };

  void show_section(const char* title, const auto& items, auto show_one) const {
    if (items.empty() || !ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen)) return;
    for (const auto& item : items) {
      (this->*show_one)(item);
    }
  }

  void show_text(std::string_view words) const {
    ImGui::TextWrapped("%s", gui_.glyphs.shape(words).c_str());
  }

  Bar add_bar(std::string_view name) const {
    const Vec2 start = from_imgui(ImGui::GetCursorScreenPos());
    const Vec2 end = start + Vec2{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
    list_.PushClipRect(to_imgui(start), to_imgui(Vec2{start.x + name_width - 4, end.y}), true);
    list_.AddText(to_imgui(start), ImGui::GetColorU32(ImGuiCol_TextDisabled),
                  gui_.glyphs.shape(name).c_str());
    list_.PopClipRect();
    ImGui::Dummy(to_imgui(end - start));
    const Bar bar{{start + Vec2{name_width, 0}, end}};
    fill(bar, 0, 1, 0x2a313b);
    return bar;
  }

  void fill(const Bar& bar, float from, float to, std::uint32_t colour, float opacity = 1) const {
    list_.AddRectFilled({bar.x_at(from), bar.box.low.y}, {bar.x_at(to), bar.box.high.y},
                        to_imgui(colour_of(colour, opacity)));
  }

  void caption(const Bar& bar, std::string_view words, float from = 0) const {
    list_.PushClipRect(to_imgui(bar.box.low), to_imgui(bar.box.high), true);
    list_.AddText({bar.x_at(from) + 4, bar.box.low.y}, IM_COL32_WHITE,
                  gui_.glyphs.shape(words).c_str());
    list_.PopClipRect();
  }

  /// The band shows the attribute's tolerance, and the mark shows its value.
  void show_attribute(const Mind::Attribute& any) const {
    const auto fraction = [&](float value) {
      return (value - any.least()) / (any.most() - any.least());
    };
    const Bar bar = add_bar(any.name().substr(any.name().rfind('/') + 1));
    const bool is_pressing = std::abs(any.value() - any.optimum()) > any.tolerance();
    fill(bar, fraction(any.optimum() - any.tolerance()), fraction(any.optimum() + any.tolerance()),
         calm_colour, 0.45F);
    const float mark = std::clamp(fraction(any.value()), 0.02F, 0.98F);
    fill(bar, mark - 0.02F, mark + 0.02F, is_pressing ? alarm_colour : 0x9be3b3);
    // The number is placed so that it does not cover the mark.
    caption(bar, fmt::format("{:.2f}", any.value()), mark < 0.5F ? mark + 0.02F : 0);
  }

  void show_demon(const Mind::Demon& any) const {
    const Bar bar = add_bar(any.name());
    const std::uint32_t active_colour = any.kind() == "stress" ? alarm_colour : acting_colour;
    fill(bar, 0, any.loudness(), any.performance() > 0 ? active_colour : idle_colour);
    if (any.loudness() > 0) caption(bar, fmt::format("{:.2f} {}", any.loudness(), any.behaviour()));
    if (!any.state().empty()) show_text("  in " + any.state());
  }

  void show_resource(const Mind::Resource& any) const {
    const Bar bar = add_bar(any.name());
    fill(bar, any.available(), 1, alarm_colour, 0.45F);
    float taken = 0;
    std::vector<std::string_view> holders;
    for (const Mind::Resource::Holding& holding : any.holdings()) {
      fill(bar, taken, taken + holding.share() - 0.01F, acting_colour);
      taken += holding.share();
      holders.emplace_back(holding.demon());
    }
    caption(bar, holders.empty() ? "free" : fmt::to_string(fmt::join(holders, ", ")));
  }

  /// Each nominee's bar is a stack of its voters' weighted votes.
  void show_election(const Mind::Election& any) const {
    constexpr std::array colours{acting_colour, alarm_colour, calm_colour, 0xc59b2dU};
    float total = 1e-6F;
    for (int index = 0; index < any.voters_size(); ++index) {
      total += any.voters(index).motivation();
      ImGui::TextColored(ImColor(to_imgui(colour_of(colours.at(index % colours.size())))), "%s",
                         gui_.glyphs
                             .shape(fmt::format("{} × {:.2f}", any.voters(index).name(),
                                                any.voters(index).motivation()))
                             .c_str());
    }
    for (int index = 0; index < any.nominees_size(); ++index) {
      const Mind::Election::Nominee& nominee = any.nominees(index);
      const Bar bar = add_bar(fmt::format("{} {:+}°", any.group(), std::lround(nominee.turn())));
      float sum = 0;
      for (int voter = 0; voter < std::min(nominee.votes_size(), any.voters_size()); ++voter) {
        const float fraction = nominee.votes(voter) * any.voters(voter).motivation() / total;
        fill(bar, sum, sum + fraction, colours.at(voter % colours.size()));
        sum += fraction;
      }
      const bool wins = std::cmp_equal(index, any.winner());
      caption(bar, fmt::format("{:.2f}{}", nominee.score(),
                               nominee.is_barred() ? " wall"
                               : wins              ? " wins"
                                                   : ""));
    }
  }

  void show_goods(const proto::NamedDatum& any) const {
    show_text(fmt::format("{:g} {}", any.value().number(), any.name()));
  }

  const Mind& mind_;
  Gui& gui_;
  ImDrawList& list_;
};

}  // namespace

void show_mind(const proto::Mind& mind, Gui& gui) {
  MindPanel(mind, gui).show();
}

}  // namespace throng::viewer
