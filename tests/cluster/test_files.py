"""Imports and exports."""
import gzip
import json

from harness import SMALL_TOWN, call, run, throng


def test_a_map_gives_the_same_run_however_it_is_stored(tmp_path):
    xml = throng("town", 3).encode()
    (tmp_path / "Town.osm").write_bytes(b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n"))
    (tmp_path / "Town.OSM.GZ").write_bytes(gzip.compress(xml))
    report = json.loads(throng("import", tmp_path / "Town.osm", "-o", tmp_path / "t.city",
                               "--json", "--geojson", tmp_path / "t.json"))
    assert report["found"]["parks"] == 1 and report["left_out"] == {}
    features = json.loads((tmp_path / "t.json").read_text())["features"]
    assert {"sidewalk", "crossing", "museum"} <= {f["properties"].get("kind") for f in features}

    options = "--people", 50, "--duration", "20s"
    expected = run(tmp_path / "built-in", *SMALL_TOWN, *options).summary()
    for name in "Town.osm", "Town.OSM.GZ", "t.city":
        assert run(tmp_path / f"run-{name}", tmp_path / name, *options).summary() == expected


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
        ((done.out, "--format", "events", "-o", done.out / "events.bin"), "a part of the run"),
        ((tmp_path, "--format", "csv"), "not a run directory"),
    ]:
        refused = call("export", *arguments)
        assert refused.returncode == 2 and why in refused.stderr
