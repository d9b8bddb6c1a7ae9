"""What the benchmarks measure a program by."""
import itertools
import math
import os
import resource
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cluster"))
from harness import Cluster, children_of  # noqa: E402

TOO_CLOSE_M = 0.25


@contextmanager
def running(out, *options, resume=None):
    if resume:
        options = *options, "--paused", "--speed", "max"
    cluster = Cluster(out, *options, "--headless", "--checkpoint-every", "never", resume=resume)
    try:
        yield cluster
    finally:
        cluster.launcher.kill()
        cluster.launcher.communicate()


def processes_of(cluster):
    found = [cluster.launcher.pid]
    for pid in found:
        found += children_of(pid)
    return found


def cpu_seconds_of(cluster):
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
             for pid in processes_of(cluster))
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def bytes_of(pids, key="VmRSS"):
    """Resident in those processes; `VmHWM` gives the sum of their peaks."""
    return 1024 * sum(int(line.split()[1]) for pid in pids
                      for line in Path(f"/proc/{pid}/status").read_text().splitlines()
                      if line.startswith(key))


def cpu_seconds(*command):
    """Of a command, with all its processes. Also returns what it printed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def overlap_of(points):
    """The share who have another's centre nearer than any two bodies can stand."""
    cells = defaultdict(list)
    for x, y in points:
        cells[x // TOO_CLOSE_M, y // TOO_CLOSE_M].append((x, y))

    def near(point):
        column, row = (coordinate // TOO_CLOSE_M for coordinate in point)
        return sum(math.dist(point, other) < TOO_CLOSE_M
                   for east, north in itertools.product((-1, 0, 1), repeat=2)
                   for other in cells.get((column + east, row + north), ()))

    return sum(near(point) > 1 for point in points) / len(points)
