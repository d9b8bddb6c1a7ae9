"""Going on with a stored run, and replacing one, destroy nothing and trust nothing in it."""
import os
import shutil
import subprocess
import sys

import pytest

from harness import (NO_TRAFFIC, PATIENCE_S, ROOT, SMALL_TOWN, THRONG, Run, call, run, throng,
                     wait_for)

sys.path.insert(0, str(ROOT / "clients/python"))
from throng import connect  # noqa: E402

OPTIONS = (*SMALL_TOWN, *NO_TRAFFIC, "--people", 5, "--threads", 1, "--record", 1)
SHORT = (*OPTIONS, "--duration", "3s")


@pytest.fixture
def spawn():
    """Starts programs, and ends those that are left."""
    processes = []

    def spawn_one(*command, **options):
        processes.append(subprocess.Popen([*map(str, command)], stdin=subprocess.DEVNULL,
                                          encoding="utf-8", **options))
        return processes[-1]

    yield spawn_one
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def serve(spawn):
    """Starts a controller by hand, and once it listens, its services."""
    endpoint = f"ipc://{os.environ['THRONG_RUNTIME_DIR']}/by-hand"

    def serve_one(*arguments, services=("city", "world", "rbbs")):
        controller = spawn(THRONG, "serve", "controller", *arguments, "--listen", endpoint,
                           stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        if controller.stdout.readline():
            for name in services:
                spawn(THRONG, "serve", name, "--connect", endpoint)
        return controller

    return serve_one


def kill(process):
    process.kill()
    process.communicate()


def files_in(out):
    return {file.name: file.read_bytes() for file in out.iterdir() if file.is_file()}


@pytest.mark.parametrize("lost", ["journal.bin", "journal.end", "run.city", "checkpoint.bin"])
def test_or_resume_recovers_a_finished_run_as_resume_does(serve, tmp_path, lost):
    served = run(tmp_path / "served", *SHORT, "--seed", 7)
    result = served.result()
    (served.out / lost).unlink()
    resumed = shutil.copytree(served.out, tmp_path / "resumed")
    told = call("resume", resumed).stderr.replace(str(resumed), str(served.out))
    controller = serve(tmp_path / "moved.osm", "--speed", "max", "--out", served.out, "--or-resume")
    notice, rest = controller.communicate(timeout=PATIENCE_S)[1].split("\n", 1)
    assert "original options" in notice and rest == told and controller.returncode == 0
    assert served.result() == result == Run(resumed).result()


def test_or_resume_replaces_neither_a_damaged_run_nor_the_user_s_files(serve, tmp_path):
    damaged = run(tmp_path / "damaged", *SHORT).out
    (damaged / "run.bin").unlink()
    (damaged / "journal.bin").unlink()
    beside_a_run = run(tmp_path / "beside", *SHORT, "--report", "false").out
    (tmp_path / "mine").mkdir()
    for out in tmp_path / "mine", beside_a_run:
        (out / "report.html").write_text("mine")
    for out in damaged, tmp_path / "mine", beside_a_run:
        before = files_in(out)
        controller = serve(*SHORT, "--speed", "max", "--out", out, "--or-resume")
        assert controller.wait(PATIENCE_S) == 2 and files_in(out) == before
    throng("resume", beside_a_run, "--duration", "4s", "--report", "false")
    assert (beside_a_run / "report.html").read_text() == "mine"


def test_or_resume_starts_afresh_after_a_kill_in_the_first_set_up(serve, tmp_path):
    common = "--speed", "max", "--out", tmp_path / "run", "--or-resume"
    kill(serve(*SHORT, "--seed", 1, *common, services=()))
    assert serve(*SHORT, "--seed", 2, *common).wait(PATIENCE_S) == 0
    assert Run(tmp_path / "run").summary()["seed"] == 2


def test_a_kill_while_the_new_run_is_set_up_leaves_the_old_one(serve, tmp_path):
    old = run(tmp_path / "run", *SHORT)
    before = files_in(old.out)
    controller = serve(*SHORT, "--seed", 2, "--out", old.out, "--overwrite", services=())
    kill(controller)
    (old.out / f".throng-{controller.pid}-1.part").write_text("half a file")
    assert before.items() <= files_in(old.out).items()
    throng("resume", old.out)
    assert {file.name for file in old.out.iterdir()} == before.keys()
    assert old.summary()["seed"] == 1


def test_a_kill_while_the_new_run_moves_in_leaves_the_new_one(tmp_path):
    old, new = run(tmp_path / "old", *SHORT), run(tmp_path / "new", *SHORT, "--seed", 2)
    outdated = sorted(files_in(old.out).keys() - {"run.bin"})
    moving = ["run.bin", *outdated]
    for steps in range(len(outdated) + len(moving) + 1):
        out = shutil.copytree(old.out, tmp_path / f"killed-{steps}")
        accepted = shutil.copytree(new.out, out / ".new-run-accepted")
        for name in outdated[:steps]:
            (out / name).unlink()
        for name in moving[:max(steps - len(outdated), 0)]:
            (accepted / name).replace(out / name)
        throng("export", out, "--format", "events")
        assert files_in(out) == files_in(new.out) and not accepted.exists()


@pytest.mark.parametrize("moved", [2, None], ids=["while it was moved", "during the set-up"])
def test_a_run_that_0_1_stranded_is_put_back(tmp_path, moved):
    original = ROOT / "tests/stored/0.1/run"
    for number, command in enumerate([("export", "--format", "events"), ("resume",)]):
        out = shutil.copytree(original, tmp_path / f"run{number}")
        (out / "replaced-77").mkdir()
        for name in sorted(files_in(out), key=lambda name: not name.startswith("run."))[:moved]:
            (out / name).rename(out / "replaced-77" / name)
        if not moved:
            shutil.copy(ROOT / "tests/stored/0.1/at-checkpoint/run/run.bin", out)
        (out / "replaced-2024").mkdir()
        (out / "replaced-2024/report.html").write_text("mine")
        call(*command, out)
        assert files_in(out) == files_in(original) and not (out / "replaced-77").exists()
        assert (out / "replaced-2024/report.html").exists()


def test_report_finds_a_run_that_0_1_moved_away_whole(tmp_path):
    shutil.copytree(ROOT / "tests/stored/0.1/run", tmp_path / "run/replaced-77")
    throng("report", tmp_path / "run")
    assert {"run.bin", "report.html"} <= files_in(tmp_path / "run").keys()


def test_only_the_command_line_allows_a_program(serve, start, tmp_path):
    program = tmp_path / "note"
    program.write_text(f"#!/bin/sh\necho $1 >> {tmp_path}/notes\n")
    program.chmod(0o755)
    (tmp_path / "noter.toml").write_text(f"""
        port = [{{name = "in", direction = "in"}}]
        [[rule]]
        if = {{in = {{is = "string"}}}}
        then = [{{start = "{program}", arguments = [{{from = "in"}}]}}]""")
    (tmp_path / "yard.toml").write_text("""
        run = {objects = "noter.toml", threads = 1}
        city.walkable = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
        object = [{kind = "noter", name = "it", at = [5, 5]}]""")
    theirs = start(tmp_path / "yard.toml", "--allow-program", program)
    kill(theirs.launcher)
    notes = tmp_path / "notes"
    notes.touch()

    def start_it(word, *arguments):
        (theirs.out / "cluster.json").unlink(missing_ok=True)
        controller = serve(*arguments)
        wait_for(lambda: (theirs.out / "cluster.json").exists() or controller.poll() is not None)
        theirs.say(f"send {word} to in of object it", "step 20")
        if word == "allowed":
            wait_for(lambda: word in notes.read_text())
        theirs.say("stop")
        assert controller.wait(PATIENCE_S) == 0

    for resuming in ("--stored", theirs.out), ("--out", theirs.out, "--or-resume"):
        notes.write_text("")
        start_it("forbidden", *resuming)
        assert notes.read_text() == ""
        start_it("allowed", *resuming, "--allow-program", program)
        assert notes.read_text() == "allowed\n"


@pytest.mark.parametrize("name", ["journal.bin", "events.bin", "trace.jsonl", "report.html"])
def test_a_link_in_a_run_is_not_written_through(tmp_path, name):
    out = run(tmp_path / "run", *SHORT, "--trace").out
    (out / name).unlink()
    (out / name).symlink_to(tmp_path / "elsewhere")
    done = call("resume", out, "--duration", "4s")
    assert done.returncode == 2 and f"{name}: is a link" in done.stderr
    throng("resume", out, "--duration", "4s", "--out", tmp_path / "copy")
    assert not (tmp_path / "elsewhere").exists()


COUNTER = """
import sys, throng
class Counter(throng.Service):
    name, questions, ticks = "COUNTER", ["x.Ticks"], 0
    def advance(self): self.ticks += 1
    def answer(self, type_name, payload): return self.save()
    def save(self): return str(self.ticks).encode()
    def restore(self, state): self.ticks = int(state)
Counter().serve(sys.argv[1])
"""


@pytest.mark.parametrize("outlives", [False, True], ids=["started again", "left running"])
def test_a_service_rejoins_a_resumed_run_by_its_directory(start, spawn, outlives):
    def start_counter():
        return spawn(sys.executable, "-B", "-c", COUNTER, cluster.out,
                     env={**os.environ, "PYTHONPATH": str(ROOT / "clients/python")})

    cluster = start(*OPTIONS)
    counter = start_counter()
    wait_for((cluster.out / "checkpoint.bin").exists)
    cluster.say("step 20", "checkpoint", "step 5")
    kill(cluster.launcher)
    if not outlives:
        kill(counter)

    spawn(THRONG, "resume", cluster.out, "--patience", "10m", stdout=subprocess.DEVNULL)
    wait_for(lambda: not (cluster.out / "cluster.json").exists())
    if not outlives:
        counter = start_counter()
    wait_for(lambda: (cluster.out / "cluster.json").exists() or counter.poll() is not None)
    with connect(cluster.out) as city:
        assert city.request("x.Ticks") == b"25"
