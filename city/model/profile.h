#pragma once

#include <map>
#include <string>

#include "base/geometry.h"

namespace throng::city {

/// How much a metre of ground costs somebody, by folded tag. Ground with several tags costs their
/// product, and a tag that is not listed counts as 1. `infinity` forbids it.
using Profile = std::map<std::string, float>;

/// By folded name.
using Profiles = std::map<std::string, Profile>;

inline const std::string default_profile = "default";

/// `default`, `step free` and `near walls`.
Profiles stock_profiles();

/// Lays a user's weights over the profile of that name or, for a new name, over the default one.
void amend(Profiles& profiles, const std::string& name, const Profile& weights);

}  // namespace throng::city
