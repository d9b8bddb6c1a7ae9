"""The Python package, and the examples that use it."""
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from harness import PATIENCE_S, ROOT, SMALL_TOWN, free_port, throng as command, wait_for

PACKAGE = os.fspath(ROOT / "clients/python")
sys.path.insert(0, PACKAGE)
import throng  # noqa: E402


def example(name, *args):
    return subprocess.Popen([sys.executable, "-B", ROOT / "examples/python" / name, *args],
                            env={**os.environ, "PYTHONPATH": PACKAGE}, stdout=subprocess.PIPE)


def test_step_order_query_and_subscribe(start):
    cluster = start(*SMALL_TOWN, "--record", 1)
    with throng.connect() as city:
        events = city.events()
        city.say("create group G of 2 at the park")
        assert city.step(10) == city.tick == 10
        assert city.order("G", go={"goals": [{"at": {"place": "cafe"}}]}) == 10
        city.step(2990)
        assert "cafe" in [kind for _, kind in city.where("G").places]
        assert city.count("people in group G are in the cafe") == 2
        assert ("arrived", "G") in [(event.type, event.who) for event in events.poll()]
        positions = city.positions()
        with pytest.raises(throng.Refused, match="no group named H"):
            city.say("group H: sit")
        cluster.replace("controller")
        assert city.step() == 3001
    cluster.stop()
    rows = [row for row in cluster.tracks() if (row["time"], row["kind"]) == ("300.0", "person")]
    assert positions.tick == 3000 and list(positions.ids) == [int(row["id"]) for row in rows]
    assert np.allclose(positions.xy, [[float(row["x"]), float(row["y"])] for row in rows])
    with pytest.raises(throng.Gone):
        throng.connect()


def test_lossless_frames_until_the_end_with_a_key(start, tmp_path):
    command("keys", tmp_path / "keys")
    command("keys", tmp_path / "keys", "--add", "me", "--role", "operator")
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    start(*SMALL_TOWN, "--duration", "5s", "--listen", endpoint, "--keys", tmp_path / "keys")
    with throng.connect(endpoint, key=tmp_path / "keys/me.key") as city:
        frames = city.frames((0, 0, 100, 100), every=10, lossless=True)
        city.say("resume")
        seen = list(frames)
    assert [frame.tick for frame in seen] == [0, 10, 20, 30, 40, 50]
    assert len(seen[-1]) > 0 and ((seen[-1].xy >= 0) & (seen[-1].xy <= 100)).all()


def test_the_avatar_gets_there_alike_each_time(start):
    hashes = set()
    for threads in 1, 2:
        cluster = start("--threads", threads)
        avatar = example("avatar.py", cluster.out)
        assert b"has arrived" in avatar.communicate(timeout=PATIENCE_S)[0]
        cluster.stop()
        hashes.add(cluster.summary()["state_hash"])
    assert len(hashes) == 1


def has_weather(city):
    return "WEATHER" in [service.service for service in city.ask("GetTraffic").services]


def test_the_weather_changes_what_people_do_also_across_a_crash(start):
    results = []
    for crashes in False, True:
        cluster = start(ROOT / "examples/weather.toml", "--ranks", 1 + crashes)
        service = example("weather.py", "serve", "--connect", cluster.out)
        with throng.connect(cluster.out) as city:
            wait_for(lambda: has_weather(city))
            city.step(103)
            with pytest.raises(throng.Refused, match="a shower lasts"):
                city.request("weather.Shower", b"soon")
            assert example("weather.py", "shower", "150", "--connect", cluster.out).wait() == 0
            city.step(1000)
            if crashes:
                cluster.replace("city")
            assert json.loads(city.request("weather.Forecast")) == {"seconds_of_rain": 50}
            assert city.count("people are in the cafe") > 10
            assert city.count("people who have no umbrella are going to the cafe") > 50
            city.step(1000)
            assert city.count("people are in the cafe") < 10
        cluster.stop()
        assert service.wait(PATIENCE_S) == 0
        results.append((cluster.summary()["state_hash"], cluster.events()))
    assert results[0] == results[1]
