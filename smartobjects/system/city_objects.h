// Places the objects that come with the city.
#pragma once

#include "smartobjects/system/object_runtime.h"

namespace throng::smartobjects {

void place_doors(ObjectRuntime& runtime);
/// A prop that cannot be an object is reported in an `error` event.
void place_props(ObjectRuntime& runtime);

}  // namespace throng::smartobjects
