"""Smart objects: the examples' outcomes, the console's sentences, and outside programs."""
import math
import re
from collections import Counter, defaultdict

import pytest

from harness import ROOT, SMALL_TOWN, call, is_alive, run, throng, wait_for

EXAMPLES = ROOT / "examples"
KERB = 3.5


def tracks_by_group(done):
    """By group and time, its members' x, y and z."""
    groups = defaultdict(lambda: defaultdict(list))
    for row in done.tracks():
        groups[row["group"]][float(row["time"])].append([float(row[axis]) for axis in "xyz"])
    return groups


def firings(done):
    return [(e["who"], e["what"]) for e in done.events() if e["type"] == "fired"]


def test_the_case_study(start):
    cluster = start(EXAMPLES / "case-study.toml")
    waiting = cluster.say("step 380", "where is group G")
    assert (waiting["doing"], waiting["object"]) == ("waiting", "west light")
    assert [light["state"] for light in cluster.say("list objects of kind light")["objects"]] == [
        "red", "red"]
    cluster.say("resume")
    assert cluster.wait() == 0
    groups = tracks_by_group(cluster)

    def where_it_crosses(group):
        x, _, z = min((member for members in groups[group].values() for member in members),
                      key=lambda member: abs(member[1]))
        return round(x / 5) * 5, z

    assert list(map(where_it_crosses, "GHK")) == [(-25, 0), (25, 0), (-65, 4.5)]
    assert all(y < -KERB for time in range(41) for _, y, _ in groups["G"][time])

    first, second = groups["H"][35]
    assert second[1] < -KERB and KERB < first[1] < KERB + 4
    assert groups["H"][20] == groups["H"][35], "both stand"
    assert math.dist(*groups["H"][55]) < 1

    story = [(e["type"], e["who"]) for e in cluster.events() if e["type"] in ("opened", "arrived")]
    assert story == [step for group in "HGK"
                     for step in [("opened", "door 1 (Supermarket)"), ("arrived", group)]]


def test_the_lift_is_never_over_capacity_and_all_arrive_across_a_checkpoint(start, tmp_path):
    whole = run(tmp_path / "whole", EXAMPLES / "lift.toml")
    assert (whole.summary()["trips_arrived"], whole.summary()["trips_failed"]) == (20, 0)
    riding = [row for row in whole.tracks() if row["state"] == "riding"]
    assert max(Counter(row["time"] for row in riding).values()) == 6
    assert len({row["id"] for row in riding}) == 20

    rider = next(row for row in riding if 1 < float(row["z"]) < 3)
    broken = start(EXAMPLES / "lift.toml")
    there = broken.say(f"step {round(float(rider['time']) * 10)}", "checkpoint",
                       f"where is person {rider['id']}")
    assert (there["doing"], there["object"]) == ("riding", "Lift")
    broken.replace("world")
    broken.say("resume")
    assert broken.wait() == 0
    assert broken.result() == whole.result()


def test_the_food_chain(tmp_path):
    fired = firings(run(tmp_path / "run", EXAMPLES / "wiring/food-chain.toml"))
    assert [rule for who, rule in fired if who == "cow"][:9] == ["eat", "eat more", "give milk"] * 3
    assert [rule for _, rule in fired if rule in ("give milk", "drink")] == [
        "give milk", "drink"] * 3
    assert fired.count(("meadow", "harvest")) == 7


def test_the_relay(start):
    cluster = start(EXAMPLES / "wiring/relay.toml")

    def rover_after(ticks):
        [rover] = cluster.say(f"step {ticks}", "describe object rover")["objects"]
        return rover["x"], rover["y"], rover["state"]

    assert rover_after(120) == (22, 12, "on site")
    assert rover_after(140) == (16, 4, "parked")
    cluster.say("set the target of object base to [20, 8]", "click object base")
    assert rover_after(100) == (20, 8, "on site")
    cluster.stop()
    assert firings(cluster)[:8] == [
        ("base", "ask"), ("lander", "pass out"), ("rover", "drive off"),
        ("rover", "take the photo"), ("rover", "bring it back"), ("lander", "pass back"),
        ("base", "show the photo"), ("base", "ask again")]


def test_the_cradle(tmp_path):
    fired = firings(run(tmp_path / "run", EXAMPLES / "wiring/cradle.toml"))
    there_and_back = ["first", "second", "third", "fourth", "fifth", "fourth", "third", "second"]
    assert [who for who, _ in fired][:40] == there_and_back * 5
    assert {who for who, rule in fired if rule.startswith("swing")} == {"first", "fifth"}


def test_objects_are_placed_found_used_configured_and_removed_from_the_console(start):
    cluster = start(*SMALL_TOWN, "--people", 0)
    cluster.say('place a kiosk named "Snack Bar" at the park with counters = 2',
                "set the service_seconds of object Snack Bar to 1", "place a kiosk at the school",
                "create group G of 2 at the museum", "step 20")
    found = cluster.say("find food near the park")["objects"]
    assert [kiosk["name"] for kiosk in found] == ["Snack Bar", "kiosk 1"]
    assert found[1]["walk"] > 100 and found[0]["free_slots"] == 2
    [kiosk] = cluster.say("remove object kiosk 1", "step 10", "group G: get food", "step 3000",
                          "list objects that offer food")["objects"]
    assert (kiosk["uses"], kiosk["values"]["sold"]) == (2, 2)
    for sentence, why in {
        "describe object Snack Bra": 'did you mean "Snack Bar"',
        "place a kiosk named snack bar at the park": "already",
        "set the counters of object Snack Bar to many": "must be a number",
        "find rest near group H": "no group",
        "place a bench": "should follow",
    }.items():
        done = call("console", "--connect", cluster.out, "-c", sentence)
        assert done.returncode == 2 and why in done.stderr, done.stderr
    cluster.stop()
    throng("replay", cluster.out)


def test_the_manuals_pump_works(tmp_path):
    page = (ROOT / "docs/object-files.md").read_text()
    for language in "toml", "lua":
        block = re.search(f"```{language}(.*?)```", page, re.S)
        (tmp_path / f"pump.{language}").write_text(block[1])
    (tmp_path / "yard.toml").write_text("""
        run = {duration = "40s", objects = "pump.toml"}
        city.walkable = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"
        object = [{kind = "pump", at = [5, 5]}]
        crowd = [{positions = [[15, 5], [15, 8]], goal = {}, on_arrival = "use", object = "drink"}]
        """)
    events = run(tmp_path / "run", tmp_path / "yard.toml").events()
    assert [event["what"] for event in events if event["type"] == "used"] == ["pump 1"] * 2


@pytest.fixture
def noter(tmp_path):
    """A scenario whose object starts a program that notes its pid and arguments, and stays."""
    program = tmp_path / "note"
    program.write_text(f'#!/bin/sh\necho "$$|$1|$2" >> {tmp_path}/notes\nexec sleep 600\n')
    program.chmod(0o755)
    (tmp_path / "noter.toml").write_text(f"""
        port = [{{name = "in", direction = "in"}}]
        [[rule]]
        if = {{in = "stop"}}
        then = [{{kill = "{program}"}}]
        [[rule]]
        if = {{in = {{is = "string"}}}}
        then = [{{start = "{program}", arguments = [{{from = "in"}}, 2]}}]
        """)
    (tmp_path / "yard.toml").write_text("""
        run.objects = "noter.toml"
        city.walkable = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
        object = [{kind = "noter", name = "it", at = [5, 5]}]
        """)
    (tmp_path / "notes").touch()
    return tmp_path / "yard.toml"


def test_a_program_runs_only_if_allowed_without_a_shell_and_once(noter, start, tmp_path):
    def notes():
        return [line.split("|") for line in (tmp_path / "notes").read_text().splitlines()]

    script = ['send "$HOME; *" to in of object it', "step 20"]
    forbidden = start(noter)
    forbidden.say(*script)
    forbidden.stop()
    assert "--allow-program" in forbidden.launcher.stderr.read() and notes() == []

    allowed = start(noter, "--allow-program", tmp_path / "note")
    allowed.say(*script)
    wait_for(notes)
    [[pid, *arguments]] = notes()
    assert arguments == ["$HOME; *", "2"] and is_alive(pid)
    allowed.say("send stop to in of object it", "step 20")
    assert not is_alive(pid)

    allowed.replace("world")
    allowed.say("send again to in of object it", "step 20")
    wait_for(lambda: notes()[-1][1] == "again")
    allowed.stop()
    wait_for(lambda: not is_alive(notes()[-1][0]))
    throng("replay", allowed.out)
    assert len(notes()) == 2

    noter.write_text('run.allow-program = "true"\n' + noter.read_text())
    assert "only be given on the command line" in call("check", noter).stderr
