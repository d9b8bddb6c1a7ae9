"""A scenario's [walking] table, and eagerness as a setting."""
import math

import pytest

from harness import call, run, throng
from test_forgeries import forge_message

ROOM = """[city]
walkable = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))"
[[crowd]]
name = "fans"
people = 6
group_size = 2
area = "POLYGON ((0 0, 5 0, 5 10, 0 10, 0 0))"
goal = [18, 5]
"""


@pytest.fixture
def scenario(tmp_path):
    def write(more):
        (tmp_path / "room.toml").write_text(ROOM + more)
        return tmp_path / "room.toml"
    return write


@pytest.mark.parametrize("more, complaint", [
    ("[walking]\nupstair_speed = 0.4", 'did you mean "upstairs_speed"'),
    ("[walking]\nupstairs_speed = 40", "must be a number from 0.1 to"),
    ("[walking]\ndownstairs_flow = nan", "must be a number from"),
    ('[walking]\nupstairs_flow = "high"', "must be a number from"),
    ("\neagerness = 1.5", "must be a number from 0 to 1")])
def test_a_bad_value_is_refused_with_its_line(scenario, more, complaint):
    done = call("check", scenario(more))
    assert done.returncode == 2 and "room.toml:10" in done.stderr and complaint in done.stderr


def test_the_report_names_the_parameters_that_were_changed(scenario, tmp_path):
    changed = run(tmp_path / "a", scenario("[walking]\nupstairs_speed = 0.1"), "--duration", "1s")
    same = run(tmp_path / "b", scenario("[walking]\nupstairs_speed = 0.51"), "--duration", "1s")
    assert "<code>upstairs_speed</code>" in (changed.out / "report.html").read_text()
    assert "walking parameters" not in (same.out / "report.html").read_text()
    throng("compare", changed.out, same.out)
    page = (same.out / "compare.html").read_text()
    assert "walking parameters in A" in page and "walking parameters in B" not in page


@pytest.mark.parametrize("name, value", [("upstairs_speed", math.nan), ("upstairs_speed", 0),
                                         ("sideways_speed", 1)])
def test_a_forged_parameter_is_refused(scenario, tmp_path, schemas, name, value):
    stored = run(tmp_path / "run", scenario(""), "--duration", "1s").out
    forge_message(stored / "run.bin", schemas["RunSpec"],
                  lambda spec: spec.walking.add(name=name, value=value))
    done = call("resume", stored, "--duration", "2s", "--speed", "max")
    assert done.returncode == 2 and f"{stored / 'run.bin'}: " in done.stderr and name in done.stderr


def test_eagerness_is_applied_to_a_running_scenario_and_parameters_are_not(scenario, start):
    cluster = start(scenario(""))
    done = call("apply", scenario("eagerness = 0.4\n[walking]\nupstairs_speed = 0.4"),
                "--connect", cluster.out)
    assert done.returncode == 3 and "only a restart changes the walking parameters" in done.stderr
    assert cluster.say("step 10", "where is person 0")["eagerness"] == 0.4


def test_eagerness_is_inherited_ordered_and_restored(scenario, start):
    cluster = start(scenario("eagerness = 0.3\n[[crowd.group]]\nnumber = 2\neagerness = 0.57\n"
                             "[[crowd.person]]\nnumber = 3\neagerness = 0"))

    def after(*sentences):
        cluster.say(*sentences, "step 20")
        return [cluster.say(f"where is person {id}")["eagerness"] for id in (0, 2, 3, 4)]

    assert after() == [0.3, 0, 0.57, 0.3]
    assert after("set the eagerness of crowd fans to 0.8", "make group fans-3 calm") == [
        0.8, 0, 0.57, 0]
    assert after("if a person is keen, then make it eager", "person 0 is keen",
                 "reset group fans-2") == [1, 0, 0.8, 0]
    assert "Its eagerness is 1." in cluster.say("why is person 0 here")["text"]
    done = call("console", "--connect", cluster.out, "-c", "set the eagerness of person 0 to 80")
    assert done.returncode == 2 and "the eagerness must be from 0 to 1, not 80" in done.stderr
    cluster.say("checkpoint")
    cluster.replace("world")
    assert after("reset person 2") == [1, 0.8, 0.8, 0]
