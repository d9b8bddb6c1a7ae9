#!/usr/bin/python3
"""The pinned results of the examples: a hash of each one's tracks, and one of its events.

    pinned.py [NAME...]            lists the examples whose results have changed
    pinned.py --update [NAME...]   pins today's results, for a commit that says why they changed
"""
import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from harness import ROOT, run

PINS = Path(__file__).with_name("pinned.json")
# Versions of GEOS round and order a polygon's corners differently, so each compiles its own city.
PINNED_GEOS = "3.11"
EXAMPLES = {path.stem: path for path in sorted((ROOT / "examples").rglob("*.toml"))
            if path.parent.name not in ("clips", "objects", "supply-chain")}


def is_large(example):
    crowds = tomllib.loads(example.read_text()).get("crowd", [])
    return sum(crowd.get("people", 1) for crowd in crowds) >= 5000


def record_option(example):
    return "--record", 0.005 if is_large(example) else 1


def hashes_of(done):
    # Longitude and latitude only repeat x and y, through a maths library that varies by host.
    tracks = "\n".join(row.rsplit(",", 2)[0] for row in done.csv().splitlines())
    texts = {"tracks": tracks, "events": json.dumps(done.events())}
    return {part: hashlib.sha256(text.encode()).hexdigest()[:16] for part, text in texts.items()}


def has_pinned_geos():
    return subprocess.check_output(["geos-config", "--version"], text=True).startswith(PINNED_GEOS)


def read_pins():
    return json.loads(PINS.read_text())


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("names", nargs="*")
    args = parser.parse_args()
    if not has_pinned_geos():
        parser.error(f"the pins are for GEOS {PINNED_GEOS}: use deploy/try-debian bookworm")
    pins, changed = read_pins(), {}
    for name in args.names or EXAMPLES:
        with tempfile.TemporaryDirectory() as scratch:
            hashes = hashes_of(run(Path(scratch), EXAMPLES[name], *record_option(EXAMPLES[name])))
        print(name, "is the same" if hashes == pins.get(name) else "has CHANGED", flush=True)
        if hashes != pins.get(name):
            changed[name] = hashes
    if args.update:
        PINS.write_text(json.dumps(pins | changed, indent=2, sort_keys=True) + "\n")
    return bool(changed) and not args.update


if __name__ == "__main__":
    sys.exit(main())
