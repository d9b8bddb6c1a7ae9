#pragma once

#include "base/place_names.h"
#include "proto/city.pb.h"
#include "proto/run.pb.h"

namespace throng::rbbs {

/// The city's places, as CITY lists them.
class Directory {
 public:
  Directory(proto::PlaceList places, proto::Georeference origin);

  const PlaceNames& names() const { return names_; }
  /// Of several such places, the first one's. Throws InputError.
  proto::Point point_of(const proto::Spot& spot) const;

 private:
  proto::PlaceList places_;
  proto::Georeference origin_;
  PlaceNames names_;
};

}  // namespace throng::rbbs
