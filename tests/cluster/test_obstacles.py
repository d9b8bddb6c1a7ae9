"""Gates under load, the shapes of queues, and objects as obstacles."""
import math
from collections import defaultdict

import pytest

from harness import run


def box(west, south, east, north):
    return f"({west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south})"


def area(*sides):
    return f'"POLYGON ({box(*sides)})"'


def floor(width, depth, *holes):
    rings = ", ".join([box(0, 0, width, depth), *(box(*hole) for hole in holes)])
    return f'[city]\nwalkable = "POLYGON ({rings})"\n'


def two_rooms(gap):
    """Two rooms of 14 m by 14, with a gap of that width in the middle of the wall at x = 14."""
    low, high = 7 - gap / 2, 7 + gap / 2
    return f"""[city]
walkable = '''POLYGON ((0 0, 13.9 0, 13.9 {low}, 14.1 {low}, 14.1 0, 28 0, 28 14, 14.1 14,
                        14.1 {high}, 13.9 {high}, 13.9 14, 0 14, 0 0))'''
[[place]]
name = "east"
area = {area(26, 0, 28, 14)}
[[place]]
name = "west"
area = {area(0, 0, 2, 14)}
"""


def crowd_to(side, people, more=""):
    start = area(3, 2, 12, 12) if side == "east" else area(16, 2, 25, 12)
    return (f'[[crowd]]\npeople = {people}\narea = {start}\ngoal = "{side}"\n'
            f'on_arrival = "leave"\n{more}\n')


def thing(kind, x, y, settings="", heading=0, name=None):
    return (f'[[object]]\nkind = "{kind}"\nat = [{x}, {y}]\nheading = {heading}\n'
            f"settings = {{{settings}}}\n" + (f'name = "{name}"\n' if name else ""))


def walker(start, goal):
    return f"[[crowd]]\npositions = [{list(start)}]\ngoal = {list(goal)}\n"


def customers(people, *sides, what="food"):
    return (f"[[crowd]]\npeople = {people}\narea = {area(*sides)}\ngoal = {{}}\n"
            f'on_arrival = "use"\nobject = "{what}"\n')


class Played:
    """A finished run. `paths` has each person's (time, x, y)."""

    def __init__(self, folder, scenario, seconds, *args):
        folder.mkdir(exist_ok=True)
        (folder / "case.toml").write_text(scenario)
        self.run = run(folder / "run", folder / "case.toml", "--duration", f"{seconds}s",
                       "--record", 5, "--threads", 1, "--report", "false", *args)
        self.arrived = self.run.summary()["trips_arrived"]
        self.paths = defaultdict(list)
        for row in self.run.tracks():
            self.paths[row["id"]].append(tuple(float(row[key]) for key in ("time", "x", "y")))

    def count(self, *types):
        return sum(event["type"] in types for event in self.run.events())

    def passages(self, line=14):
        """The (time, x, y) of each crossing of x = `line`, in order."""
        return sorted(after for path in self.paths.values() for before, after in zip(path, path[1:])
                      if (before[1] < line) != (after[1] < line))

    def rate(self):
        """People a minute, without the first and the last few."""
        times = [time for time, _, _ in self.passages()][3:-3]
        return 60 * (len(times) - 1) / (times[-1] - times[0])

    def points(self):
        return [(x, y) for path in self.paths.values() for _, x, y in path]

    def at_end(self):
        return [path[-1][1:] for path in self.paths.values()]


def is_in(point, west, south, east, north):
    return west < point[0] < east and south < point[1] < north


@pytest.mark.parametrize("check", [0.1, 0.5, 1.5])
def test_a_turnstile_passes_a_crowd_at_the_rate_of_its_setting(tmp_path, check):
    gate = thing("turnstile", 14, 7, f"check_seconds = {check}")
    played = Played(tmp_path, two_rooms(2) + gate + crowd_to("east", 50), 50 * (check + 0.9) + 30)
    assert played.arrived == played.count("used") == 50
    assert played.rate() == pytest.approx(60 / (check + 0.9), rel=0.04)
    assert all(abs(y - 7) < 0.3 for _, _, y in played.passages())
    waiting = [(x, y) for path in played.paths.values() for time, x, y in path
               if time == 25 and x < 14]
    assert max(math.dist(point, (14, 7)) for point in waiting) < 6


def test_a_kind_of_ones_own_can_have_a_headway(tmp_path):
    (tmp_path / "wicket.toml").write_text(
        'script = "wicket.lua"\n[barrier]\nsize = [0.6, 1]\nheadway = 2\n'
        '[[behaviour]]\nname = "pass"\non_the_way = true\n')
    (tmp_path / "wicket.lua").write_text("function pass(self, user) user:go_to(-1, 0) end")
    played = Played(tmp_path, two_rooms(1) + thing("wicket", 14, 7, heading=180)
                    + crowd_to("east", 20), 65, "--objects", tmp_path / "wicket.toml")
    assert played.arrived == 20
    assert played.rate() == pytest.approx(30, rel=0.04)


def test_a_turnstile_serves_crowds_on_both_sides_with_groups_and_wheelchairs(tmp_path):
    mixed = "group_size = [1, 2, 4]\nmix = {adult = 9, wheelchair = 1}"
    played = Played(tmp_path, two_rooms(2) + thing("turnstile", 14, 7)
                    + crowd_to("east", 30, mixed) + crowd_to("west", 30, mixed), 150)
    assert played.arrived == played.count("used") == 60
    assert played.rate() > 30


def test_a_bank_of_turnstiles_a_metre_apart_shares_a_crowd(tmp_path):
    gates = "".join(thing("turnstile", 14, y, "width = 1") for y in (5.5, 6.5, 7.5, 8.5))
    played = Played(tmp_path, two_rooms(4) + gates + crowd_to("east", 120), 80)
    assert played.arrived == played.count("used") == 120
    assert played.rate() > 0.8 * 4 * 60 / 1.4


@pytest.mark.parametrize("kind", ["automatic_door", "button_door", "hinged_door"])
def test_a_door_stays_open_for_a_crowd(tmp_path, kind):
    played = Played(tmp_path, two_rooms(1.2) + thing(kind, 14, 7, "width = 1.2")
                    + crowd_to("east", 60), 70)
    assert played.arrived == 60
    assert played.rate() > 70


def test_a_kiosks_queue_keeps_clear_of_the_doorway_before_it(tmp_path):
    kiosk = thing("kiosk", 5, 7, "service_seconds = 600")
    played = Played(tmp_path, two_rooms(2) + kiosk + customers(40, 7, 1, 13, 13), 50)
    assert min(math.dist(point, (14, 7)) for point in played.at_end()) > 2
    assert all(is_in(point, 5, 2, 12.5, 12) for point in played.at_end())


def test_a_queue_leaves_a_way_along_a_corridor(tmp_path):
    kiosk = thing("kiosk", 20, 0.2, "service_seconds = 600", heading=90)
    played = Played(tmp_path, floor(50, 5) + kiosk + customers(25, 24, 0, 40, 5), 50)
    for x in range(50):
        ys = sorted([1.2 if abs(x - 20) < 2 else 0, 5]
                    + [y for at, y in played.at_end() if abs(at - x) < 1])
        assert max(high - low for low, high in zip(ys, ys[1:])) > 1.7


def test_a_queue_formation_leaves_a_gap_at_a_doorway(tmp_path):
    queue = (f"[[crowd]]\npeople = 16\narea = {area(12.8, 9, 13.8, 14)}\n"
             'goal = {at = [13.4, 2], formation = "queue", stay = "1h"}\n')
    played = Played(tmp_path, two_rooms(2) + queue, 50)
    assert played.arrived == 16
    assert not any(is_in(point, 12.9, 5.5, 15, 8.5) for point in played.at_end())


def test_people_walk_round_a_u_of_benches(tmp_path):
    benches = (thing("bench", 20, 10, "length = 8") + thing("bench", 17, 6, "length = 6", 90)
               + thing("bench", 17, 14, "length = 6", 90))
    played = Played(tmp_path, floor(30, 20) + benches + walker((17, 10), (22, 10)), 30)
    assert played.arrived == 1
    assert min(x for x, _ in played.points()) < 14
    assert not any(is_in(point, 19.6, 6, 20.4, 14) for point in played.points())


def test_kiosks_that_close_a_corridor_send_routes_another_way_until_one_is_removed(tmp_path):
    kiosks = thing("kiosk", 15, 1.2, name="A") + thing("kiosk", 15, 3.6)
    orders = "".join(f'[[order]]\nat = "{time}s"\nsay = "{sentence}"\n' for time, sentence in (
        (19, "remove object A"), (20, "create group G of 1 at 2, 2"), (20, "group G: go to 28, 2")))
    played = Played(tmp_path, floor(30, 12, (5, 4.8, 25, 9)) + kiosks + walker((8, 2), (22, 2))
                    + orders, 60)
    first, second = played.paths.values()
    assert played.arrived == 2
    assert max(y for _, _, y in first) > 9 and max(y for _, _, y in second) < 4


def test_a_bench_that_is_placed_in_the_way_is_walked_round(tmp_path):
    order = '[[order]]\nat = "2s"\nsay = "place a bench at 15, 10 with length = 12"\n'
    played = Played(tmp_path, floor(30, 20) + walker((5, 10), (17, 10)) + order, 30)
    assert played.arrived == 1
    assert not any(is_in(point, 14.6, 4, 15.4, 16) for point in played.points())


def test_people_come_round_a_long_bench_sit_down_and_leave(tmp_path):
    bench = thing("bench", 15, 10, "length = 10, seats = 8")
    played = Played(tmp_path, floor(30, 20) + bench + customers(8, 5, 6, 12, 14, what="rest")
                    + 'stay = "15s"\n', 60)
    assert played.count("used") == 8
    for path in played.paths.values():
        seated = [index for index, step in enumerate(path) if is_in(step[1:], 14.8, 5, 15.2, 15)]
        assert len(seated) > 60 and path[seated[0] - 1][1] > 15.15 and path[-1][1] > 15.4


def test_a_dense_crowd_is_not_pushed_into_a_kiosk(tmp_path):
    played = Played(tmp_path, two_rooms(1) + thing("kiosk", 11, 7) + crowd_to("east", 150), 30)
    assert not any(is_in(point, 10, 5.8, 12, 8.2) for point in played.points())


def test_opposing_crowds_share_a_bank_of_turnstiles(tmp_path):
    gates = "".join(thing("turnstile", 14, y, "width = 1") for y in (5.5, 6.5, 7.5, 8.5))
    played = Played(tmp_path, two_rooms(4) + gates + crowd_to("east", 50)
                    + crowd_to("west", 50), 80)
    assert played.arrived == played.count("used") == 100
