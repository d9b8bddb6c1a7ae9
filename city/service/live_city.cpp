#include "city/service/live_city.h"

#include <fmt/core.h>

#include <ostream>

#include "base/text.h"
#include "city/import/town/town.h"
#include "city/model/city_file.h"
#include "city/model/city_validation.h"
#include "city/service/building_placement.h"
#include "city/service/resolve_change.h"
#include "city/spec/profiles.h"
#include "city/spec/run_calendar.h"
#include "proto/geometry.h"

namespace throng::city {
namespace {

constexpr Section city_edits_section{"city edits"};
constexpr Section changes_applied_section{"changes applied"};
constexpr Section jams_section{"jams"};
constexpr Section road_rules_section{"road rules"};
constexpr Section former_shafts_section{"former shafts"};

City load_or_import(const proto::RunSpec& run, const CompileProgress& progress,
                    std::ostream* warnings) {
  if (run.has_walkable()) {
    CityDraft draft = draft_floor(proto::from_wire(run.walkable()),
                                  {.x = run.origin().x(), .y = run.origin().y()});
    return compile(draft, progress);
  }
  if (run.has_town_size()) {
    City town = import_map_xml(town_xml(static_cast<int>(run.town_size())), "Town", progress).city;
    town.is_built_in = true;
    return town;
  }
  if (is_city_file(run.city_file())) return load_city(run.city_file());
  Import imported = import_file(run.city_file(), {}, progress);
  if (warnings != nullptr && !imported.report.tags.empty()) {
    *warnings << printable(fmt::format("throng: {}: {}; `throng import` lists them all\n",
                                       Path(run.city_file()).filename().string(),
                                       summarise_tags(imported.report)));
  }
  return std::move(imported.city);
}

}  // namespace

City build_city(const proto::RunSpec& run, const CompileProgress& progress,
                std::ostream* warnings) {
  City city = load_or_import(run, progress, warnings);
  if (run.has_keeps_left())
    city.driving_side = run.keeps_left() ? DrivingSide::left : DrivingSide::right;
  std::vector<Site> sites;
  for (const proto::PlaceSpec& place : run.places()) {
    sites.push_back(site_of_area(place.name(), place.kind(), proto::from_wire(place.area()),
                                 static_cast<Level>(place.level())));
  }
  add_sites(city, std::move(sites));
  validate_city(city, "the city cannot be used");
  return city;
}

LiveCity::LiveCity(City city, const proto::RunSpec& run, StateReader* saved)
    : atlas_(initial_atlas(std::move(city), run)),
      profiles_(profiles_of(run)),
      router_(atlas_, profiles_),
      road_router_(atlas_, calendar_of(run, atlas_.city().origin)),
      closing_times_(atlas_, run),
      schedule_(run.changes().begin(), run.changes().end()) {
  std::ranges::stable_sort(schedule_, {}, &proto::Change::at);
  Overlay trial_overlay = atlas_.overlay();
  for (const proto::Change& change : schedule_) {
    try {
      trial_overlay.apply(resolve_change(change, atlas_, trial_overlay));
    } catch (const InputError& error) {
      throw InputError("{}: {}", change.source(), error.what());
    }
  }
  if (saved != nullptr) restore(*saved);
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

void LiveCity::check(const proto::Change& change) const {
  if (change.kind() == proto::Change::TAG && !change.lifts()) require_tag_weight(change.name());
  const Change resolved = resolve_change(change, atlas_, atlas_.overlay());
  atlas_.check({&resolved, 1});
}

LiveCity::Applied LiveCity::apply(Change change) {
  const bool can_open_a_way = change.edit.placed_building ||
                              atlas_.overlay().find(change.edit.kind, change.edit.name) != nullptr;
  std::vector<TileId> tiles = router_.invalidate(atlas_.apply(change));
  return {std::move(change), std::move(tiles), can_open_a_way};
}

LiveCity::Applied LiveCity::apply(const proto::Change& change) {
  return apply(resolve_change(change, atlas_, atlas_.overlay()));
}

std::vector<LiveCity::Applied> LiveCity::place_building(const proto::Building& building) {
  std::vector<Applied> all;
  for (Change& change : changes_for(building, atlas_)) {
    all.push_back(apply(std::move(change)));
  }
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

std::vector<LiveCity::Applied> LiveCity::apply_opening_hours(Tick tick) {
  road_router_.set_time(tick);
  std::vector<Applied> all;
  for (Change& change : closing_times_.take_due(tick)) {
    all.push_back(apply(std::move(change)));
  }
  return all;
}

void LiveCity::set_shafts(std::vector<Shaft> shafts) {
  constexpr std::size_t max_former_shafts = 1000;
  const std::vector<Shaft> before = atlas_.shafts();
  atlas_.set_shafts(std::move(shafts));
  const auto is_present = [&](const Shaft& shaft) {
    return std::ranges::count(atlas_.shafts(), shaft) > 0;
  };
  std::erase_if(former_shafts_, is_present);
  std::ranges::remove_copy_if(before, std::back_inserter(former_shafts_), is_present);
  if (former_shafts_.size() > max_former_shafts)
    former_shafts_.erase(former_shafts_.begin(), former_shafts_.end() - max_former_shafts);
  router_.set_former_shafts(former_shafts_);
  router_.invalidate();
}

void LiveCity::restore(StateReader& state) {
  // The router keeps its caches for whatever is unchanged.
  if (auto overlay = state.read<Overlay>(city_edits_section);
      to_bytes(overlay) != to_bytes(atlas_.overlay()))
    router_.invalidate(atlas_.set_overlay(std::move(overlay)));
  state.read(changes_applied_section, next_scheduled_);
  former_shafts_ = state.read<std::vector<Shaft>>(former_shafts_section);
  validate_shafts(former_shafts_, atlas_.city());
  router_.set_former_shafts(former_shafts_);
  road_router_.set_time(state.read<Tick>(road_rules_section));
  if (auto jams = state.read<std::vector<Jam>>(jams_section);
      to_bytes(jams) != to_bytes(router_.congestion().jams()))
    set_jams(std::move(jams));
}

void LiveCity::save(StateWriter& state) const {
  state.write(city_edits_section, atlas_.overlay());
  state.write(changes_applied_section, next_scheduled_);
  state.write(former_shafts_section, former_shafts_);
  state.write(jams_section, router_.congestion().jams());
  state.write(road_rules_section, road_router_.rules_since());
}

std::string LiveCity::encode_state() const {
  return encode_sections([this](StateWriter& state) { save(state); });
}

}  // namespace throng::city
