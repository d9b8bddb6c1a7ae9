#!/usr/bin/python3
"""Measures what `throng import --bbox` needs to cut a town from ever larger maps."""
import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

# The distance between nodes, in degrees: about 20 m.
STEP = 0.0002
BOX = "10.005,0.005,10.01,0.01"


def write_grid(path: Path, side: int) -> None:
    """A square of `side` by `side` nodes, with a footway along every fifth row and column."""
    with subprocess.Popen(["osmium", "cat", "-F", "opl", "-O", "-o", path], stdin=subprocess.PIPE,
                          text=True) as osmium:
        assert osmium.stdin
        xs = [f"x{10 + column * STEP:.4f}" for column in range(side)]
        for row in range(side):
            y = f"y{row * STEP:.4f}"
            osmium.stdin.write("".join(f"n{number} {x} {y}\n"
                                       for number, x in enumerate(xs, row * side + 1)))
        ways = (range(first, first + 21 * stride, stride)
                for line in range(0, side, 5) for start in range(0, side - 20, 20)
                for first, stride in ((line * side + start + 1, 1),
                                      (start * side + line + 1, side)))
        for number, nodes in enumerate(ways, 1):
            osmium.stdin.write(f"w{number} Thighway=footway Nn{',n'.join(map(str, nodes))}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sides", nargs="*", type=int, default=[100, 1500, 4500])
    parser.add_argument("--throng", action="append", help="a program to measure (build/throng)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "grid.osm.pbf"
        for side in options.sides:
            write_grid(path, side)
            for throng in options.throng or [Path(__file__).parents[2] / "build/throng"]:
                began = time.monotonic()
                child = subprocess.Popen([throng, "import", path, "--bbox", BOX,
                                          "-o", f"{folder}/town.city", "--overwrite"],
                                         stdout=subprocess.DEVNULL)
                _, status, usage = os.wait4(child.pid, 0)
                assert status == 0
                print(f"{side * side:>11,} nodes: {time.monotonic() - began:5.1f} s, "
                      f"{usage.ru_maxrss / 1024:5.0f} MB  {throng}", flush=True)


if __name__ == "__main__":
    main()
