// The writers of the track formats. docs/exports.md describes each format.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "clients/export/tracks.h"

namespace throng::clients {

using Sink = std::function<void(std::string_view)>;

// These three are in text_formats.cpp.
void write_csv(Tracks& tracks, const Sink& write);
void write_pedpy(Tracks& tracks, const Sink& write);
void write_fcd(Tracks& tracks, const Sink& write);

void write_geojson(Tracks& tracks, const Sink& write);
void write_jupedsim(Tracks& tracks, const Sink& write);

}  // namespace throng::clients
