#pragma once

#include "base/files.h"

namespace throng::inline base {

/// A new file that takes its name only once it is whole. Until `commit`, whatever has that name
/// stays as it is, even if the process is killed. A symbolic link is replaced, not followed.
///
/// This is for files that Throng names. A path that a user chose goes through `OutputGuard`.
class AtomicFile {
 public:
  /// Without a `mode`, the file has the permissions of the one that it replaces.
  explicit AtomicFile(Path path, unsigned mode = 0);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Throws the InputError that the constructor would, and creates nothing.
  static void require_writable(const Path& path);

  /// Removes the temporary files that killed processes have left in a folder.
  static void remove_abandoned(const Path& folder);

  void write(std::string_view bytes) { file_.write(bytes); }
  /// Like `publish`, and the file is whole even after a power cut.
  void commit();
  /// Gives the file its name, without waiting for the disk.
  void publish();

 private:
  File create(unsigned mode);

  Path path_;
  /// Empty while the file has no name. An unnamed file leaves nothing behind after a kill.
  Path temporary_;
  File file_;
};

}  // namespace throng::inline base
