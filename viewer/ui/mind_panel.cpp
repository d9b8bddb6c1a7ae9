// The part of the inspector that shows a mind.

#include <fmt/format.h>

#include "proto/mind.pb.h"
#include "viewer/ui/panels.h"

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
    write(fmt::format("Mind: {}{}", mind_.blueprint(), mind_.is_asleep() ? ", asleep" : ""));
    if (!mind_.thought().empty()) write(fmt::format("“{}”", mind_.thought()));
    std::ranges::for_each(mind_.faults(), [&](const std::string& fault) { write(fault); });
    section("Attributes", mind_.attributes(), &MindPanel::attribute);
    section("Demons", mind_.demons(), &MindPanel::demon);
    section("Resources", mind_.resources(), &MindPanel::resource);
    section("Votes", mind_.elections(), &MindPanel::election);
    section("Carries", mind_.goods(), &MindPanel::goods);
  }

 private:
  /// The background rectangle of a bar.
  struct Track {
    Box box;

    float x_at(float share) const {
      return box.low.x + box.size().x * std::clamp(share, 0.0F, 1.0F);
    }
  };

  void section(const char* title, const auto& items, auto show_one) const {
    if (items.empty() || !ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen)) return;
    for (const auto& item : items) {
      (this->*show_one)(item);
    }
  }

  void write(std::string_view words) const {
    ImGui::TextWrapped("%s", gui_.lettering.show(words).c_str());
  }

  Track track(std::string_view name) const {
    const Vec2 start = from_imgui(ImGui::GetCursorScreenPos());
    const Vec2 end = start + Vec2{ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight()};
    list_.PushClipRect(to_imgui(start), to_imgui(Vec2{start.x + name_width - 4, end.y}), true);
    list_.AddText(to_imgui(start), ImGui::GetColorU32(ImGuiCol_TextDisabled),
                  gui_.lettering.show(name).c_str());
    list_.PopClipRect();
    ImGui::Dummy(to_imgui(end - start));
    const Track made{{start + Vec2{name_width, 0}, end}};
    fill(made, 0, 1, 0x2a313b);
    return made;
  }

  void fill(const Track& on, float from, float to, std::uint32_t colour, float opacity = 1) const {
    list_.AddRectFilled({on.x_at(from), on.box.low.y}, {on.x_at(to), on.box.high.y},
                        to_imgui(colour_of(colour, opacity)));
  }

  void caption(const Track& on, std::string_view words, float from = 0) const {
    list_.PushClipRect(to_imgui(on.box.low), to_imgui(on.box.high), true);
    list_.AddText({on.x_at(from) + 4, on.box.low.y}, IM_COL32_WHITE,
                  gui_.lettering.show(words).c_str());
    list_.PopClipRect();
  }

  /// The band shows the attribute's tolerance, and the mark shows its value.
  void attribute(const Mind::Attribute& any) const {
    const auto share = [&](float value) {
      return (value - any.least()) / (any.most() - any.least());
    };
    const Track on = track(any.name().substr(any.name().rfind('/') + 1));
    const bool is_pressing = std::abs(any.value() - any.optimum()) > any.tolerance();
    fill(on, share(any.optimum() - any.tolerance()), share(any.optimum() + any.tolerance()),
         calm_colour, 0.45F);
    const float mark = std::clamp(share(any.value()), 0.02F, 0.98F);
    fill(on, mark - 0.02F, mark + 0.02F, is_pressing ? alarm_colour : 0x9be3b3);
    // The number is placed so that it does not cover the mark.
    caption(on, fmt::format("{:.2f}", any.value()), mark < 0.5F ? mark + 0.02F : 0);
  }

  void demon(const Mind::Demon& any) const {
    const Track on = track(any.name());
    const std::uint32_t lit = any.kind() == "stress" ? alarm_colour : acting_colour;
    fill(on, 0, any.loudness(), any.performance() > 0 ? lit : idle_colour);
    if (any.loudness() > 0) caption(on, fmt::format("{:.2f} {}", any.loudness(), any.behaviour()));
    if (!any.state().empty()) write("  in " + any.state());
  }

  void resource(const Mind::Resource& any) const {
    const Track on = track(any.name());
    fill(on, any.available(), 1, alarm_colour, 0.45F);
    float taken = 0;
    std::vector<std::string_view> holders;
    for (const Mind::Resource::Holding& holding : any.holdings()) {
      fill(on, taken, taken + holding.share() - 0.01F, acting_colour);
      taken += holding.share();
      holders.emplace_back(holding.demon());
    }
    caption(on, holders.empty() ? "free" : fmt::to_string(fmt::join(holders, ", ")));
  }

  /// Each nominee's bar is a stack of its voters' weighted votes.
  void election(const Mind::Election& any) const {
    constexpr std::array colours{acting_colour, alarm_colour, calm_colour, 0xc59b2dU};
    float total = 1e-6F;
    for (int index = 0; index < any.voters_size(); ++index) {
      total += any.voters(index).motivation();
      ImGui::TextColored(ImColor(to_imgui(colour_of(colours.at(index % colours.size())))), "%s",
                         gui_.lettering
                             .show(fmt::format("{} × {:.2f}", any.voters(index).name(),
                                               any.voters(index).motivation()))
                             .c_str());
    }
    for (int index = 0; index < any.nominees_size(); ++index) {
      const Mind::Election::Nominee& nominee = any.nominees(index);
      const Track on = track(fmt::format("{} {:+}°", any.group(), std::lround(nominee.turn())));
      float sum = 0;
      for (int voter = 0; voter < std::min(nominee.votes_size(), any.voters_size()); ++voter) {
        const float share = nominee.votes(voter) * any.voters(voter).motivation() / total;
        fill(on, sum, sum + share, colours.at(voter % colours.size()));
        sum += share;
      }
      const bool wins = std::cmp_equal(index, any.winner());
      caption(on, fmt::format("{:.2f}{}", nominee.score(),
                              nominee.is_barred() ? " wall"
                              : wins              ? " wins"
                                                  : ""));
    }
  }

  void goods(const proto::NamedDatum& any) const {
    write(fmt::format("{:g} {}", any.value().number(), any.name()));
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
