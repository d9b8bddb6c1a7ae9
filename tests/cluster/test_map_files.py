"""The forms in which maps and floors arrive, and the part of a map that becomes the city."""
import bz2
import json
import re
import subprocess

import pytest
import shapely.geometry
import shapely.ops

from harness import call, run, throng
from small_maps import PER_LAT, PER_LON, Sketch, lon_lat, position, ring, tag_xml

BBOX = ",".join(map(str, lon_lat((-100, -100)) + lon_lat((100, 100))))


class Imported:
    def __init__(self, path, *args):
        self.city, drawn = (path.with_name(path.name + end) for end in (".city", ".geojson"))
        self.report = json.loads(throng("import", path, "-o", self.city, "--geojson", drawn,
                                        "--json", *args))
        self.features = json.loads(drawn.read_text())["features"]

    def ground(self, kind):
        shapes = [shapely.geometry.shape(item["geometry"]).buffer(0) for item in self.features
                  if {"kind": kind, "layer": "area"}.items() <= item["properties"].items()]
        return shapely.ops.transform(lambda lon, lat: (lon * PER_LON, lat * PER_LAT),
                                     shapely.ops.unary_union(shapes))


def test_streets_in_relations_count_towards_the_extent(tmp_path):
    sketch = Sketch()
    sketch.way([(0, 0), (0, 30)], highway="footway")
    near = sketch.way([(0, 0), (900, 0)], highway="footway")
    far = sketch.way([(900, 0), (3000, 0)], highway="footway")
    sketch.relation([near, far], type="route", route="foot")
    assert Imported(sketch.save(tmp_path / "all.osm")).ground("footway").bounds[2] > 2999
    bounds = '<bounds minlon="-0.001" minlat="-0.001" maxlon="0.001" maxlat="0.001"/>'
    cut = Imported(sketch.save(tmp_path / "cut.osm", bounds))
    assert 899 < cut.ground("footway").bounds[2] < 1200
    sketch.relation([sketch.way([(3000, 0), (90_000, 0)], highway="footway")], type="route")
    cut = Imported(sketch.save(tmp_path / "long.osm"))
    assert 899 < cut.ground("footway").bounds[2] < 1200
    assert any("routes lead too far" in note for note in cut.report["notes"])


def test_a_map_with_nowhere_to_walk_runs_traffic(tmp_path):
    sketch = Sketch()
    sketch.way([(-400, -6), (0, -6), (400, -6)], highway="motorway", oneway="yes")
    sketch.way([(400, 6), (-400, 6)], highway="motorway", oneway="yes")
    sketch.way([(0, -6), (150, -40), (300, -200)], highway="motorway_link", oneway="yes")
    city = Imported(sketch.save(tmp_path / "map.osm")).city
    done = run(tmp_path / "run", city, "--cars", 5, "--duration", "60s", "--record", 1)
    xs = [float(row["x"]) for row in done.tracks() if row["kind"] == "car"]
    assert max(xs) - min(xs) > 400 and (done.out / "report.html").exists()
    refusal = call("run", city, "--people", 5, "--headless", "--duration", 1,
                   "--out", tmp_path / "no")
    assert refusal.returncode == 2 and "on foot" in refusal.stderr


@pytest.mark.parametrize("form", ["sorted", "reversed", "pbf"])
def test_a_box_keeps_what_crosses_or_surrounds_it(tmp_path, form):
    sketch = Sketch()
    sketch.way([(-40_000, 0), (40_000, 0)], highway="footway")
    sketch.way([(0, 50), (0, 500)], highway="footway")
    sketch.way([(-500, 300), (500, 300)], highway="footway")
    sketch.way(ring(90, 20, 120, 40), building="yes")
    sketch.way(ring(130, 20, 160, 40), building="yes")
    corners = ring(-50_000, -50_000, 50_000, 50_000)
    sides = [sketch.way(corners[side:side + 2]) for side in range(4)]
    sketch.relation(sides, type="multipolygon", leisure="park")
    path = sketch.save(tmp_path / "map.osm", order=-1 if form == "reversed" else 1)
    if form == "pbf":
        path = tmp_path / "map.osm.pbf"
        subprocess.run(["osmium", "cat", tmp_path / "map.osm", "-o", path], check=True)
    cut = Imported(path, f"--bbox={BBOX}")
    assert cut.ground("footway").bounds == pytest.approx((-101, -1, 101, 101), abs=2)
    assert cut.ground("park").bounds == pytest.approx((-100, -100, 100, 100), abs=6)
    assert cut.report["found"]["buildings"] == 1


def block():
    sketch = Sketch()
    sketch.way([(-60, 0), (0, 0), (60, 0)], highway="residential")
    sketch.way([(0, -60), (0, 0), (0, 60)], highway="residential")
    sketch.node((0, 0), highway="traffic_signals")
    corners = ring(10, 10, 40, 40)
    sketch.relation([sketch.way(corners[:3]), sketch.way(corners[2:])],
                    type="multipolygon", building="yes")
    return sketch


@pytest.mark.parametrize("left_out", ["", "ref", "ref|id"])
def test_overpass_geometry_needs_no_ids(tmp_path, left_out):
    sketch = block()
    points = {number: point for point, (number, _) in sketch.nodes.items()}
    signals = tag_xml({"highway": "traffic_signals"})
    text = f'<node id="{sketch.node((0, 0))}" {position((0, 0))}>{signals}</node>'
    for number, (nodes, tags) in enumerate(sketch.ways[:2], 1):
        refs = "".join(f'<nd ref="{node}" {position(points[node])}/>' for node in nodes)
        text += f'<way id="{number}">{refs}{tag_xml(tags)}</way>'
    text += '<relation id="1">'
    for number, (nodes, _) in enumerate(sketch.ways[2:], 3):
        refs = "".join(f"<nd {position(points[node])}/>" for node in nodes)
        text += f'<member type="way" ref="{number}" role="outer">{refs}</member>'
    text += tag_xml(sketch.relations[0][1]) + "</relation>"
    text = re.sub(f' ({left_out})="[0-9]+"', "", text)
    (tmp_path / "geom.osm").write_text(f'<osm generator="Overpass API">{text}</osm>')
    expected = Imported(sketch.save(tmp_path / "plain.osm")).report["found"]
    assert Imported(tmp_path / "geom.osm").report["found"] == expected
    (tmp_path / "boxed.osm").write_bytes((tmp_path / "geom.osm").read_bytes())
    assert Imported(tmp_path / "boxed.osm", f"--bbox={BBOX}").report["found"] == expected


def test_bzip2_files_of_several_streams_are_read_whole(tmp_path):
    text = block().save(tmp_path / "map.osm").read_bytes()
    streams = b"".join(map(bz2.compress, [text[:200], b"", text[200:600], text[600:]]))
    (tmp_path / "map.osm.bz2").write_bytes(streams)
    assert Imported(tmp_path / "map.osm.bz2").report == Imported(tmp_path / "map.osm").report
    (tmp_path / "map.osm.bz2").write_bytes(streams[:-20])
    refusal = call("import", tmp_path / "map.osm.bz2", "-o", tmp_path / "short.city")
    assert refusal.returncode == 2
    assert "map.osm.bz2: not a valid map: its bzip2 data is cut short" in refusal.stderr


def collection(*boxes):
    polygons = ("POLYGON ((" + ", ".join(f"{x} {y}" for x, y in ring(*box)) + "))" for box in boxes)
    return "GEOMETRYCOLLECTION (GEOMETRYCOLLECTION (\n" + ",\n".join(polygons) + "))\n"


def floor_scenario(folder, floor):
    (folder / "floor.wkt").write_text(floor)
    (folder / "scenario.toml").write_text(f'''[city]
walkable = "floor.wkt"
[[place]]
name = "end"
area = """{collection((16, 0, 20, 4))}"""
[[crowd]]
people = 3
area = """{collection((0, 0, 4, 4))}"""
goal = "end"
[[gauge]]
name = "middle"
area = """{collection((8, 0, 12, 4))}"""
''')
    return folder / "scenario.toml"


def test_a_floor_can_be_a_file_with_a_collection_of_polygons(tmp_path):
    scenario = floor_scenario(tmp_path, collection((0, 0, 10, 4), (10, 0, 15, 4), (14, 0, 20, 4)))
    done = run(tmp_path / "run", scenario, "--duration", "3s")
    refusal = call("run", scenario, "--headless", "--duration", 1,
                   "--out", tmp_path / "floor.wkt", "--overwrite")
    assert refusal.returncode == 2 and "floor.wkt" in refusal.stderr
    (tmp_path / "floor.wkt").unlink()
    throng("resume", done.out, "--duration", "40s", "--headless", "--speed", "max")
    assert done.summary()["trips_arrived"] == 3


@pytest.mark.parametrize("floor, error", [
    ("POLYGON ((0 0,\n20 0,\n20 four,\n0 4,\n0 0))\n", "floor.wkt:3: not a WKT polygon"),
    ("POLYGON ((0 0,\n20 0,\n20 4\n", "floor.wkt:3: not a WKT polygon"),
    (collection((0, 0, 9, 4)) * 2, "floor.wkt:3: goes on after its last bracket"),
    ("GEOMETRYCOLLECTION (LINESTRING (0 0, 1 1))", "floor.wkt:1: must be a POLYGON"),
    ("", "floor.wkt:1: not a WKT polygon")])
def test_an_error_in_a_floor_file_has_its_line(tmp_path, floor, error):
    refusal = call("check", floor_scenario(tmp_path, floor))
    assert refusal.returncode == 2 and error in refusal.stderr


def test_only_a_real_map_is_credited_in_the_report(tmp_path):
    sketch = block()
    sketch.node((-50, 5), amenity="cafe")
    mapped = run(tmp_path / "map", sketch.save(tmp_path / "map.osm"),
                 "--people", 5, "--duration", "10s")
    maps = re.findall('<svg class="map".*?</svg>', (mapped.out / "report.html").read_text(), re.S)
    assert maps and all("© OpenStreetMap contributors" in picture for picture in maps)
    town = run(tmp_path / "town", "--town", 3, "--people", 5, "--duration", "10s")
    assert "OpenStreetMap" not in (town.out / "report.html").read_text()
