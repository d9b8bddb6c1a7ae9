"""Vehicles obey what the map says, by mode and by the time of day. Runs start at 08:00."""
import itertools
import math
from collections import defaultdict, namedtuple

import pytest

from harness import run, throng

METRES_PER_LON, METRES_PER_LAT = 55_800, 111_412
Step = namedtuple("Step", "id time x y last_x last_y speed")


class Roads:
    """A map drawn in metres. Tags are written `key=value&key=value`."""

    def __init__(self):
        self.nodes, self.node_tags, self.elements = {}, {}, []

    def node(self, point, tags=""):
        self.node_tags[point] = self.node_tags.get(point, "") + self.xml_of(tags)
        return self.nodes.setdefault(point, len(self.nodes) + 1)

    def add(self, element, body, tags):
        number = len(self.elements) + 1
        self.elements.append(f'<{element} id="{number}">{body}{self.xml_of(tags)}</{element}>')
        return number

    def way(self, tags, *points):
        return self.add("way", "".join(f'<nd ref="{self.node(at)}"/>' for at in points), tags)

    def relation(self, tags, *members):
        body = "".join('<member type="%s" ref="%d" role="%s"/>' % member for member in members)
        self.add("relation", body, tags)

    def bus_route(self, ways, **stops):
        platforms = [("node", self.node(at, f"highway=bus_stop&name={name}"), "platform")
                     for name, at in stops.items()]
        self.relation("type=route&route=bus&ref=7&interval=2", *platforms,
                      *(("way", way, "") for way in ways))

    @staticmethod
    def xml_of(tags):
        pairs = (tag.split("=") for tag in tags.split("&") if tag)
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in pairs)

    def save(self, folder):
        nodes = "".join(
            f'<node id="{number}" lon="{25 + x / METRES_PER_LON:.7f}" '
            f'lat="{60 + y / METRES_PER_LAT:.7f}">{self.node_tags[x, y]}</node>'
            for (x, y), number in self.nodes.items())
        (folder / "map.osm").write_text(f'<osm version="0.6">{nodes}{"".join(self.elements)}</osm>')
        return folder / "map.osm"


def steps_in(done):
    """Each move from one frame to the next, by the kind of traveller."""
    steps, last = defaultdict(list), {}
    for row in done.tracks():
        x = (float(row["lon"]) - 25) * METRES_PER_LON
        y = (float(row["lat"]) - 60) * METRES_PER_LAT
        if before := last.get(row["id"]):
            speed = math.dist((x, y), before)
            steps[row["kind"]].append(Step(row["id"], float(row["time"]), x, y, *before, speed))
        last[row["id"]] = x, y
    assert not [event for event in done.events() if event["type"] in ("stuck", "error")]
    return steps


def drive(folder, roads, cars, minutes, *options):
    return steps_in(run(folder / "run", roads.save(folder), "--cars", cars, "--people", 0,
                        "--duration", f"{minutes}m", "--record", 1, "--threads", 1, *options))


def passing(steps, y=0, sign=0, x=0):
    """The times at which the street at `y` is passed, eastwards for a sign of 1."""
    return [step.time for step in steps if abs(step.y - y) < 10
            and (step.x - x) * (step.last_x - x) < 0 and (step.x - x) * sign >= 0]


def between(times, first, last):
    return [time for time in times if first <= time < last]


def street(middle="", node="", bypass=False):
    """Three ways in a line. A bypass goes round the middle one, 100 m to the north."""
    roads = Roads()
    roads.node((0, 0), node)
    roads.way("highway=residential", (-250, 0), (-60, 0))
    roads.way("highway=residential&" + middle, (-60, 0), (0, 0), (60, 0))
    roads.way("highway=residential", (60, 0), (250, 0))
    if bypass:
        roads.way("highway=residential", (-60, 0), (-60, 100), (60, 100), (60, 0))
    return roads


def crossroads(node="", restriction="", arms=((-150, 0), (0, -150), (150, 0), (0, 150)), tags=""):
    """The restriction is from the first arm to the second."""
    roads = Roads()
    middle = roads.node((0, 0), node)
    ways = [roads.way("highway=primary&" + tags, end, (0, 0)) for end in arms]
    if restriction:
        roads.relation("type=restriction&" + restriction, ("way", ways[0], "from"),
                       ("node", middle, "via"), ("way", ways[1], "to"))
    return roads


def turns_from_west_to_south(steps):
    from_west = {step.id for step in steps if step.x < -20}
    return [step.time for step in steps if step.id in from_west and step.y < -10 <= step.last_y]


@pytest.mark.parametrize("way, node", [
    ("motor_vehicle:conditional=no @ (08:03-08:07)", ""),
    ("motorcar=no&motorcar:conditional=yes @ (Mo-Fr 00:00-08:03,08:07-24:00)", ""),
    ("", "barrier=gate&opening_hours=00:00-08:03,08:07-24:00")])
def test_cars_go_round_a_street_while_it_is_shut(tmp_path, way, node):
    cars = drive(tmp_path, street(way, node, bypass=True), 14, 11)["car"]
    direct = passing(cars)
    assert between(direct, 0, 180) and between(direct, 420, 660)
    assert not between(direct, 200, 420)
    assert len(between(passing(cars, y=100), 200, 420)) >= 5


def test_a_closure_binds_only_its_modes_and_its_days(tmp_path):
    roads = street("motor_vehicle:conditional=no @ (Sa,Su)")
    for day, has_cars in ("2026-03-06", True), ("2026-03-07", False):
        (tmp_path / day).mkdir()
        steps = drive(tmp_path / day, roads, 6, 4, "--bicycles", 6, "--date", day)
        assert bool(passing(steps["car"])) == has_cars and passing(steps["bicycle"])


def test_cars_appear_once_the_only_street_opens(tmp_path):
    roads = Roads()
    roads.way("highway=residential&access:conditional=no @ (07:00-08:01)", (-200, 0), (200, 0))
    assert 60 <= drive(tmp_path, roads, 4, 2)["car"][0].time < 70


def test_a_reversible_street_changes_its_direction(tmp_path):
    tags = "oneway=reversible&oneway:conditional=yes @ (06:00-08:04); -1 @ (08:04-12:00)"
    cars = drive(tmp_path, street(tags, bypass=True), 12, 8)["car"]
    east, west = passing(cars, sign=1), passing(cars, sign=-1)
    assert east and west and max(east) < 260 and min(west) > max(240, *east)


def test_the_speed_limit_follows_the_clock(tmp_path):
    tags = "maxspeed=30&maxspeed:conditional=10 @ (08:02-08:05); 50 @ (08:05-09:00)"
    cars = drive(tmp_path, street(tags), 10, 9)["car"]
    for first, last, limit in (0, 120, 30), (125, 300, 10), (300, 540, 50):
        fastest = max(step.speed for step in cars if abs(step.x) < 40 and first < step.time < last)
        assert 0.75 * limit < fastest * 3.6 < limit + 0.5


def test_a_turn_is_banned_only_in_its_hours(tmp_path):
    roads = crossroads(restriction="restriction:conditional=no_right_turn @ (08:04-08:10)")
    turns = turns_from_west_to_south(drive(tmp_path, roads, 16, 14)["car"])
    assert between(turns, 0, 240) and between(turns, 600, 840) and not between(turns, 255, 600)


def test_a_run_that_resumes_as_a_street_shuts_gives_the_same_result(tmp_path, start):
    roads = street("access:conditional=no @ (08:01-08:02)", bypass=True)
    options = roads.save(tmp_path), "--cars", 14, "--duration", "3m", "--record", 1, "--threads", 1
    whole = run(tmp_path / "whole", *options)
    assert not between(passing(steps_in(whole)["car"]), 80, 120)
    for ticks in 600, 900:
        broken = start(*options)
        broken.say(f"step {ticks}", "checkpoint")
        broken.stop()
        throng("resume", broken.out, "--speed", "max")
        assert broken.csv() == whole.csv()


@pytest.mark.parametrize("tags", ["access=destination", "motor_vehicle=customers"])
def test_a_street_for_access_only_has_no_through_traffic(tmp_path, tags):
    cars = drive(tmp_path, street(tags, bypass=True), 12, 10)["car"]
    inside, outside = {}, defaultdict(list)
    for step in cars:
        if abs(step.x) < 40 and abs(step.y) < 10:
            inside[step.id] = step.time
        elif abs(step.x) > 58:
            outside[step.id].append(step.time)
    assert inside and len(passing(cars, y=100)) > 20
    assert not [car for car, time in inside.items()
                if outside[car] and min(outside[car]) < time < max(outside[car])]


@pytest.mark.parametrize("tags", ["oneway=alternating", "bridge=yes&lanes=1"])
def test_the_two_directions_take_turns_in_one_lane(tmp_path, tags):
    cars = drive(tmp_path, street(tags), 24, 10)["car"]
    directions = defaultdict(set)
    for step in cars:
        if abs(step.x) < 50 and step.speed > 0:
            assert abs(step.y) < 0.2
            directions[step.time].add(step.x > step.last_x)
    assert all(len(both) == 1 for both in directions.values())
    for first, sign in itertools.product((0, 200, 400), (1, -1)):
        assert len(between(passing(cars, sign=sign), first, first + 200)) >= 8


def test_cars_turn_back_on_both_sides_of_a_bollard(tmp_path):
    steps = drive(tmp_path, street(node="barrier=bollard"), 8, 8, "--bicycles", 4)
    assert passing(steps["bicycle"]) and min(abs(step.x) for step in steps["car"]) > 2.2
    for side in -1, 1:
        turns = [step.time for step in steps["car"]
                 if 0 < step.x * side < 10 and step.y * step.last_y < 0]
        assert between(turns, 0, 240) and between(turns, 240, 480)


def avenue(lanes):
    """Eastbound, with a bus route, and a side street to the right at x = 200."""
    roads = Roads()
    ways = [roads.way("highway=primary&oneway=yes&lanes=2", (-500, 0), (-250, 0)),
            roads.way("highway=primary&oneway=yes&lanes=2&" + lanes, (-250, 0), (200, 0), (500, 0))]
    roads.way("highway=residential&oneway=yes", (200, 0), (200, -250))
    roads.bus_route(ways, West=(-400, -5), East=(420, -5))
    return roads


def test_cars_use_a_bus_lane_only_to_turn(tmp_path):
    cars = drive(tmp_path, avenue("bus:lanes=|designated"), 12, 6)["car"]
    assert all(step.y > 1 for step in cars if -200 < step.x < 130 or step.x > 260)
    turning = {step.id for step in cars if step.y < -20}
    in_bus_lane = {step.id for step in cars if 185 < step.x < 195 and step.y < -1}
    assert len(in_bus_lane & turning) >= 5
    assert not in_bus_lane & {step.id for step in cars if step.x > 220}


def test_buses_take_their_lane_even_in_the_middle_of_the_road(tmp_path):
    roads = avenue("bus:lanes=designated|")
    buses = [step for step in drive(tmp_path, roads, 1, 4)["bus"] if -100 < step.x < 100]
    assert buses and all(step.y > 1 for step in buses)


def test_a_bus_lane_is_open_outside_its_hours(tmp_path):
    roads = avenue("bus:lanes:conditional=|designated @ (07:00-08:03)")
    times = [step.time for step in drive(tmp_path, roads, 12, 6)["car"]
             if -200 < step.x < 100 and step.y < 0]
    assert min(times) > 180


def test_buses_alone_drive_against_a_one_way_street(tmp_path):
    roads = street("oneway=yes&oneway:bus=no")
    roads.bus_route([1, 2, 3], East=(150, 4.5), West=(-150, 4.5))
    steps = drive(tmp_path, roads, 6, 6)
    assert passing(steps["bus"], sign=-1) and passing(steps["car"], sign=1)
    assert not passing(steps["car"], sign=-1)


def star(count):
    return [(round(150 * math.cos(math.tau * arm / count)),
             round(150 * math.sin(math.tau * arm / count))) for arm in range(count)]


@pytest.mark.parametrize("count", [3, 4, 5])
def test_arms_that_cross_take_turns_at_a_signal_without_crossings(tmp_path, count):
    arms = star(count)
    roads = crossroads("highway=traffic_signals", arms=arms, tags="sidewalk=no")
    entries = [(step.time, min(arms, key=lambda end: math.dist(end, (step.last_x, step.last_y))))
               for step in drive(tmp_path, roads, 6 * count, 8)["car"]
               if math.hypot(step.x, step.y) < 8 <= math.hypot(step.last_x, step.last_y)]
    assert {arm for _, arm in entries} == set(arms)
    # An arm that has its turn keeps it, unless the next is opposite and shares it.
    changes = [1 for (_, one), (_, other) in itertools.pairwise(entries)
               if one != other and math.dist(one, other) < 280]
    assert len(entries) > 60 and len(changes) < 30


def test_a_ban_on_turning_on_red_leaves_the_turn_on_green(tmp_path):
    roads = crossroads("highway=traffic_signals", "restriction=no_right_turn_on_red")
    turns = turns_from_west_to_south(drive(tmp_path, roads, 16, 12)["car"])
    seconds = sorted(time % 60 for time in turns)
    longest_gap = max(b - a for a, b in itertools.pairwise([*seconds, seconds[0] + 60]))
    assert len(turns) >= 8 and longest_gap > 20


@pytest.mark.parametrize("tags", [
    "highway=turning_circle", "highway=turning_loop", "highway=mini_roundabout", "noexit=yes"])
def test_a_bus_turns_round_to_serve_a_dead_end(tmp_path, tags):
    roads = Roads()
    roads.node((0, 160), tags)
    ways = [roads.way("highway=tertiary", (-200, 0), (0, 0), (200, 0)),
            roads.way("highway=residential", (0, 0), (0, 160))]
    roads.bus_route(ways, West=(-120, -5), Clinic=(4.5, 110), East=(120, -5))
    steps = drive(tmp_path, roads, 6, 8)

    def comes_back(kind):
        visits = {step.id: step.time for step in steps[kind] if step.y > 130 >= step.last_y}
        return any(step.y < 100 and step.time > visits.get(step.id, math.inf)
                   for step in steps[kind])

    assert comes_back("bus") and comes_back("car") == tags.startswith("highway")


def test_a_map_with_nowhere_to_walk_has_traffic(tmp_path):
    roads = Roads()
    roads.way("highway=motorway", (-600, 0), (600, 0))
    assert len(passing(drive(tmp_path, roads, 10, 3)["car"])) > 10


def cross_on_foot(folder, cars):
    """Twenty people come to an unmarked crossing of a main road, 20 s apart."""
    roads = Roads()
    roads.way("highway=primary", (-400, 0), (0, 0), (400, 0))
    roads.way("highway=footway", (0, -40), (0, -5))
    roads.way("highway=footway", (0, 40), (0, 5))
    roads.way("highway=footway&footway=crossing&crossing=unmarked", (0, -5), (0, 0), (0, 5))
    roads.save(folder)
    (folder / "walk.toml").write_text(f"""
        run = {{ duration = "9m", cars = {cars}, record = 1, threads = 1 }}
        city = {{ map = "map.osm" }}
        [[crowd]]
        people = 20
        rate = 0.05
        area = "POLYGON ((-1 -20, 1 -20, 1 -15, -1 -15, -1 -20))"
        goal = [0, 15]
        on_arrival = "leave"
        """)
    done = run(folder / "run", folder / "walk.toml")
    assert done.summary()["trips_arrived"] == 20
    return steps_in(done)


def test_people_wait_for_a_gap_and_cars_do_not_stop_for_them(tmp_path):
    steps = cross_on_foot(tmp_path, cars=4)
    assert sum(step.speed < 0.1 for step in steps["person"]) > 40
    assert min(step.speed for step in steps["car"] if abs(step.x) < 60 and step.time > 20) > 8


def test_cars_let_people_cross_who_find_no_gap(tmp_path):
    steps = cross_on_foot(tmp_path, cars=40)
    waits = defaultdict(int)
    for step in steps["person"]:
        waits[step.id] += step.speed < 0.1
    assert 40 < max(waits.values()) < 70
