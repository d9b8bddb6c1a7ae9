"""Minds and residents, from the console."""
import re

import pytest

from harness import DATA, ROOT, SMALL_TOWN, call, throng


def test_why_tells_of_the_mind(start):
    cluster = start(ROOT / "examples/tired-commuter.toml")
    why = cluster.say("step 1150", "why is person 0 here")["text"]
    assert re.search(r"Demon fatigue .* has the legs.*: rest", why)
    assert "waits for what louder ones have" in why
    mind = cluster.say("where is person 0")["mind"]
    assert list(mind["resources"]["legs"]) == ["fatigue"]
    assert "body/fatigue is" in cluster.say("describe person 0")["text"]


def test_a_mood_of_the_rules_is_an_attribute_of_the_mind(start):
    cluster = start(ROOT / "examples/tired-commuter.toml")
    cluster.say('Rule "weary": if a person feels tired, then it has a yawn', "step 50")
    assert cluster.say("how many people have a yawn")["count"] == 0
    assert cluster.say("step 800", "how many people have a yawn")["count"] == 1
    cluster.say("person 0 no longer feels tired", "step 10")
    assert cluster.say("where is person 0")["mind"]["attributes"]["body/fatigue"]["value"] < 0.05


def test_a_slip_in_an_attribute_is_refused_with_the_near_match(start):
    cluster = start(ROOT / "examples/annoyance.toml")
    done = call("console", "--connect", cluster.out, "-c", "set the anoying of person 0 to 1")
    assert done.returncode == 2 and 'did you mean "annoying"' in done.stderr


def test_every_stock_part_is_valid_as_a_file_of_ones_own():
    files = sorted((ROOT / "agentlib/mind/stock").glob("*.toml"))
    assert len(throng("check", *files).splitlines()) == len(files) > 30


def test_one_flag_gives_a_town_its_residents(start):
    cluster = start(*SMALL_TOWN, "--residents", 300, "--start", "07:50")
    assert cluster.say("how many people are there")["count"] == 300
    assert cluster.say("step 6000", "status")["trips_arrived"] > 20


@pytest.mark.skipif(not (DATA / "osm/helsinki.osm.pbf").exists(), reason="no map")
def test_the_residents_of_a_real_map_get_to_work(start):
    cluster = start(DATA / "osm/helsinki.osm.pbf", "--residents", 1500, "--start", "07:45")
    status = cluster.say("step 15000", "status")
    assert status["outdoors"] > 50
    assert status["trips_arrived"] > 300 and status["trips_failed"] < 5
