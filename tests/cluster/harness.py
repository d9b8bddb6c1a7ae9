"""Runs the built program as a user would."""
import csv
import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
THRONG = os.environ.get("THRONG", ROOT / "build/throng")
DATA = Path(os.environ.get("THRONG_DATA", ROOT.parent / "shared/data"))
PATIENCE_S = int(os.environ.get("THRONG_PATIENCE", 600))
SMALL_TOWN = ("--town", 3)


def call(*args, **options):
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
        return self.summary(), self.csv(), self.events()


def run(out, *args):
    throng("run", *args, "--speed", "max", "--out", out)
    return Run(out)


class Cluster(Run):
    """A paused cluster, ready for the console."""

    def __init__(self, out, *args, **options):
        super().__init__(out)
        command = [THRONG, "run", *map(str, args), "--paused", "--speed", "max", "--out", out]
        self.launcher = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                         stderr=subprocess.PIPE, encoding="utf-8", **options)
        wait_for(lambda: (out / "cluster.json").exists() or self.launcher.poll() is not None)
        assert self.launcher.poll() is None, self.launcher.stderr.read()
        described = json.loads((out / "cluster.json").read_text())
        self.endpoint = described["endpoint"]
        self.pids = described["pids"]

    def say(self, *sentences):
        """The answer to the last."""
        lines = throng("console", "--connect", self.out, "--json", input="\n".join(sentences))
        return json.loads(lines.splitlines()[-1])

    def wait(self):
        return self.launcher.wait(PATIENCE_S)

    def stop(self):
        self.say("stop")
        assert self.wait() == 0
