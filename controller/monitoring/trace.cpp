#include "controller/monitoring/trace.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>

#include <array>

#include "proto/schemas.h"

namespace throng::controller {
namespace {

using Json = nlohmann::ordered_json;

std::string peer_label(const std::string& name) {
  return name.empty() ? "client" : name;
}

}  // namespace

void Trace::write_to(const Path& path, std::uint64_t keep) {
  file_.emplace(path, O_WRONLY | O_CREAT | O_APPEND);
  file_->truncate(std::min(keep, file_->size()));
}

void Trace::record(Kind kind, const std::string& from, const std::string& to,
                   const std::string& type, const std::string& payload) {
  count(from, to, type, payload.size());
  constexpr std::array kinds{"post", "request", "reply"};
  constexpr std::size_t max_logged_payload_bytes = 1 << 16;
  event_buffer_.add_message([&] {
    proto::Bulletin::Message message;
    message.set_tick(tick_);
    message.set_kind(kinds[static_cast<std::size_t>(kind)]);
    message.set_from(peer_label(from));
    message.set_to(peer_label(to));
    message.set_type(type);
    message.set_bytes(payload.size());
    if (payload.size() <= max_logged_payload_bytes) message.set_payload(payload);
    return message;
  });
  if (!file_) return;
  const auto decoded =
      payload.size() <= max_logged_payload_bytes ? proto::as_json(type, payload) : std::nullopt;
  const Json line{{"tick", tick_},
                  {"kind", kinds[static_cast<std::size_t>(kind)]},
                  {"from", peer_label(from)},
                  {"to", peer_label(to)},
                  {"type", type},
                  {"bytes", payload.size()},
                  {"message", decoded ? Json::parse(*decoded) : Json()}};
  file_->write(line.dump() + "\n");
}

void Trace::count(const std::string& from, const std::string& to, const std::string& type,
                  std::size_t bytes) {
  auto entry = flows_.find(std::tie(from, to, type));
  // Services choose their own type names, so the number of flows needs a limit.
  constexpr std::size_t max_flows = 4096;
  if (entry == flows_.end() && flows_.size() >= max_flows) return;
  if (entry == flows_.end()) entry = flows_.try_emplace({from, to, type}).first;
  entry->second.set_messages(entry->second.messages() + 1);
  entry->second.set_bytes(entry->second.bytes() + bytes);
}

void Trace::add_costs(const std::map<std::string, proto::GrantDone>& results, Tick ticks) {
  constexpr int max_phases = 32;
  if (ticks == 0) return;
  ticks_run_ += ticks;
  for (const auto& [service, result] : results) {
    auto& phases = *costs_[service].mutable_costs();
    for (const proto::Cost& cost : result.costs()) {
      const auto known = std::ranges::find(phases, cost.phase(), &proto::Cost::phase);
      if (known != phases.end()) {
        known->set_seconds(known->seconds() + cost.seconds());
      } else if (phases.size() < max_phases) {
        *phases.Add() = cost;
      }
    }
  }
}

proto::Traffic Trace::traffic() const {
  proto::Traffic traffic;
  traffic.set_ticks_run(ticks_run_);
  traffic.set_epoch(event_buffer_.epoch());
  for (const auto& [service, costs] : costs_) {
    proto::Traffic::Health& health = *traffic.add_health() = costs;
    health.set_service(service);
    health.set_state("gone");
  }
  for (const auto& [key, totals] : flows_) {
    const auto& [from, to, type] = key;
    proto::Traffic::Flow& flow = *traffic.add_flows() = totals;
    flow.set_from(peer_label(from));
    flow.set_to(peer_label(to));
    flow.set_type(type);
  }
  return traffic;
}

}  // namespace throng::controller
