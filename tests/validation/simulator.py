"""Runs scenarios in throng_walk, whose source file describes the messages."""
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("THRONG_WALK", ROOT / "build/tests/validation/throng_walk")
TICK = 0.1


@dataclass
class Tracks:
    """`x` and `y` have a row for each tick and a column for each person, with NaN if absent."""
    x: np.ndarray
    y: np.ndarray
    still_there: int
    overlap: float


def assignment(text):
    name, value = text.split("=")
    return name, float(value)


class Simulator:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.program = subprocess.Popen([PROGRAM], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.parameters = self.read_answer()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.program.communicate()
        self.folder.cleanup()

    def read_answer(self):
        line = self.program.stdout.readline()
        if not line:
            raise RuntimeError(f"{PROGRAM} ended with status {self.program.wait()}")
        return json.loads(line)

    def check(self, values, names=()):
        known = {row["name"] for row in self.parameters}
        for name in sorted({*values, *names} - known):
            raise SystemExit(f"there is no walking parameter {name}")

    def run(self, experiment, seed, walking):
        """Runs until everybody has left, or the experiment's time is up."""
        folder = Path(self.folder.name, experiment.name)
        if not folder.exists():
            experiment.layout.write(folder)
        request = {"scenario": str(folder / "scenario.toml"), "seed": seed, "walking": walking,
                   "ticks": round(experiment.seconds / TICK)}
        self.program.stdin.write(json.dumps(request).encode() + b"\n")
        self.program.stdin.flush()
        answer = self.read_answer()
        tracks = np.empty((2, answer["ticks"], answer["people"]), np.float32)
        self.program.stdout.readinto(tracks)
        return Tracks(*tracks, answer["people"] - answer["left"], answer["overlap"])
