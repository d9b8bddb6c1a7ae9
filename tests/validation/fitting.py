"""Fits the walking parameters to the experiments that are marked as fitted, with CMA-ES.

The search starts from the values in the built program. The same options give the same result.
"""
import argparse
import re
from contextlib import ExitStack
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue

import numpy as np
from cmaes import CMA

from experiments import EXPERIMENTS
from simulator import ROOT, Simulator, assignment

TABLE = ROOT / "agentlib/core/walking_parameters.cpp"
# `run` judges with seeds from 1, which the fit must not see.
FIRST_SEED = 1000
WORST_ERROR = 4


def loss_of(experiment, figures):
    """Squared errors, in units of tolerance. A jam, however bad, counts for a bounded amount."""
    loss = 0
    for quantity, target in experiment.all_targets().items():
        error = np.fmin(abs(target.error(figures[quantity])), WORST_ERROR)
        loss += target.weight * (error**2 if error < 1.5 else 3 * error - 1.5**2)
    return loss


class Search:
    """CMA-ES works in a unit cube, whose sides are the ranges of the parameters."""

    def __init__(self, simulators, options):
        self.idle = SimpleQueue()
        for simulator in simulators:
            self.idle.put(simulator)
        self.given = dict(options.set)
        self.rows = [row for row in simulators[0].parameters
                     if row["is_fitted"] and row["name"] not in options.keep]
        self.least, most = (np.array([row[key] for row in self.rows]) for key in ("least", "most"))
        self.range = most - self.least
        start = [self.given.get(row["name"], row["standard"]) for row in self.rows]
        self.start = (start - self.least) / self.range

    def values_at(self, point):
        values = self.least + self.range * np.clip(point, 0, 1)
        return self.given | {row["name"]: float(f"{value:.3g}")
                             for row, value in zip(self.rows, values)}

    def loss_at(self, point, seed):
        values, simulator = self.values_at(point), self.idle.get()
        try:
            loss = sum(loss_of(each, each.figures(simulator.run(each, seed, values)))
                       for each in EXPERIMENTS if each.is_fitted)
        finally:
            self.idle.put(simulator)
        # Outside the cube nothing changes, so this leads the search back.
        return loss + 100 * np.sum((point - np.clip(point, 0, 1))**2)

    def run(self, pool, options):
        """Returns the centre of the last generation, since its best member was partly lucky."""
        strategy = CMA(self.start, options.spread, seed=options.seed,
                       population_size=options.population)
        centre = self.start
        for generation in range(options.evaluations // strategy.population_size):
            # A new seed each generation, so that the fit cannot learn the luck of one.
            seed = FIRST_SEED * options.seed + generation
            points = [strategy.ask() for _ in range(strategy.population_size)]
            losses = pool.starmap(self.loss_at, [(point, seed) for point in points], chunksize=1)
            strategy.tell(list(zip(points, losses)))
            centre = np.mean([points[at] for at in np.argsort(losses)[:len(points) // 2]], axis=0)
            print(f"generation {generation + 1}: best loss {min(losses):.1f}, median "
                  f"{np.median(losses):.1f}; --set",
                  *(f"{name}={value}" for name, value in self.values_at(centre).items()),
                  flush=True)
        return self.values_at(centre)


def write_table(values):
    text = TABLE.read_text()
    for name, value in values.items():
        text, count = re.subn(rf'("{name}",\s*&P::\w+,\s*)[^,]+', rf"\g<1>{value}F", text)
        if count != 1:
            raise SystemExit(f"{TABLE}: there is no row for {name}")
    TABLE.write_text(text)


def main():
    parser = argparse.ArgumentParser(prog="tests/validation/fit", description=__doc__)
    add = parser.add_argument
    add("--evaluations", type=int, default=2000, help="stop after this many (%(default)s)")
    add("--population", type=int, help="evaluations in a generation (by CMA-ES's rule)")
    add("--spread", type=float, default=0.05,
        help="the size of the first steps, as a share of each range (%(default)s)")
    add("--seed", type=int, default=1, help="of the search and its runs, from 1")
    add("--jobs", type=int, default=1, help="evaluations at a time, which changes no result")
    add("--set", type=assignment, nargs="+", default=[], metavar="NAME=VALUE",
        help="start from these values")
    add("--keep", nargs="+", default=[], metavar="NAME", help="do not vary these")
    add("--write", action="store_true", help=f"write the result into {TABLE.relative_to(ROOT)}")
    options = parser.parse_args()

    with ExitStack() as stack:
        simulators = [stack.enter_context(Simulator()) for _ in range(options.jobs)]
        simulators[0].check(dict(options.set), options.keep)
        pool = stack.enter_context(ThreadPool(options.jobs))
        values = Search(simulators, options).run(pool, options)
    if options.write:
        write_table(values)


if __name__ == "__main__":
    main()
