#pragma once

#include "city/model/calendar.h"
#include "city/model/origin.h"
#include "proto/run.pb.h"

namespace throng::city {

/// The calendar of a run whose city lies at `origin`.
inline Calendar calendar_of(const proto::RunSpec& run, const Origin& origin) {
  return {run.date().empty() ? default_date : parse_date(run.date()), run.start(),
          origin.is_georeferenced ? origin.lon_lat.lat : Calendar::default_latitude};
}

}  // namespace throng::city
