"""A world of several ranks, and a CITY of several workers."""
import os
import re
import subprocess

import pytest

from harness import MPIRUN, PATIENCE_S, SMALL_TOWN, THRONG, Run, call, run, wait_for

OPTIONS = (*SMALL_TOWN, "--people", 1500, "--duration", "30s", "--record", 1)


@pytest.fixture
def alone(tmp_path):
    return run(tmp_path / "alone", *OPTIONS).result()


def test_ranks_share_the_people_and_change_nothing(alone, tmp_path):
    (tmp_path / "hosts").write_bytes("\ufeff# ours\r\nLocalhost  Slots = 3\r\n".encode())
    three = run(tmp_path / "three", *OPTIONS, "--hosts", tmp_path / "hosts")
    shares = three.summary()["people_by_rank"]
    assert len(shares) == 3 and sum(shares) == 1500 and min(shares) > 250
    assert three.result() == alone


def test_the_world_starts_under_the_user_s_own_mpirun(alone, tmp_path):
    endpoint = f"ipc://{os.environ['THRONG_RUNTIME_DIR']}/by-hand"
    commands = [
        [THRONG, "serve", "controller", *map(str, OPTIONS), "--speed", "max", "--listen", endpoint,
         "--out", tmp_path / "hand", "--or-resume"],
        [THRONG, "serve", "city", "--connect", endpoint],
        [THRONG, "serve", "rbbs", "--connect", endpoint],
        [*MPIRUN, "-n", "2", THRONG, "serve", "world", "--connect", endpoint]]
    for attempt in "new", "resumed":
        processes = [subprocess.Popen(command, stdin=subprocess.DEVNULL) for command in commands]
        assert [process.wait(PATIENCE_S) for process in processes] == [0] * 4
        assert Run(tmp_path / "hand").result() == alone
        # The resumed run is at its end, so its people are never handed to the second rank.
        assert attempt != "new" or min(Run(tmp_path / "hand").summary()["people_by_rank"]) > 400


def test_city_workers_find_the_same_routes_also_after_a_closure(start):
    def play(cluster):
        cluster.say("step 60", 'close "High Street"', "step 60", "everybody: go to the park",
                    "step 200")
        cluster.stop()
        return cluster.result()

    helped = start(*OPTIONS, "--duration", "1m", "--city-workers", 3, "--trace")
    wait_for(lambda: "city-3" in helped.pids and "city-2" in helped.pids)
    assert play(helped) == play(start(*OPTIONS, "--duration", "1m"))
    assert {line["from"] for line in helped.trace() if line["kind"] == "reply"
            and line["type"].endswith("Routes") and line["tick"] > 120} == {"CITY worker 2",
                                                                            "CITY worker 3"}


def test_bad_input_is_the_same_one_line_on_ranks(tmp_path):
    (tmp_path / "full.toml").write_text(
        "[city]\nwalkable = 'POLYGON ((0 0, 4 0, 4 4, 0 0))'\n"
        "[[crowd]]\npeople = 900\narea = 'POLYGON ((0 0, 4 0, 4 4, 0 0))'\n")
    done = call("run", tmp_path / "full.toml", "--ranks", 2, "--out", tmp_path / "out")
    # Open MPI 5 adds a notice of the exit status, and has no option that drops only the notice.
    said = re.sub(r"(?s)-{70,}\nprterun detected .*-{70,}\n", "", done.stderr)
    assert done.returncode == 2 and "full.toml:3" in said and said.count("\n") == 1
    (tmp_path / "hosts").write_text("localhost\nlocalhost slot=2\n")
    done = call("run", "--hosts", tmp_path / "hosts", "--out", tmp_path / "out")
    assert done.returncode == 2 and "hosts:2:" in done.stderr and '"slots"' in done.stderr


def test_one_rank_needs_no_mpi():
    assert "libmpi" not in subprocess.run(["ldd", THRONG], capture_output=True, text=True).stdout
