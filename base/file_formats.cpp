#include "base/file_formats.h"

namespace throng::inline base {

std::string_view program_version() {
  return THRONG_VERSION;
}

}  // namespace throng::inline base
