"""The crowd model in the whole cluster."""
from collections import Counter

from harness import ROOT, SMALL_TOWN, call, run, throng

HALL = '''
[city]
walkable = "POLYGON ((0 0, 20 0, 20 10, 10.5 10, 10.5 14, 9.5 14, 9.5 10, 0 10, 0 0))"
[[place]]
name = "out"
area = "POLYGON ((9.5 13, 10.5 13, 10.5 14, 9.5 14, 9.5 13))"
[[crowd]]
people = 80
area = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))"
goal = "out"
on_arrival = "leave"
'''


def test_city_asks_for_densities_and_hears_of_jams_while_there_are_any(tmp_path):
    (tmp_path / "hall.toml").write_text(HALL)
    trace = run(tmp_path / "run", tmp_path / "hall.toml", "--duration", "2m", "--trace").trace()
    asked = [m for m in trace if m["type"].endswith(".GetDensities")]
    told = [m for m in trace if m["type"].endswith(".Densities")]
    assert [(m["from"], m["to"]) for m in asked] == [("CITY", "CROWD")]
    assert max(jam["density"] for jam in told[2]["message"]["jams"]) > 2
    assert told[-1]["message"] == {} and told[-1]["tick"] < 900


def test_a_group_is_guided_split_merged_and_released_from_the_console(start):
    cluster = start(*SMALL_TOWN, "--people", 0)
    cluster.say("create group G of 4 at the park", "set the plan of group G to go to the bakery",
                "group G: form a circle and sit", "split 1 from group G as group H",
                "group H: follow group G", "step 300")
    seated = cluster.say("where is group G")
    assert (seated["size"], seated["doing"], seated["control"]) == (3, "sitting", "guided")
    cluster.say("merge group H into group G", "release group G", "step 4000")
    there = cluster.say("where is group G")
    assert (there["size"], there["doing"], there["control"]) == (4, "inside", "autonomous")
    assert cluster.say("where is person 3")["places"][0]["kind"] == "bakery"
    for sentence, why in {
        "group H: halt": "nobody left",
        "group G: play jig": 'no clip named "jig"',
        "group G: use the dor": 'did you mean "door"?',
        "group G: steer 3, 0": "from 0 to 2.4",
        "set the speed of crowd peeple to 1": "no crowd named peeple",
        "group G: go to 3000, 0": "not on walkable ground",
    }.items():
        done = call("console", "--connect", cluster.out, "-c", sentence)
        assert done.returncode == 2 and why in done.stderr, sentence


def test_the_guided_tour_runs_its_course(tmp_path):
    events = run(tmp_path / "run", ROOT / "examples/guided-tour.toml").events()
    assert [(e["who"], e["what"]) for e in events
            if e["type"] == "arrived" and e["who"] in ("person 0", "couple", "party")] == [
        ("person 0", "Town Museum"), ("person 0", "Central Park"), ("couple", "Blue Cafe"),
        ("person 0", "Town Stadium"), ("party", "Corner Bakery")]
    assert Counter(e["type"] for e in events)["stuck"] == 0


def test_a_clip_is_checked_on_its_own(tmp_path):
    assert "a clip" in throng("check", ROOT / "examples/clips/wave.toml")
    (tmp_path / "bad.toml").write_text("[[key]]\nseconds = 1\nright_elbo = 20\n")
    done = call("check", tmp_path / "bad.toml")
    assert done.returncode == 2
    assert "bad.toml:3" in done.stderr and 'did you mean "right_elbow"' in done.stderr
