#pragma once

#include "viewer/studio/files/catalogue.h"

namespace throng::studio {

/// Finds an item's references to other items: in TOML values, in its script and in sentences.
std::vector<ItemReference> references_in(const Item& item, const Catalogue& catalogue);

}  // namespace throng::studio
