#include "viewer/core/feed/city_cache.h"

#include "base/bytes.h"
#include "base/error.h"
#include "city/model/city_file.h"

namespace throng::viewer {
namespace {

namespace fs = std::filesystem;

Path path_for(std::uint64_t hash) {
  const char* cache = secure_getenv("XDG_CACHE_HOME");
  const char* home = secure_getenv("HOME");
  const bool has_cache = cache != nullptr && *cache == '/';
  if (!has_cache && home == nullptr) throw Failure("there is no home directory");
  return (has_cache ? Path(cache) : Path(home) / ".cache") / "throng/cities" / format_hash(hash);
}

}  // namespace

std::optional<city::City> cached_city(std::uint64_t hash) try {
  const std::string packed = read_file(path_for(hash));
  if (hash_bytes(packed) != hash) return std::nullopt;
  return city::unpack_city(packed);
} catch (const Failure&) {
  return std::nullopt;
}

void cache_city(std::string_view packed) try {
  constexpr std::size_t max_kept = 8;
  const Path path = path_for(hash_bytes(packed));
  fs::create_directories(path.parent_path());
  write_file_atomically(path, packed);
  std::multimap<fs::file_time_type, Path> by_age;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path())) {
    by_age.emplace(entry.last_write_time(), entry.path());
  }
  while (by_age.size() > max_kept) {
    fs::remove(by_age.extract(by_age.begin()).mapped());
  }
} catch (const std::runtime_error&) {
  return;
}

}  // namespace throng::viewer
