#pragma once

#include "clients/export/track_reader.h"

namespace throng::clients {

void write_geojson(TrackReader& tracks, const Sink& write);

}  // namespace throng::clients
