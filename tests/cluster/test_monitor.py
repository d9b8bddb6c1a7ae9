"""`throng monitor`."""
import json
import os
import signal
import subprocess
import urllib.request

import pytest

from harness import PATIENCE_S, SMALL_TOWN, THRONG, call, throng

CORRIDOR = """
[city]
walkable = "POLYGON ((1000 0, 1040 0, 1040 4, 1000 4, 1000 0))"
[[place]]
name = "end"
area = "POLYGON ((1036 0, 1040 0, 1040 4, 1036 4, 1036 0))"
[[crowd]]
people = 20
area = "POLYGON ((1000 0, 1010 0, 1010 4, 1000 4, 1000 0))"
speed = 1.2
speed_spread = 0
goal = "end"
on_arrival = "leave"
[[gauge]]
name = 'mid"dle'
line = "LINESTRING (1020 0, 1020 4)"
"""


def reports(cluster, *args):
    return [json.loads(line)
            for line in throng("monitor", "--connect", cluster.out, "--json", *args).splitlines()]


@pytest.fixture
def corridor(start, tmp_path):
    (tmp_path / "corridor.toml").write_text(CORRIDOR)
    return lambda *options: start(tmp_path / "corridor.toml", *options)


@pytest.fixture
def watch():
    """Starts a monitor, and returns it once it has told the present state."""
    monitors = []

    def start_one(cluster, *args):
        monitor = subprocess.Popen(
            [THRONG, "monitor", "--connect", cluster.out, "--json", *map(str, args)],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        monitors.append(monitor)
        monitor.reports = map(json.loads, monitor.stdout)
        monitor.first = next(monitor.reports)
        return monitor

    yield start_one
    for monitor in monitors:
        monitor.kill()
        monitor.communicate()


def test_stats_begin_with_the_present_state(start):
    cluster = start(*SMALL_TOWN)
    status = cluster.say("step 300", "status")
    first, second = reports(cluster, "--count", 2, "--every", 0.05)
    assert (first["tick"], first["people"], first["paused"]) == (300, status["people"], True)
    assert 0 < first["walking"] <= first["outdoors"] and first["stuck"] == 0
    services = {service["name"]: service for service in second["services"]}
    assert set(services) == {"CITY", "CROWD", "RBBS", "SMART OBJECT"}
    assert services["CROWD"]["ms_per_tick"]["moving"] > 0
    assert services["CROWD"]["received_per_s"] > 0
    assert "SMART OBJECT" in throng("monitor", "--connect", cluster.out, "--count", 1)


def test_a_service_that_hangs_is_late(start, watch):
    cluster = start(*SMALL_TOWN)
    monitor = watch(cluster, "--every", 0.1)
    os.kill(cluster.pids["city"], signal.SIGSTOP)
    next(report for report in monitor.reports if report["services"][0]["health"] == "late")


def test_events_are_whole_across_a_crash_and_up_to_the_end(start, watch):
    cluster = start(*SMALL_TOWN, "--duration", "4m", "--checkpoint-every", "50s")
    monitor = watch(cluster, "events")
    assert monitor.first["topic"] == "stats"
    # It has read nothing when the controller dies, not even what came before the checkpoint.
    monitor.send_signal(signal.SIGSTOP)
    cluster.say("step 1200")
    cluster.replace("controller")
    monitor.send_signal(signal.SIGCONT)
    first = next(monitor.reports)
    cluster.say("resume")
    seen = [first, *monitor.reports]
    assert monitor.wait(PATIENCE_S) == 0 and cluster.wait() == 0
    assert len(seen) > 100
    assert [{k: v for k, v in event.items() if k not in ("topic", "tick")}
            for event in seen] == cluster.events()


def test_one_that_falls_behind_is_told_of_the_gap(start, watch):
    cluster = start(*SMALL_TOWN, "--people", 1000)
    monitor = watch(cluster, "events")
    monitor.send_signal(signal.SIGSTOP)
    cluster.say("rule r: every 1 s, if a person is not old, then it is young", "step 800")
    monitor.send_signal(signal.SIGCONT)
    gap = next(report for report in monitor.reports if report["topic"] == "gap")
    last = next(report for report in monitor.reports if report["tick"] == 790)
    assert gap["of"] == "events" and 10_000 < gap["missed"] < 20_000 and last["type"] == "rule"


def test_messages_are_decoded(start, watch):
    cluster = start(*SMALL_TOWN)
    monitor = watch(cluster, "messages")
    cluster.say("create group G of 2 at the park", "step 10")
    order = next(report for report in monitor.reports if report["type"] == "throng.proto.Order")
    assert (order["from"], order["to"], order["kind"]) == ("RBBS", "CROWD", "post")
    assert order["message"]["create"] == {"people": 2, "place": "park"}


@pytest.mark.parametrize("ranks", [1, 2])
def test_gauges_agree_with_the_tracks(corridor, ranks):
    cluster = corridor("--record", 10, "--ranks", ranks)
    own = ("--line", "back=1015,4,1015,0", "--area", "hall=1012,0,1022,4", "--count", 1)
    reports(cluster, *own)
    cluster.say("step 120")
    middle, back, hall = reports(cluster, *own)[0]["gauges"]
    people = reports(cluster, "--region", "1012,0,1022,4", "--count", 1)[0]["people"]
    cluster.say("checkpoint", "step 600")
    cluster.replace("world")
    assert reports(cluster, "gauges", "--count", 1)[0]["gauges"][0]["forward"] == 20
    cluster.stop()

    xs = {int(row["id"]): float(row["x"]) for row in cluster.tracks() if row["time"] == "12.0"}
    inside = {person: x for person, x in xs.items() if 1012 < x < 1022}
    assert 0 < middle["forward"] - middle["backward"] == sum(x > 1020 for x in xs.values()) < 20
    assert back["backward"] - back["forward"] == sum(x > 1015 for x in xs.values())
    assert middle["flow"] == pytest.approx(middle["forward"] / 12, abs=0.001)
    assert 0.8 < middle["speed"] < 1.3 and 0.8 < hall["speed"] < 1.3
    assert hall["people"] == hall["entered"] - hall["left"] == len(inside)
    assert hall["density"] == len(inside) / 40
    assert {person["id"]: person["x"] for person in people} == inside


def test_monitors_change_nothing(corridor):
    watched, alone = corridor(), corridor()
    for cluster in watched, alone:
        cluster.say("step 33")
        if cluster is watched:
            reports(cluster, "stats", "positions", "--line", "1015,0,1015,4", "--count", 3)
        cluster.say("step 100")
        cluster.stop()
    assert watched.summary() == alone.summary()


def test_prometheus(corridor, watch):
    cluster = corridor()
    cluster.say("step 600")
    monitor = watch(cluster, "--prometheus", 0, "--every", 0.05)
    next(monitor.reports)
    page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        monitor.stderr.readline().split()[-1]).read().decode()
    assert "# TYPE throng_ticks_total counter\nthrong_ticks_total 600\n" in page
    assert 'throng_gauge_passages_total{gauge="mid\\"dle",way="forward"} 20\n' in page
    assert 'throng_service_up{service="CROWD"} 1\n' in page


@pytest.mark.parametrize("args, complaint", [
    (["evnets"], 'did you mean "events"'), (["--line", "1,2,3"], "--line: a line needs two"),
    (["--area", "0,0,0,5"], "has no area"), (["--region", "5,5,0,0"], "--region: must be")])
def test_bad_options(args, complaint):
    done = call("monitor", *args)
    assert done.returncode == 2 and complaint in done.stderr
