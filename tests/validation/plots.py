"""The figures of docs/validation.md, and pictures of paths."""
import matplotlib
import numpy as np

from measures import MEASURED_CURVE

matplotlib.use("Agg")
from matplotlib import pyplot  # noqa: E402


def save(figure, file):
    figure.savefig(file, dpi=100)
    pyplot.close(figure)


def draw_flows(results, file):
    """`results` are those of the laboratory runs."""
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 4.6), layout="constrained", sharey=True)
    families = list(dict.fromkeys(result.experiment.family for result in results))
    for axes, title, is_fitted in zip(panels, ("Fitted", "Predicted"), (True, False)):
        ends = np.array([0.8, 14])
        axes.fill_between(ends, 0.85 * ends, 1.15 * ends, color="0.9", label="within 15 %")
        axes.plot(ends, ends, color="0.6", linewidth=1)
        for family, marker in zip(families, "osD^"):
            points = [(result.experiment.targets["flow"].ideal, result["flow"])
                      for result in results if result.experiment.family == family
                      and result.experiment.is_fitted == is_fitted]
            axes.loglog(*zip(*points), marker, markersize=5, label=family)
        ticks = [1, 2, 3, 5, 10]
        axes.set(title=title, xlabel="measured, people a second", xlim=ends, ylim=ends)
        axes.set_xticks(ticks, ticks)
        axes.set_yticks(ticks, ticks)
    panels[0].set_ylabel("Throng, people a second")
    panels[0].legend()
    save(figure, file)


def draw_speeds(results, file):
    figure, (corridor, ring) = pyplot.subplots(1, 2, figsize=(9, 4), layout="constrained")
    corridor.plot(*MEASURED_CURVE.T, "k-", label="measured, one way")
    for family, colour in ("One way", "C0"), ("Two ways", "C1"), ("Wide gate", "C2"):
        runs = [result for result in results if result.experiment.family == family]
        measured = [(run.experiment.also_measured["density"], run.experiment.targets["speed"].ideal)
                    for run in runs if "speed" in run.experiment.targets]
        corridor.plot(*zip(*measured), "o", color=colour, fillstyle="none")
        corridor.plot(*zip(*((run["density"], run["speed"]) for run in runs)), "o", color=colour,
                      markersize=4, label=family)
    corridor.set(title="Rings are measured, and dots are Throng", xlabel="people a square metre",
                 ylabel="m/s", xlim=0, ylim=(0, 1.7))
    corridor.legend()

    runs = [result for result in results if result.experiment.family == "Single file"]
    per_metre = [float(run.experiment.name.split("-")[-1]) for run in runs]
    bands = [run.experiment.targets["speed"] for run in runs]
    ring.fill_between(per_metre, [band.low for band in bands], [band.high for band in bands],
                      color="0.9", label="RiMEA 16, 10 to 90 %")
    ring.plot(per_metre, [band.ideal for band in bands], "k-", label="median")
    ring.plot(per_metre, [run["speed"] for run in runs], "o", label="Throng")
    ring.set(title="Single file", xlabel="people a metre", ylim=(0, 1.7))
    ring.legend()
    save(figure, file)


def draw_paths(experiment, tracks, file):
    """Every path, and where everybody is after a third of the time."""
    figure, panels = pyplot.subplots(2, figsize=(10, 8), layout="constrained")
    floor = experiment.layout.floor
    for axes in panels:
        axes.set_aspect("equal")
        for wall in floor.exterior, *floor.interiors:
            axes.plot(*wall.xy, "k", linewidth=1)
    colours = np.where(tracks.x[0] > 0, "C1", "C0")
    for person, colour in enumerate(colours):
        panels[0].plot(tracks.x[:, person], tracks.y[:, person], colour, linewidth=0.3)
    moment = len(tracks.x) // 3
    for x, y, colour in zip(tracks.x[moment], tracks.y[moment], colours):
        if not np.isnan(x):
            panels[1].add_patch(pyplot.Circle((x, y), 0.2, color=colour, alpha=0.6, linewidth=0))
    panels[0].set_title(experiment.name)
    save(figure, file)
