#pragma once

#include <sys/types.h>

namespace throng::viewer {

/// A headless X server (Xvfb), which ends when this object or this process does.
class VirtualDisplay {
 public:
  /// Returns once the server accepts connections. Throws Failure if it cannot be started.
  VirtualDisplay(int width, int height);
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;
  ~VirtualDisplay();

  int number() const { return number_; }

 private:
  pid_t server_ = 0;
  int number_ = 0;
};

}  // namespace throng::viewer
