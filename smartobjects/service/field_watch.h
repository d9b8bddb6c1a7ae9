#pragma once

#include "proto/watching.pb.h"
#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

/// Reports to RBBS the changes of those object fields that its rules test.
class FieldWatch {
 public:
  void subscribe(const proto::ObjectInterests& interests);
  /// Call at the end of each window and set-up round. Returns nullopt if nothing has changed.
  std::optional<proto::ObjectNews> take_news(const ObjectStore& store);

  THRONG_FIELDS(version_, version_sent_, watched_);

 private:
  struct Watched {
    std::string object;
    std::string name;
    /// The last reading that was sent, serialised.
    std::string last_sent;

    THRONG_FIELDS(object, name, last_sent);
  };

  std::uint32_t version_ = 0;
  std::uint32_t version_sent_ = 0;
  std::vector<Watched> watched_;
};

}  // namespace throng::smartobjects
