"""Starting, watching over and ending the four processes."""
import json
import os
import pty
import signal
import subprocess

import pytest

from harness import (NO_TRAFFIC, PATIENCE_S, PROCESSES, SMALL_TOWN, THRONG, call, is_alive, run,
                     throng, wait_for)


def test_ctrl_c_ends_the_run_in_good_order(start):
    cluster = start(*SMALL_TOWN, start_new_session=True)
    pids = cluster.pids
    assert len({pids[name] for name in PROCESSES}) == 4
    cluster.say("step 7")
    os.killpg(cluster.launcher.pid, signal.SIGINT)
    assert cluster.wait() == 0
    assert cluster.summary()["ticks"] == 7
    assert not any(map(is_alive, pids.values()))
    assert not (cluster.out / "cluster.json").exists()


@pytest.mark.parametrize("how, status", [(signal.SIGTERM, 0), (signal.SIGHUP, 0),
                                         (signal.SIGKILL, -signal.SIGKILL)])
def test_no_process_outlives_the_launcher(start, how, status):
    cluster = start(*SMALL_TOWN)
    pids = cluster.pids
    cluster.say("resume")
    cluster.launcher.send_signal(how)
    assert cluster.wait() == status
    wait_for(lambda: not any(map(is_alive, pids.values())))
    assert "no cluster of yours" in call("console", "-c", "status").stderr


def test_clusters_run_side_by_side_and_the_newest_is_the_default(start):
    older, newer = start(*SMALL_TOWN, "--people", 1), start(*SMALL_TOWN, "--people", 2)

    def people(*connect):
        return json.loads(throng("console", *connect, "--json", "-c", "status"))["people"]

    assert (people(), people("--connect", older.endpoint)) == (2, 1)
    newer.stop()
    assert people() == 1


def test_a_directory_is_not_overwritten_unasked(start, tmp_path):
    options = (*SMALL_TOWN, "--duration", "1s", "--speed", "max", "--out")
    first = run(tmp_path / "a", *SMALL_TOWN, "--duration", "2s")
    (first.out / "notes.txt").write_text("mine")
    refused = call("run", *options, first.out)
    assert refused.returncode == 2 and "--overwrite" in refused.stderr
    assert first.summary()["ticks"] == 20
    (tmp_path / "bad.osm").write_text("<osm")
    assert call("run", tmp_path / "bad.osm", "--out", first.out, "--overwrite").returncode == 2
    assert "lasted 2 s already" in call("resume", first.out, "--duration", "1s").stderr
    assert first.summary()["ticks"] == 20
    throng("run", *options, first.out, "--overwrite")
    assert first.summary()["ticks"] == 10 and (first.out / "notes.txt").exists()
    assert "running there" in call("run", *options, start(*SMALL_TOWN).out, "--overwrite").stderr


def test_bad_input_found_by_a_service_is_status_2_and_leaves_nothing(tmp_path):
    (tmp_path / "bad.osm").write_text("<osm version='0.6'>\n<node")
    (tmp_path / "bad.toml").write_text(
        "[city]\nwalkable = 'MULTIPOLYGON (((0 0, 4 0, 4 4, 0 0)), ((10 0, 14 0, 14 4, 10 0)))'\n"
        "[[place]]\nname = 'isle'\narea = 'POLYGON ((10 0, 14 0, 14 4, 10 0))'\n"
        "[[crowd]]\nname = 'castaways'\npositions = [[3, 1]]\ngoal = 'isle'\n")
    for file, why in ("bad.osm", "bad.osm:2:"), ("bad.toml", 'bad.toml:6: crowd "castaways"'):
        for command in ("run", "--out", tmp_path / "out"), ("check",):
            done = call(*command, tmp_path / file)
            assert done.returncode == 2 and why in done.stderr
            assert done.stderr.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_second_world_or_listener_is_turned_away_before_it_does_harm(start, tmp_path):
    cluster = start(*SMALL_TOWN, *NO_TRAFFIC, "--people", 1, "--record", 10)
    cluster.say("step 5")
    assert "named CROWD already" in call("serve", "world").stderr
    assert "another cluster" in call("run", "--listen", cluster.endpoint, cwd=tmp_path).stderr
    assert len(cluster.tracks()) == 6


def test_a_mistyped_option_gets_its_near_match():
    done = call("run", "--peple", 5)
    assert done.returncode == 2 and 'did you mean "--people"?' in done.stderr


def test_a_terminal_shows_progress(tmp_path):
    ours, theirs = pty.openpty()
    command = [THRONG, "run", "--town", "3", "--people", "25", "--out", tmp_path / "run"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as launcher:
        os.close(theirs)
        shown = b""
        while b"trips done" not in shown:
            shown += os.read(ours, 1000)
        launcher.terminate()
    assert b"08:0" in shown and b"x real time  25 people" in shown


def test_a_cluster_started_by_hand_gives_the_same_result(tmp_path):
    options = [*map(str, SMALL_TOWN), "--duration", "10s", "--speed", "max"]
    endpoint = f"ipc://{os.environ['THRONG_RUNTIME_DIR']}/by-hand"
    commands = [[name, "--connect", endpoint] for name in ("rbbs", "world", "city")]
    commands.append(["controller", *options, "--listen", endpoint, "--out", tmp_path / "hand"])
    processes = [subprocess.Popen([THRONG, "serve", *command]) for command in commands]
    assert [process.wait(PATIENCE_S) for process in processes] == [0] * 4
    by_hand = json.loads((tmp_path / "hand/summary.json").read_text())
    assert by_hand == run(tmp_path / "launched", *options).summary()
