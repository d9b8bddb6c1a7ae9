#include "city/service/live_city.h"

#include "base/text.h"
#include "city/import/town/town.h"
#include "city/model/city_file.h"
#include "city/service/building_placement.h"
#include "city/service/resolve_change.h"
#include "proto/geometry.h"

namespace throng::city {
namespace {

constexpr Section city_edits_section{"city edits"};
constexpr Section changes_applied_section{"changes applied"};
constexpr Section jams_section{"jams"};

City load_or_import(const proto::RunSpec& run, const CompileProgress& progress) {
  if (run.has_walkable()) {
    CityDraft draft = draft_floor(proto::from_wire(run.walkable()),
                                  {.x = run.origin().x(), .y = run.origin().y()});
    return compile(draft, progress);
  }
  if (run.has_town_size())
    return import_map_xml(town_xml(static_cast<int>(run.town_size())), "Town", progress).city;
  return is_city_file(run.city_file()) ? load_city(run.city_file())
                                       : import_file(run.city_file(), {}, progress).city;
}

Profiles profiles_of(const proto::RunSpec& run) {
  Profiles profiles = stock_profiles();
  for (const proto::ProfileSpec& spec : run.profiles()) {
    Profile weights;
    for (const proto::ProfileSpec::Weight& weight : spec.weights()) {
      weights[weight.tag()] = weight.weight();
    }
    set_profile_weights(profiles, spec.name(), weights);
  }
  return profiles;
}

}  // namespace

City build_city(const proto::RunSpec& run, const CompileProgress& progress) {
  City city = load_or_import(run, progress);
  if (run.has_keeps_left())
    city.driving_side = run.keeps_left() ? DrivingSide::left : DrivingSide::right;
  std::vector<Site> sites;
  for (const proto::PlaceSpec& place : run.places()) {
    sites.push_back(site_of_area(place.name(), place.kind(), proto::from_wire(place.area()),
                                 static_cast<Level>(place.level())));
  }
  add_sites(city, std::move(sites));
  return city;
}

LiveCity::LiveCity(City city, const proto::RunSpec& run, StateReader* saved)
    : atlas_(std::move(city)),
      profiles_(profiles_of(run)),
      road_router_(atlas_),
      schedule_(run.changes().begin(), run.changes().end()) {
  std::ranges::stable_sort(schedule_, {}, &proto::Change::at);
  place_initial_buildings(run, atlas_);
  Overlay trial_overlay = atlas_.overlay();
  for (const proto::Change& change : schedule_) {
    try {
      trial_overlay.apply(resolve_change(change, atlas_, trial_overlay));
    } catch (const InputError& error) {
      throw InputError("{}: {}", change.source(), error.what());
    }
  }
  std::vector<Jam> jams;
  if (saved != nullptr) {
    atlas_.set_overlay(saved->read<Overlay>(city_edits_section));
    saved->read(changes_applied_section, next_scheduled_);
    saved->read(jams_section, jams);
  }
  router_.emplace(atlas_, profiles_);
  set_jams(std::move(jams));
}

void LiveCity::require_tag_weight(const std::string& tag) const {
  NearMatch match(tag);
  for (const auto& [name, profile] : profiles_) {
    if (profile.contains(fold(tag))) return;
    for (const auto& [known, weight] : profile) {
      match.consider(known);
    }
  }
  throw InputError("no profile has a weight for the tag \"{}\"{}", tag, match.hint());
}

LiveCity::Applied LiveCity::apply(const proto::Change& change) {
  Applied applied{resolve_change(change, atlas_, atlas_.overlay())};
  applied.tiles_rebuilt = router_->refresh(atlas_.apply(applied.change));
  return applied;
}

std::vector<LiveCity::Applied> LiveCity::place_building(const proto::Building& building) {
  std::vector<Applied> all;
  std::vector<Patch> changed;
  for (Change& change : changes_for(building, atlas_)) {
    std::ranges::move(atlas_.apply(change), std::back_inserter(changed));
    all.push_back({std::move(change)});
  }
  all.back().tiles_rebuilt = router_->refresh(changed);
  return all;
}

std::vector<LiveCity::Applied> LiveCity::apply_due(Tick tick) {
  std::vector<Applied> all;
  while (next_scheduled_ < schedule_.size() && schedule_[next_scheduled_].at() <= tick) {
    try {
      all.push_back(apply(schedule_[next_scheduled_++]));
    } catch (const InputError&) {
      continue;  // The change was valid at the start, so a command has since lifted its edit.
    }
  }
  return all;
}

void LiveCity::set_shafts(std::vector<Shaft> shafts) {
  if (!std::ranges::all_of(shafts, is_in_range, &Shaft::point))
    throw InputError("a shaft is outside the city");
  atlas_.set_shafts(std::move(shafts));
  router_->refresh_shafts();
}

bool LiveCity::adopt_jams(std::string_view saved) {
  StateReader state(saved);
  if (to_bytes(state.read<Overlay>(city_edits_section)) != to_bytes(atlas_.overlay())) return false;
  state.read(changes_applied_section, next_scheduled_);
  if (saved != encode_state()) set_jams(state.read<std::vector<Jam>>(jams_section));
  return true;
}

void LiveCity::save(StateWriter& state) const {
  state.write(city_edits_section, atlas_.overlay());
  state.write(changes_applied_section, next_scheduled_);
  state.write(jams_section, router_->congestion().jams());
}

std::string LiveCity::encode_state() const {
  return encode_sections([this](StateWriter& state) { save(state); });
}

}  // namespace throng::city
