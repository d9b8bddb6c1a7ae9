"""docs/tutorials/own-town.md, as it is written. Only the download is stood in for."""
import os
import re
import subprocess
from pathlib import Path

from browser import Page
from harness import DATA, PATIENCE_S, ROOT, THRONG

HELSINKI = DATA / "osm/helsinki.osm.pbf"


def follow(tutorial, download, folder):
    (folder / "bin").mkdir()
    (folder / "bin/curl").write_text(f'#!/bin/sh\n{download} "$2"\n')
    (folder / "bin/curl").chmod(0o755)
    path = f"{folder / 'bin'}:{Path(THRONG).parent}:{os.environ['PATH']}"
    for name, block in re.findall(r"(?:as `(.*)`:\n\n)?```\w+\n((?:.*\n)*?)```", tutorial):
        if name:
            (folder / name).write_text(block)
        else:
            subprocess.run(["sh", "-ec", block], cwd=folder, env={**os.environ, "PATH": path},
                           stdin=subprocess.DEVNULL, timeout=PATIENCE_S, check=True)


def test_from_a_map_to_a_comparison(tmp_path):
    street, download = (("Aleksanterinkatu", f"osmium cat '{HELSINKI}' -o") if HELSINKI.exists()
                        else ("Market Avenue", "throng town 6 >"))
    tutorial = (ROOT / "docs/tutorials/own-town.md").read_text()
    follow(tutorial.replace("Aleksanterinkatu", street), download, tmp_path)
    assert (tmp_path / "first/report.html").exists()
    page = Page(tmp_path / "study/compare.html", tmp_path)
    before, after = next(row[2:4] for row in page.rows if row[1] == street)
    assert float(after.replace(",", "")) < float(before.replace(",", "")) / 2
    assert page.row("Trips that failed")[-1] == "yes"
