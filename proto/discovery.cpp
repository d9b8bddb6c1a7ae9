#include "proto/discovery.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <map>

#include "base/error.h"
#include "proto/run_files.h"

namespace throng::proto {
namespace {

constexpr std::string_view ipc_scheme = "ipc://";

Path runtime_directory() {
  // Not XDG_RUNTIME_DIR, which two terminals of one user need not agree on.
  const char* chosen = secure_getenv("THRONG_RUNTIME_DIR");
  const Path path = chosen != nullptr ? std::filesystem::absolute(chosen)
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

/// Names that sort by age.
std::string unique_name() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return fmt::format("{:016}-{}",
                     std::chrono::duration_cast<std::chrono::microseconds>(now).count(), getpid());
}

void remove_traces(const Path& announcement, const std::string& endpoint) {
  std::error_code ignored;
  const Path socket = endpoint.starts_with(ipc_scheme) ? endpoint.substr(ipc_scheme.size()) : "";
  if (socket.parent_path() == announcement.parent_path()) {
    remove_socket_file(endpoint);
    remove_socket_file(frame_endpoint_beside(endpoint));
  }
  std::filesystem::remove(announcement, ignored);
}

/// Their endpoints, oldest first. Clears away what killed clusters left.
std::map<Path, std::string> running_clusters() {
  std::map<Path, std::string> running;
  for (const auto& entry : std::filesystem::directory_iterator(runtime_directory())) {
    if (entry.path().extension() != ".cluster") continue;
    try {
      File file(entry.path(), O_RDONLY);
      std::string endpoint = file.read(file.size());
      if (file.try_lock()) {
        remove_traces(entry.path(), endpoint);
      } else {
        running[entry.path()] = std::move(endpoint);
      }
    } catch (const InputError&) {
      continue;  // It ended while we looked.
    }
  }
  return running;
}

}  // namespace

std::string private_endpoint() {
  return std::string(ipc_scheme) + (runtime_directory() / (unique_name() + ".socket")).string();
}

std::string frame_endpoint_beside(const std::string& controller) {
  return controller.starts_with(ipc_scheme) ? controller + ".frames" : "tcp://127.0.0.1:*";
}

void remove_socket_file(const std::string& endpoint) {
  std::error_code ignored;
  if (endpoint.starts_with(ipc_scheme))
    std::filesystem::remove(endpoint.substr(ipc_scheme.size()), ignored);
}

void check_listen_endpoint(const std::string& endpoint) {
  if (endpoint.starts_with("tcp://127.0.0.1:") || endpoint.starts_with("tcp://localhost:")) return;
  if (!endpoint.starts_with("ipc:///")) {
    throw InputError(
        "cannot listen on \"{}\": give ipc:///an/absolute/path or tcp://127.0.0.1:PORT. Other "
        "addresses are refused, because connections are not authenticated",
        endpoint);
  }
  const Path socket = endpoint.substr(ipc_scheme.size());
  if (std::filesystem::exists(socket) && !std::filesystem::is_socket(socket)) {
    throw InputError("cannot listen on {}: that would replace a file", endpoint);
  }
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
  remove_traces(path_, endpoint_);
}

std::string find_endpoint(const std::string& connect) {
  if (connect.find("://") != std::string::npos) return connect;
  if (connect.empty()) {
    const auto running = running_clusters();
    if (running.empty())
      throw Failure("no cluster of yours is running; start one with `throng run`");
    return running.rbegin()->second;
  }
  const RunFiles files{connect};
  if (!std::filesystem::exists(files.spec())) {
    throw InputError("{}: is neither a run directory nor an endpoint such as ipc:///path", connect);
  }
  if (!std::filesystem::exists(files.cluster()))
    throw Failure("{}: that run has ended, or has not started yet", connect);
  const auto cluster = nlohmann::json::parse(read_file(files.cluster()), nullptr, false);
  if (!cluster.contains("endpoint") || !cluster["endpoint"].is_string()) {
    throw InputError("{}: holds no endpoint", files.cluster().string());
  }
  return cluster["endpoint"].get<std::string>();
}

}  // namespace throng::proto
