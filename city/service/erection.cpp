#include "city/service/erection.h"

#include "base/archive.h"
#include "base/space.h"
#include "base/text.h"
#include "city/compile/plan.h"

namespace throng::city {
namespace {

Position site_of(const proto::Spot& spot, const Atlas& atlas) {
  if (!spot.has_point()) {
    const std::span<const PlaceId> found = atlas.place_names().find(spot.place());
    if (found.empty()) throw InputError("{}", atlas.place_names().explain_absence(spot.place()));
    return atlas.city().places[found.front()].position;
  }
  const Origin& origin = atlas.city().origin;
  const Position site{{static_cast<float>(spot.point().x() - origin.x),
                       static_cast<float>(spot.point().y() - origin.y)},
                      static_cast<Level>(spot.point().level())};
  if (!is_in_range(site.point) || !atlas.city().sheets.contains(site.level))
    throw InputError("{:g}, {:g} is outside the city", spot.point().x(), spot.point().y());
  return site;
}

class Builder {
 public:
  Builder(const proto::Building& building, const Atlas& atlas)
      : name_(building.name()),
        premises_(from_bytes<Premises>(building.premises())),
        site_(site_of(building.at(), atlas)),
        front_(direction_of(building.heading())),
        first_place_(PlaceId::at(atlas.city().places.size())) {}

  std::vector<Change> changes() const {
    std::vector<Change> all;
    all.reserve(premises_.grounds.size() + 1);
    for (const auto& [tag, area] : premises_.grounds) {
      all.push_back({{Alteration::Kind::tag, tag, {{site_.level, placed(area)}}}});
    }
    Alteration walls{.kind = Alteration::Kind::obstacle, .name = walls_of(name_), .annex = annex()};
    for (const auto& [line, thickness] : premises_.walls) {
      const Box own = Segment{{}, {line.length(), 0}}.bounds().grown(thickness / 2);
      const Vec2 from = placed(line.from).point;
      walls.patches.push_back(
          {site_.level, shape_in_city(own, from, unit(placed(line.to).point - from))});
    }
    all.push_back({std::move(walls)});
    return all;
  }

 private:
  Shape placed(const Box& own) const { return shape_in_city(own, site_.point, front_); }
  Position placed(Vec2 own) const {
    return {site_.point + front_ * own.x + left_of(front_) * own.y, site_.level};
  }

  Place place_for(std::string name, const std::string& kind, const Box& area, Vec2 middle) const {
    const Position position = placed(middle);
    return {std::move(name),     kind,
            placed(area),        position,
            activities_at(kind), {{position.point, NetworkId{0}, {}}}};
  }

  Annex annex() const {
    Annex annex{first_place_};
    const Box& first_room = premises_.rooms.empty() ? premises_.extent : premises_.rooms[0].area;
    annex.places.push_back(place_for(name_, premises_.kind, premises_.extent, first_room.centre()));
    for (const Premises::Room& room : premises_.rooms) {
      annex.places.push_back(
          place_for(name_ + " " + room.name, room.kind, room.area, room.area.centre()));
      annex.rooms.push_back({room.name, room.visitors});
    }
    for (const Refuge& refuge : premises_.refuges) {
      annex.refuges.push_back({refuge.kind, placed(refuge.position.point)});
    }
    return annex;
  }

  std::string name_;
  Premises premises_;
  Position site_;
  Vec2 front_;
  PlaceId first_place_;
};

}  // namespace

std::vector<Change> changes_for(const proto::Building& building, const Atlas& atlas) {
  if (atlas.annex_named(building.name()) != nullptr)
    throw InputError("there is a building named {} already", building.name());
  std::vector<Change> changes = Builder(building, atlas).changes();
  Overlay rehearsal = atlas.overlay();
  for (const Change& change : changes) {
    rehearsal.apply(change);
  }
  return changes;
}

void erect_first_buildings(const proto::RunSpec& run, Atlas& atlas) {
  for (const proto::Building& building : run.buildings()) {
    try {
      for (const Change& change : changes_for(building, atlas)) {
        atlas.apply(change);
      }
    } catch (const InputError& error) {
      throw InputError("{}: {}", building.source(), error.what());
    }
  }
}

}  // namespace throng::city
