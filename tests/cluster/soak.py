#!/usr/bin/python3
"""Kills the processes of a running city at random moments, while a console gives orders.

Afterwards a second run gets each acknowledged order at its tick, and is never disturbed. The two
must have the same hash, tracks and events.
"""
import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from harness import THRONG, Cluster, children_of, throng

OPTIONS = ("--town", 3, "--people", 600, "--record", 0.5, "--checkpoint-every", "20s")
PLACES = "park", "school", "museum", "bakery", "supermarket", "stadium"
# The launcher gives up at the fifth failure with no progress in between.
MOST_IN_A_ROW = 3


def give_orders(out, chance, is_done, acknowledged):
    """Through one console, which has to find the cluster again each time."""
    command = [THRONG, "console", "--connect", out, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          bufsize=1) as console:
        while not is_done.wait(chance.uniform(0, 0.1)):
            group = f"g{len(acknowledged)}"
            for sentence in (f"create group {group} of 1 at the {chance.choice(PLACES)}",
                             f"group {group}: go to the {chance.choice(PLACES)} and leave"):
                print(sentence, file=console.stdin)
                answer = json.loads(console.stdout.readline() or "{}")
                acknowledged.append((answer.get("ok") and answer["tick"], sentence))
                if not answer.get("ok"):
                    return


def kill_one(cluster, chance):
    """Also one that is only starting. Returns whether there was any."""
    children = children_of(cluster.launcher.pid)
    victims = children + [rank for child in children for rank in children_of(child)]
    try:
        os.kill(chance.choice(victims), signal.SIGKILL)
    except (IndexError, ProcessLookupError):
        return False
    return True


def disturb(cluster, kills, chance):
    done = 0
    while done < kills:
        tick = cluster.say("status")["tick"]
        while cluster.say("status")["tick"] < tick + 10:
            pass
        for _ in range(min(chance.choice([1, 1, 1, 2, MOST_IN_A_ROW]), kills - done)):
            time.sleep(chance.expovariate(5))
            done += kill_one(cluster, chance)


def soak(folder, kills, seed, *more):
    """Returns a report, or raises AssertionError."""
    soaked = Cluster(folder / "soaked", *OPTIONS, *more)
    calm = Cluster(folder / "calm", *OPTIONS)
    log = []
    threading.Thread(target=lambda: log.extend(soaked.launcher.stderr), daemon=True).start()
    is_done, acknowledged = threading.Event(), []
    console = threading.Thread(target=give_orders,
                               args=(soaked.out, random.Random(-seed), is_done, acknowledged))
    try:
        soaked.say("speed 20", "resume")
        console.start()
        try:
            disturb(soaked, kills, random.Random(seed))
        finally:
            is_done.set()
            console.join()
        assert acknowledged[-1][0] is not None, f"not acknowledged: {acknowledged[-1][1]}"
        end = soaked.say("step 20")["tick"]
        soaked.stop()

        script, now = [], 0
        for tick, sentence in [*acknowledged, (end, "status")]:
            script += [f"step {tick - now}"] * (tick > now) + [sentence]
            now = tick
        calm.say(*script)
        calm.stop()
    except AssertionError as error:
        raise AssertionError(f"{error}\n{''.join(log[-10:])}") from error
    finally:
        for cluster in soaked, calm:
            cluster.launcher.kill()
    assert soaked.result() == calm.result(), "the runs differ"
    throng("replay", soaked.out)
    return (f"{kills} kills, {sum('restoring' in line for line in log)} restarts, "
            f"{len(acknowledged)} acknowledged orders, {end} ticks: "
            f"both runs end with {calm.summary()['state_hash']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ranks", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(soak(Path(folder), options.kills, options.seed, "--ranks", options.ranks))


if __name__ == "__main__":
    sys.exit(main())
