"""People who have no way wait for one, and people who flee take any way out."""
import math
from collections import Counter

import pytest

from harness import NO_TRAFFIC, SMALL_TOWN, call, run


def box(west, south, east, north):
    return (f'"POLYGON (({west} {south}, {east} {south}, {east} {north}, {west} {north}, '
            f'{west} {south}))"')


def place(name, *sides, kind="spot"):
    return f'[[place]]\nname = "{name}"\nkind = "{kind}"\narea = {box(*sides)}\n'


def shut(sides, since, until=None, how="close", name="works"):
    text = f'[[change]]\nat = {since}\n{how} = "{name}"\narea = {box(*sides)}\n'
    undo = "reopen" if how == "close" else "remove"
    return text + (f'[[change]]\nat = {until}\n{undo} = "{name}"\n' if until else "")


def crowd(positions, *keys):
    return "\n".join(["[[crowd]]", f"positions = {positions}", "speed = 1.3", *keys, ""])


# Two rooms, joined by a passage 1 m wide from x = 10 to 16.
ROOMS = ('[city]\nwalkable = "POLYGON ((0 0, 10 0, 10 4.5, 16 4.5, 16 0, 26 0, 26 10, 16 10, '
         '16 5.5, 10 5.5, 10 10, 0 10, 0 0))"\n'
         + place("near", 1, 7, 4, 10) + place("far", 22, 0, 26, 4) + place("end", 22, 6, 26, 10))
PASSAGE = 14.5, 4, 16, 6
CORRIDOR = f"[city]\nwalkable = {box(0, 0, 100, 6)}\n"
ALARM = '[[event]]\nname = "alarm"\nat = 1\ncentre = [50, 3]\nradius = 20\n'
FLEES = 'reaction = { event = "alarm", flee = true }'


class Outcome:
    def __init__(self, done):
        self.events, self.rows = done.events(), done.tracks()
        summary = done.summary()
        self.trips = tuple(summary[f"trips_{end}"] for end in ("started", "arrived", "failed"))
        self.count = Counter(event["type"] for event in self.events)

    def at(self, time):
        return [(float(row["x"]), float(row["y"])) for row in self.rows
                if float(row["time"]) == time]

    def story(self):
        return [f"{event['type']} {event['what']}" for event in self.events
                if event["type"] in ("blocked", "unblocked", "failed", "passed", "arrived")]


@pytest.fixture
def play(tmp_path):
    def play_one(scenario, seconds, *args):
        (tmp_path / "scenario.toml").write_text(scenario)
        return Outcome(run(tmp_path / "run", tmp_path / "scenario.toml", "--duration",
                           f"{seconds}s", "--record", 1, "--threads", 1, *args))
    return play_one


@pytest.mark.parametrize("how, since", [("close", 0), ("obstacle", 3)])
def test_people_wait_once_and_go_on_when_the_way_opens(play, how, since):
    done = play(ROOMS + crowd([[2, 2], [2, 3], [3, 2], [3, 3]], "group_size = 2", 'goal = "far"')
                + shut(PASSAGE, since, 45, how), 80)
    assert done.story() == ["blocked far"] * 2 + ["unblocked far"] * 2 + ["arrived far"] * 2
    assert done.trips == (4, 4, 0) and not done.count["stuck"]


def test_nobody_waits_in_a_doorway(play):
    done = play(ROOMS + crowd([[11, 5], [12, 5], [13, 5]], 'goal = "far"') + shut(PASSAGE, 0), 20)
    assert all(7 < x < 10 and not (x > 8.5 and 4.5 < y < 5.5) for x, y in done.at(19))


def test_a_goal_that_can_never_be_reached_is_refused_whatever_else_is_closed(tmp_path):
    (tmp_path / "apart.toml").write_text(
        '[city]\nwalkable = "MULTIPOLYGON (((0 0, 9 0, 9 9, 0 9, 0 0)), '
        '((11 0, 20 0, 20 9, 11 9, 11 0)))"\n' + place("island", 15, 0, 20, 9)
        + crowd([[1, 1]], 'goal = "island"') + shut((5, -1, 6, 10), 0))
    done = call("run", tmp_path / "apart.toml", "--duration", "1s", "--out", tmp_path / "run")
    assert done.returncode == 2 and "cannot reach its goal" in done.stderr


# At 2 s the way is cut just as the first member passes the first goal.
@pytest.mark.parametrize("since", [0, 2])
def test_those_of_a_group_who_are_through_wait_at_the_goal_for_the_others(play, since):
    done = play(ROOMS + crowd([[20, 5], [2, 5]], "group_size = 2", "flock = false",
                              'goals = ["far", "end"]') + shut(PASSAGE, since, 30), 70)
    assert [line.split()[0] for line in done.story() if "passed" not in line] == [
        "blocked", "unblocked", "arrived"]
    ahead, behind = done.at(29)
    assert ahead[0] > 21 and behind[0] < 10
    assert done.trips == (2, 2, 0)


def test_people_who_are_shut_in_keep_all_their_goals(play):
    done = play(ROOMS + crowd([[2, 2]], 'goals = ["far", "end"]') + shut(PASSAGE, 0, 90), 125)
    assert done.story() == ["blocked far", "unblocked far", "passed far", "arrived end"]


def test_a_goal_that_stays_blocked_gives_way_to_a_later_one(play):
    done = play(ROOMS + crowd([[2, 2]], 'goals = ["far", "end", "near"]') + shut(PASSAGE, 0), 80)
    assert done.story() == ["blocked far", "unblocked far", "failed far", "arrived near"]
    assert done.trips == (2, 1, 1)


def test_followers_wait_and_then_catch_up(play):
    done = play(ROOMS + crowd([[20, 2]], 'name = "guide"') + crowd([[2, 2]], 'follow = "guide"')
                + shut(PASSAGE, 0, 75), 100)
    assert done.story() == ["blocked the leader", "unblocked the leader"]
    assert done.at(74)[1][0] < 10 and math.dist(*done.at(99)) < 3 and not done.count["stuck"]


def test_people_wait_for_a_way_to_any_object(play):
    done = play(ROOMS + '[[object]]\nkind = "bench"\nat = [22, 8]\n'
                + crowd([[2, 2]], 'goal = { on_arrival = "use", object = "bench", stay = "1s" }')
                + shut(PASSAGE, 3, 20), 60)
    assert (done.count["blocked"], done.count["unblocked"], done.count["used"]) == (1, 1, 1)
    assert done.trips == (1, 1, 0)


def test_a_wait_for_an_object_gives_way_to_a_later_goal(play):
    goals = 'goals = [{ on_arrival = "use", object = "bench" }, "near"]'
    done = play(ROOMS + '[[object]]\nkind = "bench"\nat = [22, 8]\n'
                + crowd([[2, 2]], goals) + shut(PASSAGE, 3), 90)
    assert done.story()[-1] == "arrived near" and not done.count["used"]


def test_an_order_waits_indoors_and_rules_know_it(start):
    cluster = start(*SMALL_TOWN, "--people", 0, *NO_TRAFFIC)
    cluster.say('create group G of 2 at "Corner Bakery"', 'group G: go to "Corner Bakery"',
                'Rule "held": if a group is stranded, then it is sad', "step 300",
                'close "Town Museum"', 'group G: go to "Town Museum"', "step 100")
    inside = cluster.say("where is group G")
    assert inside["doing"] == "inside" and "It waits for a way" in inside["text"]
    assert "is stranded" in cluster.say("describe group G")["text"]
    there = cluster.say('reopen "Town Museum"', "step 4000", "where is group G")
    assert "It has arrived at Town Museum" in there["text"]


def test_people_in_a_building_on_a_closed_street_can_still_leave(start):
    cluster = start(*SMALL_TOWN, "--people", 0, *NO_TRAFFIC)
    cluster.say('create group G of 1 at "Town Museum"', 'group G: go to "Town Museum"', "step 300",
                'close "High Street"', "step 10", "group G: go to the park")
    assert "It has arrived" in cluster.say("step 3000", "where is group G")["text"]


def test_errands_to_a_closed_street_go_elsewhere(play):
    done = play('[run]\ntown = 3\npeople = 40\n[[change]]\nat = 5\nclose = "High Street"\n'
                '[[change]]\nat = 100\nreopen = "High Street"\n', 120, *NO_TRAFFIC)
    assert done.count["blocked"] == done.count["unblocked"] > 0
    failures = Counter(event["who"] for event in done.events if event["type"] == "failed")
    assert max(failures.values(), default=0) <= 2


def test_a_mind_learns_of_a_blocked_way_or_waits_for_it(play, tmp_path):
    (tmp_path / "minds").mkdir()
    for name, text in {
        "own.blueprint.toml": 'behaviours = ["plan"]',
        "plan.behaviour.toml": 'script = "plan.lua"\nneeds.legs = 1',
        "plan.lua": 'function run(self) for try = 1, 4 do print(self:go_to("far")) end\n'
                    'print(self:go_to("far", 100)) self:wait() end',
    }.items():
        (tmp_path / "minds" / name).write_text(text)
    done = play(ROOMS + crowd([[2, 2]], 'mind = "own"') + shut(PASSAGE, 0, 20), 50,
                "--minds", tmp_path / "minds")
    assert [e["what"] for e in done.events if e["type"] == "printed"] == ["false"] * 4 + ["true"]
    assert done.story() == ["failed far", "blocked far", "unblocked far", "arrived far"]


def test_flight_turns_into_a_side_street_rather_than_past_the_danger(play):
    done = play('[city]\nwalkable = "POLYGON ((0 0, 100 0, 100 6, 64 6, 64 60, 60 60, 60 6, 0 6, '
                '0 0))"\n' + crowd([[53, 3], [69, 3]], FLEES) + ALARM
                + shut((66, -1, 90, 7), 0), 45)
    assert done.story() == ["arrived safety"] * 2
    in_side_street, out_of_closure = done.at(44)
    assert in_side_street[1] > 25 and not 66 < out_of_closure[0] < 90


@pytest.mark.parametrize("who", [FLEES, 'mind = "commuter"'])
def test_flight_without_a_way_out_gets_far_and_goes_on_when_one_opens(play, who):
    done = play(CORRIDOR + crowd([[54, 3]], who) + ALARM + shut((70, -1, 72, 7), 0, 40)
                + shut((30, -1, 32, 7), 0, how="obstacle", name="van"), 60)
    assert done.story() == ["blocked safety", "unblocked safety", "arrived safety"]
    assert 68 < done.at(39)[0][0] < 70 and done.at(59)[0][0] > 77
    assert done.trips == (1, 1, 0)


def test_an_alarm_drives_people_away_until_an_exit_opens(play):
    done = play(CORRIDOR + place("gate", 98, 0, 100, 6, kind="exit") + crowd([[54, 3], [46, 3]])
                + ALARM + '[[change]]\nclose = "gate"\n[[change]]\nat = 45\nreopen = "gate"\n', 100)
    assert all(abs(x - 50) > 28 for x, _ in done.at(44))
    assert done.trips == (2, 2, 0) and not done.at(99)


def test_a_wait_outlasts_a_checkpoint(start, tmp_path):
    (tmp_path / "rooms.toml").write_text(ROOMS + crowd([[12, 5], [2, 2]], 'goal = "far"')
                                         + shut(PASSAGE, 0, 20))
    cluster = start(tmp_path / "rooms.toml")
    cluster.say("step 100", "checkpoint")
    cluster.replace("city")
    assert cluster.say("step 400", "status")["trips_arrived"] == 2
