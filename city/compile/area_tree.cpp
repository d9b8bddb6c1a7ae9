#include "city/compile/area_tree.h"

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

std::vector<RawArea> leaves_of(const Block& block, std::vector<const RawArea*> raw_areas) {
  const auto is_single = [](const RawArea* raw_area) {
    return raw_area->kind == AreaKind::building;
  };
  const auto key = [&](const RawArea* raw_area) {
    return std::tuple{raw_area->level, -static_cast<int>(raw_area->kind),
                      is_single(raw_area) ? std::string_view() : raw_area->name};
  };
  std::ranges::stable_sort(raw_areas, {}, key);

  std::vector<RawArea> leaves;
  std::map<Level, BlockDivider> levels;
  BlockDivider& ground =
      levels.try_emplace(ground_level, block, ground_level, leaves).first->second;
  for (auto first = raw_areas.begin(); first != raw_areas.end();) {
    const auto end = std::find_if(first, raw_areas.end(), [&](const RawArea* raw_area) {
      return key(raw_area) != key(*first);
    });
    BlockDivider& divider =
        levels.try_emplace((*first)->level, block, (*first)->level, leaves).first->second;
    if (is_single(*first)) {
      divider.add_each({first, end});
    } else {
      divider.add_merged({first, end});
    }
    first = end;
  }
  ground.add_remainder();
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
    Area area{leaf.kind,
              block_id,
              leaf.name,
              leaf.level,
              std::move(leaf.shape),
              activities_at(name_of(leaf.kind))};
    if (is_street_part(leaf.kind)) {
      area.parent = branch(AreaKind::street, std::exchange(area.name, ""));
    } else if (leaf.kind != AreaKind::junction) {
      area.parent = branch(AreaKind::parcel, "");
    }
    areas.add(std::move(area));
  }
}

void add_activities(Table<AreaId, Area>& areas, const CityDraft& draft) {
  const BoxIndex index = BoxIndex::of(
      areas, [](const Area& area) { return is_leaf(area.kind) ? area.shape.bounds() : Box(); });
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
  const BoxIndex index = BoxIndex::of(
      draft.raw_areas, [](const RawArea& raw_area) { return raw_area.shape.bounds(); });
  std::vector<std::vector<RawArea>> leaves(draft.blocks.size());
  parallel_for(draft.blocks.size(), [&](std::size_t block) {
    std::vector<const RawArea*> raw_areas;
    for (const std::uint32_t raw_area : index.overlapping(draft.blocks[block].shape.bounds())) {
      raw_areas.push_back(&draft.raw_areas[raw_area]);
    }
    try {
      leaves[block] = leaves_of(draft.blocks[block], std::move(raw_areas));
    } catch (const GeometryError&) {
      leaves[block].clear();  // Counted below, on one thread.
    }
  });

  Table<AreaId, Area> areas;
  areas.add({.kind = AreaKind::city, .name = draft.name});
  std::map<std::string, AreaId> quarters;
  for (std::size_t index_of_block = 0; index_of_block < draft.blocks.size(); ++index_of_block) {
    const Block& block = draft.blocks[index_of_block];
    AreaId& quarter = quarters[block.quarter];
    if (!quarter) quarter = areas.add({AreaKind::quarter, whole_city, block.quarter});
    if (leaves[index_of_block].empty()) {
      ++draft.report.left_out["blocks that could not be divided into areas"];
      leaves[index_of_block].push_back({.shape = block.shape});
    }
    add_block(areas, quarter, block, std::move(leaves[index_of_block]));
  }
  add_activities(areas, draft);
  draft.report.inferred["blocks"] = draft.blocks.size();
  draft.report.found["quarters"] = quarters.size();
  return areas;
}

}  // namespace throng::city
