"""The rooms of the experiments, as scenarios. Each is made from its sizes and its head count.

People walk along x, about the axis y = 0, and are counted as they pass x = 0.
"""
import json
import math
from dataclasses import dataclass, field

import numpy as np
from shapely import affinity
from shapely.geometry import Point, Polygon, box
from shapely.ops import unary_union

# The mean and standard deviation of free speed, in m/s.
STUDENTS = {"speed": 1.55, "speed_spread": 0.18}
VOLUNTEERS = {"speed": 1.4, "speed_spread": 0.15}
ADULTS = {"speed": 1.34, "speed_spread": 0.2}
AVERAGE_ADULT = {"speed": 1.34, "speed_spread": 0}

WAITING_DENSITY = 3
RING_LENGTH = 26
STAIR_LENGTH = 5
STAIR_RISE = 3


@dataclass
class Layout:
    floor: Polygon
    tables: list = field(default_factory=list)
    # The text of an OBJ file. If there is one, `floor` is only its outline for plots.
    scene: str = ""

    def add(self, header, **keys):
        """JSON writes numbers, strings and lists as TOML does."""
        self.tables += [header, *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]

    def add_exit(self, name, area, **keys):
        self.add("[[place]]", name=name, area=area.wkt, **keys)

    def add_crowd(self, positions, **keys):
        self.add("[[crowd]]", positions=np.round(positions, 3).tolist(), on_arrival="leave", **keys)

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        if self.scene:
            (folder / "scene.obj").write_text(self.scene)
        city = 'map = "scene.obj"' if self.scene else f'walkable = "{self.floor.wkt}"'
        lines = ["[run]", 'duration = "10m"', "[city]", city, *self.tables, ""]
        (folder / "scenario.toml").write_text("\n".join(lines))


def strip(start, end, width):
    return box(start, -width / 2, end, width / 2)


def joined(*parts):
    return unary_union(parts).simplify(1e-6)


def waiting_spots(front, width, people, around=None):
    """A triangular packing west of x = `front`: row by row, or else nearest to a point first."""
    spacing = math.sqrt(2 / (math.sqrt(3) * WAITING_DENSITY))
    abreast = int((width - 0.3) / spacing)
    row, seat = np.divmod(np.arange(people if around is None else 4 * people), abreast)
    spots = np.column_stack([front - 0.4 - row * spacing * math.sqrt(3) / 2,
                             (seat + row % 2 / 2 - abreast / 2 + 0.25) * spacing])
    if around is not None:
        spots = spots[np.argsort(np.hypot(*(spots - around).T), kind="stable")]
    return spots[:people]


def holding_area(corridor_width, entry, people):
    """The west end of a corridor: a waiting room, its opening, and 4 m of hall to spread out in."""
    spots = waiting_spots(-8.2, 5, people)
    return spots, joined(strip(spots[:, 0].min() - 1, -8.2, 5), strip(-8.2, -8, entry),
                         strip(-8, -4, corridor_width + 6))


def one_way(width, entry, way_out, people):
    spots, west = holding_area(width, entry, people)
    layout = Layout(joined(west, strip(-4, 4, width), strip(4, 4.2, way_out),
                           strip(4.2, 7, width + 2)))
    layout.add_exit("out", strip(6.3, 7, width + 2))
    layout.add_crowd(spots, goal="out", **STUDENTS)
    return layout


def two_way(width, entries, people, is_side_given):
    """People leave the far hall to the left or the right: as they like, or as they were told."""
    layout = Layout(strip(-4, 4, width))
    eastbound = round(people * entries[0] / sum(entries))
    for end, sign, entry, count in zip(("east", "west"), (1, -1), entries,
                                       (eastbound, people - eastbound)):
        spots, hall = holding_area(width, entry, count)
        spots = spots * (sign, 1)
        layout.floor = joined(layout.floor, affinity.scale(hall, sign, 1, origin=(0, 0)))
        for turn, (side, y) in enumerate((("south", -width / 2 - 3), ("north", width / 2 + 2))):
            layout.add_exit(f"{side} {end}", box(5.5 * sign, y, 8 * sign, y + 1), kind=end)
            if is_side_given:
                layout.add_crowd(spots[turn::2], goal=f"{side} {end}", **STUDENTS)
        if not is_side_given:
            layout.add_crowd(spots, goal=end, **STUDENTS)
    return layout


def crossing(width, entry, people):
    """Two corridors that cross at a right angle, each at 45 degrees to x."""
    layout = Layout(Polygon())
    spots, west = holding_area(width, entry, people // 2)
    for name, angle in ("north", math.pi / 4), ("south", -math.pi / 4):
        def turned(shape):
            return affinity.rotate(shape, angle, origin=(0, 0), use_radians=True)

        # The halls are narrowed, so that the two do not touch.
        arm = joined(west & strip(-100, 0, 5), strip(-4, 7, width))
        layout.floor = joined(layout.floor, turned(arm))
        layout.add_exit(name, turned(strip(6.3, 7, width)))
        layout.add_crowd([turned(Point(spot)).coords[0] for spot in spots], goal=name, **STUDENTS)
    return layout


def opening(width, length, people, speeds, room_width=20):
    """A crowd in a half circle before an opening, which ends at x = `length` / 2."""
    mouth = -length / 2
    spots = waiting_spots(mouth, room_width, people, around=(mouth, 0))
    layout = Layout(joined(strip(spots[:, 0].min() - 2, mouth, room_width),
                           strip(mouth, -mouth, width), strip(-mouth, 7, room_width)))
    layout.add_exit("out", strip(6.3, 7, room_width))
    layout.add_crowd(spots, goal="out", **speeds)
    return layout


def entrance(width, people, eagerness=0):
    """A corridor that ends at x = 0 in a gate 0.5 m wide, whose corners are bevelled."""
    spots = waiting_spots(0, width, people)
    bevel = Polygon([(0, -0.4), (0.15, -0.25), (0.15, 0.25), (0, 0.4)])
    layout = Layout(joined(strip(spots[:, 0].min() - 1, 0, width), bevel, strip(0, 1.1, 0.5),
                           strip(1.1, 4, 4)))
    layout.add_exit("out", strip(3.3, 4, 4))
    layout.add_crowd(spots, goal="out", eagerness=eagerness, **STUDENTS)
    return layout


def ring(people):
    """A circular lane that is too narrow to pass in. People walk from quarter to quarter."""
    radius = RING_LENGTH / math.tau
    layout = Layout(Point(0, 0).buffer(radius + 0.3) - Point(0, 0).buffer(radius - 0.3))
    turns = np.arange(people) / people
    spots = radius * np.column_stack([np.cos(turns * math.tau), np.sin(turns * math.tau)])
    for quarter in range(4):
        mark = affinity.rotate(strip(radius - 0.3, radius + 0.3, 1), 90 * quarter, origin=(0, 0))
        layout.add_exit(f"mark {quarter}", mark)
        layout.add_crowd(spots[(turns * 4).astype(int) == quarter], **ADULTS,
                         goals=[f"mark {(quarter + ahead) % 4}" for ahead in range(1, 13)])
    return layout


def pushed_row(people):
    """An eager row stands in a lane too narrow to pass in, and as many again walk into its back."""
    layout = Layout(strip(-20, 5, 0.6))
    row = np.column_stack([-0.45 * np.arange(people), np.zeros(people)])
    for name, spots in ("row", row), ("pushers", row + row[-1] - (2, 0)):
        layout.add("[[crowd]]", name=name, positions=spots.round(3).tolist(), eagerness=1, **ADULTS)
    layout.add("[[order]]", at="1s", say="crowd pushers: steer 1.3, 0")
    return layout


def footpath(length, slow, quick, people):
    """Slow and quick walkers set out on a path 3 m wide, one of each every five seconds."""
    layout = Layout(strip(0, length, 3))
    layout.add_exit("out", strip(length - 1, length, 3))
    for speed in slow, quick:
        layout.add("[[crowd]]", people=people // 2, area=strip(0, 3, 3).wkt, rate=0.2, speed=speed,
                   speed_spread=0, goal="out", on_arrival="leave")
    return layout


def stair(width, people, is_up, speeds, walking):
    """A flight between two rooms. `walking` is the scenario's table of that name."""
    half = STAIR_LENGTH / 2
    before, after = (0, STAIR_RISE) if is_up else (STAIR_RISE, 0)
    surfaces = [("floor", -half - 10, -half, 10, before, before),
                ("stairs", -half, half, width, before, after),
                ("floor", half, half + 4, 10, after, after)]
    layout = Layout(joined(*(strip(*surface[1:4]) for surface in surfaces)))
    for number, (role, west, east, across, west_z, east_z) in enumerate(surfaces):
        corners = [(west, west_z, across / 2), (east, east_z, across / 2),
                   (east, east_z, -across / 2), (west, west_z, -across / 2)]
        layout.scene += f"o {role}.00{number}\n"
        layout.scene += "".join("v {} {} {}\n".format(*corner) for corner in corners)
        layout.scene += "f -4 -3 -2 -1\n"
    layout.add("[walking]", **walking)
    layout.add_exit("out", strip(half + 3, half + 4, 10), level=int(is_up))
    layout.add_crowd(waiting_spots(-half - 1, 10, people, around=(-half, 0)), goal="out",
                     level=int(not is_up), **speeds)
    return layout
