#include "controller/run_log.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/archive.h"
#include "base/bytes.h"
#include "proto/message.h"

namespace throng::controller {
namespace {

using Json = nlohmann::ordered_json;

File lock(const Path& directory) {
  File file(directory, O_RDONLY);
  if (!file.try_lock()) throw InputError("{}: a cluster is running there", directory.string());
  return file;
}

proto::Checkpoint read_checkpoint(const Path& path) {
  if (!std::filesystem::exists(path)) return {};
  return proto::parse<proto::Checkpoint>(
      decompress(read_sole_record(path, proto::checkpoint_format)));
}

std::uint64_t hash_of(const proto::Checkpoint& state) {
  ArchiveWriter parts;
  parts.write(state.tick());
  for (const proto::Snapshot& snapshot : state.snapshots()) {
    parts.write(std::tuple{snapshot.service(), snapshot.state_hash()});
  }
  for (const proto::Post& post : state.mail()) {
    parts.write(std::tuple{post.sender(), post.tick(), post.type(), post.payload()});
  }
  return hash_bytes(parts.take());
}

}  // namespace

RunLog::RunLog(const Path& directory)
    : files_{std::filesystem::absolute(directory)},
      lock_(lock(directory)),
      spec_(proto::parse<proto::RunSpec>(read_sole_record(files_.spec(), proto::spec_format))),
      start_(read_checkpoint(files_.checkpoint())) {
  std::filesystem::remove(files_.cluster());
  if (!std::filesystem::exists(files_.journal())) return;
  RecordReader reader(files_.journal(), proto::journal_format);
  while (const auto record = reader.next()) {
    earlier_commands_.push_back(proto::parse<proto::Post>(*record));
  }
  journal_size_ = reader.position();
}

RunLog::~RunLog() {
  std::error_code ignored;
  std::filesystem::remove(files_.cluster(), ignored);
}

void RunLog::begin_writing() {
  journal_.emplace(files_.journal(), proto::journal_format, journal_size_);
  events_.emplace(files_.events(), proto::events_format, start_.events_size());
  std::filesystem::remove(files_.summary());
  add_events({});
}

void RunLog::journal(const proto::Post& command) {
  journal_->append(command.SerializeAsString());
  journal_->sync();
}

void RunLog::add_events(std::vector<proto::Event> events) {
  std::move(events.begin(), events.end(), std::back_inserter(unwritten_events_));
  if (unwritten_events_.empty() || !events_) return;
  proto::EventBatch batch;
  for (proto::Event& event : std::exchange(unwritten_events_, {})) {
    *batch.add_events() = std::move(event);
  }
  events_->append(batch.SerializeAsString());
}

void RunLog::write_checkpoint(proto::Checkpoint checkpoint) {
  checkpoint.set_events_size(events_->sync());
  write_sole_record(files_.checkpoint(), proto::checkpoint_format,
                    compress(checkpoint.SerializeAsString()));
}

void RunLog::write_cluster(const std::string& endpoint,
                           const std::map<std::string, proto::Register>& services) const {
  Json cluster{{"endpoint", endpoint}, {"pids", {{"controller", getpid()}}}};
  for (const auto& [name, service] : services) {
    if (!service.process().empty()) cluster["pids"][service.process()] = service.pid();
  }
  write_file_atomically(files_.cluster(), cluster.dump(2) + "\n");
}

void RunLog::write_summary(const proto::Checkpoint& state) {
  events_->sync();
  Json summary{{"ticks", state.tick()}, {"seed", spec_.seed()}};
  for (const proto::Snapshot& snapshot : state.snapshots()) {
    for (const proto::Snapshot::Total& total : snapshot.totals()) {
      summary[total.name()] = total.value();
    }
  }
  summary["people_by_rank"] = Json::array({summary["people"]});
  summary["state_hash"] = format_hash(hash_of(state));
  write_file_atomically(files_.summary(), summary.dump(2) + "\n");
}

}  // namespace throng::controller
