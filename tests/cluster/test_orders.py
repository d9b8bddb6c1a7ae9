"""Sentences, from the console to the people and back."""
import json

from harness import NO_TRAFFIC, SMALL_TOWN, call

EMPTY_TOWN = (*SMALL_TOWN, *NO_TRAFFIC, "--people", 0)


def test_an_order_makes_exactly_its_exchange(start):
    cluster = start(*EMPTY_TOWN, "--trace")
    cluster.say('create group G of 2 at "Town Museum"', "step 20")
    before = len(cluster.trace())
    cluster.say("group G: go to the supermarket", "step 3000")

    between_services = [m for m in cluster.trace()[before:] if "client" not in (m["from"], m["to"])]
    assert [(m["from"], m["to"], m["type"].split(".")[-1]) for m in between_services] == [
        ("RBBS", "CROWD", "Order"),
        ("CROWD", "CITY", "FindRoutes"),
        ("CITY", "CROWD", "Routes"),
        ("CROWD", "CITY", "IsInPlace"),
        ("CITY", "CROWD", "InPlace"),
        ("CROWD", "RBBS", "GroupReport"),
    ]
    order, _, routes, question, answer, report = between_services
    assert order["message"] == {
        "who": {"group": "G"}, "go": {"goals": [{"at": {"place": "supermarket"}}]}}
    route = routes["message"]["routes"][0]
    assert {"name": "Market Avenue", "kind": "crossing"} in route["surfaces"]
    assert question["tick"] - routes["tick"] > route["length"] / 2 * 10, "the walk takes its time"
    assert question["message"]["who"] == "G"
    assert answer["message"]["inside"] and answer["message"]["place"]["kind"] == "supermarket"
    assert report["message"] == {"group": "G", "arrived": True, "place": "Town Market"}

    # The door did its work with no message at all.
    assert [(e["type"], e["what"]) for e in cluster.events()] == [
        ("opened", ""), ("used", "door 1 (Town Market)"), ("used", "door 1 (Town Market)"),
        ("arrived", "Town Market")]


def test_where_a_group_is(start):
    cluster = start(*EMPTY_TOWN, "--record", 1)
    promised = cluster.say("create group G of 2 at the museum", "where is group g")
    created = cluster.say("step 20", "where is group G")
    assert abs(created["x"] - promised["x"]) < 3 and created["tick"] == 20
    assert created["places"][0] == {"name": "Town Museum", "kind": "entrance"}

    arrived = cluster.say("GROUP G: GO TO THE BAKERY", "step 3000", "where is group G")
    assert arrived["places"][0] == {"name": "Corner Bakery", "kind": "bakery"}
    assert arrived["places"][-1]["kind"] == "city"
    assert "arrived at Corner Bakery" in arrived["text"]
    assert 45.99 < arrived["lat"] < 46.01
    cluster.stop()
    rows = cluster.tracks()
    assert {row["group"] for row in rows} == {"G"}
    assert {row["state"] for row in rows} == {"waiting", "walking"}
    assert float(rows[-1]["time"]) < 250, "nobody indoors has rows"
    assert cluster.summary()["trips_arrived"] == 2


def test_refused_sentences_say_why_and_change_nothing(start):
    cluster, untouched = start(*EMPTY_TOWN), start(*EMPTY_TOWN)
    for each in cluster, untouched:
        each.say("create group Family of 2 at the park", "step 10")
    for sentence, why in {
        "create group family of 2 at the park": "already",
        "create group H of 0 at the park": "1 to 10000",
        "group Famly: go to the park": 'did you mean "Family"?',
        "group Family: go to the musuem": 'did you mean "museum"?',
        "where is group H": "no group named H",
        "dance": "not understood",
        "x" * 3000: "at most 2000",
    }.items():
        done = call("console", "--connect", cluster.out, "--json", "-c", sentence)
        assert done.returncode == 2 and why in done.stderr
        assert json.loads(done.stdout)["ok"] is False and json.loads(done.stdout)["tick"] == 10
    for each in cluster, untouched:
        each.say("step 10")
        each.stop()
    assert cluster.summary() == untouched.summary()


def test_a_script_as_windows_saves_it_ends_at_its_first_fault(start):
    cluster = start(*EMPTY_TOWN)
    script = "\ufeff# Set-up\r\nCreate group G of 1 at “Town Museum”.\r\n\r\nstepp 5\r\nstop\r\n"
    done = call("console", "--connect", cluster.out, input=script)
    assert done.returncode == 2 and "standard input:4:" in done.stderr
    assert done.stdout == "Creating group G of 1 at Town Museum.\n"


def test_a_closed_door_holds_up_an_order_until_it_is_reopened(start):
    cluster = start(*EMPTY_TOWN)
    cluster.say("create group G of 2 at the school", "group G: go to the bakery", "step 100",
                'close the door of "Corner Bakery"', "step 40")
    halted = cluster.say("where is group G")
    assert "It waits for a way, since there is no way on foot" in halted["text"]
    assert abs(cluster.say("step 100", "where is group G")["x"] - halted["x"]) < 10
    there = cluster.say("reopen corner bakery", "step 3000", "where is group G")
    assert there["places"][0]["kind"] == "bakery"
    assert [e["type"] for e in cluster.events() if e["type"] not in ("used", "opened")] == [
        "closed", "blocked", "reopened", "unblocked", "arrived"]


def test_changes_are_checked_and_rebuild_only_their_tiles(start):
    cluster = start(*EMPTY_TOWN, "--trace")
    for sentence, why in {
        "close Hihg Street": 'did you mean "High Street"?',
        "remove obstacle van": "no obstacle named",
        "add obstacle van at 9000, 0 radius 2": "no ground",
        "tag 20, 45 radius 2 on level 3 as avoid": "no level 3",
    }.items():
        done = call("console", "--connect", cluster.out, "-c", sentence)
        assert done.returncode == 2 and why in done.stderr
    cluster.say("add obstacle van at 20, 45 radius 1", "remove obstacle van", "step 20")
    news = [m["message"] for m in cluster.trace() if m["type"].endswith("CityChanged")]
    assert [message.get("tiles_rebuilt", 0) for message in news] == [1, 0]


def test_the_clock(start):
    cluster = start(*SMALL_TOWN, "--people", 30, "--start", "23:59")
    status = cluster.say("step 603", "status")
    assert (status["tick"], status["time_of_day"]) == (603, "00:00:00")
    assert status["paused"] and status["people"] == 30
    assert not cluster.say("resume")["paused"]
    paused_at = cluster.say("pause")["tick"]
    assert cluster.say("step 1")["tick"] == paused_at + 1


def test_a_step_past_the_end_is_answered(start):
    cluster = start(*EMPTY_TOWN, "--duration", "2s")
    answer = cluster.say("step 100")
    assert answer["ended"] and answer["tick"] == 20
    assert cluster.wait() == 0
