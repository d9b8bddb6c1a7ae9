#include "deploy/launcher/viewer_program.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/child_process.h"
#include "base/error.h"

namespace throng::deploy {
namespace {

Path viewer_program(std::string_view command = "view") {
  Path program = this_program().replace_filename(fmt::format("throng-{}", command));
  if (access(program.c_str(), X_OK) != 0)
    throw Failure("{}: is not installed; it is in the package throng-viewer", program.string());
  return program;
}

}  // namespace

void exec_viewer(std::string_view command, std::span<char* const> arguments) {
  std::string program = viewer_program(command);
  std::vector<char*> argv{program.data()};
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw Failure("{}: cannot start the viewer: {}", program, std::generic_category().message(errno));
}

bool has_display() {
  const char* display = secure_getenv("DISPLAY");
  return display != nullptr && *display != '\0';
}

ViewerWindow::ViewerWindow(const Path& run_directory)
    : pid_(start_child(viewer_program(),
                       {"--connect", std::filesystem::absolute(run_directory).string()}, SIGKILL)) {
}

ViewerWindow::~ViewerWindow() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  wait_for_child(pid_, 0);
}

bool ViewerWindow::reap() {
  if (pid_ == 0 || waitpid(pid_, nullptr, WNOHANG) != pid_) return false;
  pid_ = 0;
  return true;
}

}  // namespace throng::deploy
