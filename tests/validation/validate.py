"""Runs the experiments with the built program, and compares what it does with what people did."""
import io
import subprocess
import tempfile
from pathlib import Path

import matplotlib
import numpy as np

from experiments import CORRIDOR_BOX, CURVE_RUNS, EXPERIMENTS, MEASURED_CURVE

matplotlib.use("Agg")
from matplotlib import pyplot  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
THRONG = ROOT / "build/throng"
FIGURES = ROOT / "docs/figures"
SEEDS = range(1, 6)
FRAMES_A_SECOND = 10


def tracks_of(scenario, seed):
    """Rows of time, id, x and y, in order of id and then time."""
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "experiment.toml"), Path(folder, "run")
        file.write_text(scenario)
        subprocess.run([THRONG, "run", file, "--speed", "max", "--out", out, "--seed", str(seed),
                        "--record", str(FRAMES_A_SECOND)], check=True, capture_output=True)
        text = subprocess.check_output([THRONG, "export", out, "--format", "csv"], text=True)
    rows = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, usecols=(0, 1, 5, 6))
    return rows[np.lexsort((rows[:, 0], rows[:, 1]))]


def flow_of(tracks):
    """People a second over x = 0, of the middle three fifths."""
    time, person, x, y = tracks.T
    crosses = (np.diff(x > 0) != 0) & (np.diff(person) == 0) & (np.abs(y[1:]) < 3)
    _, first = np.unique(person[1:][crosses], return_index=True)
    start, end = np.percentile(time[1:][crosses][first], [20, 80])
    return 0.6 * (len(first) - 1) / (end - start)


def densities_and_speeds(tracks):
    """In the middle of the corridor, for every ten seconds but the first and the last."""
    west, south, east, north = CORRIDOR_BOX
    half = 4
    before, now, after = tracks[:-2 * half], tracks[half:-half], tracks[2 * half:]
    speed = np.hypot(*(after - before)[:, 2:].T) * FRAMES_A_SECOND / (2 * half)
    counts = (before[:, 1] == after[:, 1]) & (now[:, 2] > west) & (now[:, 2] < east)
    window = (now[counts, 0] // 10).astype(int)
    for each in np.unique(window)[1:-1]:
        speeds = speed[counts][window == each]
        yield len(speeds) / (10 * FRAMES_A_SECOND * (east - west) * (north - south)), speeds.mean()


def compare_flows():
    print("| Experiment | Source | Measured | Throng | Range | Difference |\n" + "|---" * 6 + "|")
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    for row, experiment in enumerate(EXPERIMENTS):
        flows = [flow_of(tracks_of(experiment.scenario, seed)) for seed in SEEDS]
        mean = np.mean(flows)
        print(f"| {experiment.name} | {experiment.source} | {experiment.flow:.2f} | {mean:.2f} "
              f"| {min(flows):.2f} to {max(flows):.2f} | {mean / experiment.flow - 1:+.0%} |")
        axes.barh(row - 0.2, experiment.flow, 0.4, color="0.6")
        axes.barh(row + 0.2, mean, 0.4, color="C0", xerr=[[mean - min(flows)], [max(flows) - mean]])
    axes.set_yticks(range(len(EXPERIMENTS)), [experiment.name for experiment in EXPERIMENTS])
    axes.invert_yaxis()
    axes.set_xlabel("people a second")
    axes.legend(axes.patches[:2], ["measured", "Throng"])
    figure.savefig(FIGURES / "flows.png", dpi=100)


def compare_curves():
    points = np.array([point for scenario in CURVE_RUNS for seed in SEEDS[:3]
                       for point in densities_and_speeds(tracks_of(scenario, seed))])
    print("\n| People a square metre | Measured | Throng |\n|---|---|---|")
    for density, speed in MEASURED_CURVE:
        near = points[np.abs(points[:, 0] / density - 1) < 0.1]
        print(f"| {density:.2f} | {speed:.2f} | {near[:, 1].mean():.2f} |")
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    axes.axvspan(MEASURED_CURVE[-1][0], 5, color="0.93", label="not validated")
    axes.scatter(*points.T, s=8, label="Throng, 10 s each")
    axes.plot(*zip(*MEASURED_CURVE), "ko-", label="measured")
    axes.set(xlabel="people a square metre", ylabel="m/s", xlim=(0, 5), ylim=(0, 1.6))
    axes.legend()
    figure.savefig(FIGURES / "speed-density.png", dpi=100)


if __name__ == "__main__":
    FIGURES.mkdir(exist_ok=True)
    compare_flows()
    compare_curves()
