"""Listening on a path replaces only a socket that nobody has."""
import os
import socket
import tempfile
from pathlib import Path

import pytest

from harness import SMALL_TOWN, call, is_alive, wait_for
from peer import Peer


@pytest.fixture
def path():
    """pytest's own folders have names too long for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder) / "socket"


def occupy(path, occupant):
    """Returns the socket that is to stay alive, if any."""
    if occupant == "file":
        path.write_text("mine")
    elif occupant == "link":
        path.symlink_to("nowhere")
    else:
        live = socket.socket(socket.AF_UNIX,
                             socket.SOCK_DGRAM if occupant == "datagram" else socket.SOCK_STREAM)
        live.bind(os.fspath(path))
        if occupant == "listener":
            live.listen()
            live.setblocking(False)
        return live


@pytest.mark.parametrize("occupant", ["listener", "bound", "datagram", "file", "link"])
def test_a_taken_path_is_refused_and_left_alone(path, occupant, tmp_path):
    live = occupy(path, occupant)
    before = path.lstat()
    done = call("run", *SMALL_TOWN, "--duration", "1s", "--listen", f"ipc://{path}", "--out",
                tmp_path / "out")
    assert done.returncode == 2 and f"cannot listen on ipc://{path}" in done.stderr
    assert path.lstat() == before
    if occupant == "listener":
        with pytest.raises(BlockingIOError):
            live.accept()


@pytest.mark.parametrize("occupant", ["listener", "file"])
def test_frames_go_elsewhere_if_their_path_is_taken(path, occupant, start, schemas):
    beside = path.with_suffix(".frames")
    live = occupy(beside, occupant)
    before = beside.lstat()
    cluster = start(*SMALL_TOWN, "--people", 5, "--listen", f"ipc://{path}")
    frames = Peer(cluster.endpoint, schemas).ask("FindFrameChannel").endpoint
    assert len(Peer(frames, schemas).ask("Watch").x) == 5
    cluster.stop()
    assert beside.lstat() == before and not path.exists()
    del live


def test_what_took_the_path_during_a_run_outlasts_it(path, start):
    cluster = start(*SMALL_TOWN, "--listen", f"ipc://{path}")
    path.unlink()
    with occupy(path, "listener"):
        cluster.launcher.terminate()
        assert cluster.wait() == 0
        assert path.is_socket()


def test_stale_sockets_are_used_again(path, start, schemas):
    def frames_of(cluster):
        return Peer(cluster.endpoint, schemas).ask("FindFrameChannel").endpoint

    cluster = start(*SMALL_TOWN, "--listen", f"ipc://{path}")
    assert frames_of(cluster) == f"ipc://{path}.frames"
    cluster.replace("controller")
    assert frames_of(cluster) == f"ipc://{path}.frames"
    pids = cluster.pids.values()
    cluster.launcher.kill()
    wait_for(lambda: not any(map(is_alive, pids)))
    assert path.is_socket()
    assert frames_of(start(*SMALL_TOWN, "--listen", f"ipc://{path}")) == f"ipc://{path}.frames"
