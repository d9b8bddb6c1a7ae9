"""The controller, as a program in another language meets it."""
import os
import stat

import pytest

from harness import SMALL_TOWN, wait_for
from peer import Peer


@pytest.fixture
def cluster(start):
    return start(*SMALL_TOWN, "--people", 10)


@pytest.fixture
def connect(cluster, schemas):
    return lambda: Peer(cluster.endpoint, schemas)


def test_bad_messages_get_errors_and_the_run_goes_on(cluster, connect):
    peer = connect()
    peer.send(id=1, type="throng.proto.Sentense")
    assert peer.error() == ("UNKNOWN_TYPE", 'nobody answers the type "throng.proto.Sentense"; '
                                            'did you mean "throng.proto.Sentence"?')
    peer.send(id=2, protocol=7, type="throng.proto.GetClock")
    assert peer.error()[0] == "PROTOCOL_MISMATCH"
    for frames in [b"\xff\xff\xff"], [b"a", b"b", b"\xff"]:
        peer.socket.send_multipart(frames)
        assert peer.error()[0] == "MALFORMED"
    for taker in "Step", "FindRoutes", "Sentence", "GetWhereabouts":
        peer.send(id=3, type=f"throng.proto.{taker}", payload=b"\x0a\xff")
        assert peer.error()[0] == "MALFORMED"
    peer.send(id=4, type="throng.proto.Routes")
    assert peer.error() == ("UNKNOWN_TYPE", "CROWD takes throng.proto.Routes only as a post")
    assert "outside the city" in peer.ask("Locate", point={"x": float("nan")}).message
    assert "only the service" in peer.ask("Submit", command={"type": "throng.proto.Order"}).message
    assert cluster.say("step 10")["tick"] == 10


def test_any_program_can_register_a_type(connect):
    service, client = connect(), connect()
    service.ask("Register", service="WEATHER", answers=["weather.Forecast"])
    client.send(id=41, type="weather.Forecast", payload=b"today")
    request = service.receive()
    service.send(reply_to=request.id, type="weather.Sky", payload=request.payload + b": rain")
    reply = client.receive()
    assert (reply.reply_to, reply.type, reply.payload) == (41, "weather.Sky", b"today: rain")

    taken = connect().ask("Register", service="FAKE", answers=["throng.proto.FindRoutes"])
    assert taken.message == "throng.proto.FindRoutes is taken by CITY"


def test_a_dead_service_gets_its_askers_an_error(connect):
    service, client = connect(), connect()
    service.ask("Register", service="WEATHER", answers=["weather.Forecast"])
    client.send(id=1, type="weather.Forecast")
    service.receive()
    service.socket.close()
    assert client.error() == ("SERVICE_GONE", "WEATHER stopped before it answered")
    client.send(id=2, type="weather.Forecast")
    assert client.error() == ("SERVICE_GONE", "WEATHER, which took weather.Forecast, has stopped")


def test_posts_take_effect_at_the_next_window(cluster, connect, schemas):
    service, client = connect(), connect()
    service.ask("Register", service="GUIDE", keeps_time=True)
    service.send_message("Snapshot", {"reply_to": service.receive().id})
    query = schemas["FindRoutes"](queries=[{"tag": 9, "goal": "park", "from": {"x": 45.5}}])
    posts = [{"type": "throng.proto.FindRoutes", "payload": query.SerializeToString()},
             {"type": "nobody.Wants"}]
    mail = {}
    for _ in range(12):
        client.send_message("Step", {"id": 1}, ticks=1)
        envelope = service.receive()
        grant = service.open(envelope)
        mail.update({post.type: grant.first_tick for post in grant.mail})
        service.send_message("GrantDone", {"reply_to": envelope.id},
                             mail=posts if grant.first_tick == 2 else [])
        client.receive()
    assert mail == {"throng.proto.Error": 5, "throng.proto.Routes": 10}

    service.socket.close()
    assert cluster.say("step 10")["tick"] == 22, "the clock does not wait for one that has left"


def test_city_and_objects_answer_while_paused(connect):
    peer = connect()
    school = next(p for p in peer.ask("ListPlaces").places if p.kind == "school").meeting_point
    route = peer.ask("FindRoutes", queries=[{"from": school, "goal": "bakery"}]).routes[0]
    assert route.HasField("entrance") and route.length > 100
    assert {"sidewalk", "crossing"} <= {surface.kind for surface in route.surfaces}
    assert peer.ask("Locate", point=school).places[0].name == "Town School"
    doors = peer.ask("ListObjects", what="door").objects
    assert [door.state for door in doors] == ["closed", "closed"]


def test_the_area_tree_is_answered_at_each_level(connect):
    peer = connect()
    quarter, = peer.ask("ListAreas").areas
    blocks = peer.ask("ListAreas", within=quarter.area).areas
    assert quarter.label.kind == "quarter" and {block.label.kind for block in blocks} == {"block"}
    park = next(block for block in blocks if "play" in block.activities and len(
        peer.ask("ListAreas", within=block.area, kind="park").areas) == 1)
    streets = peer.ask("ListAreas", within=park.area, kind="street").areas
    assert {street.label.name for street in streets if street.label.name} == {
        "Baker Street", "High Street", "Elm Avenue", "Market Avenue"}
    parts = {p.label.kind: p for p in peer.ask("ListAreas", within=streets[0].area).areas}
    assert parts["crossing"].synchronise and len(parts["crossing"].travellers) == 4
    assert not parts["sidewalk"].synchronise and list(parts["sidewalk"].travellers) == [0]


def test_places_ways_across_sight_and_cover(connect):
    peer = connect()
    assert [p.name for p in peer.ask("ListPlaces", name="TÓWN m").places] == [
        "Town Museum", "Town Market"]
    assert peer.ask("ListPlaces", name="Town Musem").suggestion == "Town Museum"
    assert {p.kind for p in peer.ask("ListPlaces", activity="eat").places} == {"bakery", "cafe"}

    south = {"from": {"x": 20, "y": 45.5}}
    over = peer.ask("FindWayAcross", street="high street", **south).routes[0]
    assert [s.kind for s in over.surfaces] == ["sidewalk", "crossing", "sidewalk"]
    assert abs(over.waypoints[-4] - 20) < 1 and over.waypoints[-3] > 53
    for traveller in "PEDESTRIAN", "CAR":
        corner = {"from": {"x": -145.5, "y": -130}, "traveller": traveller}
        assert peer.ask("FindWayAcross", area=0, **corner).routes[0].length > 400
    drive = peer.ask("FindRoutes", traveller="BUS", queries=[{"goal": "stadium", **south}])
    assert drive.routes[0].surfaces[0].name == "High Street"

    assert peer.ask("HasLineOfSight", to={"x": 140, "y": 50}, **south).clear
    assert not peer.ask("HasLineOfSight", to={"x": 0, "y": 145.5}, **south).clear
    threat = {"x": 100, "y": 54}
    every = peer.ask("FindRefuges", near=threat, radius=150).points
    hidden = peer.ask("FindRefuges", near=threat, radius=150, hidden_from=threat).points
    assert len(every) >= len(hidden) > 0
    assert not any(peer.ask("HasLineOfSight", to=p, **{"from": threat}).clear for p in hidden)


def test_only_the_user_can_reach_the_socket(cluster):
    assert cluster.endpoint.startswith("ipc://")
    socket = cluster.endpoint.removeprefix("ipc://")
    folder = os.stat(os.path.dirname(socket))
    assert folder.st_uid == os.getuid() and stat.S_IMODE(folder.st_mode) == 0o700
    cluster.stop()
    wait_for(lambda: not os.path.exists(socket))


def test_a_client_steers_an_avatar_by_message(cluster, connect):
    peer = connect()
    cluster.say("create group me of 1 at the park", "step 10")
    me = {"group": "me"}
    start = peer.ask("GetWhereabouts", who=me).position
    assert "from 0 to 2.4" in peer.ask("Order", who=me, steer={"east": float("nan")}).message
    assert peer.ask("Order", who=me, steer={"east": 1}).tick == 10
    cluster.say("step 100")
    there = peer.ask("GetWhereabouts", who=me)
    assert 9 < there.position.x - start.x < 10 and there.control == "guided"
