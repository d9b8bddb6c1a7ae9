#pragma once

#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// Reads a WKT polygon in the user's coordinates.
void read_shape(const TomlValue& value, const proto::Georeference& origin, proto::Polygons& into);

/// Each function adds one `[[crowd]]`, `[[event]]` or `[[order]]` entry to the run.
void read_crowd(const TomlValue& value, proto::RunSpec& run);
void read_event(const TomlValue& value, proto::RunSpec& run);
void read_order(const TomlValue& value, proto::RunSpec& run);

}  // namespace throng::deploy
