"""What a release has stored opens whole in every later one."""
import json
import shutil

import pytest

from harness import ROOT, Run, throng

pytestmark = pytest.mark.parametrize("release", sorted((ROOT / "tests/stored").iterdir()),
                                     ids=lambda path: path.name)


@pytest.fixture
def stored(release, tmp_path):
    return Run(shutil.copytree(release / "run", tmp_path / "run"))


def test_the_files_that_people_write(release):
    files = [*release.rglob("*.toml"), release / "town.rules", release / "run/run.city"]
    assert throng("check", *files).count(": ok") == len(files)


def test_the_recording_and_the_events(release, stored, tmp_path):
    assert stored.csv() == (release / "tracks.csv").read_text()
    lines = (release / "events.jsonl").read_text().splitlines()
    assert stored.events() == [*map(json.loads, lines)]
    throng("view", stored.out, "--at", "30s", "--screenshot", tmp_path / "view.png")
    assert (tmp_path / "view.png").stat().st_size > 10_000


def test_the_measures(release, stored):
    throng("report", stored.out)
    assert "group G: go to the bakery" in (stored.out / "report.html").read_text()
    figures = json.loads(throng("compare", stored.out, stored.out, "--json"))
    for key, figure in json.loads((release / "figures.json").read_text()).items():
        assert figures[key]["a"]["mean"] == pytest.approx(figure)


@pytest.mark.parametrize("lost", [[], ["checkpoint.bin"]], ids=["last", "the one before"])
def test_the_checkpoints_and_the_journal(release, stored, start, lost):
    for name in lost:
        (stored.out / name).unlink()
    cluster = start("--paused", resume=stored.out)
    assert cluster.say("step 300")["tick"] == 900
    assert "bakery" in cluster.say("where is group G")["text"].lower()
    cluster.stop()
    assert "tick 0" not in cluster.launcher.stderr.read()
    events = {(event["type"], round(event["time"], -1)) for event in cluster.events()}
    assert {("closed", 50), ("muttered", 70), ("rang", 80)} <= events
