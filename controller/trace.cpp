#include "controller/trace.h"

#include <fcntl.h>
#include <google/protobuf/message.h>
#include <google/protobuf/util/json_util.h>
#include <nlohmann/json.hpp>

#include <array>

namespace throng::controller {
namespace {

using Json = nlohmann::ordered_json;

std::string party_named(const std::string& name) {
  return name.empty() ? "client" : name;
}

/// Null for a type that only its sender and receiver know.
Json decode(const std::string& type, const std::string& payload) {
  namespace protobuf = google::protobuf;
  constexpr std::size_t largest_shown = 1 << 16;
  const auto* descriptor = protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(type);
  if (descriptor == nullptr || payload.size() > largest_shown) return nullptr;

  const std::unique_ptr<protobuf::Message> message(
      protobuf::MessageFactory::generated_factory()->GetPrototype(descriptor)->New());
  protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string text;
  if (!message->ParseFromString(payload) ||
      !protobuf::util::MessageToJsonString(*message, &text, options).ok()) {
    return nullptr;
  }
  return Json::parse(text);
}

}  // namespace

void Trace::write_to(const Path& path, std::uint64_t keep) {
  file_.emplace(path, O_WRONLY | O_CREAT | O_APPEND);
  file_->truncate(std::min(keep, file_->size()));
}

void Trace::note(Kind kind, const std::string& from, const std::string& to, const std::string& type,
                 const std::string& payload) {
  count(from, to, type, payload.size());
  if (!file_) return;
  constexpr std::array kinds{"post", "request", "reply"};
  const Json line{{"tick", tick_},
                  {"kind", kinds[static_cast<std::size_t>(kind)]},
                  {"from", party_named(from)},
                  {"to", party_named(to)},
                  {"type", type},
                  {"bytes", payload.size()},
                  {"message", decode(type, payload)}};
  file_->write(line.dump() + "\n");
}

void Trace::count(const std::string& from, const std::string& to, const std::string& type,
                  std::size_t bytes) {
  auto entry = tallies_.find(std::tie(from, to, type));
  // Services choose the names of types, and could make up ever more.
  constexpr std::size_t most_tallies = 4096;
  if (entry == tallies_.end() && tallies_.size() >= most_tallies) return;
  if (entry == tallies_.end()) entry = tallies_.try_emplace({from, to, type}).first;
  ++entry->second.messages;
  entry->second.bytes += bytes;
}

proto::Traffic Trace::traffic() const {
  proto::Traffic traffic;
  for (const auto& [key, tally] : tallies_) {
    const auto& [from, to, type] = key;
    proto::Traffic::Flow& flow = *traffic.add_flows();
    flow.set_from(party_named(from));
    flow.set_to(party_named(to));
    flow.set_type(type);
    flow.set_messages(tally.messages);
    flow.set_bytes(tally.bytes);
  }
  return traffic;
}

}  // namespace throng::controller
