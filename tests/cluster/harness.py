"""Runs the built program as a user would."""
import csv
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
THRONG = os.environ.get("THRONG", ROOT / "build/throng")
DATA = Path(os.environ.get("THRONG_DATA", ROOT.parent / "shared/data"))
PATIENCE_S = int(os.environ.get("THRONG_PATIENCE", 600))
NO_TRAFFIC = ("--cars", 0, "--bicycles", 0, "--buses", "false")
SMALL_TOWN = ("--town", 3)
PROCESSES = "controller", "city", "world", "rbbs"
MPIRUN = ["env", "HWLOC_COMPONENTS=-gl", "mpirun", "--oversubscribe", "--bind-to", "none",
          *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]


def environment_for(args):
    """Tests run the validators once a simulated second. Large runs and benchmarks do not."""
    sizes = [int(value) for option, value in zip(args, args[1:])
             if option in ("--people", "--residents") and str(value).isdecimal()]
    is_small_test = "PYTEST_CURRENT_TEST" in os.environ and sum(sizes) <= 5000
    return {"THRONG_VALIDATE": str(int(is_small_test)), **os.environ}


def call(*args, **options):
    options.setdefault("env", environment_for(args))
    options.setdefault("input", "")
    return subprocess.run([THRONG, *map(str, args)], capture_output=True, encoding="utf-8",
                          timeout=PATIENCE_S, **options)


def throng(*args, **options):
    done = call(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def children_of(pid):
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if int(parent) == pid and state != "Z":
            children.append(int(stat.parent.name))
    return sorted(children)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Run:
    """A run directory."""

    def __init__(self, out):
        self.out = out

    def summary(self):
        return json.loads((self.out / "summary.json").read_text())

    def csv(self):
        return throng("export", self.out, "--format", "csv")

    def tracks(self):
        return list(csv.DictReader(self.csv().splitlines()))

    def events(self):
        lines = throng("export", self.out, "--format", "events").splitlines()
        return [json.loads(line) for line in lines]

    def trace(self):
        return [json.loads(line) for line in (self.out / "trace.jsonl").read_text().splitlines()]

    def result(self):
        """All that does not depend on the number of ranks."""
        return ({**self.summary(), "people_by_rank": None}, self.csv(), self.events(),
                (self.out / "measures.bin").read_bytes())


def run(out, *args):
    throng("run", *args, "--speed", "max", "--out", out)
    return Run(out)


class Cluster(Run):
    """A paused cluster, ready for the console, or else one that resumes a run."""

    def __init__(self, out, *args, resume=None, **options):
        super().__init__(out)
        if resume:
            command = [THRONG, "resume", resume, *map(str, args)] + ["--out", out] * (out != resume)
            (out / "cluster.json").unlink(missing_ok=True)
        else:
            command = [THRONG, "run", *map(str, args), "--paused", "--speed", "max", "--out", out]
        options.setdefault("env", environment_for(args))
        self.launcher = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                         stderr=subprocess.PIPE, encoding="utf-8", **options)
        wait_for(lambda: (out / "cluster.json").exists() or self.launcher.poll() is not None)
        assert self.launcher.poll() is None, self.launcher.stderr.read()
        self.endpoint = json.loads((out / "cluster.json").read_text())["endpoint"]

    @property
    def pids(self):
        return json.loads((self.out / "cluster.json").read_text())["pids"]

    def kill(self, victim):
        pid = self.pids[victim]
        os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not is_alive(pid))

    def replace(self, victim, how=signal.SIGKILL):
        """Signals a process, given by name or pid, and waits until the run is restored."""
        before = self.pids
        os.kill(before.get(victim, victim), how)
        wait_for(lambda: self.pids["controller"] != before["controller"])
        assert not any(map(is_alive, before.values()))

    def say(self, *sentences):
        """The answer to the last."""
        lines = throng("console", "--connect", self.out, "--json", input="\n".join(sentences))
        return json.loads(lines.splitlines()[-1])

    def wait(self):
        return self.launcher.wait(PATIENCE_S)

    def stop(self):
        self.say("stop")
        assert self.wait() == 0
