#include "proto/transport/discovery.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <map>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "proto/frames.pb.h"
#include "proto/storage/run_files.h"
#include "proto/transport/run_lock.h"

namespace throng::proto {
namespace {

Path runtime_directory() {
  // XDG_RUNTIME_DIR is not used, because it can differ between two terminals of one user.
  const char* configured = secure_getenv("THRONG_RUNTIME_DIR");
  const Path path = configured != nullptr ? std::filesystem::absolute(configured)
                                          : Path(fmt::format("/tmp/throng-{}", getuid()));
  mkdir(path.c_str(), S_IRWXU);
  struct stat status{};
  const bool is_private = lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                          status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
  if (!is_private) {
    throw Failure(
        "{}: must be a directory that only you can enter; remove it, or set THRONG_RUNTIME_DIR",
        path.string());
  }
  return path;
}

/// These names sort by time of creation.
std::string unique_name() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return fmt::format("{:016}-{}",
                     std::chrono::duration_cast<std::chrono::microseconds>(now).count(), getpid());
}

void remove_cluster_files(const Path& announcement, const std::string& endpoint) {
  std::error_code ignored;
  const Path socket = endpoint.starts_with(ipc_scheme) ? endpoint.substr(ipc_scheme.size()) : "";
  if (socket.parent_path() == announcement.parent_path()) {
    remove_stale_socket(endpoint);
    remove_stale_socket(frame_endpoint_for(endpoint));
  }
  std::filesystem::remove(announcement, ignored);
}

/// Returns the clusters' endpoints, oldest first. Also removes the files of killed clusters.
std::map<Path, std::string> running_clusters() {
  std::map<Path, std::string> running;
  for (const auto& entry : std::filesystem::directory_iterator(runtime_directory())) {
    if (entry.path().extension() != ".cluster") continue;
    try {
      File file(entry.path(), O_RDONLY);
      std::string endpoint = file.read(file.size());
      if (file.try_lock()) {
        remove_cluster_files(entry.path(), endpoint);
      } else {
        running[entry.path()] = std::move(endpoint);
      }
    } catch (const InputError&) {
      continue;  // The cluster ended during the scan.
    }
  }
  return running;
}

}  // namespace

std::string private_endpoint() {
  return std::string(ipc_scheme) + (runtime_directory() / (unique_name() + ".socket")).string();
}

std::string frame_endpoint_for(const std::string& controller) {
  if (controller.starts_with(ipc_scheme)) return controller + ".frames";
  return fmt::format("tcp://{}:{}", host_of(controller), port_of(controller) + 1);
}

Address frame_address(const FrameChannel& channel, const Address& controller) {
  if (channel.server_key().empty()) return {channel.endpoint()};
  if (!controller.key)
    throw InputError("the world runs on another machine, so watching it needs --key");
  Address address{channel.endpoint(), controller.key};
  address.key->server_key = channel.server_key();
  if (host_of(address.endpoint) == "0.0.0.0")
    address.endpoint = with_host(address.endpoint, host_of(controller.endpoint));
  return address;
}

void Announcement::check_is_free(const std::string& endpoint) {
  for (const auto& [path, taken] : running_clusters()) {
    if (taken == endpoint) throw InputError("another cluster is listening on {}", endpoint);
  }
}

Announcement::Announcement(const std::string& endpoint)
    : endpoint_(endpoint),
      path_(runtime_directory() / (unique_name() + ".cluster")),
      file_(path_.string() + ".part", O_WRONLY | O_CREAT | O_EXCL) {
  file_.write(endpoint);
  file_.try_lock();
  std::filesystem::rename(file_.path(), path_);
}

Announcement::~Announcement() {
  remove_cluster_files(path_, endpoint_);
}

bool is_running_in(const Path& directory) {
  const RunFiles files{directory};
  while (std::filesystem::exists(files.spec()) && is_locked_by_a_run(directory)) {
    if (std::filesystem::exists(files.cluster())) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return false;
}

Address find_address(const std::string& connect, const Path& key_file) {
  const auto load_key = [](const Path& file) {
    return file.empty() ? std::nullopt : std::optional(read_key(file));
  };
  if (connect.find("://") != std::string::npos) {
    const char* default_key_file =
        connect.starts_with(tcp_scheme) ? secure_getenv("THRONG_KEY") : nullptr;
    return {connect, load_key(key_file.empty() && default_key_file != nullptr ? default_key_file
                                                                              : key_file)};
  }
  if (connect.empty() && !key_file.empty())
    throw InputError("--key needs --connect, with an endpoint or a run directory");
  if (connect.empty()) {
    const auto running = running_clusters();
    if (running.empty())
      throw Failure("no cluster of yours is running; start one with `throng run`");
    return {running.rbegin()->second};
  }
  const RunFiles files{connect};
  if (!std::filesystem::exists(files.spec())) {
    throw InputError("{}: is neither a run directory nor an endpoint such as ipc:///path", connect);
  }
  // A run that is being restored has only its address, and waits for its services to come there.
  const Path file =
      std::filesystem::exists(files.cluster()) ? files.cluster() : files.cluster_address();
  if (!is_locked_by_a_run(files.directory) || !std::filesystem::exists(file))
    throw Failure("{}: nothing runs there; that run has ended, or has not started yet", connect);
  const auto cluster = nlohmann::json::parse(read_file(file), nullptr, false);
  const char* field = key_file.empty() ? "endpoint" : "secured_endpoint";
  if (!cluster.contains(field) || !cluster[field].is_string())
    throw InputError("{}: holds no {}", file.string(), underscores_to_spaces(field));
  const auto endpoint = cluster[field].get<std::string>();
  return {host_of(endpoint) == "0.0.0.0" ? with_host(endpoint, "127.0.0.1") : endpoint,
          load_key(key_file)};
}

}  // namespace throng::proto
