#pragma once

#include "base/place_names.h"
#include "proto/city.pb.h"
#include "proto/run.pb.h"

namespace throng::rbbs {

/// The city's places, as CITY lists them.
class PlaceDirectory {
 public:
  PlaceDirectory(const proto::PlaceList& places, proto::Georeference origin)
      : origin_(std::move(origin)) {
    add(places);
  }

  /// Appends places, such as those of a new building.
  void add(const proto::PlaceList& places);

  int size() const { return places_.places_size(); }
  const PlaceNames& names() const { return names_; }
  /// If several places match the spot's name, the first is used. Throws InputError if none does.
  proto::Point point_of(const proto::Spot& spot) const;

 private:
  proto::PlaceList places_;
  proto::Georeference origin_;
  PlaceNames names_;
};

}  // namespace throng::rbbs
