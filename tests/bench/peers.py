"""Other programs' people. Each gives person-steps per CPU-second, mean speed and overlap."""
import json
import random
import statistics
import xml.etree.ElementTree as xml
from collections import defaultdict
from pathlib import Path

from measures import cpu_seconds, overlap_of
from harness import THRONG


def detour_crowd():
    """10,000 on the open square."""
    printed = cpu_seconds(Path(THRONG).parent / "tests/throng_bench", "--benchmark_format=json",
                          "--benchmark_filter=detour_crowd")[1]
    result = json.loads(printed)["benchmarks"][0]
    return result["steps"], result["m/s"], result["overlap"]


def write_walks(net, people, file):
    """They are given, so SUMO finds no routes, and are long enough that nobody arrives."""
    streets = [(edge.get("id"), edge.get("from"), edge.get("to"))
               for edge in xml.parse(net).getroot().iter("edge") if edge.get("from")]
    leaving = defaultdict(list)
    for street in streets:
        leaving[street[1]].append(street)
    draw = random.Random(1)
    with file.open("w") as text:
        text.write("<routes>\n")
        for number in range(people):
            walk = [draw.choice(streets)]
            while len(walk) < 4:
                _, start, end = walk[-1]
                walk.append(draw.choice([street for street in leaving[end] if street[2] != start]))
            text.write(f"<person id='{number}' depart='0' departPos='{draw.uniform(1, 80):.2f}'>"
                       f"<walk edges='{' '.join(street[0] for street in walk)}'/></person>\n")
        text.write("</routes>\n")


def sumo(folder, people, blocks):
    """Its striping model, on a grid like the town's. A short run is taken from a long one."""
    short, long = 1, 1 + max(1_000_000 // people // 5, 4)
    net, walks, tracks = (folder / f"{name}.xml" for name in ("net", "walks", "tracks"))
    cpu_seconds("netgenerate", "--grid", "--grid.number", blocks + 1, "--grid.length", 100,
                "--sidewalks.guess", "--default.sidewalk-width", 2.5, "--crossings.guess",
                "--xml-validation", "never", "-o", net)
    write_walks(net, people, walks)

    def cost(seconds):
        return cpu_seconds("sumo", "--xml-validation", "never", "-n", net, "-r", walks,
                           "--step-length", 0.1, "--end", seconds + 0.1, "--no-step-log",
                           "--no-warnings", "--fcd-output", tracks,
                           "--device.fcd.begin", seconds)[0]

    spent = -cost(short) + cost(long)
    rows = list(xml.parse(tracks).getroot()[-1])
    return (len(rows) * 10 * (long - short) / spent,
            statistics.mean(float(row.get("speed")) for row in rows),
            overlap_of([(float(row.get("x")), float(row.get("y"))) for row in rows]))
