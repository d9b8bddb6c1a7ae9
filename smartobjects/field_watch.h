#pragma once

#include "proto/watching.pb.h"
#include "smartobjects/inventory.h"

namespace throng::smartobjects {

/// Reports to RBBS the changes of those object fields that its rules test.
class FieldWatch {
 public:
  void take(const proto::ObjectInterests& interests);
  /// Call at the end of each window and set-up round. Returns nullopt if nothing has changed.
  std::optional<proto::ObjectNews> take_news(const Inventory& inventory);

  static auto fields(auto& self) {
    return std::tie(self.version_, self.version_told_, self.watched_);
  }

 private:
  struct Watched {
    std::string object;
    std::string name;
    /// The last reading that was sent, serialised.
    std::string told;

    static auto fields(auto& self) { return std::tie(self.object, self.name, self.told); }
  };

  std::uint32_t version_ = 0;
  std::uint32_t version_told_ = 0;
  std::vector<Watched> watched_;
};

}  // namespace throng::smartobjects
