"""Prints what 10,000 to a million people cost, beside DetourCrowd and SUMO, as Markdown.

The set-ups of one size go on from the same checkpoint and take turns, so that a host whose speed
swings treats them alike.
"""
import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import peers
from cluster import open_square, seconds_for
from measures import bytes_of, cpu_seconds_of, overlap_of, processes_of, running
from harness import throng

# Blocks across, for about 280 people a block.
TOWNS = {10_000: 6, 100_000: 19, 1_000_000: 60}
SET_UPS = (1, 1), (2, 1), (1, 2)  # Threads, and ranks.
TURNS = 5
PHASES = "steering", "moving", "plans", "traffic", "objects", "routes"


@dataclass
class Costs:
    """For each turn, and in all by phase, in seconds a tick."""
    wall: list = field(default_factory=list)
    cpu: list = field(default_factory=list)
    phases: Counter = field(default_factory=Counter)


def monitor(cluster, *what):
    return json.loads(throng("monitor", *what, "--connect", cluster.out, "--json", "--count", 1))


def phases_of(cluster):
    return sum((Counter(service.get("seconds", {})) for service in monitor(cluster)["services"]),
               Counter())


def take_turns(clusters, ticks):
    costs = [Costs() for _ in clusters]
    for cluster in clusters:
        cluster.say("step 10")
    before = [phases_of(cluster) for cluster in clusters]
    for _ in range(TURNS):
        for cluster, cost in zip(clusters, costs):
            cpu = cpu_seconds_of(cluster)
            cost.wall.append(seconds_for(cluster, ticks) / ticks)
            cost.cpu.append((cpu_seconds_of(cluster) - cpu) / ticks)
    for cluster, cost, earlier in zip(clusters, costs, before):
        for phase, seconds in (phases_of(cluster) - earlier).items():
            cost.phases[phase] = seconds / (TURNS * ticks)
    return costs


def gait_of(cluster):
    """Mean speed and overlap, within 500 m of the middle."""
    people = monitor(cluster, "positions", "--region=-500,-500,500,500")["people"]
    return (statistics.mean(person["speed"] for person in people),
            overlap_of([(person["x"], person["y"]) for person in people]))


def print_row(program, scene, people, set_up, rate, speed, overlap, costs=None):
    cells = [program, scene, f"{people:,}", *set_up, f"{rate / 1e6:.2f}", f"{speed:.2f}",
             f"{overlap:.2%}"]
    if costs:
        cells += [f"{0.1 / statistics.median(costs.wall):.3g}",
                  *(f"{costs.phases[phase] * 1000:.1f}" for phase in PHASES)]
    else:
        cells += [""] * (1 + len(PHASES))
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def compare(folder, scene, people, source, set_ups):
    with ExitStack() as stack:
        clusters = [stack.enter_context(running(folder / f"{source.name} {threads} {ranks}",
                                                "--threads", threads, "--ranks", ranks,
                                                resume=source))
                    for threads, ranks in set_ups]
        costs = take_turns(clusters, max(2_000_000 // people, 10))
        gait = gait_of(clusters[0])
    for set_up, cost in zip(set_ups, costs):
        rate = people / statistics.median(cost.cpu)
        print_row("Throng", scene, people, set_up, rate, *gait, cost)


def memory_of(cluster):
    """CITY's, which grows as its searches come to more of the city, and that of all the rest."""
    city = bytes_of([cluster.pids["city"]])
    return city, bytes_of(processes_of(cluster)) - city


def square(folder, people):
    scenario = open_square(folder / "square.toml", people)
    with running(folder / f"square {people}", scenario) as cluster:
        cluster.say("step 20", "checkpoint")
    compare(folder, "Square", people, cluster.out, SET_UPS if people > 10_000 else SET_UPS[:1])


def town(folder, people, warm_up):
    """Returns a row about its start and its memory."""
    city = folder / "town.city"
    (folder / "town.osm").write_text(throng("town", TOWNS[people]))
    start = time.perf_counter()
    throng("import", folder / "town.osm", "-o", city)
    compiling = time.perf_counter() - start
    with running(folder / f"empty {people}", city, "--people", 0) as cluster:
        cluster.say("step 10")
        empty = memory_of(cluster)
    start = time.perf_counter()
    with running(folder / f"town {people}", city, "--people", people) as cluster:
        cluster.say("step 1")
        starting = time.perf_counter() - start
        outdoors = cluster.say(f"step {10 * warm_up}", "status")["outdoors"]
        grown = [now - before for now, before in zip(memory_of(cluster), empty)]
        saving = time.perf_counter()
        cluster.say("checkpoint")
        saving = time.perf_counter() - saving
        peak = bytes_of(processes_of(cluster), "VmHWM")
    compare(folder, "Town", people, cluster.out, SET_UPS)
    return f"| {people:,} | {outdoors:,} | {TOWNS[people] ** 2 / 100:.3g} | {compiling:.1f} | " \
           f"{starting:.1f} | {sum(empty) / 1e6:.0f} | {grown[0] / 1e6:.0f} | " \
           f"{grown[1] / people:.0f} | {saving:.1f} | {peak / 1e6:.0f} |"


def small_town(folder):
    with running(folder / "small", "--people", 100) as cluster:
        pace = statistics.median(600 / seconds_for(cluster, 6000) for _ in range(TURNS))
    print(f"\nThe built-in town with 100 people and traffic runs at {pace:.0f} times real time.")


def print_heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, choices=TOWNS, help="only this size")
    parser.add_argument("--warm-up", type=int, default=30, metavar="SECONDS",
                        help="how long a town runs before it is measured (30)")
    options = parser.parse_args()
    sizes = [options.people] if options.people else list(TOWNS)
    starts = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_heading("Program", "Scene", "People", "Threads", "Ranks", "M steps per CPU-s", "m/s",
                      "Overlap", "× real time", *(phase.title() for phase in PHASES))
        for people in sizes:
            # DetourCrowd hangs at about 25,000, and SUMO needs many minutes for a million.
            if people <= 10_000:
                print_row("DetourCrowd", "Square", people, (1, 1), *peers.detour_crowd())
            if people <= 100_000:
                square(folder, people)
                figures = peers.sumo(folder, people, TOWNS[people])
                print_row("SUMO", "Grid", people, (1, 1), *figures)
            starts.append(town(folder, people, options.warm_up))
        print_heading("People", "Outdoors", "km²", "Import, s", "Start, s", "Empty city, MB",
                      "CITY's tables, MB", "Bytes a person", "Checkpoint, s", "Peak, MB")
        print("\n".join(starts))
        small_town(folder)


if __name__ == "__main__":
    main()
