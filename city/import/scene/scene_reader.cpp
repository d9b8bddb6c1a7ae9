#include "city/import/scene/scene_reader.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/archive.h"
#include "base/child_process.h"
#include "base/read_log.h"

namespace throng::city {

Scene read_scene(const Path& path) {
  File(path, O_RDONLY).read(1);
  std::string program = this_program().replace_filename("throng-scene");
  std::string file = std::filesystem::absolute(path);
  const std::array argv{program.data(), file.data(), static_cast<char*>(nullptr)};

  // The converter writes the scene or its error to descriptor 3, because OpenSceneGraph's readers
  // print to stdout and stderr.
  const int result = memfd_create("scene", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, result, 3);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  const int status = error == 0 ? wait_for_child(child, 0) : 0;
  const std::string bytes = read_file(fmt::format("/proc/self/fd/{}", result));
  close(result);

  if (error == ENOENT)
    throw Failure(
        "{}: a 3D scene needs the package throng-viewer, or compile it with `throng import` where "
        "that is",
        path.string());
  if (error != 0)
    throw Failure("{}: cannot start the scene converter: {}", program,
                  std::generic_category().message(error));
  if (status != 0)
    throw InputError("{}: {}", path.string(),
                     bytes.empty() ? "OpenSceneGraph failed on this file" : bytes);
  auto [scene, named_files] = from_bytes<std::pair<Scene, std::vector<std::string>>>(bytes);
  std::ranges::for_each(named_files, ReadLog::note);
  return std::move(scene);
}

}  // namespace throng::city
