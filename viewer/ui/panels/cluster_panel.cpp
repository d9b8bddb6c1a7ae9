#include <fmt/core.h>

#include <bit>

#include "base/text.h"
#include "viewer/ui/panels/panels.h"

namespace throng::viewer {
namespace {

constexpr Vec2 diagram_size{420, 230};
constexpr Rgb outgoing_colour = 0x6ec1ff;
constexpr Rgb incoming_colour = 0xffc857;
constexpr Rgb frame_colour = 0x7be495;

/// Draws moving dots along a line. Their number grows with the logarithm of `rate`.
void draw_flow(const Segment& line, std::uint64_t rate, Rgb colour) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 aside = right_of(line.direction()) * 3;
  list.AddLine(line.from + aside, line.to + aside, imgui_colour(colour, 0.3F));
  const int dots = std::min(static_cast<int>(std::bit_width(rate)), 12);
  for (int dot = 0; dot < dots; ++dot) {
    const auto along =
        static_cast<float>(std::fmod(0.5 * ImGui::GetTime() + static_cast<double>(dot) / dots, 1));
    list.AddCircleFilled(line.at(along) + aside, 2.5F, imgui_colour(colour), 6);
  }
}

void draw_node(Vec2 middle, const std::string& name, const std::string& detail) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec2 name_size = ImGui::CalcTextSize(name.c_str());
  const Vec2 detail_size = ImGui::CalcTextSize(detail.c_str());
  const Vec2 half{std::max(name_size.x, detail_size.x) / 2 + 7, name_size.y + 3};
  list.AddRectFilled(middle - half, middle + half, imgui_colour(0x34435a), 5);
  list.AddText(middle - Vec2{name_size.x / 2, name_size.y}, IM_COL32_WHITE, name.c_str());
  list.AddText(middle - Vec2{detail_size.x / 2, 0}, ImGui::GetColorU32(ImGuiCol_TextDisabled),
               detail.c_str());
}

}  // namespace

void ClusterPanel::update_rates(const proto::Traffic& traffic, MessageCount frames) {
  const WallClock::time_point now = WallClock::now();
  const double seconds = Seconds(now - std::exchange(counted_at_, now).value_or(now)).count();
  // A count can fall, because counts restart with a new cluster.
  const auto per_second = [&](std::uint64_t count, std::uint64_t before) -> std::uint64_t {
    if (seconds <= 0 || count <= before) return 0;
    return std::llround(static_cast<double>(count - before) / seconds);
  };
  const auto rate_of = [&](MessageCount total, MessageCount before) -> MessageCount {
    return {per_second(total.messages, before.messages), per_second(total.bytes, before.bytes)};
  };
  frames_ = {.total = frames, .rate = rate_of(frames, frames_.total)};
  const auto key_of = [](const Flow& flow) { return std::tie(flow.from, flow.to, flow.type); };
  const std::vector<Flow> earlier = std::exchange(flows_, {});
  for (const proto::Traffic::Flow& wire : traffic.flows()) {
    Flow flow{wire.from(), wire.to(), wire.type(), {wire.messages(), wire.bytes()}};
    const Flow* before = find_by(earlier, key_of, key_of(flow));
    flow.rate = rate_of(flow.total, before != nullptr ? before->total : MessageCount());
    flows_.push_back(std::move(flow));
  }
  // Frames come from `world`, so its services are placed next to the clients.
  services_.clear();
  for (const bool is_in_world : {false, true}) {
    for (const proto::Register& service : traffic.services()) {
      if ((service.process() == "world") == is_in_world) services_.push_back(service.service());
    }
  }
  services_.emplace_back("client");
}

void ClusterPanel::draw_diagram(Gui& gui) const {
  const Vec2 hub = ImGui::GetCursorScreenPos() + diagram_size / 2;
  // An empty name matches every service.
  const auto sum_of = [&](std::string Flow::* end, const std::string& name) {
    std::uint64_t sum = 0;
    for (const Flow& flow : flows_) {
      if (name.empty() || flow.*end == name) sum += flow.rate.messages;
    }
    return sum;
  };
  const auto position_of = [&](std::size_t index) {
    const Vec2 out = direction_at(pi / 2 + 2 * pi * static_cast<float>(index + 1) /
                                               static_cast<float>(services_.size()));
    return hub + Vec2{out.x * (diagram_size.x / 2 - 55), out.y * (diagram_size.y / 2 - 20)};
  };
  if (services_.size() > 1)
    draw_flow({position_of(services_.size() - 2), position_of(services_.size() - 1)},
              frames_.rate.messages, frame_colour);
  for (std::size_t index = 0; index < services_.size(); ++index) {
    const std::uint64_t sent = sum_of(&Flow::from, services_[index]);
    const std::uint64_t received = sum_of(&Flow::to, services_[index]);
    draw_flow({position_of(index), hub}, sent, incoming_colour);
    draw_flow({hub, position_of(index)}, received, outgoing_colour);
    const std::string name = index + 1 == services_.size() ? "clients" : services_[index];
    draw_node(position_of(index), gui.glyphs.shape(name),
              fmt::format("{} in, {} out", received, sent));
  }
  draw_node(hub, "controller", fmt::format("{} a second", sum_of(&Flow::from, "")));
  ImGui::Dummy(diagram_size);
}

void ClusterPanel::show(Session& session, Gui& gui) {
  constexpr std::size_t max_rows = 7;
  if (!session.overlays[Overlay::cluster]) return counted_at_.reset();
  begin_panel("cluster", {0, 0.6F}, {}, diagram_size.x + 20, false);
  ClusterClient* cluster = session.feed.cluster();
  if (cluster == nullptr) {
    ImGui::TextUnformatted("A recording has no cluster.");
    return ImGui::End();
  }
  if (!asked_at_ || WallClock::now() - *asked_at_ > Seconds(1)) {
    asked_at_ = WallClock::now();
    cluster->request_traffic(session.if_alive([this, cluster](const proto::Traffic& traffic) {
      update_rates(traffic, cluster->frames_received());
    }));
  }
  draw_diagram(gui);
  const std::string frames = format_count(frames_.rate.messages, "frame", "frames");
  gui.text(fmt::format("{} a second to this viewer, {} kB", frames, frames_.rate.bytes / 1000),
           frame_colour);
  // The controller's own messages are left out, because its grants would fill the list.
  std::vector<Flow> flows = flows_;
  std::erase_if(flows, [](const Flow& flow) {
    return flow.rate.messages == 0 || flow.from == "controller" || flow.to == "controller";
  });
  std::ranges::stable_sort(flows, std::greater(), [](const Flow& flow) { return flow.rate.bytes; });
  for (const auto& [from, to, type, total, rate] :
       std::span(flows).first(std::min(flows.size(), max_rows))) {
    gui.text(fmt::format("{} → {}", from, to));
    ImGui::SameLine(170);
    gui.dim_text(fmt::format("{} {}, {:.1f} kB", rate.messages, type.substr(type.rfind('.') + 1),
                             static_cast<double>(rate.bytes) / 1000));
  }
  ImGui::End();
}

}  // namespace throng::viewer
