"""An endpoint without keys serves its own user's ZeroMQ programs, and nothing else."""
import os
import socket
import tempfile
import uuid
from pathlib import Path

import pytest
import zmq

from bare_socket import HANDSHAKE, SIGNATURE, exchange, frame, greeting, open_connection
from harness import PATIENCE_S, SMALL_TOWN, free_port, throng
from other_user import needs_root, python_as_other_user, throng_as_other_user
from peer import Peer


@pytest.fixture
def open_folder():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(params=["tcp", "path", "abstract"])
def channels(request, start, schemas, open_folder):
    """A cluster whose sockets anybody can open, and its controller's and frames' endpoints."""
    listen = {"tcp": f"tcp://127.0.0.1:{free_port()}", "path": f"ipc://{open_folder}/socket",
              "abstract": f"ipc://@throng-test-{uuid.uuid4()}"}[request.param]
    cluster = start(*SMALL_TOWN, "--people", 5, "--listen", listen, umask=0)
    return cluster, listen, Peer(listen, schemas).ask("FindFrameChannel").endpoint


def envelope(schemas, name, **fields):
    payload = schemas[name](**fields).SerializeToString()
    return schemas["Envelope"](protocol=1, id=1, type=f"throng.proto.{name}",
                               payload=payload).SerializeToString()


def test_http_and_earlier_versions_of_zmtp_get_only_a_greeting(channels, schemas):
    cluster, *endpoints = channels
    for endpoint, message in zip(endpoints, (envelope(schemas, "Step", ticks=7),
                                             envelope(schemas, "Watch"))):
        version_1 = bytes([len(message) + 1, 0]) + message
        # Version 1 takes the P for a length, and so the next 80 bytes for the peer's name.
        post = b"POST / HTTP/1.1\r\nHost: localhost\r\n\r\n".ljust(81) + version_1
        for data in (post, b"\1\0" + version_1, SIGNATURE + b"\0\5\1\0" + version_1,
                     SIGNATURE + b"\1\5\0\0" + frame(message), greeting(b"PLAIN")):
            with open_connection(endpoint) as connection:
                connection.sendall(data)
                received = b""
                while b"throng" not in received and (more := receive_some(connection)):
                    received += more
            assert len(received) <= 64
    assert cluster.say("status")["tick"] == 0


def receive_some(connection):
    try:
        return connection.recv(4096)
    except ConnectionError:
        return b""


@needs_root
def test_another_user_is_refused_and_told_why(channels, schemas):
    cluster, controller, frames = channels
    for endpoint in controller, frames:
        done = throng_as_other_user("console", "--connect", endpoint, "-c", "step")
        assert done.returncode == 2 and "belongs to another user" in done.stderr
    done = python_as_other_user(f"import throng; throng.connect({controller!r}).step()")
    assert f"Refused: {controller} belongs to another user" in done.stderr

    # A connection that has closed again looks like root's to the kernel.
    order = HANDSHAKE + frame(envelope(schemas, "Step", ticks=1))
    done = python_as_other_user(f"""from bare_socket import *
for _ in range(50):
    with open_connection({controller!r}) as connection:
        connection.sendall({order!r})
exchange({controller!r}, {order!r})""")
    assert done.returncode == 0, done.stderr
    assert cluster.say("status")["tick"] == 0


@needs_root
def test_a_socket_that_another_user_cannot_open_is_explained_too(start):
    endpoint = start(*SMALL_TOWN).endpoint
    done = throng_as_other_user("console", "--connect", endpoint, "-c", "status")
    assert done.returncode == 2 and "belongs to another user" in done.stderr
    done = python_as_other_user(f"import throng; throng.connect({endpoint!r})")
    assert "belongs to another user" in done.stderr


@needs_root
@pytest.mark.skipif(not Path("/proc/net/tcp6").exists(), reason="there is no IPv6")
def test_an_ipv6_socket_is_judged_by_its_user(start):
    port = free_port()
    start(*SMALL_TOWN, "--listen", f"tcp://127.0.0.1:{port}")
    address = ("::ffff:127.0.0.1", port)
    with socket.create_connection(address) as connection:
        connection.sendall(greeting())
        assert b"READY" in connection.makefile("rb").read(72)
    done = python_as_other_user(f"""import socket
connection = socket.create_connection({address})
connection.sendall({greeting()!r})
print(connection.makefile("rb").read(72))""")
    assert "ERROR" in done.stdout, done.stderr


@needs_root
def test_another_user_gets_in_with_a_key(start, open_folder):
    throng("keys", open_folder)
    (open_folder / "operator.key").chmod(0o644)
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    cluster = start(*SMALL_TOWN, "--listen", endpoint, "--keys", open_folder)
    done = throng_as_other_user("console", "--connect", endpoint, "--key",
                                open_folder / "operator.key", "-c", "step 3")
    assert done.returncode == 0 and cluster.say("status")["tick"] == 3


def test_the_user_s_own_zeromq_sockets_are_served(channels, schemas):
    _, controller, frames = channels
    for kind in zmq.DEALER, zmq.REQ:
        for endpoint, request, reply in ((controller, "GetClock", "ClockStatus"),
                                         (frames, "Watch", "Frame")):
            with zmq.Context.instance().socket(kind) as client:
                client.linger, client.rcvtimeo, client.heartbeat_ivl = 0, PATIENCE_S * 1000, 1
                client.heartbeat_timeout = PATIENCE_S * 1000
                client.routing_id = b"same name"
                client.connect(endpoint)
                for _ in range(3):
                    client.send(envelope(schemas, request))
                    answer = schemas["Envelope"].FromString(client.recv())
                    assert answer.type == f"throng.proto.{reply}"


def test_a_keyed_endpoint_refuses_http_and_plain_zmtp(start, schemas, tmp_path):
    throng("keys", tmp_path / "keys")
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    start(*SMALL_TOWN, "--listen", endpoint, "--keys", tmp_path / "keys")
    for data in b"POST / HTTP/1.1\r\n\r\n", HANDSHAKE + frame(envelope(schemas, "GetClock")):
        assert len(exchange(endpoint, data)) <= 64
