"""What is measured in tracks. A figure that a run does not give is NaN."""
import numpy as np

from layouts import RING_LENGTH, STAIR_LENGTH
from simulator import TICK

# People per square metre and their speed in m/s, from Jülich's one-way runs in a 1.8 m corridor.
MEASURED_CURVE = np.array([(0.31, 1.40), (0.55, 1.38), (0.67, 1.34), (1.14, 1.20), (1.56, 0.99),
                           (1.68, 0.96), (2.06, 0.65), (2.46, 0.43), (3.06, 0.33)])
# A speed is taken over 0.8 s, as in the laboratory, where that evens out the sway of the head.
HALF_SPAN = 4


def mean(values):
    return float(values.mean()) if values.size else np.nan


def passing_ticks(tracks, line=0):
    """When each person first reaches x = `line`, from either side, with parts of a tick."""
    offsets = tracks.x - line if line else tracks.x
    crosses = (offsets[:-1] < 0) != (offsets[1:] < 0)
    crosses &= ~np.isnan(offsets[:-1]) & ~np.isnan(offsets[1:])
    people = np.flatnonzero(crosses.any(axis=0))
    ticks = crosses.argmax(axis=0)[people]
    before, after = offsets[ticks, people], offsets[ticks + 1, people]
    return ticks + before / (before - after)


def steady_flow(tracks):
    """People a second over x = 0 while the middle three fifths pass, and the ticks of that time."""
    ticks = passing_ticks(tracks)
    if len(ticks) < 5:
        return np.nan, slice(HALF_SPAN, HALF_SPAN)
    first, last = np.percentile(ticks, [20, 80])
    steady = slice(max(round(first), HALF_SPAN), min(round(last), len(tracks.x) - HALF_SPAN))
    return 0.6 * (len(ticks) - 1) / ((last - first) * TICK), steady


def inside(tracks, area, ticks):
    west, south, east, north = area.bounds
    x, y = tracks.x[ticks], tracks.y[ticks]
    return (x >= west) & (x < east) & (y >= south) & (y < north)


def flow(tracks):
    return {"flow": steady_flow(tracks)[0]}


def flow_and_state(area, tracks):
    """The flow, and the density and speed in a rectangle while the flow is steady."""
    rate, steady = steady_flow(tracks)
    is_inside = inside(tracks, area, steady)
    ticks, people = np.nonzero(is_inside)
    ticks += steady.start
    steps = [axis[ticks + HALF_SPAN, people] - axis[ticks - HALF_SPAN, people]
             for axis in (tracks.x, tracks.y)]
    speed = mean(np.hypot(*steps)) / (2 * HALF_SPAN * TICK)
    density = mean(is_inside.sum(axis=1)) / area.area
    return {"flow": rate, "density": density, "speed": speed,
            "speed off the curve": speed - np.interp(density, *MEASURED_CURVE.T)}


def flow_and_packing(area, tracks):
    """The flow, and the density in a rectangle in its fullest ten seconds."""
    span = round(10 / TICK)
    people = inside(tracks, area, slice(None)).sum(axis=1)
    return flow(tracks) | {"density": np.convolve(people, np.ones(span)).max() / span / area.area}


def ring_speed(tracks):
    """The mean speed along the ring, after ten seconds to settle."""
    settled = slice(round(10 / TICK), None, 10)
    angles = np.unwrap(np.arctan2(tracks.y[settled], tracks.x[settled]), axis=0)
    return {"speed": mean(np.diff(angles, axis=0)) / (2 * np.pi) * RING_LENGTH / (10 * TICK)}


def pace_of_the_quick(tracks):
    """The mean progress along x of the quicker half."""
    paces = np.sort(np.nanmean(np.diff(tracks.x, axis=0), axis=0)) / TICK
    return {"speed": mean(paces[len(paces) // 2:])}


def push_delay(tracks):
    """The time from the first move of the back of a row, the first crowd, to that of its front."""
    row = tracks.x[:, :tracks.x.shape[1] // 2]
    has_moved = row - row[0] > 0.02
    starts = np.where(has_moved.any(axis=0), has_moved.argmax(axis=0), np.nan)
    return {"seconds to the front": (starts[0] - starts[-1]) * TICK}


def stair_speed(tracks):
    """The horizontal speed of one person, on the flight less its first and last metre."""
    half = STAIR_LENGTH / 2 - 1
    start, end = (mean(passing_ticks(tracks, line)) for line in (-half, half))
    return {"speed": 2 * half / ((end - start) * TICK)}


def stair_flow(width, tracks):
    return {"flow per metre": steady_flow(tracks)[0] / width}


def soundness(tracks):
    """What must hold in any run. To shake is to turn back by about 2 cm from tick to tick."""
    dx, dy = np.diff(tracks.x, axis=0), np.diff(tracks.y, axis=0)
    agreement = dx[:-1] * dx[1:] + dy[:-1] * dy[1:]
    steps = max(np.count_nonzero(~np.isnan(agreement)), 1)
    return {"people left behind": tracks.still_there, "overlap": tracks.overlap,
            "shaking": np.count_nonzero(agreement < -0.02**2) / steps}
