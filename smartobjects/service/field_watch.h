#pragma once

#include "proto/watching.pb.h"
#include "smartobjects/kinds/datum.h"
#include "smartobjects/runtime/object_store.h"

namespace throng::smartobjects {

/// Reports to RBBS the changes of those object fields that its rules test.
class FieldWatch {
 public:
  void subscribe(const proto::ObjectInterests& interests) {
    version_ = interests.version();
    watched_.clear();
    for (const proto::ObjectInterests::Field& field : interests.fields()) {
      watched_.push_back({field.object(), field.name()});
    }
  }

  /// Call at the end of each window and set-up round. Returns nullopt if nothing has changed.
  std::optional<proto::ObjectNews> take_news(const ObjectStore& store) {
    proto::ObjectNews news;
    for (std::uint32_t position = 0; position < watched_.size(); ++position) {
      Watched& watched = watched_[position];
      proto::ObjectNews::Reading reading;
      reading.set_field(position);
      if (const ObjectId id = store.find(watched.object); !id) {
        reading.set_absence("there is no such object");
      } else if (const auto field = index_of(store.kind_of(id).fields, watched.name)) {
        to_wire(store[id].values[*field], *reading.mutable_value());
      } else {
        reading.set_absence("it has no " + watched.name);
      }
      const std::string bytes = reading.SerializeAsString();
      if (std::exchange(watched.last_sent, bytes) != bytes)
        *news.add_readings() = std::move(reading);
    }
    if (std::exchange(version_sent_, version_) == version_ && news.readings().empty())
      return std::nullopt;
    news.set_version(version_);
    return news;
  }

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
