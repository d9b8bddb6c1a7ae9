#!/usr/bin/python3
"""Prints the traffic's speed beside SUMO's, for docs/performance.md. It needs Debian's `sumo`.

Both get the same map, as many cars and steps of 0.1 s, on one thread. Each runs twice, and the
short run's CPU time is taken from the long one's, so that loading does not count.
"""
import random
import re
import statistics
import tempfile
import xml.etree.ElementTree as xml
from pathlib import Path

from measures import cpu_seconds
from harness import THRONG, Cluster

BLOCKS = 20
CARS = 2000
SHORT, LONG = 30, 90


def write_grid(file):
    """Streets 100 m apart with a lane each way. Every fourth is a main road with signals."""
    def node(column, row):
        return row * (BLOCKS + 1) + column + 1

    text = "<osm version='0.6'>\n"
    lines = range(BLOCKS + 1)
    for row in lines:
        for column in lines:
            is_lit = row % 4 == 2 and 0 < column < BLOCKS
            text += f"<node id='{node(column, row)}' lat='{row / 1105.7:.7f}' " \
                    f"lon='{column / 1113.2:.7f}'>" \
                    + "<tag k='highway' v='traffic_signals'/>" * is_lit + "</node>\n"
    for line in lines:
        for number, nodes in enumerate(([node(step, line) for step in lines],
                                        [node(line, step) for step in lines])):
            kind, limit = ("secondary", 50) if line % 4 == 2 else ("residential", 30)
            text += f"<way id='{2 * line + number + 1}'>" \
                    + "".join(f"<nd ref='{ref}'/>" for ref in nodes) \
                    + f"<tag k='highway' v='{kind}'/><tag k='lanes' v='2'/>" \
                      f"<tag k='maxspeed' v='{limit}'/></way>\n"
    file.write_text(text + "</osm>\n")


def prepare_sumo(folder):
    """Its routes are given, and long enough that no car arrives."""
    cpu_seconds("netconvert", "--xml-validation", "never", "--osm-files", folder / "grid.osm",
                "--no-turnarounds", "--type-files", write_types(folder), "-o", folder / "net.xml")
    net = xml.parse(folder / "net.xml").getroot()
    onward = {}
    for link in net.iter("connection"):
        if not link.get("from").startswith(":"):
            onward.setdefault(link.get("from"), []).extend(
                [link.get("to")] * (4 if link.get("dir") == "s" else 1))
    draw = random.Random(1)
    text = "<routes>\n"
    for number in range(CARS):
        edges = [draw.choice(sorted(onward))]
        while len(edges) < 60:
            edges.append(draw.choice(onward[edges[-1]]))
        text += f"<vehicle id='{number}' depart='0' departPos='random_free'>" \
                f"<route edges='{' '.join(edges)}'/></vehicle>\n"
    (folder / "routes.xml").write_text(text + "</routes>\n")


def write_types(folder):
    (folder / "types.xml").write_text(
        "<types><type id='highway.secondary' priority='2' numLanes='1' oneway='false'/>"
        "<type id='highway.residential' priority='1' numLanes='1' oneway='false'/></types>")
    return folder / "types.xml"


def sumo(folder, seconds, *more):
    return cpu_seconds("sumo", "--xml-validation", "never", "-n", folder / "net.xml", "-r",
                       folder / "routes.xml", "--step-length", 0.1, "--end", seconds,
                       "--no-step-log", "--no-warnings", *more)[0]


def sumo_cars_and_speed(folder):
    sumo(folder, LONG, "--summary-output", folder / "summary.xml")
    steps = [step for step in xml.parse(folder / "summary.xml").getroot()
             if float(step.get("time")) >= SHORT]
    return [statistics.mean(float(step.get(key)) for step in steps)
            for key in ("running", "meanSpeed")]


def options(folder):
    return folder / "grid.city", "--cars", CARS, "--threads", 1, "--headless", "--speed", "max", \
        "--checkpoint-every", "never"


def throng(folder, seconds):
    return cpu_seconds(THRONG, "run", *options(folder), "--duration", seconds,
                       "--out", folder / "run", "--overwrite")[0]


def throng_cars_and_speed(folder):
    cluster = Cluster(folder / "watched", *options(folder))
    cluster.say(f"step {10 * SHORT}")
    looks = []
    for _ in range(SHORT, LONG, 10):
        cluster.say("step 100")
        line = cpu_seconds(THRONG, "monitor", "--connect", cluster.out, "--json", "--count", 1)[1]
        looks.append([float(re.search(f'"{key}":([0-9.]+)', line)[1])
                      for key in ("cars", "mean_speed")])
    cluster.stop()
    return [statistics.mean(column) for column in zip(*looks)]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_grid(folder / "grid.osm")
        cpu_seconds(THRONG, "import", folder / "grid.osm", "-o", folder / "grid.city")
        prepare_sumo(folder)
        rates = []
        for program, look in (throng, throng_cars_and_speed), (sumo, sumo_cars_and_speed):
            cars, speed = look(folder)
            cost = program(folder, LONG) - program(folder, SHORT)
            rates.append(cars * 10 * (LONG - SHORT) / cost)
            print(f"{program.__name__}: {cars:,.0f} cars at {speed:.1f} m/s, "
                  f"{rates[-1] / 1e6:.2f} million vehicle-steps per CPU-second")
        print(f"That is {rates[0] / rates[1]:.1f} times as many")


if __name__ == "__main__":
    main()
