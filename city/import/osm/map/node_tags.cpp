#include "city/import/osm/map/node_tags.h"

namespace throng::city {

NodeProfile node_profile_of(const TagReader& tags) {
  using enum NodeProfile::Bars;
  const float narrowest = TagTable::stock().traits(Traveller::walker).sizes.at("width");
  const std::string_view bars = tags.word(".bars");
  const std::string_view barrier = tags.word(".barrier");
  NodeProfile profile{.bars = bars == "nothing" ? nothing
                              : bars == "paths" ? paths
                                                : all_ways,
                      .is_barrier = !barrier.empty(),
                      .is_turnstile = barrier == "turnstile",
                      .clearance = tags.length(".clearance", narrowest, infinity),
                      .is_row_of_posts = tags.flag(".posts").value_or(false),
                      .is_lift = tags.flag(".lift").value_or(false),
                      .has_lights = tags.flag(".lights").value_or(false),
                      .gives_way = tags.flag(".gives_way").value_or(false)};
  if (const std::string_view leads = tags.word(".leads"); !leads.empty())
    profile.leads = leads == "in" ? NodeProfile::Leads::in : NodeProfile::Leads::out;
  tags.read(".faces", [&](std::string_view value) {
    const std::array faces{value == "forward" || value == "both",
                           value == "backward" || value == "both"};
    if (faces[0] || faces[1]) profile.faces = faces;
    return faces[0] || faces[1];
  });
  if (const auto diameter = tags.length(".turning", 4, 60)) profile.turning_radius = *diameter / 2;
  return profile;
}

CrossingProfile crossing_of(const TagReader& tags) {
  return {tags.flag(".crossing"), tags.flag(".marked"), tags.flag(".signals"),
          tags.flag(".button").value_or(false)};
}

bool is_gate(const TagReader& tags) {
  return tags.flag(".gap").value_or(false) && admits_walkers(tags);
}

bool is_locked(const TagReader& tags) {
  return tags.flag(".barrier") && !admits_walkers(tags);
}

bool is_public_entrance(const TagReader& tags) {
  return tags.flag(".entrance") && admits_walkers(tags);
}

std::string door_kind_of(const TagReader& tags) {
  return std::string(tags.word(".door"));
}

}  // namespace throng::city
