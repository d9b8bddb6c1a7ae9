"""The experiments, with what each must show, and whether the fit may see it.

The named runs and their figures are from the pedestrian data archive of Forschungszentrum Jülich.
"""
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import layouts
import measures
from layouts import ADULTS, AVERAGE_ADULT, STUDENTS, VOLUNTEERS, Layout, strip

FITTED, HELD_OUT = True, False
FLOW_TOLERANCE = 0.15
SPEED_TOLERANCE = 0.2


@dataclass
class Target:
    """A figure must lie from `low` to `high`. The fit draws it towards `ideal`."""
    low: float
    ideal: float
    high: float
    weight: float = 1

    def error(self, value):
        """0 at the ideal, and 1 or -1 at a limit."""
        reach = self.high - self.ideal if value > self.ideal else self.ideal - self.low
        return (value - self.ideal) / reach if reach else 0

    def holds(self, value):
        return self.low <= value <= self.high


def within(margin, ideal, weight=1):
    return Target(ideal - margin, ideal, ideal + margin, weight)


def within_share(share, ideal):
    return within(share * ideal, ideal)


SOUND_BODIES = {"overlap": Target(0, 0, 0.005, weight=0.3),
                "shaking": Target(0, 0, 0.02, weight=0.3)}
ALL_LEAVE = {"people left behind": Target(0, 0, 0.5, weight=0.3)}


@dataclass(eq=False)
class Experiment:
    name: str
    family: str
    is_fitted: bool
    layout: Layout
    measure: Callable
    targets: dict
    # A run is cut off after this long, so that a jam wastes little time.
    seconds: float
    # Figures of the real run that are shown but not judged.
    also_measured: dict = field(default_factory=dict)
    do_all_leave: bool = True

    def all_targets(self):
        return self.targets | SOUND_BODIES | (ALL_LEAVE if self.do_all_leave else {})

    def figures(self, tracks):
        return self.measure(tracks) | measures.soundness(tracks)


def time_for(people, flow):
    return 30 + 2 * people / flow


def laboratory_run(name, family, is_fitted, layout, area, people, flow, density=None, speed=None):
    targets = {"flow": within_share(FLOW_TOLERANCE, flow)}
    if speed:
        targets["speed"] = within(SPEED_TOLERANCE, speed, weight=0.5)
    measure = partial(measures.flow_and_state, area) if area else measures.flow
    return Experiment(name, family, is_fitted, layout, measure, targets, time_for(people, flow),
                      {"density": density} if density else {})


def sizes_in(name):
    """A run's name has its widths in centimetres."""
    return [int(part) / 100 for part in name.split("-")[1:]]


def one_way(name, is_fitted, people, *measured):
    entry, width, way_out = sizes_in(name)
    run = laboratory_run(name, "One way", is_fitted, layouts.one_way(width, entry, way_out, people),
                         strip(0, 2, width), people, *measured)
    if "speed" not in run.targets:
        run.targets["speed off the curve"] = within(SPEED_TOLERANCE, 0, weight=0.5)
    return run


def two_way(name, is_fitted, people, *measured):
    """In the series `bo`, people chose the side to leave by."""
    width, *entries = sizes_in(name)
    layout = layouts.two_way(width, entries, people, is_side_given=not name.startswith("bo-"))
    return laboratory_run(name, "Two ways", is_fitted, layout, strip(-1, 1, width), people,
                          *measured)


def wide_gate(name, is_fitted, people, *measured):
    layout = layouts.opening(sizes_in(name)[0], 1, people, STUDENTS)
    return laboratory_run(name, "Wide gate", is_fitted, layout, strip(-2.6, -0.6, 2.8), people,
                          *measured)


def entrance(name, is_fitted, people, flow, eagerness=0):
    """The name ends with the corridor's width in decimetres."""
    layout = layouts.entrance(int(name[-2:]) / 10, people, eagerness)
    return laboratory_run(name, "Entrance", is_fitted, layout, None, people, flow)


def eager_entrance(name, is_fitted, people, flow, density):
    run = entrance(name, is_fitted, people, flow, eagerness=1)
    run.measure = partial(measures.flow_and_packing, strip(-1.3, -0.3, 1))
    run.targets["density"] = within(1, density)
    return run


# After the name: the people, their flow, and their density and speed where these are at hand.
LABORATORY_RUNS = [
    one_way("uo-060-180-180", FITTED, 66, 1.36),
    one_way("uo-100-180-180", HELD_OUT, 121, 2.47),
    one_way("uo-180-180-180", FITTED, 220, 2.88),
    one_way("uo-180-180-120", HELD_OUT, 170, 2.40),
    one_way("uo-180-180-095", FITTED, 159, 1.83, 2.37, 0.44),
    one_way("uo-180-180-070", FITTED, 148, 1.69),
    one_way("uo-065-240-240", FITTED, 70, 1.44, 0.40, 1.46),
    one_way("uo-095-240-240", HELD_OUT, 108, 2.27, 0.67, 1.38),
    one_way("uo-190-240-240", HELD_OUT, 218, 3.82, 1.58, 1.00),
    one_way("uo-240-240-160", HELD_OUT, 276, 3.22, 2.15, 0.63),
    one_way("uo-120-300-300", FITTED, 163, 2.84, 0.66, 1.42),
    one_way("uo-240-300-300", FITTED, 296, 5.07, 1.48, 1.15),
    one_way("uo-300-300-300", FITTED, 349, 5.21, 1.84, 0.95),
    two_way("bo-360-075-075", HELD_OUT, 136, 2.51, 0.49, 1.42),
    two_way("bo-360-120-120", FITTED, 307, 4.68, 1.55, 0.84),
    two_way("boa-300-050-070", FITTED, 135, 2.66, 0.69, 1.31),
    two_way("boa-300-055-095", HELD_OUT, 128, 3.19, 0.87, 1.23),
    two_way("boa-300-080-120", FITTED, 219, 3.78, 1.59, 0.82),
    two_way("bot-300-065-065", FITTED, 147, 2.95, 0.74, 1.33),
    two_way("bot-300-085-085", HELD_OUT, 216, 3.79, 1.32, 0.97),
    two_way("bot-360-050-050", FITTED, 130, 2.38, 0.44, 1.51),
    two_way("bot-360-090-090", FITTED, 212, 4.06, 0.98, 1.18),
    two_way("bot-360-160-160", HELD_OUT, 306, 4.46, 2.14, 0.60),
    two_way("bot-360-250-250", FITTED, 304, 4.55, 2.54, 0.53),
    wide_gate("ao-300-400", FITTED, 348, 7.17, 5.07, 0.37),
    wide_gate("ao-440-400", HELD_OUT, 348, 10.87, 4.02, 0.55),
    entrance("040_c_56", FITTED, 75, 1.16),
    entrance("240_q_23", HELD_OUT, 42, 1.13),
    # Its head count is not at hand, and is taken to be that of 040_c_56.
    eager_entrance("030_c_56", FITTED, 75, 1.2, 8.5),
]


def single_file(per_metre, is_fitted, *band):
    layout = layouts.ring(round(per_metre * layouts.RING_LENGTH))
    return Experiment(f"single-file-{per_metre}", "Single file", is_fitted, layout,
                      measures.ring_speed, {"speed": Target(*band, weight=0.5)}, 40,
                      do_all_leave=False)


def passage(width, is_fitted):
    """Bottleneck experiments give about 1.9 people a second for each metre of width."""
    flow, people = 1.9 * width, round(80 * width)
    return Experiment(f"passage-{width}", "Passage", is_fitted,
                      layouts.opening(width, 2, people, VOLUNTEERS, room_width=12), measures.flow,
                      {"flow": within_share(0.2, flow)}, time_for(people, flow))


def narrowed_exit(width, way_out, is_fitted):
    """The same rule, at the end of a corridor that is much wider than its exit."""
    flow, people = 1.9 * way_out, 300
    return Experiment(f"narrowed-exit-{way_out}", "Passage", is_fitted,
                      layouts.one_way(width, width, way_out, people), measures.flow,
                      {"flow": within_share(0.2, flow)}, time_for(people, flow))


def calm_queue(people, is_fitted):
    """At a door 1 m wide."""
    return Experiment(f"calm-queue-{people}", "Queue", is_fitted,
                      layouts.opening(1, 0.2, people, ADULTS),
                      partial(measures.flow_and_packing, strip(-2.4, -0.4, 2)),
                      {"flow": within_share(0.2, 1.9), "density": within(1, 5)},
                      time_for(people, 1.9))


def stairs(way, speed, flow, is_set):
    """Fruin's figures are the defaults. A scenario that sets others must get those."""
    suffix = "-set" if is_set else ""
    walking = {f"{way}stairs_speed": speed, f"{way}stairs_flow": flow} if is_set else {}
    yield Experiment(f"{way}stairs-alone{suffix}", "Stairs", HELD_OUT,
                     layouts.stair(2, 1, way == "up", AVERAGE_ADULT, walking),
                     measures.stair_speed, {"speed": within_share(0.05, speed)}, 60)
    yield Experiment(f"{way}stairs-crowd{suffix}", "Stairs", HELD_OUT,
                     layouts.stair(2, 100, way == "up", ADULTS, walking),
                     partial(measures.stair_flow, 2),
                     {"flow per metre": within_share(FLOW_TOLERANCE, flow)}, time_for(50, flow))


BEHAVIOURS = [
    # RiMEA's test 16: the 10th, 50th and 90th percentiles of speed.
    single_file(0.5, HELD_OUT, 0.71, 1.09, 1.39),
    single_file(0.9, FITTED, 0.45, 0.75, 1.10),
    single_file(1.3, FITTED, 0.19, 0.39, 0.61),
    single_file(1.7, HELD_OUT, 0.07, 0.20, 0.38),
    single_file(2.1, FITTED, 0.03, 0.13, 0.27),
    passage(0.6, HELD_OUT),
    passage(0.8, FITTED),
    passage(1.2, FITTED),
    passage(1.6, HELD_OUT),
    narrowed_exit(3, 1.2, FITTED),
    # Jülich's runs at this gate passed 1.0 to 1.26 a second, whatever the corridor before it.
    Experiment("narrow-entrance", "Passage", FITTED, layouts.entrance(1.2, 40), measures.flow,
               {"flow": Target(1.0, 1.13, 1.26, weight=0.5)}, time_for(40, 1)),
    calm_queue(150, FITTED),
    calm_queue(500, HELD_OUT),
    # No measured figure is at hand. The push must arrive, and must take time to do so.
    Experiment("push", "Push", FITTED, layouts.pushed_row(8), measures.push_delay,
               {"seconds to the front": Target(1, 3, 15, weight=0.3)}, 30, do_all_leave=False),
    # No measured crossing is at hand. Streams from these entries passed 4.68 a second when they
    # were opposed (bo-360-120-120), and twice 2.84 when each was alone (uo-120-300-300).
    Experiment("crossing-streams", "Crossing", FITTED, layouts.crossing(3, 1.2, 300),
               measures.flow,
               {"flow": Target(4.68 * (1 - FLOW_TOLERANCE), 4.68, 2 * 2.84, weight=0.3)}, 150),
    Experiment("overtaking", "Overtaking", FITTED, layouts.footpath(45, 0.9, 1.6, 30),
               measures.pace_of_the_quick, {"speed": Target(1.5, 1.6, 1.61)}, 150),
    *stairs("up", 0.51, 1.03, is_set=False),
    *stairs("down", 0.67, 1.1, is_set=False),
    *stairs("up", 0.4, 0.7, is_set=True),
    *stairs("down", 0.9, 1.35, is_set=True),
]

EXPERIMENTS = LABORATORY_RUNS + BEHAVIOURS

# Figures that are out of tolerance, and that docs/validation.md publishes as such. Each has the
# range that it must not leave, so that it cannot get worse unnoticed.
KNOWN_MISSES = {
    ("bo-360-075-075", "flow"): (2.13, 3.2),
    ("boa-300-080-120", "speed"): (0.62, 1.05),
    ("030_c_56", "density"): (7.3, 9.5),
    ("push", "overlap"): (0, 0.03),
}
