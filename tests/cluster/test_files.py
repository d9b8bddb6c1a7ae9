"""Imports, and the files that a run reads and writes."""
import gzip
import json

from harness import ROOT, SMALL_TOWN, call, run, throng

OSGT = """#Ascii Scene
#Version 161
#Generator OpenSceneGraph 3.6.5

osg::MatrixTransform {
  UniqueID 1
  Name "square_Moved_Square"
  Children 1 {
    osg::Geode {
      UniqueID 2
      Drawables 1 {
        osg::Geometry {
          UniqueID 3
          PrimitiveSetList 1 {
            osg::DrawArrays {
              UniqueID 4
              Mode QUADS
              Count 4
            }
          }
          VertexArray TRUE {
            osg::Vec3Array {
              UniqueID 5
              Binding BIND_PER_VERTEX
              vector 4 {
                0 0 0
                10 0 0
                10 8 0
                0 8 0
              }
            }
          }
        }
      }
    }
  }
  Matrix {
    1 0 0 0
    0 1 0 0
    0 0 1 0
    100 200 0 1
  }
}
"""


def test_a_map_gives_the_same_run_however_it_is_stored(tmp_path):
    xml = throng("town", 3).encode()
    (tmp_path / "Town.osm").write_bytes(b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n"))
    (tmp_path / "Town.OSM.GZ").write_bytes(gzip.compress(xml))
    report = json.loads(throng("import", tmp_path / "Town.osm", "-o", tmp_path / "t.city",
                               "--json", "--geojson", tmp_path / "t.json"))
    assert report["found"]["parks"] == 1 and report["left_out"] == {}
    features = json.loads((tmp_path / "t.json").read_text())["features"]
    assert {"sidewalk", "crossing", "museum"} <= {f["properties"].get("kind") for f in features}

    options = "--people", 50, "--cars", 10, "--bicycles", 2, "--duration", "20s"
    expected = run(tmp_path / "built-in", *SMALL_TOWN, *options).summary()
    for name in "Town.osm", "Town.OSM.GZ", "t.city":
        assert run(tmp_path / f"run-{name}", tmp_path / name, *options).summary() == expected


def test_a_map_in_another_encoding_is_read_or_refused_with_the_cause(tmp_path):
    xml = throng("town", 3).replace("Blue Cafe", "Café Öl")

    def imported(data):
        (tmp_path / "t.osm").write_bytes(data)
        done = call("import", tmp_path / "t.osm", "-o", tmp_path / "t.city")
        return done.stderr or (tmp_path / "t.city").read_bytes()

    clean = imported(xml.encode())
    assert imported(xml.replace("UTF-8", "UTF-16").encode("utf-16")) == clean
    assert imported(xml.replace("UTF-8", "ISO-8859-1").encode("latin-1")) == clean
    assert "encoding" in imported(xml.encode("latin-1"))


def test_scenes_in_two_formats(tmp_path):
    def places(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="\r\n")
        throng("import", tmp_path / name, "-o", tmp_path / "s.city", "--geojson", tmp_path / "s")
        return {f["properties"]["name"]: f["geometry"]["coordinates"]
                for f in json.loads((tmp_path / "s").read_text())["features"]
                if f["properties"]["layer"] == "place" and f["properties"]["reachable"]}

    assert places("a.osgt", OSGT) == {"Moved Square": [105, 204]}
    obj = (ROOT / "examples/modelled-block.obj").read_text()
    assert places("b.OBJ", "\ufeff" + obj)["Mill Green"] == [46, -13]

    (tmp_path / "c.obj").write_text(obj.replace("crossing_", "crosing_"))
    (tmp_path / "d.osgt").write_text("not a scene")
    (tmp_path / "e.xml").write_text("<osm/>")
    for name, why in {"c.obj": 'did you mean "crossing_Mill_Street"?', "d.osgt": "cannot read",
                      "e.xml": "rename it"}.items():
        refused = call("check", tmp_path / name)
        assert refused.returncode == 2 and name in refused.stderr and why in refused.stderr


def test_people_climb_the_stairs_of_a_scene_step_by_step(tmp_path):
    done = run(tmp_path / "out", ROOT / "examples/modelled-block.toml", "--record", 10)
    heights = [float(row["z"]) for row in done.tracks() if row["id"] == "0"]
    assert heights[0] == 0.1 and heights[-1] == 3.1
    assert max(abs(a - b) for a, b in zip(heights, heights[1:])) < 0.3
    assert done.summary()["trips_arrived"] == 26


def test_a_bounding_box_keeps_a_part(tmp_path):
    (tmp_path / "town.osm").write_text(throng("town", 4))

    def buildings(*options):
        report = throng("import", tmp_path / "town.osm", "-o", tmp_path / "t.city", "--json",
                        *options)
        return json.loads(report)["found"]["buildings"]

    assert 0 < buildings("--bbox=-0.0001,45.99,0.01,46.01") < 0.7 * buildings()


def test_tracks_are_in_the_scenarios_own_coordinates(tmp_path):
    (tmp_path / "far.toml").write_text(
        "[run]\nduration = '9s'\nrecord = 1\n"
        "[city]\nwalkable = 'POLYGON ((500000 5400000, 500020 5400000, 500020 5400020, "
        "500000 5400000))'\n"
        "[[crowd]]\nname = '=a,b'\ngroup_size = 2\n"
        "positions = [[500010.123, 5400001], [500015, 5400002]]\n")
    done = run(tmp_path / "out", tmp_path / "far.toml", "--record", 0.25)
    assert done.csv().splitlines()[:2] == [
        "time,id,kind,state,group,x,y,z,lon,lat",
        "0.0,0,person,waiting,\"'=a,b-1\",500010.123,5400001.000,0.000,,"]
    assert sorted({row["time"] for row in done.tracks()}) == ["0.0", "4.0", "8.0"]
    assert done.summary()["people_by_rank"] == [2]


def test_an_export_that_cannot_be_made_says_why(tmp_path):
    done = run(tmp_path / "out", *SMALL_TOWN, "--duration", "1s")
    for arguments, why in [
        ((done.out, "--format", "csv"), "--record"),
        ((done.out, "--format", "event"), 'did you mean "events"?'),
        ((done.out, "--format", "events", "-o", done.out / "events.bin"), "a part of a run"),
        ((tmp_path, "--format", "csv"), "not a run directory"),
    ]:
        refused = call("export", *arguments)
        assert refused.returncode == 2 and why in refused.stderr
