"""Reports, seeds and comparisons, as a browser shows them."""
import json
import shlex
import statistics

import numpy as np
import pytest

from browser import Page
from harness import ROOT, SMALL_TOWN, Run, call, run, throng

HALL = ROOT / "examples/hall-evacuation.toml"
WIDER = ROOT / "examples/hall-wider-door.toml"
HOSTILE = "<img src=x onerror=alert(1)>'&amp;</td>"

# Ten walk 20 m at 1 m/s, 5 s apart, and so never meet.
CORRIDOR = """
[run]
duration = "80s"
[city]
walkable = "POLYGON ((1000 0, 1022 0, 1022 2, 1000 2, 1000 0))"
[[place]]
name = "{name}"
kind = "exit"
area = "POLYGON ((1021 0, 1022 0, 1022 2, 1021 2, 1021 0))"
[[crowd]]
people = 10
area = "POLYGON ((1000.9 0.9, 1001.1 0.9, 1001.1 1.1, 1000.9 1.1, 1000.9 0.9))"
rate = 0.2
speed = {speed}
speed_spread = 0
goal = "exit"
on_arrival = "leave"
[[gauge]]
name = "{name}"
line = "LINESTRING (1010 0, 1010 2)"
"""


def corridor(folder, name="end", speed=1):
    path = folder / f"corridor-{speed}.toml"
    path.write_text(CORRIDOR.format(name=name, speed=speed))
    return path


def share_of(picture, hue):
    red, _, blue = np.asarray(picture, dtype=int).transpose(2, 0, 1)
    return np.mean((red - blue if hue == "warm" else blue - red) > 40)


def figures(*args):
    return json.loads(throng("compare", *args, "--json"))


def test_the_figures_are_those_that_can_be_worked_out(tmp_path):
    slow = run(tmp_path / "slow", corridor(tmp_path))
    fast = run(tmp_path / "fast", corridor(tmp_path, speed=2))
    both = figures(slow.out, fast.out)
    own = {key: figure["a"]["mean"] for key, figure in both.items()}
    assert own["people"] == own["left"] == own["gauge/end/crossings"] == 10
    assert own["trip_time"] == pytest.approx(20, abs=1) and own["wait"] <= 1
    assert own["walked_km"] == pytest.approx(0.2, rel=0.06)
    assert own["clearance_time"] == max(event["time"] for event in slow.events())
    assert own["gauge/end/peak_flow"] == 6 and own["crowded_minutes"] == 0
    assert both["trip_time"]["change"] == pytest.approx(-10, abs=1)
    assert both["trip_time"]["beyond_chance"] is None
    assert "cannot tell a change from chance" in throng("compare", slow.out, fast.out)


def test_an_evacuation_shows_its_queues_and_its_clearance(tmp_path):
    done = run(tmp_path / "hall", HALL)
    page = Page(done.out / "report.html", tmp_path)
    assert list(page.sections) == ["map", "crowding", "stuck", "day", "trips", "gauges",
                                   "pressure", "clearance", "repeat"]
    assert page.totals["total-people"] == "400" and "400 of 400" in page.sections["clearance"]
    assert "door" in page.row("1")[0]
    assert page.row("before the east door")[-1].endswith("F")
    assert page.row("State at the end") == [done.summary()["state_hash"]]
    assert str(HALL) in page.row("Command")[0]
    assert share_of(page.figure("Density"), "warm") > 0.2
    assert share_of(page.figure("People who had not yet left"), "cool") > 0.003
    assert set(page.links) == {"#plan"} and "script" not in page.tags
    assert Page(done.out / "report.html", tmp_path, width=380).width == 380


def test_each_exit_counts_those_who_took_it_with_or_without_a_mind(tmp_path):
    done = run(tmp_path / "hall", WIDER, "--seed", 3)
    last_x = {f"person {row['id']}": float(row["x"]) for row in done.tracks()}
    taken = {who: "east door" if x > 25 else "north door" for who, x in last_x.items()}
    assert {event["who"]: event["what"] for event in done.events()} == taken
    north = [*taken.values()].count("north door")
    assert Page(done.out / "report.html", tmp_path).row("north door")[0] == str(north)

    (tmp_path / "alarm.toml").write_text(HALL.read_text().replace("people = 400", "people = 30")
                                         .replace('goal = "exit"\non_arrival = "leave"', """
        mind = "commuter"\n[[event]]\nname = "alarm"\nat = "5s"\n"""))
    page = Page(run(tmp_path / "minds", tmp_path / "alarm.toml").out / "report.html", tmp_path)
    assert "30 of 30" in page.sections["clearance"] and "“alarm”" in page.sections["clearance"]
    assert "elsewhere" not in page.sections["clearance"]


def test_its_command_repeats_a_run_that_was_taken_further(tmp_path):
    done = run(tmp_path / "part", corridor(tmp_path), "--duration", "10s")
    throng("resume", done.out, "--duration", "30s")
    command = shlex.split(Page(done.out / "report.html", tmp_path).row("Command")[0])
    assert run(tmp_path / "again", *command[2:]).summary() == done.summary()


def test_a_town_shows_its_streets_objects_buses_and_orders(start, tmp_path):
    cluster = start(ROOT / "examples/bus.toml", "--people", 600, "--duration", "8m")
    cluster.say("create group G of 30 at the school", "step 10", "group G: go to the park",
                "resume")
    assert cluster.wait() == 0
    page = Page(cluster.out / "report.html", tmp_path)
    boarded = sum(event["type"] == "boarded" for event in cluster.events())
    assert sum(int(row[2]) for row in page.rows if row[0].startswith("Bus ")) == boarded > 0
    assert "objects" in page.sections
    assert "Street" in page.sections["crowding"] or "Avenue" in page.sections["crowding"]
    assert ["10", "group G: go to the park"] in page.rows


def test_names_stay_text(tmp_path):
    done = run(tmp_path / "<b>&amp;", corridor(tmp_path, HOSTILE))
    throng("compare", done.out, done.out)
    for name in "report.html", "compare.html":
        page = Page(done.out / name, tmp_path)
        assert page.title.startswith("<b>&amp;") and "img" not in page.tags
        assert any(row[0].startswith(HOSTILE) for row in page.rows)


def test_seeds_tell_a_wider_door_from_chance(tmp_path):
    study = tmp_path / "study"
    both = figures(HALL, WIDER, "--seeds", "1..4", "--out", study, "--record", 0)
    before = study / "a-hall-evacuation"
    ends = [Run(before / f"seed-{seed}").events()[-1]["time"] for seed in range(1, 5)]
    assert both["clearance_time"]["a"] == pytest.approx(
        {"mean": statistics.mean(ends), "spread": statistics.stdev(ends), "runs": 4})
    assert both["trip_time"]["change"] < 0 and both["trip_time"]["beyond_chance"]
    assert both["people"]["beyond_chance"] is False

    page = Page(study / "compare.html", tmp_path)
    assert page.row("Mean trip time, s")[-1] == "yes"
    assert share_of(page.figure("Density in B"), "cool") > 0.01
    assert "seed-4/report.html" in Page(before / "report.html", tmp_path).links

    assert run(tmp_path / "three", HALL, "--seed", 3).summary() == Run(before / "seed-3").summary()
    throng("run", HALL, "--seeds", "5,6", "--out", tmp_path / "more")
    assert figures(before, tmp_path / "more")["trip_time"]["margin"] > 0


def test_a_run_that_has_not_cleared_has_no_clearance_time(tmp_path):
    sparse = corridor(tmp_path)
    sparse.write_text(sparse.read_text().replace("rate = 0.2", "rate = 0.01"))
    done = run(tmp_path / "sparse", sparse)
    assert "1 of 10 people left" in (done.out / "report.html").read_text()
    assert "clearance_time" not in figures(done.out, done.out)

    for seed, duration in (1, "80s"), (2, "80s"), (3, "30s"):
        run(tmp_path / f"some/seed-{seed}", corridor(tmp_path), "--seed", seed,
            "--duration", duration)
    some = figures(tmp_path / "some", tmp_path / "some")["clearance_time"]
    assert some["a"]["runs"] == 2 and some["change"] is None
    assert "(in 2 of 3)" in throng("report", tmp_path / "some")
    assert "different times" in (tmp_path / "some/report.html").read_text()


def test_a_report_can_be_left_out_and_made_later(tmp_path):
    done = run(tmp_path / "run", *SMALL_TOWN, "--people", 0, "--duration", "1s",
               "--report", "false")
    assert not (done.out / "report.html").exists()
    throng("report", done.out)
    assert "repeat" in Page(done.out / "report.html", tmp_path).sections


def test_what_cannot_be_done_says_why_and_loses_nothing(start, tmp_path):
    scenario, folder = corridor(tmp_path), tmp_path / "seeds"
    throng("run", scenario, "--seeds", "1..3", "--out", folder, "--paused")
    throng("resume", folder / "seed-1", "--at", "9s", "--out", folder / "seed-1-branch")
    faulty = tmp_path / "faulty.toml"
    faulty.write_text(scenario.read_text().replace('goal = "exit"', 'goal = "exti"'))
    for arguments, cause in [
            (("run", "--seeds", "1..2"), "needs a --duration"),
            (("run", scenario, "--seeds", "1-3"), "like 1..10"),
            (("run", scenario, "--seeds", "3..1"), "backwards"),
            (("run", scenario, "--seeds", "1..99999999999"), "at most 1000"),
            (("run", scenario, "--seeds", "1..2", "--out", folder), "--overwrite"),
            (("run", scenario, "--out", folder), "several seeds"),
            (("compare", folder, tmp_path / "none"), "no such run"),
            (("compare", folder, folder, "--seeds", "1..9"), "have been run already"),
            (("compare", folder, folder, "--page", folder / "seed-1/run.bin"), "part of a run"),
            (("run", faulty, "--seeds", "2..3", "--out", folder, "--overwrite"), "exti"),
            (("run", folder / "seed-2/run.city", "--seeds", "1..2", "--out", folder, "--overwrite",
              "--duration", "1s"), "is the input"),
            (("report", start(*SMALL_TOWN).out), "has not ended")]:
        refused = call(*arguments, cwd=tmp_path)
        assert refused.returncode == 2 and cause in refused.stderr, arguments
    assert figures(folder, folder)["people"]["a"]["runs"] == 3
    throng("run", scenario, "--seeds", "7..8", "--out", folder, "--overwrite")
    assert sorted(path.name for path in folder.glob("seed-*")) == [
        "seed-1-branch", "seed-7", "seed-8"]


def test_all_are_counted_at_an_exit_that_keeps_only_some_of_their_times(tmp_path, monkeypatch):
    monkeypatch.setenv("THRONG_VALIDATE", "0")
    field = "POLYGON ((0 0, 150 0, 150 150, 0 150, 0 0))"
    (tmp_path / "field.toml").write_text(
        f'[city]\nwalkable = "{field}"\n[[place]]\nname = "out"\narea = "{field}"\n'
        f'[[crowd]]\npeople = 9000\narea = "{field}"\ngoal = "out"\non_arrival = "leave"\n')
    run(tmp_path / "run", tmp_path / "field.toml", "--duration", "10s")
    assert "9,000 of 9,000 people left" in (tmp_path / "run/report.html").read_text()
