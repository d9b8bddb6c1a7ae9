"""Walking experiments as scenarios, each with what was measured in the real one."""
from dataclasses import dataclass

# People a square metre and their speed in m/s, from the Juelich one-way corridor runs.
MEASURED_CURVE = [(0.31, 1.40), (0.55, 1.38), (0.67, 1.34), (1.14, 1.20), (1.56, 0.99),
                  (1.68, 0.96), (2.06, 0.65), (2.46, 0.43), (3.06, 0.33)]

# Everything flows along x, and is counted as it passes x = 0.
CORRIDOR_BOX = (0, -0.9, 2, 0.9)


@dataclass
class Experiment:
    name: str
    source: str
    flow: float
    scenario: str


def polygon(points):
    return '"POLYGON ((%s))"' % ", ".join(f"{x} {y}" for x, y in points + points[:1])


def box(west, south, east, north):
    return polygon([(west, south), (east, south), (east, north), (west, north)])


def channel(*stretches):
    """A floor that is symmetric about y = 0, from (start, end, width) for each stretch."""
    north = []
    for start, end, width in stretches:
        north += [point for point in ((start, width / 2), (end, width / 2)) if point not in north]
    return polygon([(x, -y) for x, y in north] + north[::-1])


def stream(name, people, start, goal, rate=None):
    return (f'[[place]]\nname = "{name}"\narea = {goal}\n'
            f'[[crowd]]\npeople = {people}\narea = {start}\ngoal = "{name}"\n'
            'on_arrival = "leave"\nspeed = 1.4\nspeed_spread = 0.15\n'
            + (f"rate = {rate}\n" if rate else ""))


def scenario(floor, *streams):
    return f'[run]\nduration = "4m"\n[city]\nwalkable = {floor}\n' + "".join(streams)


def corridor(people, rate, exit_width=1.8):
    floor = channel((-8, -4, 3.8), (-4, 4, 1.8), (4, 4.2, exit_width), (4.2, 6.5, 3.8))
    return scenario(floor, stream("out", people, box(-7.7, -1.6, -5, 1.6),
                                  box(5.8, -1.9, 6.5, 1.9), rate))


def bottleneck(people, width, length, room_width, room_length):
    side, end = room_width / 2, length / 2
    floor = channel((-room_length, -end, room_width), (-end, end, width), (end, 6, room_width))
    return scenario(floor, stream("out", people,
                                  box(0.5 - room_length, 0.3 - side, -end - 1, side - 0.3),
                                  box(5.2, -side, 6, side)))


def two_way():
    return scenario(channel((-15, 15, 4)), *(
        stream(name, 240, box(-13 * sign, -1.7, -10 * sign, 1.7),
               box(14 * sign, -2, 15 * sign, 2), 2.02)
        for name, sign in (("east", 1), ("west", -1))))


def corner():
    floor = polygon([(7, 0), (0, 0), (0, -9), (-3, -9), (-3, 3), (7, 3)])
    return scenario(floor, stream("out", 137, box(-2.7, -8.7, -0.3, -6), box(6.2, 0, 7, 3), 3.18))


EXPERIMENTS = [
    Experiment("Corridor 1.8 m, light", "uo-060-180-180", 1.36, corridor(66, 1.36)),
    Experiment("Corridor 1.8 m, busy", "uo-100-180-180", 2.47, corridor(121, 2.47)),
    Experiment("Corridor 1.8 m, full", "uo-180-180-180", 2.88, corridor(220, 2.88)),
    Experiment("Corridor, exit 1.2 m", "uo-180-180-120", 2.40, corridor(170, 2.9, 1.2)),
    Experiment("Corridor, exit 0.7 m", "uo-180-180-070", 1.69, corridor(148, 2.9, 0.7)),
    Experiment("Passage 0.8 m", "1.9 a second and metre", 1.52, bottleneck(150, 0.8, 2, 12, 11)),
    Experiment("Passage 1.2 m", "1.9 a second and metre", 2.28, bottleneck(150, 1.2, 2, 12, 11)),
    Experiment("Gate 3 m", "AO_300", 7.16, bottleneck(348, 3, 1.06, 6.25, 26)),
    Experiment("Two ways, 4 m", "bi_corr_400_b_03", 4.04, two_way()),
    Experiment("Corner, 3 m", "corner run", 3.18, corner()),
]

# These only fill the speed-density curve.
CURVE_RUNS = [corridor(200, rate, exit_width) for rate, exit_width in (
    (0.7, 1.8), (1.4, 1.8), (2, 1.8), (2.5, 1.8), (2.9, 1.8), (3.4, 1.8), (2.9, 1.2), (2.9, 1.0),
    (2.9, 0.7))]
