#include "crowd/traffic/network/network_names.h"

namespace throng::traffic {
namespace {

NetworkNames::TrackName track_name(const LaneNetwork& network, TrackId id) {
  const Track& track = network[id];
  const LinkId link = network[track.way].links.front();
  if (!track.is_connector) return {link, track.lane};
  const Track& from = network[track.predecessors.front()];
  return {link, track.lane, network[from.way].links.front(), from.lane};
}

}  // namespace

NetworkNames NetworkNames::of(const LaneNetwork& network) {
  NetworkNames names;
  for (const CarriagewayId id : network.ways()) {
    names.ways.add(network[id].links);
  }
  for (const TrackId id : network.tracks()) {
    names.tracks.add(track_name(network, id));
  }
  return names;
}

CarriagewayId NetworkNames::find(CarriagewayId stored, const LaneNetwork& network) const {
  const CarriagewayId way = network.way_of(ways[stored].at(0));
  return way && network[way].links == ways[stored] ? way : CarriagewayId();
}

TrackId NetworkNames::find(TrackId stored, const LaneNetwork& network) const {
  const TrackName& name = tracks[stored];
  const CarriagewayId way = network.way_of(name.link);
  if (!way || name.lane >= network[way].lanes.size()) return {};
  const TrackId lane = network[way].lanes[name.lane];
  if (track_name(network, lane) == name) return lane;
  for (const TrackId connector : network[lane].predecessors) {
    if (track_name(network, connector) == name) return connector;
  }
  return {};
}

}  // namespace throng::traffic
