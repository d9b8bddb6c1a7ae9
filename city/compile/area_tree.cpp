#include "city/compile/area_tree.h"

#include "base/box_index.h"
#include "base/region/region.h"
#include "base/threads.h"

namespace throng::city {
namespace {

/// Divides one level of a block among the raw areas that overlap it.
class Partition {
 public:
  Partition(const Block& block, Level level, std::vector<Lot>& leaves)
      : bounds_(block.shape.bounds()), level_(level), left_(block.shape), leaves_(leaves) {}

  /// Merges raw areas of the same kind and name into one leaf.
  void take_together(std::span<const Lot* const> lots) {
    std::vector<Region> parts;
    for (const Lot* lot : lots) {
      parts.push_back(Region::within(lot->shape, bounds_));
    }
    const Region drawn = Region::united(std::move(parts));
    if (add_leaf(*lots.front(), drawn & left_)) left_ = left_ - drawn;
  }

  /// Makes a leaf of each raw area. A block can have hundreds of buildings, so they are subtracted
  /// from it in one operation.
  void take_each(std::span<const Lot* const> lots) {
    std::vector<Region> taken;
    std::vector<Box> boxes;
    for (const Lot* lot : lots) {
      Region region = Region(lot->shape) & left_;
      const Box box = lot->shape.bounds();
      for (std::size_t earlier = 0; earlier < taken.size(); ++earlier) {
        if (boxes[earlier].overlaps(box)) region = region - taken[earlier];
      }
      if (!add_leaf(*lot, region)) continue;
      taken.push_back(std::move(region));
      boxes.push_back(box);
    }
    left_ = left_ - Region::united(std::move(taken));
  }

  void take_the_rest() { add_leaf({.kind = AreaKind::yard}, left_); }

 private:
  bool add_leaf(const Lot& like, const Region& region) {
    Shape shape = region.shape();
    if (shape.empty()) return false;
    leaves_.push_back({like.kind, like.name, level_, std::move(shape)});
    return true;
  }

  Box bounds_;
  Level level_;
  Region left_;
  std::vector<Lot>& leaves_;
};

std::vector<Lot> leaves_of(const Block& block, std::vector<const Lot*> lots) {
  const auto is_single = [](const Lot* lot) { return lot->kind == AreaKind::building; };
  const auto key = [&](const Lot* lot) {
    return std::tuple{lot->level, -static_cast<int>(lot->kind),
                      is_single(lot) ? std::string_view() : lot->name};
  };
  std::stable_sort(lots.begin(), lots.end(),
                   [&](const Lot* a, const Lot* b) { return key(a) < key(b); });

  std::vector<Lot> leaves;
  std::map<Level, Partition> levels;
  Partition& ground = levels.try_emplace(ground_level, block, ground_level, leaves).first->second;
  for (auto first = lots.begin(); first != lots.end();) {
    const auto end =
        std::find_if(first, lots.end(), [&](const Lot* lot) { return key(lot) != key(*first); });
    Partition& partition =
        levels.try_emplace((*first)->level, block, (*first)->level, leaves).first->second;
    if (is_single(*first)) {
      partition.take_each({first, end});
    } else {
      partition.take_together({first, end});
    }
    first = end;
  }
  ground.take_the_rest();
  return leaves;
}

void add_block(Table<AreaId, Area>& areas, AreaId quarter, const Block& block,
               std::vector<Lot> leaves) {
  const AreaId block_id =
      areas.add({AreaKind::block, quarter, block.name, ground_level, block.shape});
  std::map<std::pair<AreaKind, std::string>, AreaId> branches;
  const auto branch = [&](AreaKind kind, const std::string& name) {
    AreaId& id = branches[{kind, name}];
    if (!id) id = areas.add({kind, block_id, name});
    return id;
  };
  for (Lot& leaf : leaves) {
    Area area{leaf.kind,
              block_id,
              leaf.name,
              leaf.level,
              std::move(leaf.shape),
              activities_at(name_of(leaf.kind))};
    if (belongs_to_a_street(leaf.kind)) {
      area.parent = branch(AreaKind::street, std::exchange(area.name, ""));
    } else if (leaf.kind != AreaKind::junction) {
      area.parent = branch(AreaKind::parcel, "");
    }
    areas.add(std::move(area));
  }
}

void add_activities(Table<AreaId, Area>& areas, const Plan& plan) {
  const BoxIndex index = BoxIndex::of(
      areas, [](const Area& area) { return is_leaf(area.kind) ? area.shape.bounds() : Box(); });
  const auto note = [&](Position at, Activities activities) {
    index.for_each_at(at.point, [&](std::uint32_t id) {
      if (areas[{id}].level == at.level && areas[{id}].shape.contains(at.point))
        areas[{id}].activities |= activities;
    });
  };
  for (const auto& [position, activities] : plan.amenities) {
    note(position, activities);
  }
  for (const Site& site : plan.sites) {
    if (site.place.activities != 0) note(site.place.position, site.place.activities);
  }
  for (std::size_t id = areas.size() - 1; id > 0; --id) {
    const Area& area = areas[AreaId::at(id)];
    areas[area.parent].activities |= area.activities;
  }
}

}  // namespace

Table<AreaId, Area> build_area_tree(Plan& plan) {
  const BoxIndex index = BoxIndex::of(plan.lots, [](const Lot& lot) { return lot.shape.bounds(); });
  std::vector<std::vector<Lot>> leaves(plan.blocks.size());
  in_parallel(plan.blocks.size(), [&](std::size_t block) {
    std::vector<const Lot*> lots;
    for (const std::uint32_t lot : index.overlapping(plan.blocks[block].shape.bounds())) {
      lots.push_back(&plan.lots[lot]);
    }
    try {
      leaves[block] = leaves_of(plan.blocks[block], std::move(lots));
    } catch (const GeometryError&) {
      leaves[block].clear();  // Counted below, on one thread.
    }
  });

  Table<AreaId, Area> areas;
  areas.add({.kind = AreaKind::city, .name = plan.name});
  std::map<std::string, AreaId> quarters;
  for (std::size_t index_of_block = 0; index_of_block < plan.blocks.size(); ++index_of_block) {
    const Block& block = plan.blocks[index_of_block];
    AreaId& quarter = quarters[block.quarter];
    if (!quarter) quarter = areas.add({AreaKind::quarter, whole_city, block.quarter});
    if (leaves[index_of_block].empty()) {
      ++plan.report.left_out["blocks that could not be divided into areas"];
      leaves[index_of_block].push_back({.shape = block.shape});
    }
    add_block(areas, quarter, block, std::move(leaves[index_of_block]));
  }
  add_activities(areas, plan);
  plan.report.inferred["blocks"] = plan.blocks.size();
  plan.report.found["quarters"] = quarters.size();
  return areas;
}

}  // namespace throng::city
