#!/usr/bin/python3
"""Prints how long an edit in the studio's window takes to show in the running city."""
import statistics
import tempfile
import time
from pathlib import Path

import measures  # noqa: F401 (it puts the cluster tests' modules on the path)
from desktop import Desktop
from harness import wait_for
from studio import SIZE, Studio

EDITS = 15
FILES = {
    "town.toml": '[run]\nresidents = 5000\ntown = 8\nminds = "minds"\n'
                 '[[crowd]]\nname = "idler"\npositions = [[0, 5]]\nmind = "dreamer"\n',
    "minds/dreamer.blueprint.toml": 'behaviours = ["muse"]\nthink_every = 0.2\n',
    "minds/muse.behaviour.toml": 'thought = "Hm"\nprefers = {speed = {value = 0}}\n',
}


def delay_of(studio, thought):
    studio.click("behaviour muse/thought/value")
    studio.do("type", thought)
    start = time.perf_counter()
    studio.desktop.key("Return")
    wait_for(lambda: studio.say("where is crowd idler")["mind"]["thought"] == thought)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "work")
        (folder / "minds").mkdir(parents=True)
        for path, text in FILES.items():
            (folder / path).write_text(text)
        desktop = Desktop(*SIZE)
        try:
            studio = Studio(desktop, folder, focus=(0, 0), altitude=200)
            studio.open("behaviour muse")
            delays = [delay_of(studio, f"Thought {number}") for number in range(EDITS)]
        finally:
            desktop.close()
    print(f"median {statistics.median(delays):.2f} s, longest {max(delays):.2f} s")


if __name__ == "__main__":
    main()
