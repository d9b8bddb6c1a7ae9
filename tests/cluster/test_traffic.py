"""Traffic as users meet it: the example, the default town, exports and the monitor."""
import json
import re

from harness import NO_TRAFFIC, ROOT, SMALL_TOWN, call, run, throng


def test_everybody_in_the_example_rides_the_first_bus(tmp_path):
    done = run(tmp_path / "run", ROOT / "examples/bus.toml")
    events = done.events()
    for kind, stop in ("boarded", "Stop 1E1"), ("alighted", "Stop 1E3"):
        rides = [event for event in events if event["type"] == kind]
        assert [event["why"] for event in rides] == [stop] * 14
        assert len({event["what"] for event in rides}) == 1
    tracks = done.tracks()
    assert {row["kind"] for row in tracks} == {"person", "car", "bicycle", "bus"}
    assert len({row["id"] for row in tracks if row["state"] == "riding"}) == 14
    assert [event["what"] for event in events if event["type"] == "began"] == ["applauding"] * 3


def test_the_town_has_cars_and_its_bus_unless_told_otherwise(start):
    def vehicles(*options):
        cluster = start(*SMALL_TOWN, *options)
        cluster.say("step 2400")
        sample = throng("monitor", "--connect", cluster.out, "--json", "--count", 1)
        return json.loads(sample)["traffic"]

    usual = vehicles()
    assert usual["cars"] > 10 and usual["buses"] > 0
    assert not any(vehicles(*NO_TRAFFIC).values())


def test_a_bus_is_where_the_monitor_has_it(start):
    cluster = start(*SMALL_TOWN)
    cluster.say("step 2400")
    report = json.loads(
        throng("monitor", "positions", "--connect", cluster.out, "--json", "--count", 1))
    bus = next(vehicle for vehicle in report["vehicles"] if vehicle["kind"] == "bus")
    told = cluster.say(f'describe object "{bus["name"]}"')["text"]
    assert abs(float(re.search(r"at (-?[0-9.]+),", told)[1]) - bus["x"]) < 7
    assert "VEHICLE" in throng("monitor", "positions", "--connect", cluster.out, "--count", 1)


def test_more_cars_than_the_streets_hold_are_refused(tmp_path):
    done = call("run", *SMALL_TOWN, "--cars", 100000, "--headless", "--out", tmp_path / "run")
    assert done.returncode != 0
    assert "have room for about" in done.stderr
