"""Whatever peers send or leave unread, a process holds only so much for them."""
import contextlib
import resource
import select
from pathlib import Path

import pytest
import zmq

from bare_socket import (MORE, frame, greeting, header, open_connection, open_session,
                         read_until_closed)
from harness import PATIENCE_S, SMALL_TOWN, call, free_port, throng, wait_for
from peer import Peer

MIB = 1 << 20


@pytest.fixture
def cluster(start):
    return start(*SMALL_TOWN, "--people", 5)


@pytest.fixture
def connections():
    """A list whose members are closed at the end, with enough descriptors for a long one."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    if limits[1] < 8192:
        pytest.skip("a process cannot have enough descriptors here")
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, limits[1]))
    held = []
    yield held
    for connection in held:
        connection.close()
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@contextlib.contextmanager
def growth_below(mebibytes, pid):
    def peak():
        return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) >> 10

    # A sanitiser keeps freed memory back.
    is_sanitised = "san.so" in Path(f"/proc/{pid}/maps").read_text()
    before = peak()
    yield
    assert is_sanitised or peak() - before < mebibytes


def test_a_message_in_many_parts_ends_its_connection(cluster, schemas):
    frames = Peer(cluster.endpoint, schemas).ask("FindFrameChannel").endpoint
    part = frame(bytes(100_000), MORE)
    for endpoint in cluster.endpoint, frames:
        with open_session(endpoint) as connection, pytest.raises(ConnectionError):
            for _ in range(200):
                connection.sendall(part)
    assert cluster.say("step 10")["tick"] == 10


def test_sealed_parts_are_limited_too(start, schemas, tmp_path):
    throng("keys", tmp_path / "keys")
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    cluster = start(*SMALL_TOWN, "--listen", endpoint, "--keys", tmp_path / "keys")
    observer = Peer(endpoint, schemas, tmp_path / "keys/observer.key")
    observer.ask("GetClock")
    monitor = observer.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
    with growth_below(40, cluster.pids["controller"]):
        observer.socket.send_multipart([bytes(MIB)] * 100, copy=False)
        assert zmq.select([monitor, observer.socket], [], [], PATIENCE_S)[0] == [monitor]
    observer.socket.disable_monitor()
    monitor.close()


def test_unfinished_messages_share_a_budget(cluster, connections, schemas):
    body = memoryview(bytes(4 * MIB - 1))
    unsent = {}
    with growth_below(120, cluster.pids["controller"]):
        for _ in range(48):
            connections.append(open_session(cluster.endpoint))
            connections[-1].sendall(header(4 * MIB))
            connections[-1].setblocking(False)
            unsent[connections[-1]] = body
        assert cluster.say("step 10", "checkpoint")["tick"] == 10
        while unsent:
            writable = select.select([], list(unsent), [], PATIENCE_S)[1]
            assert writable
            for connection in writable:
                with contextlib.suppress(ConnectionError):
                    rest = unsent.pop(connection)
                    if rest := rest[connection.send(rest):]:
                        unsent[connection] = rest
    peer = Peer(cluster.endpoint, schemas)
    peer.send(id=1, type="nobody.Wants", payload=bytes(MIB // 2))
    assert peer.error()[0] == "UNKNOWN_TYPE"


def test_many_large_requests_at_once_are_all_answered(cluster, schemas):
    peers = [Peer(cluster.endpoint, schemas) for _ in range(100)]
    for peer in peers:
        peer.send(id=1, type="nobody.Wants", payload=bytes(MIB - 100))
    assert {peer.error()[0] for peer in peers} == {"UNKNOWN_TYPE"}


def test_strangers_hold_little_and_keep_nobody_out(start, connections, tmp_path):
    throng("keys", tmp_path / "keys")
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    start(*SMALL_TOWN, "--listen", endpoint, "--keys", tmp_path / "keys")
    with open_connection(endpoint) as connection, pytest.raises(ConnectionError):
        connection.sendall(greeting(b"CURVE") + header(4 * MIB))
        for _ in range(63):
            connection.sendall(bytes(1 << 16))
        connection.settimeout(0)
        connection.send(b"\0")
    connections += (open_connection(endpoint) for _ in range(1030))
    throng("console", "--connect", endpoint, "--key", tmp_path / "keys/observer.key",
           "-c", "status")
    connections[0].settimeout(0)
    assert len(read_until_closed(connections[0])) <= 64


def test_a_client_too_many_is_told_so(cluster, connections, schemas):
    ask = schemas["Envelope"](protocol=1, id=1, type="throng.proto.GetClock").SerializeToString()
    for _ in range(1024):
        connections.append(open_session(cluster.endpoint))
        with contextlib.suppress(ConnectionError):
            connections[-1].sendall(frame(ask))
            connections[-1].recv(1)
    done = call("console", "--connect", cluster.endpoint, "-c", "status")
    assert done.returncode == 1 and "too many connections" in done.stderr
    while connections:
        connections.pop().close()
    wait_for(lambda: call("console", "--connect", cluster.endpoint, "-c", "status").returncode == 0)
    assert cluster.say("step 10")["tick"] == 10


def answer_in_chunks(service, chunks):
    request = service.receive()
    for _ in range(chunks - 1):
        service.send(continues=True, payload=bytes(2 * MIB))
    service.send(reply_to=request.id, type="big.Answer", payload=bytes(2 * MIB))


def test_unread_replies_share_a_limit(cluster, connections, schemas):
    service = Peer(cluster.endpoint, schemas)
    service.ask("Register", service="BIG", answers=["big.Ask"])
    ask = schemas["Envelope"](protocol=1, id=1, type="big.Ask").SerializeToString()
    with growth_below(420, cluster.pids["controller"]):
        for _ in range(60):
            connections.append(open_session(cluster.endpoint))
            connections[-1].sendall(frame(ask))
            answer_in_chunks(service, 4)
        reader = Peer(cluster.endpoint, schemas)
        reader.socket.send(ask)
        answer_in_chunks(service, 10)
        assert len(reader.receive().payload) == 20 * MIB
    connections[0].settimeout(0)
    assert len(read_until_closed(connections[0])) < 8 * MIB


def read_a_mebibyte(connection):
    with contextlib.suppress(ConnectionError), connection.makefile("rb") as received:
        return len(received.read(MIB)) == MIB
    return False


def test_a_slow_reader_is_not_displaced_by_later_ones(cluster, connections, schemas):
    service = Peer(cluster.endpoint, schemas)
    service.ask("Register", service="BIG", answers=["big.Ask"])
    ask = schemas["Envelope"](protocol=1, id=1, type="big.Ask").SerializeToString()
    for _ in range(9):
        connections.append(open_session(cluster.endpoint))
        connections[-1].sendall(frame(ask))
        answer_in_chunks(service, 20)
        for connection in connections:
            read_a_mebibyte(connection)
    is_open = [read_a_mebibyte(connection) for connection in connections]
    assert is_open[0] and not all(is_open)


def test_chunks_that_answer_nothing_are_not_kept(cluster, schemas):
    service = Peer(cluster.endpoint, schemas)
    service.ask("Register", service="BIG")
    with growth_below(40, cluster.pids["controller"]):
        for _ in range(50):
            service.send(continues=True, payload=bytes(2 * MIB))
        service.send(id=5, type="throng.proto.Stop")
        assert service.error()[0] == "REFUSED"
    assert service.ask("GetClock").tick == 0


def test_an_envelope_hides_no_bulk_from_the_limits(cluster, schemas):
    peer = Peer(cluster.endpoint, schemas)
    request = schemas["Envelope"](protocol=1, id=1, type="throng.proto.GetCensus",
                                  payload=b"\x08\1")
    unknown_fields = b"\x78\0" * MIB
    overwritten = schemas["Envelope"](payload=bytes(MIB)).SerializeToString()
    for bulk in unknown_fields, overwritten:
        peer.socket.send(bulk + request.SerializeToString())
        assert "besides its type" in peer.error()[1]
