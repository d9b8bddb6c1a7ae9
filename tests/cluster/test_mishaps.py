"""After a copy, a kill, a lost file or a failed script, each command says how things stand."""
import fcntl
import os
import shutil
import struct
import sys

import pytest

from harness import NO_TRAFFIC, ROOT, SMALL_TOWN, call, free_port, run, throng

sys.path.insert(0, str(ROOT / "clients/python"))
from throng import Gone, connect  # noqa: E402

OPTIONS = (*SMALL_TOWN, *NO_TRAFFIC, "--people", 2, "--threads", 1, "--record", 1)
SHORT = (*OPTIONS, "--duration", "1s")


def kill(cluster):
    cluster.launcher.kill()
    cluster.launcher.communicate()


def assert_nothing_runs_in(directory):
    done = call("console", "--connect", directory, "-c", "stop")
    assert done.returncode == 1 and "nothing runs there" in done.stderr
    with pytest.raises(Gone, match="no run is going on there"):
        connect(directory)


@pytest.mark.parametrize("copy", [shutil.copy2, os.link], ids=["copied", "linked"])
def test_a_copy_does_not_steer_the_original(start, tmp_path, copy):
    cluster = start(*OPTIONS)
    assert_nothing_runs_in(shutil.copytree(cluster.out, tmp_path / "copy", copy_function=copy))
    assert cluster.say("step 1")["tick"] == 1


def test_a_killed_run_does_not_lead_to_the_next_on_its_port(start):
    listen = "--listen", f"tcp://127.0.0.1:{free_port()}"
    killed = start(*OPTIONS, *listen)
    kill(killed)
    start(*OPTIONS, *listen)
    assert_nothing_runs_in(killed.out)


def test_the_lock_that_other_machines_see_is_held_and_is_enough(start, tmp_path):
    def byte_of(directory, kind):
        return struct.pack("hhqqi4x", kind, os.SEEK_SET, directory.stat().st_ino, 1, 0)

    cluster = start(*OPTIONS)
    cluster.replace("controller")
    with open(cluster.out / "run.bin") as spec:
        found = fcntl.fcntl(spec, fcntl.F_OFD_GETLK, byte_of(cluster.out, fcntl.F_WRLCK))
    assert struct.unpack_from("h", found)[0] == fcntl.F_RDLCK

    afar = shutil.copytree(cluster.out, tmp_path / "afar")
    with open(afar / "run.bin") as spec:
        fcntl.fcntl(spec, fcntl.F_OFD_SETLK, byte_of(afar, fcntl.F_RDLCK))
        with connect(afar):
            throng("console", "--connect", afar, "-c", "step 1")


@pytest.mark.parametrize("has_end", [True, False], ids=["certain", "possible"])
def test_a_loss_is_still_told_after_the_journal_is_mended(start, has_end):
    cluster = start(*SHORT)
    cluster.say("step 2", "create group G of 1 at the park")
    kill(cluster)
    out = cluster.out
    os.truncate(out / "journal.bin", (out / "journal.bin").read_bytes().index(b"group G"))
    if not has_end:
        (out / "journal.end").unlink()
    loss = "are LOST" if has_end else "may be LOST"
    told = call("resume", out, "--speed", "max").stderr
    assert told.count(loss) == 1 and "torn" not in told
    for command in (("export", out, "--format", "events"), ("report", out), ("replay", out),
                    ("compare", out, out)):
        done = call(*command)
        assert done.returncode == 0 and loss in done.stderr, command
    assert loss in (out / "report.html").read_text()


def test_a_run_of_0_1_needs_no_journal_end():
    done = call("export", ROOT / "tests/stored/0.1/run", "--format", "events")
    assert done.returncode == 0 and not done.stderr


def test_a_served_run_says_how_to_extend_it(start, tmp_path):
    out = run(tmp_path / "run", *SHORT).out
    # The endpoint is taken, so the controller ends before it waits for its services.
    told = call("serve", "controller", "--or-resume", "--out", out, "--duration", "4s",
                "--listen", start(*OPTIONS).endpoint).stderr
    assert "with its original options" in told and f"`throng resume {out} --duration" in told
    told = call("serve", "controller", "--stored", out, "--duration", "4s").stderr
    assert "--duration cannot be given with --stored" in told


def test_a_report_names_what_failed(tmp_path):
    for folder, file in ("objects", "broken.toml"), ("minds", "broken.behaviour.toml"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / file).write_text('script = "broken.lua"')
        (tmp_path / folder / "broken.lua").write_text(
            f'function run(self) self:wait(1) error("bad {folder}") end')
    (tmp_path / "minds/broken.blueprint.toml").write_text('behaviours = ["broken"]')
    (tmp_path / "yard.toml").write_text(
        'run = {duration = "3s", objects = "objects", minds = "minds"}\n'
        'city.walkable = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"\n'
        '[[object]]\nkind = "broken"\nname = "Kiosk"\nat = [5, 5]\n'
        '[[crowd]]\npositions = [[9, 9]]\nmind = "broken"\n')
    out = run(tmp_path / "run", tmp_path / "yard.toml", "--threads", 1).out
    errors = (out / "report.html").read_text().partition('id="errors"')[2].partition("</table>")[0]
    for text in "Kiosk", "person ", ":00:01", "broken.lua:1", "bad objects", "bad minds":
        assert text in errors


def test_a_lost_result_names_its_remedy(tmp_path):
    out = run(tmp_path / "run", *SHORT).out
    assert 'id="errors"' not in (out / "report.html").read_text()
    for name, command in (("recording.bin", ("export", out, "--format", "csv")),
                          ("events.bin", ("export", out, "--format", "events")),
                          ("measures.bin", ("report", out))):
        remedy = f"`throng resume {out}` writes it anew"
        (out / name).write_text("nonsense")
        assert f"delete it, and {remedy}" in call(*command).stderr
        (out / name).unlink()
        assert f"{name}: is missing; {remedy}" in call(*command).stderr
        throng("resume", out)
        throng(*command)
    (out / "run.bin").unlink()
    assert "run.bin: is missing" in call("resume", out).stderr
    assert "run.bin is missing" in call("run", *SHORT, "--out", out).stderr
