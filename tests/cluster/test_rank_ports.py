"""Ranks on one machine are reached from nowhere else, and by nobody else."""
import os
import socket
import subprocess

import pytest

from harness import (MPIRUN, PATIENCE_S, SMALL_TOWN, THRONG, children_of, free_port, throng,
                     wait_for)
from other_user import needs_root, python_as_other_user
from peer import Peer


def listening(pids):
    """The processes' TCP and UDP ports, as hosts and numbers."""
    lines = subprocess.run(["ss", "-Hltunp"], capture_output=True, text=True).stdout.splitlines()
    ends = [line.split()[4].rpartition(":") for line in lines
            if any(f"pid={pid}," in line for pid in pids)]
    return [(host.strip("[]"), int(port)) for host, _, port in ends]


def mpirun_of(cluster):
    return next(pid for pid in children_of(cluster.launcher.pid) if children_of(pid))


@pytest.mark.parametrize("hosts", [None, f"{socket.gethostname()}\nlocalhost\n127.0.0.2"],
                         ids=["ranks", "hosts"])
def test_nothing_listens_beyond_loopback(hosts, start, tmp_path, monkeypatch):
    for variable in "OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent":
        monkeypatch.setenv(variable, "/bin/false")
    (tmp_path / "hosts").write_text(hosts or "")
    cluster = start(*SMALL_TOWN, "--people", 20,
                    *(["--hosts", tmp_path / "hosts"] if hosts else ["--ranks", 2]))
    assert cluster.say("step 10")["tick"] == 10
    mpirun = mpirun_of(cluster)
    assert {host for host, _ in listening([mpirun])} <= {"127.0.0.1", "::1"}
    assert len(children_of(mpirun)) == (3 if hosts else 2) and not listening(children_of(mpirun))


@needs_root
def test_mpirun_hangs_up_on_another_user(start):
    cluster = start(*SMALL_TOWN, "--people", 20, "--ranks", 2)
    ports = listening([mpirun_of(cluster)])
    done = python_as_other_user(f"""import socket
for address in {ports}:
    assert socket.create_connection(address, {PATIENCE_S / 2}).recv(1) == b''""")
    assert ports and done.returncode == 0, done.stderr
    assert cluster.say("step 10")["tick"] == 10


def test_frames_for_keys_still_reach_other_machines(start, schemas, tmp_path):
    throng("keys", tmp_path / "keys")
    port = free_port()
    cluster = start(*SMALL_TOWN, "--ranks", 2, "--listen", f"tcp://0.0.0.0:{port}", "--keys",
                    tmp_path / "keys")
    Peer(f"tcp://127.0.0.1:{port}", schemas, tmp_path / "keys/observer.key").ask("FindFrameChannel")
    assert [host for host, _ in listening([cluster.pids["world"]])] == ["0.0.0.0"]


def test_ranks_under_the_user_s_own_mpirun_open_no_port(tmp_path):
    link = "--connect", f"ipc://{os.environ['THRONG_RUNTIME_DIR']}/by-hand"
    commands = [[THRONG, "serve", "controller", *map(str, SMALL_TOWN), "--paused", "--listen",
                 link[1], "--out", tmp_path / "out"],
                [THRONG, "serve", "city", *link], [THRONG, "serve", "rbbs", *link],
                [*MPIRUN, "-n", "2", THRONG, "serve", "world", *link]]
    processes = [subprocess.Popen(command, stdin=subprocess.DEVNULL) for command in commands]
    try:
        wait_for((tmp_path / "out/cluster.json").exists)
        ranks = children_of(processes[-1].pid)
        assert len(ranks) == 2 and not listening(ranks)
    finally:
        for process in processes:
            process.terminate()
            process.wait(PATIENCE_S)
