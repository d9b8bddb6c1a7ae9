#pragma once

#include <sys/types.h>

#include <string>

namespace throng::viewer {

/// An X server without a screen (Xvfb), for as long as this object and its process live.
class VirtualDisplay {
 public:
  /// Returns once it takes connections. Throws Failure if it cannot be started.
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
