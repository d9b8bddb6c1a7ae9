"""Crowd pressure in gauges, monitors, reports and the viewer."""
import json
import os
import shutil
import subprocess
import sys
import urllib.request

import numpy as np
import pytest
from PIL import Image, ImageChops

from desktop import count
from harness import ROOT, THRONG, run, throng

sys.path.insert(0, os.fspath(ROOT / "clients/python"))
from throng import connect  # noqa: E402

# An eager crowd presses through a gate, while two thin streams pass each other in the hall behind.
GATE = """
[city]
walkable = '''POLYGON ((0 0, 10 0, 10 4.6, 11 4.6, 11 0, 40 0, 40 10, 11 10, 11 5.4, 10 5.4, 10 10,
                        0 10, 0 0))'''
[[crowd]]
people = 150
area = "POLYGON ((3 0, 10 0, 10 10, 3 10, 3 0))"
eagerness = 1
goal = [14, 5]
on_arrival = "leave"
[[crowd]]
people = 20
area = "POLYGON ((20 3, 25 3, 25 7, 20 7, 20 3))"
goals = [[38, 5], [22, 5]]
repeat = true
[[crowd]]
people = 20
area = "POLYGON ((35 3, 40 3, 40 7, 35 7, 35 3))"
goals = [[22, 5], [38, 5]]
repeat = true
[[gauge]]
name = "gate"
area = "POLYGON ((8 4, 10 4, 10 6, 8 6, 8 4))"
[[gauge]]
name = "streams"
area = "POLYGON ((27 0, 33 0, 33 10, 27 10, 27 0))"
[[gauge]]
name = "line"
line = "LINESTRING (10.5 4, 10.5 6)"
"""


@pytest.fixture
def gate(tmp_path):
    (tmp_path / "gate.toml").write_text(GATE)
    return tmp_path / "gate.toml"


def pressures_of(xy, velocity):
    """The manual's formula."""
    apart = ((xy[:, None] - xy[None]) ** 2).sum(axis=2)
    weights = np.exp(-apart) * (apart < 2.5 ** 2)
    density = weights.sum(axis=1) / np.pi
    weights /= weights.sum(axis=1, keepdims=True)
    local = weights @ velocity
    variance = weights @ (local ** 2).sum(axis=1) - ((weights @ local) ** 2).sum(axis=1)
    return np.where(density >= 5, density * variance, 0)


def test_a_gauge_follows_the_formula_for_every_client(gate, start):
    cluster = start(gate)
    with connect(cluster.out) as city:
        city.step(150)
        people = city.positions()
        readings = city.ask("ReadGauges").readings
    inside = (abs(people.xy - (9, 5)) < 1).all(axis=1)
    expected = pressures_of(people.xy, people.velocity)[inside].max()
    assert expected > 0 and readings[0].pressure == pytest.approx(expected, rel=0.05)
    assert [reading.HasField("pressure") for reading in readings] == [True, True, False]

    monitor = "monitor", "gauges", "--connect", cluster.out
    gauges = json.loads(throng(*monitor, "--json", "--count", 1))["gauges"]
    assert gauges[0]["pressure"] == round(readings[0].pressure, 4)
    table = throng(*monitor, "--count", 1)
    assert "PRESSURE" in table and f"{gauges[0]['pressure']:.3f}" in table
    with subprocess.Popen([THRONG, *monitor, "--json", "--prometheus", "0"], encoding="utf-8",
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = opener.open(server.stderr.readline().split()[-1]).read().decode()
        finally:
            server.kill()
    assert 'throng_gauge_pressure_per_square_second{gauge="streams"} 0\n' in page


def test_the_report_has_it_and_ranks_do_not_change_it(gate, tmp_path):
    one, two = (run(tmp_path / str(ranks), gate, "--duration", "20s", "--ranks", ranks).out
                for ranks in (1, 2))
    assert (one / "measures.bin").read_bytes() == (two / "measures.bin").read_bytes()
    figures = {key: figure["a"]["mean"]
               for key, figure in json.loads(throng("compare", one, two, "--json")).items()}
    assert figures["gauge/gate/peak_pressure"] > 0.02
    assert 0 < figures["gauge/gate/turbulent_time"] < 20
    assert figures["gauge/streams/peak_density"] > 0 == figures["gauge/streams/peak_pressure"]
    assert "Time above 0.02" in (one / "report.html").read_text()


def test_what_was_measured_without_it_shows_none(tmp_path):
    stored = shutil.copytree(ROOT / "tests/stored/0.1/run", tmp_path / "run")
    throng("report", stored)
    page = (stored / "report.html").read_text()
    assert "sidewalk" in page and "pressure" not in page
    assert "pressure" not in throng("compare", stored, stored, "--json")


def test_the_viewer_marks_the_dense_crowd_live_and_from_a_recording(gate, start, tmp_path):
    def marked(*args):
        pictures = []
        for overlay in (), ("--overlay", "pressure"):
            throng("view", cluster.out, "--screenshot", tmp_path / "view.png", "--size", "600x440",
                   "--camera", "20,5,50,0,90", *overlay, *args)
            pictures.append(Image.open(tmp_path / "view.png").convert("RGB"))
        change = ImageChops.difference(*pictures)
        legend, room, hall = (0, 0, 600, 160), (0, 160, 200, 440), (200, 160, 600, 440)
        return [count(change, lambda *rgb: max(rgb) > 24, box) for box in (legend, room, hall)]

    cluster = start(gate, "--record", 1)
    cluster.say("step 150")
    live = marked()
    cluster.stop()
    for in_legend, in_room, in_hall in live, marked("--at", "15s"):
        assert in_legend > 10_000 and in_room > 100 and in_hall == 0
