// A diagram of the services around the controller, and of the messages between them.

#include <fmt/core.h>

#include <bit>

#include "base/text.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

using WallClock = std::chrono::steady_clock;

constexpr Vec2 diagram_size{420, 230};
constexpr Rgb outgoing_colour = 0x6ec1ff;
constexpr Rgb incoming_colour = 0xffc857;
constexpr Rgb frame_colour = 0x7be495;

/// Draws moving dots along a line. Their number grows with the logarithm of `rate`.
void draw_flow(const Segment& line, std::uint64_t rate, Rgb colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 aside = right_of(line.direction()) * 3;
  list.AddLine(to_imgui(line.from + aside), to_imgui(line.to + aside),
               to_imgui(colour_of(colour, 0.3F)));
  const int dots = std::min(static_cast<int>(std::bit_width(rate)), 12);
  for (int dot = 0; dot < dots; ++dot) {
    const auto along =
        static_cast<float>(std::fmod(0.5 * ImGui::GetTime() + static_cast<double>(dot) / dots, 1));
    list.AddCircleFilled(to_imgui(line.at(along) + aside), 2.5F, to_imgui(colour_of(colour)), 6);
  }
}

void draw_node(Vec2 middle, const std::string& name, const std::string& detail) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 name_size = from_imgui(ImGui::CalcTextSize(name.c_str()));
  const Vec2 detail_size = from_imgui(ImGui::CalcTextSize(detail.c_str()));
  const Vec2 half{std::max(name_size.x, detail_size.x) / 2 + 7, name_size.y + 3};
  list.AddRectFilled(to_imgui(middle - half), to_imgui(middle + half),
                     to_imgui(colour_of(0x34435a)), 5);
  list.AddText(to_imgui(middle - Vec2{name_size.x / 2, name_size.y}), IM_COL32_WHITE, name.c_str());
  list.AddText(to_imgui(middle - Vec2{detail_size.x / 2, 0}),
               ImGui::GetColorU32(ImGuiCol_TextDisabled), detail.c_str());
}

std::uint64_t sum_of(const MessageCounts& counts, std::string MessageCounts::Flow::* end,
                     const std::string& service_name) {
  std::uint64_t sum = 0;
  for (const MessageCounts::Flow& flow : counts.flows) {
    if (service_name.empty() || flow.*end == service_name) sum += flow.messages;
  }
  return sum;
}

}  // namespace

void ClusterPanel::update_rates(const MessageCounts& counts) {
  const WallClock::time_point now = WallClock::now();
  const double seconds = counted_at_ ? Seconds(now - *counted_at_).count() : 0;
  const auto rate_of = [&](MessageCounts::Flow flow, const MessageCounts::Flow& earlier) {
    // A count can fall, because counts restart with a new cluster.
    const auto per_second = [&](std::uint64_t count, std::uint64_t before) -> std::uint64_t {
      return seconds > 0 && count > before
                 ? std::llround(static_cast<double>(count - before) / seconds)
                 : 0;
    };
    flow.messages = per_second(flow.messages, earlier.messages);
    flow.bytes = per_second(flow.bytes, earlier.bytes);
    return flow;
  };
  rates_ = {.services = counts.services, .frames = rate_of(counts.frames, totals_.frames)};
  for (const MessageCounts::Flow& flow : counts.flows) {
    const auto earlier = std::ranges::find_if(totals_.flows, [&](const MessageCounts::Flow& other) {
      return std::tie(other.from, other.to, other.type) == std::tie(flow.from, flow.to, flow.type);
    });
    rates_.flows.push_back(
        rate_of(flow, earlier == totals_.flows.end() ? MessageCounts::Flow() : *earlier));
  }
  totals_ = counts;
  counted_at_ = now;
}

void ClusterPanel::draw_diagram(Gui& gui) const {
  const Vec2 hub = from_imgui(ImGui::GetCursorScreenPos()) + diagram_size / 2;
  std::vector<MessageCounts::Service> services = rates_.services;
  // Frames come from `world`, so its services are placed next to the clients.
  std::ranges::stable_sort(services, {},
                           [](const auto& service) { return service.process == "world"; });
  services.push_back({"client"});
  const auto position_of = [&](std::size_t index) {
    const Vec2 out = direction_at(pi / 2 + 2 * pi * static_cast<float>(index + 1) /
                                               static_cast<float>(services.size()));
    return hub + Vec2{out.x * (diagram_size.x / 2 - 55), out.y * (diagram_size.y / 2 - 20)};
  };
  if (services.size() > 1)
    draw_flow({position_of(services.size() - 2), position_of(services.size() - 1)},
              rates_.frames.messages, frame_colour);
  for (std::size_t index = 0; index < services.size(); ++index) {
    const std::uint64_t sent = sum_of(rates_, &MessageCounts::Flow::from, services[index].name);
    const std::uint64_t received = sum_of(rates_, &MessageCounts::Flow::to, services[index].name);
    draw_flow({position_of(index), hub}, sent, incoming_colour);
    draw_flow({hub, position_of(index)}, received, outgoing_colour);
    draw_node(position_of(index),
              index + 1 == services.size() ? "clients" : gui.glyphs.shape(services[index].name),
              fmt::format("{} in, {} out", received, sent));
  }
  draw_node(hub, "controller",
            fmt::format("{} a second", sum_of(rates_, &MessageCounts::Flow::from, "")));
  ImGui::Dummy(to_imgui(diagram_size));
}

void ClusterPanel::show(Session& session, Gui& gui) {
  constexpr std::size_t max_rows = 7;
  if (!session.overlays[Overlay::cluster]) {
    counted_at_.reset();
    return;
  }
  begin_panel("cluster", {0, 0.6F}, {}, diagram_size.x + 20, false);
  if (ClusterClient* cluster = session.feed.cluster()) {
    if (!asked_at_ || WallClock::now() - *asked_at_ > Seconds(1)) {
      asked_at_ = WallClock::now();
      cluster->request_message_counts(
          session.if_alive([this](const MessageCounts& counts) { update_rates(counts); }));
    }
    draw_diagram(gui);
    ImGui::TextColored(ImColor(to_imgui(colour_of(frame_colour))), "%s",
                       fmt::format("{} a second to this viewer, {} kB",
                                   format_count(rates_.frames.messages, "frame", "frames"),
                                   rates_.frames.bytes / 1000)
                           .c_str());
    // The controller's own messages are left out, because its grants would fill the list.
    std::vector<MessageCounts::Flow> flows = rates_.flows;
    std::erase_if(flows, [](const auto& flow) {
      return flow.messages == 0 || flow.from == "controller" || flow.to == "controller";
    });
    std::ranges::stable_sort(flows, std::greater(), &MessageCounts::Flow::bytes);
    for (const MessageCounts::Flow& flow :
         std::span(flows).first(std::min(flows.size(), max_rows))) {
      ImGui::TextUnformatted(gui.glyphs.shape(fmt::format("{} → {}", flow.from, flow.to)).c_str());
      ImGui::SameLine(170);
      ImGui::TextDisabled("%s", gui.glyphs
                                    .shape(fmt::format("{} {}, {:.1f} kB", flow.messages,
                                                       flow.type.substr(flow.type.rfind('.') + 1),
                                                       static_cast<double>(flow.bytes) / 1000))
                                    .c_str());
    }
  } else {
    ImGui::TextUnformatted("A recording has no cluster.");
  }
  ImGui::End();
}

}  // namespace throng::viewer
