"""What a release has stored opens whole in every later one."""
import json
import shutil
import sys

import pytest

from harness import ROOT, Run, call, throng

sys.path.insert(0, str(ROOT / "clients/python"))
from throng import connect  # noqa: E402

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


@pytest.fixture
def at_checkpoint(release, tmp_path):
    return Run(shutil.copytree(release / "at-checkpoint/run", tmp_path / "at-checkpoint"))


def files_in(run):
    return {file.name: file.read_bytes() for file in run.out.iterdir()}


def assert_restored(cluster, original, tick):
    """The cluster is at that tick, with everybody where the original recorded them."""
    with connect(cluster.out) as city:
        positions = city.positions()
    assert positions.tick == tick
    recorded = {int(row["id"]): (float(row["x"]), float(row["y"])) for row in original.tracks()
                if row["kind"] == "person" and float(row["time"]) == tick / 10}
    assert len(recorded) >= 20 and sorted(positions.ids) == sorted(recorded)
    for person, point in zip(positions.ids, positions.xy):
        assert tuple(point) == pytest.approx(recorded[person], abs=0.02)


@pytest.mark.parametrize("tick", [500, 300], ids=["last", "the one before"])
def test_each_checkpoint_is_restored(release, stored, start, tmp_path, tick):
    # Without its journal, the run could not get there again from its start: it has group G.
    journal = stored.out / "journal.bin"
    journal.write_bytes(b"")
    cluster = start("--paused", "--at", f"{tick // 10}s", "--duration", "2m", resume=stored.out,
                    out=tmp_path / "copy")
    assert_restored(cluster, stored, tick)
    assert cluster.say("where is group G")["size"] == 2


def test_a_copy_goes_on_with_the_journalled_orders(release, stored, start, tmp_path):
    before = files_in(stored)
    cluster = start("--paused", "--duration", "2m", resume=stored.out, out=tmp_path / "copy")
    assert cluster.say("step 300")["tick"] == 900
    assert "bakery" in cluster.say("where is group G")["text"].lower()
    cluster.stop()
    assert cluster.launcher.stderr.read() == ""
    events = {(event["type"], round(event["time"], -1)) for event in cluster.events()}
    assert {("closed", 50), ("muttered", 70), ("rang", 80)} <= events
    assert files_in(stored) == before
    throng("resume", cluster.out, "--duration", "100s", "--speed", "max")
    assert cluster.summary()["ticks"] == 1000


@pytest.mark.parametrize("command", [["resume"], ["serve", "controller", "--stored"]], ids=" ".join)
def test_what_the_release_recorded_after_its_checkpoint_is_not_rewritten(release, stored, command):
    before = files_in(stored)
    done = call(*command, stored.out)
    assert done.returncode == 2 and f"Throng {release.name}" in done.stderr
    assert "going on from 50 s" in done.stderr and "--out" in done.stderr
    assert files_in(stored) == before


@pytest.mark.parametrize("lost, told", [
    (["fingerprints.bin", "journal.bin", "checkpoint.bin", "checkpoint-before.bin"], "--out"),
    (["run.city"], "Restore that file")], ids=["its progress", "its city"])
def test_a_run_that_has_lost_files_is_not_made_again_in_place(release, stored, lost, told):
    for name in lost:
        (stored.out / name).unlink()
    before = files_in(stored)
    done = call("resume", stored.out)
    assert done.returncode == 2 and told in done.stderr
    assert files_in(stored) == before


def test_a_finished_run_keeps_its_summary(release, at_checkpoint):
    before = files_in(at_checkpoint)
    done = call("resume", at_checkpoint.out, "--duration", "40.1s")
    assert done.returncode == 2 and "has finished this run" in done.stderr
    assert files_in(at_checkpoint) == before


def test_a_run_that_ended_at_a_checkpoint_goes_on_in_place(release, at_checkpoint):
    before, tracks = files_in(at_checkpoint), at_checkpoint.csv()
    for seconds in 60, 80:
        done = call("resume", at_checkpoint.out, "--duration", f"{seconds}s", "--speed", "max")
        assert (done.returncode, done.stderr) == (0, "")
    after = files_in(at_checkpoint)
    for name in "recording.bin", "events.bin", "fingerprints.bin", "journal.bin", "run.city":
        assert after[name].startswith(before[name])
    assert at_checkpoint.csv().startswith(tracks) and at_checkpoint.summary()["ticks"] == 800
    events = {(event["type"], event["what"]) for event in at_checkpoint.events()}
    assert ("called", "East") in events and not {"error", "refused"} & dict(events).keys()

    for checkpoint in at_checkpoint.out.glob("checkpoint*"):
        checkpoint.unlink()
    assert "recorded this run up to 40.1 s" in call("resume", at_checkpoint.out).stderr


def test_meshes_buildings_and_timetables_are_read_from_the_start(release, at_checkpoint, tmp_path):
    throng("resume", at_checkpoint.out, "--at", "1s", "--duration", "30s", "--speed", "max",
           "--out", tmp_path / "early")
    assert "called" in {event["type"] for event in Run(tmp_path / "early").events()}
    (at_checkpoint.out / "checkpoint.bin").unlink()
    throng("resume", at_checkpoint.out, "--duration", "41s", "--speed", "max",
           "--out", tmp_path / "whole")
    assert {"revised", "placed"} <= {event["type"] for event in Run(tmp_path / "whole").events()}


def test_a_replay_names_the_release(release, stored):
    done = call("replay", stored.out)
    assert f"Throng {release.name}" in done.stdout + done.stderr
