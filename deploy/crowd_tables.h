#pragma once

#include "base/toml/table.h"
#include "proto/run.pb.h"

namespace throng::deploy {

/// A WKT polygon in the user's own coordinates.
void read_shape(const TomlValue& value, const proto::Georeference& origin, proto::Polygons& into);

/// Each adds one entry of `[[crowd]]`, `[[event]]` or `[[order]]` to the run.
void read_crowd(const TomlValue& value, proto::RunSpec& run);
void read_event(const TomlValue& value, proto::RunSpec& run);
void read_order(const TomlValue& value, proto::RunSpec& run);

}  // namespace throng::deploy
