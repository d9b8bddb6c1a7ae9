"""Clients that flood or stall are told so, and the clock runs on."""
from collections import Counter

import pytest

from harness import SMALL_TOWN, wait_for
from peer import Peer


@pytest.fixture
def cluster(start):
    return start(*SMALL_TOWN, "--people", 10, "--patience", "3s")


@pytest.fixture
def connect(cluster, schemas):
    return lambda **options: Peer(cluster.endpoint, schemas, **options)


def kind_of(peer, envelope):
    message = peer.open(envelope)
    return message.Code.Name(message.code) if envelope.type.endswith("Error") else "answer"


def test_a_flood_is_throttled_then_dropped_and_let_in_again(cluster, connect, schemas):
    flooder = connect()
    frame = schemas["Envelope"](protocol=1, id=1, type="throng.proto.GetClock").SerializeToString()
    kinds = Counter()
    while "DROPPED" not in kinds:
        for _ in range(2000):
            flooder.socket.send(frame)
        while flooder.socket.poll(0):
            kinds[kind_of(flooder, flooder.receive())] += 1
    assert kinds["answer"] >= 2000 and kinds["BUSY"] > 4000 and kinds["DROPPED"] == 1
    assert cluster.say("step 20")["tick"] == 20

    def is_let_in():
        flooder.socket.send(frame)
        return flooder.socket.poll(1500)

    wait_for(is_let_in)
    assert flooder.open(flooder.receive()).tick == 20


def test_a_flood_of_what_cannot_be_read_is_dropped_too(connect):
    flooder = connect()
    for _ in range(80):
        flooder.socket.send(b"\xff" * (1 << 20))
    assert {flooder.error()[0] for _ in range(63)} == {"MALFORMED"}
    assert flooder.error()[0] == "DROPPED"


def test_large_replies_do_not_pile_up_for_somebody_who_does_not_read(cluster, connect):
    stalled = connect(unread=1)
    for number in range(1, 1001):
        stalled.send(id=number, type="throng.proto.GetCity")

    def replies():
        flows = connect().ask("GetTraffic").flows
        return sum(flow.messages for flow in flows if flow.type.endswith("CityData")
                   and flow.to == "client")

    wait_for(lambda: replies() > 1000)
    assert cluster.say("step 20")["tick"] == 20
    envelopes = [stalled.receive() for _ in range(1000)]
    assert sum(len(envelope.payload) for envelope in envelopes) < 10 << 20
    assert "have not been read" in stalled.open(envelopes[-1]).message


def test_a_stalled_service_fills_only_its_askers_windows(cluster, connect):
    service, client = connect(), connect()
    service.ask("Register", service="SLOW", answers=["slow.Ask"])
    for number in range(1, 1026):
        client.send(id=number, type="slow.Ask")
    assert client.error() == ("BUSY", "a connection can have at most 1024 requests, or 8 MiB, "
                                      "unanswered")
    assert cluster.say("step 20")["tick"] == 20


def test_a_service_that_holds_up_the_clock_is_dropped_and_told(cluster, connect):
    service = connect()
    service.ask("Register", service="SLOW", keeps_time=True)
    assert cluster.say("step 20")["tick"] == 20
    service.receive()
    assert service.error() == ("DROPPED", "this service is no longer registered: it was silent "
                                          "for 3 s")


def test_requests_past_a_limit_are_refused(connect):
    peer = connect()
    peer.send(id=1, type="throng.proto.Sentence", payload=bytes(2 << 20))
    assert peer.error() == ("REFUSED", "a request can be at most 1 MiB, and its key 128 bytes")
    peer.send(continues=True, payload=b"piece")
    assert "only a service" in peer.error()[1]
    assert "at most 1000 routes" in peer.ask("FindRoutes", queries=[{}] * 1001).message


def test_a_busy_client_takes_turns_with_the_others(cluster, connect):
    cluster.say("resume")
    busy, other = connect(), connect()
    query = {"from": {"x": 20, "y": 45.5}, "goal": "stadium"}
    for number in range(1, 501):
        busy.send_message("FindRoutes", {"id": number}, queries=[query] * 100)
    busy.receive()
    assert other.ask("FindRoutes", queries=[query]).routes[0].length > 0
    answered = sum(flow.messages for flow in other.ask("GetTraffic").flows
                   if flow.to == "client" and flow.type.endswith("Routes"))
    assert answered < 250
