"""Walkers obey a map's one-way ways, escalators, gates and turnstiles."""
import json
import math
from collections import defaultdict

import pytest

from harness import call, run, throng

METRES_PER_DEGREE = (111_319.49, 110_574.28)  # At the equator.
WEST, EAST = (-28, -6, -14, 6), (14, -6, 28, 6)


def ring(west, south, east, north, *on_sides):
    """A closed way. `on_sides` adds nodes to its outline."""
    corners = {(west, south), (east, south), (east, north), (west, north), *on_sides}
    x, y = (west + east) / 2, (south + north) / 2
    points = sorted(corners, key=lambda point: math.atan2(point[1] - y, point[0] - x))
    return [*points, points[0]]


def polygon(sides):
    return '"POLYGON ((' + ", ".join(f"{x} {y}" for x, y in ring(*sides)) + '))"'


class Sketch:
    """A map in metres, with tags written `key=value key=value`."""

    def __init__(self):
        self.nodes = {}
        self.ways = []

    def node(self, point, tags):
        self.nodes[point] = tags
        return self

    def way(self, points, tags):
        for point in points:
            self.nodes.setdefault(point, "")
        self.ways.append((points, tags))
        return self

    def save(self, path):
        def xml(tags):
            return "".join('<tag k="{}" v="{}"/>'.format(*tag.split("=")) for tag in tags.split())

        ids = {point: number for number, point in enumerate(self.nodes, 1)}
        lines = [f'<node id="{ids[x, y]}" lon="{x / METRES_PER_DEGREE[0]:.7f}" '
                 f'lat="{y / METRES_PER_DEGREE[1]:.7f}">{xml(tags)}</node>'
                 for (x, y), tags in self.nodes.items()]
        for number, (points, tags) in enumerate(self.ways, 1):
            members = "".join(f'<nd ref="{ids[point]}"/>' for point in points)
            lines.append(f'<way id="{number}">{members}{xml(tags)}</way>')
        path.write_text('<osm version="0.6">\n' + "\n".join(lines) + "\n</osm>\n")
        return path


def squares(*links, east_tags=""):
    """Two squares 16 m apart. Each link is a way from west to east: its y, and its tags."""
    sketch = Sketch()
    sketch.way(ring(-32, -12, -8, 12, *((-8, y) for y, _ in links)), "highway=pedestrian area=yes")
    sketch.way(ring(8, -12, 32, 12, *((8, y) for y, _ in links)),
               f"highway=pedestrian area=yes {east_tags}")
    for y, tags in links:
        sketch.way([(-8, y), (0, y), (8, y)], tags)
    return sketch


def with_gate(gate, way="highway=footway"):
    return squares((0, way)).node((0, 0), gate)


def crowd(goal, people=3, more=""):
    return (f'[[crowd]]\npeople = {people}\narea = {polygon(WEST if goal == "east" else EAST)}\n'
            f'goal = "{goal}"\non_arrival = "leave"\n{more}\n')


def write_scenario(folder, sketch, text, east_level=0):
    sketch.save(folder / "map.osm")
    (folder / "case.toml").write_text(
        f'[city]\nmap = "map.osm"\n[[place]]\nname = "west"\narea = {polygon(WEST)}\n'
        f'[[place]]\nname = "east"\narea = {polygon(EAST)}\nlevel = {east_level}\n{text}')
    return folder / "case.toml"


def has_way(folder, sketch, goal, more=""):
    done = call("check", write_scenario(folder, sketch, crowd(goal, 3, more)))
    assert done.returncode == 0 or "there is no way" in done.stderr, done.stderr
    return done.returncode == 0


def open_directions(folder, sketch):
    return [goal for goal in ("east", "west") if has_way(folder, sketch, goal)]


def report_on(folder, sketch):
    return json.loads(throng("import", sketch.save(folder / "map.osm"), "-o", folder / "map.city",
                             "--json"))


class Walked:
    """A finished run. `paths` has each person's (time, x, y)."""

    def __init__(self, folder, sketch, text, seconds, **options):
        self.run = run(folder / "run", write_scenario(folder, sketch, text, **options),
                       "--duration", f"{seconds}s", "--record", 5, "--threads", 1,
                       "--report", "false")
        self.arrived = self.run.summary()["trips_arrived"]
        self.paths = defaultdict(list)
        for row in self.run.tracks():
            self.paths[row["id"]].append(tuple(float(row[key]) for key in ("time", "x", "y")))

    def crossings(self, direction, x=0):
        """The (time, y) at which people cross that line, going east (1) or west (-1)."""
        return sorted((b[0], b[2]) for path in self.paths.values() for a, b in zip(path, path[1:])
                      if direction * (a[1] - x) < 0 <= direction * (b[1] - x))


@pytest.mark.parametrize("tags, directions", [
    ("highway=footway oneway:foot=yes", ["east"]),
    ("highway=path oneway:foot=-1", ["west"]),
    ("highway=path oneway:foot=yes oneway:foot:conditional=no@(Su)", ["east"]),
    ("highway=pedestrian foot:backward=no", ["east"]),
    ("highway=residential sidewalk=both oneway:foot=yes", ["east"]),
    ("highway=steps conveying=backward", ["west"]),
    ("highway=footway conveying=forward", ["east"]),
    ("highway=steps conveying=reversible", ["east", "west"]),
    ("highway=service oneway=yes", ["east", "west"]),
])
def test_a_way_is_open_in_the_directions_of_its_tags(tmp_path, tags, directions):
    assert open_directions(tmp_path, squares((0, tags))) == directions


@pytest.mark.parametrize("gate, way, directions", [
    ("barrier=turnstile oneway=yes", "highway=footway", ["east"]),
    ("barrier=turnstile direction=backward", "highway=footway", ["west"]),
    ("barrier=gate oneway:foot=-1", "highway=footway", ["west"]),
    ("barrier=full-height_turnstile", "highway=footway", ["east", "west"]),
    ("barrier=kissing_gate access=private", "highway=footway width=6", []),
    ("barrier=gate locked=yes", "highway=residential sidewalk=no", []),
    ("barrier=gate locked=yes", "highway=residential sidewalk=both", ["east", "west"]),
])
def test_a_gate_is_open_in_the_directions_of_its_tags(tmp_path, gate, way, directions):
    assert open_directions(tmp_path, with_gate(gate, way)) == directions


def test_an_exit_leads_only_out_of_its_area(tmp_path):
    sketch = squares((0, "highway=footway")).node((8, 0), "barrier=gate entrance=exit")
    assert open_directions(tmp_path, sketch) == ["west"]


def test_nobody_slips_round_a_gate_where_a_path_meets_a_square_askew(tmp_path):
    sketch = squares().way([(-8, -8), (8, 8)], "highway=footway width=4")
    assert open_directions(tmp_path, sketch.node((8, 8), "barrier=gate locked=yes")) == []


@pytest.mark.parametrize("gate, way, is_step_free", [
    ("barrier=stile", "highway=footway", False),
    ("barrier=kissing_gate", "highway=pedestrian", False),
    ("barrier=turnstile", "highway=footway", False),
    ("barrier=gate wheelchair=no", "highway=footway", False),
    ("barrier=gate maxwidth:physical=0.7", "highway=footway", False),
    ("", "highway=footway wheelchair=no", False),
    ("", "highway=footway width=0.7", False),
    ("barrier=turnstile wheelchair=yes", "highway=footway", True),
    ("barrier=gate width=1", "highway=footway", True),
])
def test_what_stops_only_those_who_avoid_steps(tmp_path, gate, way, is_step_free):
    sketch = with_gate(gate, way)
    assert has_way(tmp_path, sketch, "east")
    assert has_way(tmp_path, sketch, "east", "mix = {wheelchair = 1}") == is_step_free
    assert has_way(tmp_path, sketch, "east", 'profile = "step_free"') == is_step_free


def test_wheelchairs_go_round_a_stile_even_in_a_crowd(tmp_path):
    sketch = squares((0, "highway=footway"), (9, "highway=footway width=1"))
    tags = "".join(f'[[change]]\ntag = "own{number}"\narea = {polygon((-31, -11, -30, -10))}\n'
                   for number in range(24))
    walked = Walked(tmp_path, sketch.node((0, 0), "barrier=stile"),
                    crowd("east", 25, "mix = {wheelchair = 1}") + tags, 150)
    assert walked.arrived == 25
    assert all(y > 8 for _, y in walked.crossings(1))


def test_a_gates_width_narrows_the_way(tmp_path):
    walked = Walked(tmp_path, with_gate("barrier=gate width=0.9", "highway=footway width=4"),
                    crowd("east", 30), 80)
    assert walked.arrived == 30
    assert max(abs(y) for _, y in walked.crossings(1)) < 0.35


@pytest.mark.parametrize("width, lanes, gate", [(1.6, 1, ""), (3.2, 3, ""), (2, 2, "oneway=yes")])
def test_turnstiles_fill_the_way_and_set_its_flow(tmp_path, width, lanes, gate):
    sketch = with_gate(f"barrier=turnstile {gate}", f"highway=footway width={width}")
    assert report_on(tmp_path, sketch)["found"]["objects of the kind turnstile"] == lanes
    people = 25 * lanes
    walked = Walked(tmp_path, sketch, crowd("east", people), 110)
    times = [time for time, _ in walked.crossings(1)]
    assert walked.arrived == len(times) == people
    assert sum(event["type"] == "used" for event in walked.run.events()) == people
    assert 25 <= 60 * (people - 1) / (times[-1] - times[0]) / lanes <= 60


def test_people_pass_a_turnstile_from_both_sides(tmp_path):
    walked = Walked(tmp_path, with_gate("barrier=turnstile"),
                    crowd("east", 15) + crowd("west", 15), 100)
    assert walked.arrived == 30
    assert sum(event["type"] == "used" for event in walked.run.events()) == 30


def test_a_turnstile_that_cannot_be_placed_is_reported(tmp_path):
    report = report_on(tmp_path, with_gate("barrier=turnstile", "highway=primary sidewalk=both"))
    assert "objects of the kind turnstile" not in report["found"]
    assert "people have no ground to pass it on" in json.dumps(report)


@pytest.mark.parametrize("kind, level", [("highway=steps conveying={}", 0),
                                         ("highway=steps conveying={} layer=1", 1),
                                         ("highway=footway foot:{}=no", 0)])
def test_opposite_ways_side_by_side_each_carry_their_own_crowd(tmp_path, kind, level):
    eastbound, westbound = ("forward", "backward")[::1 if "conveying" in kind else -1]
    sketch = squares((0.6, kind.format(eastbound)), (-0.6, kind.format(westbound)),
                     east_tags=f"layer={level}")
    crowds = crowd("east", 40, "group_size = 2") + crowd("west", 40, f"level = {level}")
    walked = Walked(tmp_path, sketch, crowds, 150, east_level=level)
    assert walked.arrived == 80
    for x in -4, 0, 4:
        assert [y > 0 for _, y in walked.crossings(1, x)] == [True] * 40
        assert [y < 0 for _, y in walked.crossings(-1, x)] == [True] * 40


def test_a_queue_does_not_spill_into_an_empty_way_against_its_direction(tmp_path):
    sketch = squares((3, "highway=footway width=0.9"), (-3, "highway=footway oneway:foot=-1"))
    walked = Walked(tmp_path, sketch, crowd("east", 70), 130)
    assert walked.arrived == 70
    assert all(y > 0 for _, y in walked.crossings(1))


def test_a_one_way_path_over_a_lawn_is_not_walked_backwards(tmp_path):
    sketch = squares((0, "highway=footway oneway:foot=-1"))
    sketch.way(ring(-8, -12, 8, 12), "leisure=park")
    walked = Walked(tmp_path, sketch, crowd("east", 8), 60)
    assert walked.arrived == 8
    assert all(abs(y) > 1.25 for x in (-3, 0, 3) for _, y in walked.crossings(1, x))


def test_followers_and_those_who_flee_take_the_way_that_is_open_to_them(tmp_path):
    sketch = squares((0, "highway=footway oneway:foot=-1"), (9, "highway=footway"))
    walked = Walked(tmp_path, sketch, """
        [[crowd]]
        name = "guide"
        positions = [[14, 0]]
        goal = {}
        [[crowd]]
        positions = [[-14, 0], [-15, 1]]
        follow = "person 1"
        [[crowd]]
        positions = [[-10, -1], [-11, -2]]
        [[crowd.reaction]]
        event = "alarm"
        flee = true
        [[event]]
        name = "alarm"
        at = "1s"
        centre = [-20, 0]
        radius = 32
        """, 45)
    assert len(walked.crossings(1)) == 4
    assert all(y > 7 for _, y in walked.crossings(1))


def test_a_conveyor_adds_its_speed_and_carries_those_who_stand(tmp_path):
    walked = Walked(tmp_path, squares((0, "highway=footway conveying=forward")), """
        [[crowd]]
        positions = [[0, 0]]
        [[crowd]]
        positions = [[-30, 0]]
        goal = "east"
        speed = 1
        speed_spread = 0
        """, 45)
    (stander, _), (walker, _) = walked.crossings(1, 4)
    assert 4 / stander == pytest.approx(0.65, abs=0.1)
    assert 8 / (walker - walked.crossings(1, -4)[0][0]) == pytest.approx(1.65, abs=0.15)


def test_an_escalator_does_not_carry_off_those_who_pass_its_foot(tmp_path):
    sketch = squares().way([(-8, 0), (-2, 0), (2, 0), (8, 0)], "highway=footway width=4")
    for x, direction in (-2, "forward"), (2, "backward"):
        sketch.way([(x, 0), (x, -10)], f"highway=steps conveying={direction}")
    sketch.way([(-2, 10), (2, 10)], "highway=footway")
    walked = Walked(tmp_path, sketch, crowd("east", 20), 60)
    assert walked.arrived == 20


def test_people_stay_on_an_escalator_until_its_end(tmp_path):
    sketch = squares().way([(-8, 0), (0, 0)], "highway=footway layer=-1 tunnel=yes")
    sketch.way([(0, 0), (14, 0)], "highway=steps conveying=forward")
    walked = Walked(tmp_path, sketch, "[[crowd]]\npositions = [[-14, 0]]\ngoal = [20, 0]\n", 50)
    heights = [float(row["z"]) for row in walked.run.tracks()]
    assert walked.arrived == 1 and min(heights) < -2
    assert max(abs(a - b) for a, b in zip(heights, heights[1:])) < 1


def test_errands_do_not_lead_where_there_is_no_way_back(tmp_path):
    sketch = squares((0, "highway=footway oneway:foot=yes"))
    for x in -28, 28:
        sketch.way([(x, -10), (x, 10)], "highway=footway")
    for point in (-28, 8), (-28, -8), (28, 0):
        sketch.node(point, "amenity=cafe")
    done = run(tmp_path / "run", sketch.save(tmp_path / "map.osm"), "--people", 20,
               "--duration", "3m", "--record", 1, "--threads", 1, "--report", "false")
    assert done.summary()["trips_arrived"] > 20
    assert not [event for event in done.events() if event["type"] == "failed"]
    assert max(float(row["x"]) for row in done.tracks()) < 0
