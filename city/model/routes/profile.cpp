#include "city/model/routes/profile.h"

#include "base/text.h"

namespace throng::city {

Profiles stock_profiles() {
  Profiles profiles{{default_profile,
                     {{"crossing", 1.15F},
                      {"street", 1.2F},
                      {"steps", 1.5F},
                      {"lawn", 2.5F},
                      {"avoid", 5},
                      {"prefer", 0.5F}}}};
  set_profile_weights(profiles, "step free", {{"steps", infinity}});
  set_profile_weights(profiles, "near walls", {{"open", 3}});
  return profiles;
}

void set_profile_weights(Profiles& profiles, const std::string& name, const Profile& weights) {
  Profile& profile = profiles.try_emplace(fold(name), profiles.at(default_profile)).first->second;
  for (const auto& [tag, weight] : weights) {
    profile[fold(tag)] = weight;
  }
}

}  // namespace throng::city
