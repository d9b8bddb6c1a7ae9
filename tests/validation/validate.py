"""Runs the experiments, prints the tables of docs/validation.md, and fails if a figure is out of
tolerance. Without options, it also redraws that page's figures."""
import argparse
import sys
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

import plots
from experiments import (ALL_LEAVE, BEHAVIOURS, EXPERIMENTS, KNOWN_MISSES, LABORATORY_RUNS,
                         SOUND_BODIES, Experiment)
from simulator import ROOT, Simulator, assignment

FIGURES = ROOT / "docs/figures"


@dataclass
class Result:
    experiment: Experiment
    # The figures of each seed.
    runs: list

    def __getitem__(self, quantity):
        """The mean of the seeds, or the worst of them for what must hold in every run."""
        values = [figures[quantity] for figures in self.runs]
        return np.max(values) if quantity in SOUND_BODIES | ALL_LEAVE else np.mean(values)

    def uncertainty(self, quantity):
        """Two standard errors of a mean, so that the luck of a few seeds fails nothing."""
        if quantity in SOUND_BODIES | ALL_LEAVE or len(self.runs) < 3:
            return 0
        values = [figures[quantity] for figures in self.runs]
        return 2 * np.std(values, ddof=1) / np.sqrt(len(values))

    def misses(self):
        return {quantity: target for quantity, target in self.experiment.all_targets().items()
                if not target.holds(self[quantity])}

    def failures(self):
        """The misses that are not known, or are worse than known."""
        name = self.experiment.name
        for quantity, target in self.misses().items():
            low, high = KNOWN_MISSES.get((name, quantity), (target.low, target.high))
            slack = self.uncertainty(quantity)
            if not low - slack <= self[quantity] <= high + slack:
                yield f"{name}: {quantity} is {self[quantity]:.3g}, not {low:.3g} to {high:.3g}"

    def flow_error(self):
        return self["flow"] / self.experiment.targets["flow"].ideal - 1

    def shown(self, quantity):
        text = f"{self[quantity]:.2f}"
        return f"**{text}**" if quantity in self.misses() else text


def print_table(title, header, rows):
    if rows:
        print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
        print("\n".join(f"| {' | '.join(row)} |" for row in rows))


def laboratory_row(result):
    run = result.experiment
    flows = [figures["flow"] for figures in result.runs]
    speed = density = ""
    if "speed" in run.targets:
        speed = f"{result.shown('speed')} ({run.targets['speed'].ideal:.2f})"
        density = f"{result['density']:.1f} ({run.also_measured['density']:.1f})"
    elif "speed off the curve" in run.targets:
        speed = f"{result['speed']:.2f} ({result['speed'] - result['speed off the curve']:.2f}†)"
        speed = f"**{speed}**" if "speed off the curve" in result.misses() else speed
        density = f"{result['density']:.1f}"
    elif "density" in run.targets:
        density = f"{result.shown('density')} ({run.targets['density'].ideal})"
    return [run.name, run.family, f"{result.shown('flow')} ({run.targets['flow'].ideal:.2f})",
            f"{result.flow_error():+.0%}", f"{min(flows):.2f} to {max(flows):.2f}", speed, density]


def print_laboratory_runs(title, results):
    print_table(title, ["Run", "Kind", "Flow", "Error", "Range", "Speed", "Density"],
                [laboratory_row(result) for result in results])
    if results:
        held = sum(not result.misses() for result in results)
        error = np.mean([abs(result.flow_error()) for result in results])
        print(f"\n{held} of {len(results)} hold, and the mean flow error is {error:.1%}.")


def print_behaviours(results):
    print_table("Behaviours", ["Test", "Fitted", "Figure", "Throng", "Tolerance"], [
        [result.experiment.name, "yes" if result.experiment.is_fitted else "no", quantity,
         result.shown(quantity), f"{target.low:.2f} to {target.high:.2f}"]
        for result in results for quantity, target in result.experiment.targets.items()])


def parse_options():
    parser = argparse.ArgumentParser(prog="tests/validation/run", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="PATTERN", help="run only these experiments, such as 'uo-*'")
    add("--seeds", type=int, default=20, help="runs of each experiment (%(default)s)")
    add("--quick", action="store_const", dest="seeds", const=10, help="ten seeds, as in CI")
    add("--fitted", action="store_true", help="run only those that the fit may see")
    add("--set", type=assignment, nargs="+", default=[], metavar="NAME=VALUE",
        help="try other walking parameters")
    add("--paths", type=Path, metavar="DIR", help="write each scenario and a plot of its paths")
    return parser.parse_args()


def run_experiments(options):
    chosen = [each for each in EXPERIMENTS if (each.is_fitted or not options.fitted)
              and any(fnmatch(each.name, pattern) for pattern in options.names or ["*"])]
    if not chosen:
        raise SystemExit("no experiment has such a name")
    with Simulator() as simulator:
        simulator.check(dict(options.set))
        for experiment in chosen:
            runs = []
            for seed in range(1, options.seeds + 1):
                tracks = simulator.run(experiment, seed, dict(options.set))
                runs.append(experiment.figures(tracks))
                if options.paths and seed == 1:
                    experiment.layout.write(options.paths / experiment.name)
                    plots.draw_paths(experiment, tracks, options.paths / f"{experiment.name}.png")
            yield Result(experiment, runs)


def main():
    results = list(run_experiments(parse_options()))
    laboratory = [result for result in results if result.experiment in LABORATORY_RUNS]
    for title, is_fitted in ("Predicted runs", False), ("Fitted runs", True):
        print_laboratory_runs(
            title, [result for result in laboratory if result.experiment.is_fitted == is_fitted])
    print_behaviours([result for result in results if result.experiment in BEHAVIOURS])
    if not sys.argv[1:]:
        plots.draw_flows(laboratory, FIGURES / "flows.png")
        plots.draw_speeds(results, FIGURES / "speed-density.png")

    return "\n".join(failure for result in results for failure in result.failures()) or None


if __name__ == "__main__":
    sys.exit(main())
