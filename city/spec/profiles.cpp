#include "city/spec/profiles.h"

#include "base/error.h"

namespace throng::city {

Profiles profiles_of(const proto::RunSpec& run) {
  Profiles profiles = stock_profiles();
  for (const proto::ProfileSpec& spec : run.profiles()) {
    Profile weights;
    for (const proto::ProfileSpec::Weight& weight : spec.weights()) {
      if (!(weight.weight() > 0))
        throw InputError("the profile \"{}\" has a weight that is not above 0", spec.name());
      weights[weight.tag()] = weight.weight();
    }
    set_profile_weights(profiles, spec.name(), weights);
  }
  return profiles;
}

}  // namespace throng::city
