#include "smartobjects/service/field_watch.h"

#include "smartobjects/kinds/datum.h"

namespace throng::smartobjects {

void FieldWatch::subscribe(const proto::ObjectInterests& interests) {
  version_ = interests.version();
  watched_.clear();
  for (const proto::ObjectInterests::Field& field : interests.fields()) {
    watched_.push_back({field.object(), field.name()});
  }
}

std::optional<proto::ObjectNews> FieldWatch::take_news(const ObjectStore& store) {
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
    if (std::exchange(watched.last_sent, bytes) != bytes) *news.add_readings() = std::move(reading);
  }
  if (std::exchange(version_sent_, version_) == version_ && news.readings().empty())
    return std::nullopt;
  news.set_version(version_);
  return news;
}

}  // namespace throng::smartobjects
