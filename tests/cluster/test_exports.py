"""Each format, read as the programs read it that it is for."""
import csv
import json
import math
import os
import sqlite3
import subprocess
from xml.etree import ElementTree

import pytest
import shapely.wkt
from shapely.geometry import Point

from harness import PATIENCE_S, ROOT, SMALL_TOWN, THRONG, call, run, throng

SUMO = os.environ.get("SUMO_HOME", "/usr/share/sumo")
NAME = "=1+<b>&'"

# On two floors that do not touch, one walks north and one west.
APART = """
[run]
duration = "10s"
record = 10
[city]
walkable = '''MULTIPOLYGON (((385000 6672000, 385002 6672000, 385002 6672020, 385000 6672020,
  385000 6672000)), ((385010 6672000, 385030 6672000, 385030 6672002, 385010 6672002,
  385010 6672000)))'''
[[place]]
name = "north"
area = "POLYGON ((385000 6672019, 385002 6672019, 385002 6672020, 385000 6672020, 385000 6672019))"
[[place]]
name = "west"
area = "POLYGON ((385010 6672000, 385011 6672000, 385011 6672002, 385010 6672002, 385010 6672000))"
[[crowd]]
positions = [[385001, 6672001]]
goal = "north"
[[crowd]]
positions = [[385029, 6672001]]
goal = "west"
"""


@pytest.fixture
def apart(tmp_path):
    (tmp_path / "apart.toml").write_text(APART)
    return run(tmp_path / "apart", tmp_path / "apart.toml")


@pytest.fixture
def town(tmp_path):
    (tmp_path / "town.toml").write_text(f"""[[crowd]]\nname = "{NAME}"\npeople = 2\ngroup_size = 2
        area = "POLYGON ((-150 -150, 150 -150, 150 150, -150 150, -150 -150))"\ngoal = "park"\n""")
    return run(tmp_path / "town", tmp_path / "town.toml", *SMALL_TOWN, "--people", 40, "--cars", 5,
               "--duration", "1m", "--record", 0.5)


def export(done, form, *options):
    return throng("export", done.out, "--format", form, *options)


def database(done, *options):
    export(done, "jupedsim", "-o", done.out / "tracks.sqlite", *options)
    return sqlite3.connect(done.out / "tracks.sqlite")


def test_pedpy_has_its_header_and_the_same_positions(apart):
    lines = export(apart, "pedpy").splitlines()
    assert lines[:2] == ["# framerate: 10", "# id frame x/m y/m z/m"]
    assert [line.split() for line in lines[2:]] == [
        [row["id"], str(round(float(row["time"]) * 10)), row["x"], row["y"], row["z"]]
        for row in apart.tracks()]


def test_jupedsim_has_one_polygon_that_holds_everybody(apart, town):
    for done, options in (town, ()), (town, ("--region=-60,-60,60,60",)), (apart, ()):
        tables = database(done, *options)
        (key, wkt), = tables.execute("SELECT hash, wkt FROM geometry")
        ground = shapely.wkt.loads(wkt)
        assert ground.geom_type == "Polygon" and ground.is_valid
        metadata = dict(tables.execute("SELECT key, value FROM metadata"))
        assert metadata["version"] == "2"
        assert [float(metadata[edge]) for edge in ("xmin", "ymin", "xmax", "ymax")] == (
            pytest.approx(ground.bounds, abs=0.002))
        assert set(tables.execute("SELECT geometry_hash FROM frame_data")) == {(key,)}
        spots = tables.execute("SELECT pos_x, pos_y FROM trajectory_data").fetchall()
        assert spots and all(ground.intersects(Point(spot)) for spot in spots)
    assert metadata["fps"] == "10" and ground.area == pytest.approx(80, abs=0.5)
    facings = tables.execute("SELECT ori_x, ori_y FROM trajectory_data WHERE frame=50 ORDER BY id")
    assert [*facings] == [pytest.approx((0, 1), abs=0.1), pytest.approx((-1, 0), abs=0.1)]


def test_fcd_counts_angles_clockwise_from_north(apart):
    step = ElementTree.fromstring(export(apart, "fcd"))[50]
    north, west = (float(person.get("angle")) for person in step)
    assert step.get("time") == "5.00" and min(north, 360 - north) < 6 and abs(west - 270) < 6


def test_sumos_tools_read_fcd(town, tmp_path):
    export(town, "fcd", "-o", tmp_path / "fcd.xml")
    subprocess.run(["/usr/bin/python3", "-B", f"{SUMO}/tools/traceExporter.py", "--persons",
                    "--fcd-input", "fcd.xml", "--gpsdat-output", "tracks.dat"],
                   cwd=tmp_path, timeout=PATIENCE_S, check=True)
    read = [line.split("\t") for line in (tmp_path / "tracks.dat").read_text().splitlines()]
    ours = sorted(town.tracks(), key=lambda row: (float(row["time"]), row["kind"] == "person"))
    assert [line[0] for line in read] == [row["id"] for row in ours]
    assert {"person", "car"} <= {row["kind"] for row in ours}
    to_the_front = {"person": 0, "bicycle": 0.9, "car": 2.2, "bus": 6}
    for line, row in zip(read, ours):
        gap = math.dist([*map(float, line[2:4])], (float(row["x"]), float(row["y"])))
        assert gap == pytest.approx(to_the_front[row["kind"]], abs=0.002)


def test_geojson_has_each_track_in_degrees(town):
    features = json.loads(export(town, "geojson"))["features"]
    points = set()
    for feature in features:
        about, places = feature["properties"], feature["geometry"]["coordinates"]
        places = [places] if feature["geometry"]["type"] == "Point" else places
        points |= {(about["id"], time, *place)
                   for time, place in zip(about["times"], places, strict=True)}
    assert points == {(int(row["id"]), float(row["time"]), float(row["lon"]), float(row["lat"]))
                      for row in town.tracks()}
    assert f"{NAME}-1" in {feature["properties"]["group"] for feature in features}
    assert f"'{NAME}-1" in {row["group"] for row in town.tracks()}


def test_filters_take_the_same_part_in_every_format(town):
    part = "--from", "10s", "--until", "08:00:30", "--region=-100,-50,50,100"
    rows = [row for row in town.tracks() if 10 <= float(row["time"]) <= 30
            and -100 <= float(row["x"]) <= 50 and -50 <= float(row["y"]) <= 100]
    assert list(csv.DictReader(export(town, "csv", *part).splitlines())) == rows != []
    people = sum(row["kind"] == "person" for row in rows)
    assert len(export(town, "pedpy", *part).splitlines()) == 2 + people
    assert [*database(town, *part).execute("SELECT count(*), min(frame) FROM trajectory_data")] == [
        (people, 5)]
    assert sum(map(len, ElementTree.fromstring(export(town, "fcd", *part)))) == len(rows)
    assert [*map(json.loads, export(town, "events", "--from", "30s").splitlines())] == [
        event for event in town.events() if event["time"] >= 30]


def test_a_refusal_leaves_an_earlier_file(apart, tmp_path):
    (tmp_path / "kept").write_text("earlier")
    export = "export", apart.out, "-o", tmp_path / "kept", "--overwrite", "--format"
    for arguments, cause in [(("geojson",), "has no map"), (("pedy",), 'mean "pedpy"'),
                             (("csv", "--from", "9s", "--until", "2s"), "comes before"),
                             (("csv", "--from", "soon"), "--from"),
                             (("csv", "--from", "07:59"), "not in the run"),
                             (("csv", "--region", "1,2,3"), "--region"),
                             (("events", "--region", "1,2,3,4"), "no position"),
                             (("jupedsim", "--region", "1,2,3,4"), "no walkable ground")]:
        refused = call(*export, *arguments)
        assert refused.returncode == 2 and cause in refused.stderr, arguments
    os.truncate(apart.out / "recording.bin", (apart.out / "recording.bin").stat().st_size - 5)
    refused = call(*export, "fcd")
    assert "cut short" in refused.stderr
    assert [path.read_text() for path in tmp_path.glob("kept*")] == ["earlier"]
    throng("resume", apart.out)
    assert len(apart.tracks()) == 2 * 101


def test_frames_that_are_not_evenly_spaced_get_a_warning(apart, tmp_path):
    uneven = run(tmp_path / "uneven", tmp_path / "apart.toml", "--record", 4)
    assert "not evenly" in call("export", uneven.out, "--format", "pedpy").stderr
    assert call("export", apart.out, "--format", "pedpy").stderr == ""


@pytest.mark.parametrize("form", ["csv", "pedpy", "jupedsim", "fcd"])
def test_a_full_disk_is_an_error(form, tmp_path):
    done = run(tmp_path / "hall", ROOT / "examples/hall-evacuation.toml", "--duration", "2s")
    with open("/dev/full", "w") as full:
        assert subprocess.run([THRONG, "export", done.out, "--format", form], stdout=full,
                              stderr=subprocess.DEVNULL, timeout=PATIENCE_S).returncode == 1
