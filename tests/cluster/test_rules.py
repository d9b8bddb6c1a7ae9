"""Rule files in a running cluster, and the questions that explain them."""
import json

import pytest

from harness import DATA, ROOT, SMALL_TOWN, call, run, throng, wait_for

FAMILY = """\
A shopper is a kind of person.
At 08:00, create group Family of 3 shoppers at "Ateneum".
At 08:01, group Family has to buy bread.

Start rule "need bread": if a group has to buy bread, then it goes to the supermarket.
  Rule "at the shop": if it is in the supermarket, then it picks bread and it no longer has to \
buy bread.
    Rule "home again": if it has bread, then it goes to "Ateneum".
"""
IN_TOWN = FAMILY.replace("Ateneum", "Town Museum")
FIRINGS = [("Family", "need bread"), ("Family", "at the shop"), ("Family", "home again")]
EMPTY_TOWN = (*SMALL_TOWN, "--people", 0)


def firings(done):
    return [(event["who"], event["what"]) for event in done.events() if event["type"] == "rule"]


def refusal(cluster, sentence):
    done = call("console", "--connect", cluster.out, "-c", sentence)
    assert done.returncode == 2
    return done.stderr


@pytest.fixture
def rules(tmp_path):
    file = tmp_path / "family.rules"
    file.write_text(IN_TOWN)
    return file


@pytest.mark.skipif(not (DATA / "osm/helsinki.osm.pbf").exists(), reason="no maps")
def test_a_family_in_helsinki_buys_bread(start, rules):
    rules.write_text(FAMILY.replace("At 08:", "At 11:"))  # The museum opens at ten.
    cluster = start(DATA / "osm/helsinki.osm.pbf", "--rules", rules, "--start", "11:00")
    found = cluster.say("step 6000", "where is group Family")
    cluster.stop()
    assert firings(cluster) == FIRINGS
    assert found["doing"] == "inside" and "Ateneum" in [place["name"] for place in found["places"]]


def test_a_file_as_people_save_it_gives_the_same_run(rules, tmp_path):
    clean = run(tmp_path / "clean", *EMPTY_TOWN, "--rules", rules, "--duration", "6m")
    saved = tmp_path / "Saved As.rules"
    text = IN_TOWN.replace('"Town Museum"', "“TOWN MUSEUM”").replace("  ", "\t")
    text = text.replace("08:01", "8:01 am").replace(", then", "").replace(": if", ": When")
    saved.write_text("# mine\n" + text, encoding="utf-8-sig", newline="\r\n")
    other = run(tmp_path / "other", *EMPTY_TOWN, "--rules", saved, "--duration", "6m")
    assert firings(clean) == FIRINGS
    assert other.events() == clean.events()


def test_a_file_can_be_typed(start):
    cluster = start(*EMPTY_TOWN)
    cluster.say(IN_TOWN, "step 1200")
    assert "Start rule \"need bread\"" in cluster.say("why is group Family here")["lines"][1]
    why = cluster.say('why did rule "home again" not fire')["text"]
    assert '"it is in the supermarket" is false' in why
    assert cluster.say("how many shoppers are going to the supermarket")["count"] == 3
    cluster.say("step 3000")
    cluster.stop()
    assert firings(cluster) == FIRINGS


def test_a_bad_file_starts_nothing(rules, tmp_path):
    for slip, complaint in (("it goes to the s", "it gose to the s"), 'did you mean "goes"'), \
                           (("in the supermarket", "in the supermraket"), "family.rules:6: "):
        rules.write_text(IN_TOWN.replace(*slip))
        done = call("run", *EMPTY_TOWN, "--rules", rules, "--out", tmp_path / "run")
        assert done.returncode == 2 and complaint in done.stderr
    rules.write_text(IN_TOWN.replace("Family has to buy bread", "Family has to buy braed"))
    assert 'family.rules:3: no rule tests "buy braed"' in call("check", rules).stderr


def test_a_saved_file_is_reloaded_through_the_journal(start, rules):
    cluster = start(*EMPTY_TOWN, "--rules", rules)
    cluster.say("step 703", "checkpoint")
    rules.write_text(IN_TOWN + "If a shopper gose home")
    assert "family.rules:8" in refusal(cluster, "reload rules")
    rules.write_text(IN_TOWN.replace('goes to "Town Museum"', "goes to the park").replace(
        "home again", "picnic"))
    wait_for(lambda: "picnic" in cluster.say("list rules")["text"])
    rules.unlink()
    cluster.replace("rbbs")
    assert cluster.say("step 3000", "how many people are in the park")["count"] == 3
    cluster.stop()
    assert firings(cluster) == [*FIRINGS[:2], ("Family", "picnic")]
    throng("replay", cluster.out)


def test_rules_are_loaded_replaced_and_forgotten_at_the_console(start, rules):
    cluster = start(*EMPTY_TOWN)
    throng("console", "--connect", cluster.out, "-c", "load rules from family.rules",
           cwd=rules.parent)
    cluster.say('rule "need bread": if a group has to buy bread, then it feels lazy', "step 650")
    assert cluster.say("how many people feel lazy")["count"] == 3
    assert 'did you mean "need bread"' in refusal(cluster, 'forget rule "need braed"')
    cluster.say('forget rule "need bread"', "step 30")
    assert cluster.say("where is group Family")["doing"] == "walking"
    assert "no group named Famly" in refusal(cluster, "group Famly has bread")


def test_typed_rules_give_the_same_in_single_steps_and_across_a_kill(start):
    said = {3: "create group G of 2 children at the park and group G has to buy bread",
            7: "if 5 people are in the park, then half of the people in the park feel glad",
            8: "the bell causes everyone who feels glad to go to the cafe",
            21: "start event bell"}
    clusters = start(*SMALL_TOWN), start(*SMALL_TOWN)
    for cluster, stride in zip(clusters, (100, 1)):
        tick = 0
        for until, sentence in said.items():
            while tick < until:
                tick = cluster.say(f"step {min(stride, until - tick)}")["tick"]
            cluster.say(sentence)
            if stride == 1:
                cluster.say("how many men are at the school", "list rules", "checkpoint")
                cluster.replace("world")
        cluster.say("step 900")
        cluster.stop()
    assert clusters[0].summary() == clusters[1].summary()
    assert clusters[0].events() == clusters[1].events()
    assert {("G", "buy bread"), ("city", said[8])} <= set(firings(clusters[0]))


def test_questions_need_no_rules(start):
    cluster = start(*EMPTY_TOWN)
    cluster.say("create group A of 3 at the park", "create group B of 1 at the museum", "step 10")
    assert cluster.say("how many people are in the park")["count"] == 3
    assert cluster.say("how many groups are there")["count"] == 2
    assert cluster.say("list groups")["lines"] == ["A: 3 people", "B: 1 person"]
    assert "group B" in cluster.say("what is at the museum")["text"]
    assert "no order" in cluster.say("why is group A here")["text"]
    assert cluster.say("describe group B")["lines"][0].startswith("It is of the sort")
    assert cluster.say("what is the state of object door 1")["objects"][0]["state"] == "closed"


def test_daily_life_runs_the_stock_base(tmp_path):
    done = run(tmp_path / "run", ROOT / "examples/daily-life.toml")
    assert {"leave the bakery", "leave the museum", "hang up", "friends part", "fed"} <= {
        rule for _, rule in firings(done)}
    assert not [json.dumps(event) for event in done.events() if event["type"] in
                ("failed", "refused", "loop")]
