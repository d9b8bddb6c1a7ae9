#include "viewer/app/picture_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>

#include "base/error.h"

namespace throng::viewer {
namespace {

using std::string_view_literals::operator""sv;

/// The length of a PNG's signature and its IHDR chunk.
constexpr std::size_t png_header_size = 33;
/// A whole tEXt chunk: its length, its type, the keyword, the text and the CRC.
constexpr std::string_view software_chunk = "\0\0\0\x0ftEXtSoftware\0Throng\x45\x54\x7f\x2e"sv;

constexpr proto::OutputKind picture_output{
    "a picture", R"(\x89PNG\r\n\x1a\n[\s\S]{25}\x00{3}\x0ftEXtSoftware\x00Throng)"};

std::string frame_name(std::size_t number) {
  return fmt::format("{:06}.png", number);
}

std::optional<std::size_t> frame_number(const std::string& name) {
  std::size_t number = 0;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number > 0 && name == frame_name(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

PictureFile::PictureFile(const Path& path, std::vector<Path> inputs, bool overwrite)
    : file_(proto::OutputGuard(std::move(inputs)).claim(path, picture_output, overwrite)) {}

void PictureFile::write(std::string png) const {
  file_.write(png.insert(png_header_size, software_chunk));
}

FrameFolder::FrameFolder(Path folder, std::vector<Path> inputs, bool overwrite)
    : folder_(std::move(folder)), inputs_(std::move(inputs)), overwrite_(overwrite) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) throw InputError("--frames: cannot make {}: {}", folder_.string(), error.message());
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (const auto number = frame_number(entry.path().filename().string())) {
      earlier_numbers_.push_back(*number);
      claim_frame(*number);
    } else if (!overwrite_) {
      throw InputError("--frames: {} is not empty; choose another, or add --overwrite",
                       folder_.string());
    }
  }
  claim_frame(1);
  if (earlier_numbers_.empty()) return;
  // The file gets no scratch directory, because NFS cannot remove one while a file in it is open.
  spool_.emplace(folder_ / fmt::format(".frames-{}", getpid()), O_RDWR | O_CREAT | O_EXCL);
  std::filesystem::remove(spool_->path());
}

PictureFile FrameFolder::claim_frame(std::size_t number) const {
  return PictureFile(proto::OutputGuard(inputs_).claim_in(folder_, frame_name(number),
                                                          picture_output, overwrite_));
}

void FrameFolder::add(std::string png) {
  ++size_;
  if (!spool_) return claim_frame(size_).write(std::move(png));
  spool_->write(png);
  spooled_sizes_.push_back(png.size());
}

void FrameFolder::finish() {
  if (!spool_) return;
  spool_->seek(0);
  for (std::size_t index = 0; index < size_; ++index) {
    claim_frame(index + 1).write(spool_->read(spooled_sizes_[index]));
  }
  // A longer video's last frames would become the end of this one.
  for (const std::size_t number : earlier_numbers_) {
    if (number > size_) claim_frame(number).remove();
  }
}

}  // namespace throng::viewer
