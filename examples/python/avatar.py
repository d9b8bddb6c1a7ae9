#!/usr/bin/python3
"""Steers an avatar to a point in the built-in town's park, giving others a wide berth.

    build/throng run --paused &
    PYTHONPATH=clients/python examples/python/avatar.py
"""
import sys

import numpy as np

import throng

PACE = 1.4
BERTH = 3.0


def main(where: str | None) -> None:
    with throng.connect(where) as city:
        city.say("create group avatar of 1 at the park")
        city.step(10)
        me = city.where("avatar")
        goal = np.array([me.x + 15, me.y + 10])
        for _ in range(200):
            near = city.positions((me.x - BERTH, me.y - BERTH, me.x + BERTH, me.y + BERTH))
            here = np.array([me.x, me.y])
            left = float(np.linalg.norm(goal - here))
            if left < 0.5:
                city.say("group avatar: halt")
                print(f"The avatar has arrived at {me.x:.1f}, {me.y:.1f} after {me.tick} ticks.")
                return
            away = here - near.xy[near.ids != me.person]
            way = (goal - here) / left + (away / (away ** 2).sum(axis=1, keepdims=True)).sum(0) / 2
            east, north = way / np.linalg.norm(way) * min(PACE, left)
            city.order("avatar", steer={"east": east, "north": north})
            city.step(5)
            me = city.where("avatar")
        sys.exit("The avatar has not got there.")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
