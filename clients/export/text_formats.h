// The track formats that are text. docs/exports.md describes them.
#pragma once

#include "clients/export/track_reader.h"

namespace throng::clients {

/// Quotes text as a CSV field that a spreadsheet shows literally, and never runs as a formula.
std::string csv_field(std::string_view text);

void write_csv(TrackReader& tracks, const Sink& write);
void write_pedpy(TrackReader& tracks, const Sink& write);
void write_geojson(TrackReader& tracks, const Sink& write);
void write_fcd(TrackReader& tracks, const Sink& write);

}  // namespace throng::clients
