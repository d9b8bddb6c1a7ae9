"""The frame stream, as a game engine meets it."""
import itertools
import os

import pytest

from harness import SMALL_TOWN, run, wait_for
from peer import Peer

RUN = (*SMALL_TOWN, "--people", 40)


@pytest.fixture
def cluster(start):
    return start(*RUN)


@pytest.fixture
def control(cluster, schemas):
    return Peer(cluster.endpoint, schemas)


@pytest.fixture
def subscribe(control, schemas):
    return lambda: Peer(control.ask("FindFrameChannel").endpoint, schemas)


def ids(frame):
    return list(itertools.accumulate(frame.id_steps))


def test_a_lossless_subscriber_gets_every_tick_and_changes_nothing(cluster, control, subscribe,
                                                                   tmp_path):
    engine = subscribe()
    shown = set(engine.ask("Watch", lossless=True, patience_seconds=600).arrived)
    assert len(shown) == 40
    control.send_message("Step", {"id": 2}, ticks=300)
    wait_for(lambda: Peer(cluster.endpoint, control.schemas).ask("GetCensus").tick == 1)
    assert cluster.say("status")["tick"] == 0
    for tick in range(1, 301):
        frame = engine.ask("NextFrame")
        shown = (shown | set(frame.arrived)) - set(frame.indoors)
        assert (frame.tick, set(ids(frame))) == (tick, shown)
    assert control.open(control.receive()).tick == 300
    cluster.stop()
    unwatched = run(tmp_path / "unwatched", *RUN, "--duration", "30s")
    assert cluster.summary() == unwatched.summary()


def test_a_slow_subscriber_misses_ticks_but_not_who_came_and_went(cluster, subscribe):
    viewer = subscribe()
    assert len(viewer.ask("Watch").fixtures.objects) > 0
    cluster.say("remove person 3", 'create group G of 2 at "Town Museum"', "step 50")
    frame = viewer.ask("NextFrame")
    assert (frame.tick, list(frame.removed), list(frame.arrived)) == (50, [3], [40, 41])
    assert not frame.HasField("fixtures")

    nowhere = {"low": {"x": 9000, "y": 9000}, "high": {"x": 9001, "y": 9001}}
    narrow = viewer.ask("Watch", region=nowhere, people=[40])
    assert ids(narrow) == [40]
    assert sorted(narrow.out_of_view) == [id for id in ids(frame) if id != 40]

    cluster.say('close "High Street"', 'close "Town Museum"', "step 20")
    changes = viewer.ask("NextFrame").fixtures.changes
    assert {change.name for change in changes} == {"high street", "town museum"}


def test_a_door_slides_open_for_whoever_comes(cluster, subscribe):
    engine = subscribe()
    fixtures = engine.ask("Watch").fixtures
    doors = {door.id: door for door in fixtures.objects}
    cluster.say('create group G of 1 at "Town Market"', "step 30")
    [moved] = [door for door in engine.ask("NextFrame").objects
               if "Town Market" in doors[door.id].name]
    assert moved.state == "open"
    parts = fixtures.models[doors[moved.id].model].parts
    slides = [leaf.transform.y - parts[index].at_rest.transform.y
              for index, leaf in zip(moved.changed, moved.parts, strict=True)]
    assert slides == pytest.approx([0.8, -0.8], abs=0.01)


def test_the_clock_is_let_go_when_a_lossless_subscriber_stalls_or_leaves(cluster, subscribe):
    stalled, leaver = subscribe(), subscribe()
    stalled.ask("Watch", lossless=True, patience_seconds=0.2)
    leaver.ask("Watch", lossless=True, patience_seconds=3600)
    leaver.socket.close()
    assert cluster.say("step 20")["tick"] == 20
    assert "held the clock for 0.2 s" in stalled.error()[1]


def test_a_run_can_be_stopped_while_its_clock_is_held(cluster, control, subscribe):
    engine = subscribe()
    engine.ask("Watch", lossless=True, patience_seconds=3600)
    cluster.say("resume")
    wait_for(lambda: control.ask("GetCensus").tick == 1)
    cluster.stop()
    assert cluster.summary()["ticks"] == 5


def test_of_a_flood_of_watches_few_cost_a_frame_and_the_last_counts(subscribe):
    engine = subscribe()
    for number in range(1, 2001):
        engine.send_message("Watch", {"id": number}, most_people=10 if number == 2000 else 0)
    replies = [engine.receive() for _ in range(2000)]
    assert [reply.reply_to for reply in replies] == list(range(1, 2001))
    assert sum(reply.type.endswith("Frame") for reply in replies) < 1000
    assert engine.open(replies[-1]).thinning == 4


def test_bad_requests_are_refused_and_no_socket_is_left(cluster, subscribe,
                                                        private_runtime_directory):
    peer = subscribe()
    assert "send a Watch" in peer.ask("NextFrame").message
    assert "patience" in peer.ask("Watch", patience_seconds=float("nan")).message
    assert "takes Watch" in peer.ask("Pause").message
    assert ids(peer.ask("Watch", region={"low": {"x": float("nan")}})) == []
    cluster.stop()
    assert os.listdir(private_runtime_directory) == []


def test_the_speed_can_be_set_and_the_traffic_is_counted(cluster, control):
    assert "2.5 times" in cluster.say("speed 2.5x")["text"]
    assert control.ask("GetClock").speed == 2.5
    assert "from 0.001" in control.ask("SetSpeed", speed=-1).message
    cluster.say("speed max", "step 10")
    flows = {(getattr(flow, "from"), flow.to, flow.type.split(".")[-1]): flow.messages
             for flow in control.ask("GetTraffic").flows}
    assert flows["client", "RBBS", "Sentence"] == 3
    assert flows["CROWD", "CITY", "FindRoutes"] == flows["CITY", "CROWD", "Routes"] > 0
