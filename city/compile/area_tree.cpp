#include "city/compile/area_tree.h"

#include <functional>

#include "base/box_index.h"
#include "base/region/region.h"
#include "base/threads.h"

namespace throng::city {
namespace {

/// Divides one level of a block among the raw areas that overlap it.
class BlockDivider {
 public:
  BlockDivider(const Block& block, Level level, std::vector<RawArea>& leaves)
      : bounds_(block.shape.bounds()), level_(level), remaining_(block.shape), leaves_(leaves) {}

  /// Merges raw areas of the same kind and name into one leaf.
  void add_merged(std::span<const RawArea* const> raw_areas) {
    std::vector<Region> parts;
    for (const RawArea* raw_area : raw_areas) {
      parts.push_back(Region::within(raw_area->shape, bounds_));
    }
    const Region drawn = Region::union_of(std::move(parts));
    if (add_leaf(*raw_areas.front(), drawn & remaining_)) remaining_ = remaining_ - drawn;
  }

  /// Makes a leaf of each raw area. A block can have hundreds of buildings, so they are subtracted
  /// from it in one operation.
  void add_each(std::span<const RawArea* const> raw_areas) {
    std::vector<Region> taken;
    std::vector<Box> boxes;
    for (const RawArea* raw_area : raw_areas) {
      Region region = Region(raw_area->shape) & remaining_;
      const Box box = raw_area->shape.bounds();
      for (std::size_t earlier = 0; earlier < taken.size(); ++earlier) {
        if (boxes[earlier].overlaps(box)) region = region - taken[earlier];
      }
      if (!add_leaf(*raw_area, region)) continue;
      taken.push_back(std::move(region));
      boxes.push_back(box);
    }
    remaining_ = remaining_ - Region::union_of(std::move(taken));
  }

  void add_remainder() { add_leaf({.kind = AreaKind::yard}, remaining_); }

 private:
  bool add_leaf(const RawArea& source, const Region& region) {
    Shape shape = region.shape();
    if (shape.empty()) return false;
    leaves_.push_back({source.kind, source.name, level_, std::move(shape)});
    return true;
  }

  Box bounds_;
  Level level_;
  Region remaining_;
  std::vector<RawArea>& leaves_;
};

std::vector<RawArea> leaves_of(const Block& block, const CityDraft& draft, const BoxIndex& index) {
  // On each level, the kinds that are listed later take their ground first.
  std::map<std::tuple<Level, int, std::string>, std::vector<const RawArea*>> groups;
  for (const std::uint32_t near : index.overlapping(block.shape.bounds())) {
    const auto& [kind, name, level, shape] = draft.raw_areas[near];
    const std::string merged_as = kind == AreaKind::building ? "" : name;
    groups[{level, -static_cast<int>(kind), merged_as}].push_back(&draft.raw_areas[near]);
  }
  std::vector<RawArea> leaves;
  std::map<Level, BlockDivider> levels;
  const auto divider_of = [&](Level level) -> BlockDivider& {
    return levels.try_emplace(level, block, level, leaves).first->second;
  };
  for (const auto& [key, group] : groups) {
    if (group.front()->kind == AreaKind::building) {
      divider_of(group.front()->level).add_each(group);
    } else {
      divider_of(group.front()->level).add_merged(group);
    }
  }
  divider_of(ground_level).add_remainder();
  return leaves;
}

void add_block(Table<AreaId, Area>& areas, AreaId quarter, const Block& block,
               std::vector<RawArea> leaves) {
  const AreaId block_id =
      areas.add({AreaKind::block, quarter, block.name, ground_level, block.shape});
  std::map<std::pair<AreaKind, std::string>, AreaId> branches;
  const auto branch = [&](AreaKind kind, const std::string& name) {
    AreaId& id = branches[{kind, name}];
    if (!id) id = areas.add({kind, block_id, name});
    return id;
  };
  for (RawArea& leaf : leaves) {
    Area area{leaf.kind, block_id, leaf.name, leaf.level, std::move(leaf.shape)};
    area.activities = activities_at(name_of(leaf.kind));
    if (is_street_part(leaf.kind)) {
      area.parent = branch(AreaKind::street, std::exchange(area.name, ""));
    } else if (leaf.kind != AreaKind::junction) {
      area.parent = branch(AreaKind::parcel, "");
    }
    areas.add(std::move(area));
  }
}

void add_activities(Table<AreaId, Area>& areas, const CityDraft& draft) {
  const BoxIndex index = BoxIndex::of(areas, std::mem_fn(&Area::leaf_bounds));
  const auto note = [&](Position at, PlaceActivities activities) {
    index.for_each_at(at.point, [&](std::uint32_t id) {
      if (areas[{id}].level == at.level && areas[{id}].shape.contains(at.point))
        areas[{id}].activities |= activities;
    });
  };
  for (const auto& [position, activities] : draft.amenities) {
    note(position, activities);
  }
  for (const Site& site : draft.sites) {
    if (site.place.activities != 0) note(site.place.position, site.place.activities);
  }
  for (std::size_t id = areas.size() - 1; id > 0; --id) {
    const Area& area = areas[AreaId::at(id)];
    areas[area.parent].activities |= area.activities;
  }
}

}  // namespace

Table<AreaId, Area> build_area_tree(CityDraft& draft) {
  const BoxIndex index = BoxIndex::of(draft.raw_areas, shape_bounds);
  std::vector<std::vector<RawArea>> leaves(draft.blocks.size());
  parallel_for(draft.blocks.size(), [&](std::size_t block) {
    try {
      leaves[block] = leaves_of(draft.blocks[block], draft, index);
    } catch (const GeometryError&) {
      leaves[block].clear();  // Counted below, on one thread.
    }
  });

  Table<AreaId, Area> areas;
  areas.add({.kind = AreaKind::city, .name = draft.name});
  std::map<std::string, AreaId> quarters;
  for (std::size_t number = 0; number < draft.blocks.size(); ++number) {
    const Block& block = draft.blocks[number];
    AreaId& quarter = quarters[block.quarter];
    if (!quarter) quarter = areas.add({AreaKind::quarter, whole_city, block.quarter});
    if (leaves[number].empty()) {
      ++draft.report.left_out["blocks that could not be divided into areas"];
      leaves[number].push_back({.shape = block.shape});
    }
    add_block(areas, quarter, block, std::move(leaves[number]));
  }
  add_activities(areas, draft);
  draft.report.inferred["blocks"] = draft.blocks.size();
  draft.report.found["quarters"] = quarters.size();
  return areas;
}

}  // namespace throng::city
