#include "proto/schemas.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>

#include "proto/frames.pb.h"
#include "proto/rbbs.pb.h"
#include "proto/revisions.pb.h"
#include "proto/watching.pb.h"

namespace throng::proto {
namespace {

namespace protobuf = google::protobuf;

void add_after_its_imports(const protobuf::FileDescriptor* file,
                           std::vector<const protobuf::FileDescriptor*>& files) {
  if (std::ranges::count(files, file) > 0) return;
  for (int index = 0; index < file->dependency_count(); ++index) {
    add_after_its_imports(file->dependency(index), files);
  }
  files.push_back(file);
}

}  // namespace

std::optional<std::string> as_json(const std::string& type, const std::string& payload) {
  const auto* descriptor = protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(type);
  if (descriptor == nullptr) return std::nullopt;
  const std::unique_ptr<protobuf::Message> message(
      protobuf::MessageFactory::generated_factory()->GetPrototype(descriptor)->New());
  protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string text;
  const bool is_valid = message->ParseFromString(payload) &&
                        protobuf::util::MessageToJsonString(*message, &text, options).ok();
  return is_valid ? std::optional(text) : std::nullopt;
}

Schemas wire_schemas() {
  std::vector<const protobuf::FileDescriptor*> files;
  for (const auto* message : {Answer::descriptor(), Frame::descriptor(), Interests::descriptor(),
                              ReviseMinds::descriptor()}) {
    add_after_its_imports(message->file(), files);
  }
  Schemas schemas;
  for (const protobuf::FileDescriptor* file : files) {
    protobuf::FileDescriptorProto description;
    file->CopyTo(&description);
    schemas.add_files(description.SerializeAsString());
  }
  return schemas;
}

}  // namespace throng::proto
