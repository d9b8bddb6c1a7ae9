// The files that `--screenshot` and `--frames` write.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/storage/output_guard.h"

namespace throng::viewer {

class PictureFile {
 public:
  /// Throws InputError if the picture may not go there.
  PictureFile(const Path& path, std::vector<Path> inputs, bool overwrite);
  explicit PictureFile(proto::OutputFile file) : file_(std::move(file)) {}

  void write(std::string png) const;
  void remove() const { file_.remove(); }

 private:
  proto::OutputFile file_;
};

/// The numbered pictures of a video. Those of an earlier video stay whole until `finish`.
class FrameFolder {
 public:
  /// Makes the folder. Throws InputError if it holds anything but Throng's own frames, unless
  /// `overwrite` is true.
  FrameFolder(Path folder, std::vector<Path> inputs, bool overwrite);

  std::size_t size() const { return size_; }
  void add(std::string png);
  void finish();

 private:
  PictureFile claim_frame(std::size_t number) const;

  Path folder_;
  std::vector<Path> inputs_;
  bool overwrite_;
  std::size_t size_ = 0;
  std::vector<std::size_t> earlier_numbers_;
  /// While there are earlier frames, the new ones wait in this file, which has no name.
  std::optional<File> spool_;
  std::vector<std::size_t> spooled_sizes_;
};

}  // namespace throng::viewer
