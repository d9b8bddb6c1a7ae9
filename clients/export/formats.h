// The writers of the track formats. docs/exports.md describes each format.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "clients/export/track_reader.h"

namespace throng::clients {

using Sink = std::function<void(std::string_view)>;

// These three are in text_formats.cpp.
void write_csv(TrackReader& tracks, const Sink& write);
void write_pedpy(TrackReader& tracks, const Sink& write);
void write_fcd(TrackReader& tracks, const Sink& write);

void write_geojson(TrackReader& tracks, const Sink& write);
void write_jupedsim(TrackReader& tracks, const Sink& write);

}  // namespace throng::clients
