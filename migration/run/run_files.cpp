#include "migration/run/run_files.h"

#include "base/record_file.h"
#include "migration/run/crowd_state.h"
#include "migration/run/rule_state.h"
#include "migration/run/utf16_text.h"
#include "migration/stored_state.h"
#include "proto/city.pb.h"
#include "proto/message.h"
#include "proto/revisions.pb.h"

namespace throng::migration {
namespace {

void upgrade_blob(const std::string& layout, std::string* blob) {
  *blob = StoredState(layout, *blob).encode();
}

void upgrade_files(google::protobuf::RepeatedPtrField<proto::ObjectFile>& files) {
  for (proto::ObjectFile& file : files) {
    try {
      upgrade_blob("MeshBlob", file.mutable_bytes());
    } catch (const InputError&) {
      // 0.1 did not store a file's role. A text, picture or sound does not decode as a mesh.
      file.set_bytes(utf16_to_utf8(file.bytes()));
    }
  }
}

template <class Message>
void edit_payload(proto::Post& post, const auto& edit) {
  if (post.type() != proto::type_of<Message>()) return;
  auto message = proto::parse<Message>(post.payload());
  edit(message);
  post.set_payload(message.SerializeAsString());
}

void upgrade_post(proto::Post& post) {
  edit_payload<proto::ReviseKinds>(post,
                                   [](auto& kinds) { upgrade_files(*kinds.mutable_files()); });
  edit_payload<proto::ReviseMinds>(post,
                                   [](auto& minds) { upgrade_files(*minds.mutable_files()); });
  edit_payload<proto::Building>(
      post, [](auto& building) { upgrade_blob("FloorPlanBlob", building.mutable_premises()); });
  edit_payload<proto::Shafts>(
      post, [](auto& shafts) { upgrade_blob("ShaftsBlob", shafts.mutable_shafts()); });
  edit_payload<proto::CityChanged>(
      post, [](auto& changed) { upgrade_blob("CityChangeBlob", changed.mutable_change()); });
}

std::string upgrade_object_state(std::string_view bytes) {
  StoredState state("ObjectService", bytes);
  auto revision = proto::parse<proto::RunSpec>(state.read("kind revision").get<std::string>());
  upgrade_files(*revision.mutable_object_files());
  state.write("kind revision", "text", revision.SerializeAsString());
  return state.encode();
}

/// The hash by which 0.1 matched a checkpoint to its run.
std::uint64_t id_of(proto::RunSpec spec) {
  spec.clear_duration();
  spec.clear_speed();
  spec.clear_paused();
  spec.clear_threads();
  spec.clear_checkpoint_every();
  spec.clear_trace();
  spec.clear_allowed_programs();
  spec.clear_gauges();
  return hash_bytes(spec.SerializeAsString());
}

}  // namespace

void require_city_of_0_1(const Path& city_file) try {
  read_single_record(city_file, city_format);
} catch (const InputError& error) {
  throw InputError("{}. Restore that file, or resume the run with Throng 0.1 to compile it again",
                   error.what());
}

void upgrade_from_0_1(proto::RunSpec& spec) {
  spec.set_id(id_of(spec));
  if (!spec.timetable().empty())
    spec.set_timetable(
        compress(StoredState("TimetableBlob", decompress(spec.timetable())).encode()));
  for (proto::Building& building : *spec.mutable_buildings()) {
    upgrade_blob("FloorPlanBlob", building.mutable_premises());
  }
  upgrade_files(*spec.mutable_object_files());
  upgrade_files(*spec.mutable_mind_files());
}

void upgrade_from_0_1(proto::JournalEntry& entry) {
  if (entry.has_command()) upgrade_post(*entry.mutable_command());
}

void upgrade_from_0_1(proto::Checkpoint& checkpoint, const proto::RunSpec& spec,
                      const Path& city_file) try {
  std::ranges::for_each(*checkpoint.mutable_mail(), upgrade_post);
  // The state of a user's own service is theirs, and stays as it is.
  const std::map<std::string, std::function<std::string(std::string_view)>> converters{
      {"CITY", [](auto bytes) { return StoredState("CityService", bytes).encode(); }},
      {"CROWD", [&](auto bytes) { return upgrade_crowd_state(bytes, spec, city_file); }},
      {"RBBS", upgrade_rule_state},
      {"SMART OBJECT", upgrade_object_state}};
  for (proto::Snapshot& snapshot : *checkpoint.mutable_snapshots()) {
    if (const auto converter = converters.find(snapshot.service()); converter != converters.end())
      snapshot.set_state(compress(converter->second(decompress(snapshot.state()))));
  }
} catch (const Json::exception& error) {
  throw InputError("is inconsistent ({})", error.what());
}

}  // namespace throng::migration
