#pragma once

#include <map>
#include <string>

#include "base/geometry.h"

namespace throng::city {

/// The routing cost of a metre of ground, by folded tag name. The weights of several tags multiply,
/// an unlisted tag counts as 1, and `infinity` forbids the ground.
using Profile = std::map<std::string, float>;

/// The key is the profile's folded name.
using Profiles = std::map<std::string, Profile>;

inline const std::string default_profile = "default";

/// Returns the profiles `default`, `step free` and `near walls`.
Profiles stock_profiles();

/// Sets weights in the named profile. A new profile starts as a copy of the default one.
void set_profile_weights(Profiles& profiles, const std::string& name, const Profile& weights);

}  // namespace throng::city
