"""Who may connect, and what each may do."""
import json
import shutil
import stat

import pytest

from harness import SMALL_TOWN, call, free_port, throng
from peer import Peer


@pytest.fixture
def keys(tmp_path):
    throng("keys", tmp_path / "keys")
    return tmp_path / "keys"


@pytest.fixture
def secured(start, keys):
    throng("keys", keys, "--add", "dismissed", "--role", "Operator")
    (keys / "dismissed.pub").unlink()
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    cluster = start(*SMALL_TOWN, "--people", 5, "--listen", endpoint, "--keys", keys)
    cluster.secured = endpoint
    return cluster


def say(cluster, key, sentence):
    return call("console", "--connect", cluster.secured, *(["--key", key] if key else []),
                "-c", sentence)


@pytest.mark.parametrize("host", ["0.0.0.0", "*", "192.0.2.7"])
@pytest.mark.parametrize("command", [["run"], ["serve", "controller"]], ids=" ".join)
def test_beyond_loopback_it_refuses_to_start_without_keys(command, host, tmp_path):
    done = call(*command, "--listen", f"tcp://{host}:7001", "--out", tmp_path / "out")
    assert done.returncode == 2 and "throng keys" in done.stderr
    assert not (tmp_path / "out").exists()


def test_keys_are_private_and_never_replaced(keys):
    before = (keys / "operator.key").read_text()
    assert {stat.S_IMODE(file.stat().st_mode) for file in keys.glob("*.key")} == {0o600}
    assert "--add" in call("keys", keys).stderr
    assert "exists" in call("keys", keys, "--add", "operator", "--role", "observer").stderr
    assert 'did you mean "observer"' in call("keys", keys, "--add", "a", "--role", "obsever").stderr
    assert (keys / "operator.key").read_text() == before
    assert "has no controller.key" in call("keys", keys / "typo", "--add", "a", "--role",
                                           "service").stderr


def test_only_known_keys_get_in(secured, keys, tmp_path):
    throng("keys", tmp_path / "others")
    for key, why in ((None, "--key"), (keys / "dismissed.key", "does not take this key"),
                     (tmp_path / "others/operator.key", "does not take this key"),
                     (keys / "operator.pub", "operator.pub: has no")):
        done = say(secured, key, "status")
        assert done.returncode == 2 and why in done.stderr
    assert "in use" in call("run", "--listen", secured.secured, "--out", tmp_path / "second").stderr
    mailed = tmp_path / "mailed.key"
    mailed.write_text((keys / "operator.key").read_text(), "utf-8-sig", newline="\r\n")
    assert say(secured, mailed, "step 3").returncode == 0
    assert secured.say("status")["tick"] == 3, "the user of the machine needs no key"


def test_an_observer_can_change_nothing(secured, keys, schemas):
    for sentence in ("create group G of 1 at the park", "resume", "step", "speed 2", "checkpoint",
                     "stop", "pause", 'close "High Street"'):
        done = say(secured, keys / "observer.key", sentence)
        assert done.returncode == 2 and "observer" in done.stderr
    peer = Peer(secured.secured, schemas, keys / "observer.key")
    claim = {"origin": {"role": "OPERATOR", "client": 1}}
    for name in "Order", "Step", "Resume", "Stop", "TakeCheckpoint", "Submit", "ReleaseClock":
        assert peer.ask(name, claim).code == schemas["Error"].FORBIDDEN
    assert peer.ask("Register", service="X").code == schemas["Error"].FORBIDDEN
    assert peer.ask("GetCensus").outdoors == 5
    assert say(secured, keys / "observer.key", "where is person 1").returncode == 0
    assert say(secured, keys / "operator.key", "create group G of 1 at the park").returncode == 0


def test_frames_need_a_key_too_and_an_observer_cannot_hold_the_clock(secured, keys, schemas):
    channel = Peer(secured.secured, schemas, keys / "observer.key").ask("FindFrameChannel")
    assert channel.endpoint.startswith("tcp://") and channel.server_key
    frames = Peer(channel.endpoint, schemas, keys / "observer.key", channel.server_key)
    assert len(frames.ask("Watch").x) == 5
    assert "cannot hold" in frames.ask("Watch", lossless=True).message
    refused = call("console", "--connect", channel.endpoint, "-c", "status")
    assert refused.returncode == 2 and "only keys" in refused.stderr


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="there is no Xvfb")
def test_the_viewer_watches_with_an_observer_s_key(secured, keys, tmp_path):
    throng("view", "--connect", secured.secured, "--key", keys / "observer.key",
           "--size", "320x200", "--screenshot", tmp_path / "seen.png")
    assert (tmp_path / "seen.png").stat().st_size > 1000


def test_nobody_takes_over_a_core_service(secured, keys, schemas):
    def peer(role):
        return Peer(secured.secured, schemas, keys / f"{role}.key")

    assert "only a service's key" in peer("operator").ask("Register", service="X").message
    for name, types, why in (("X", ["throng.proto.FindRoutes"], "taken by CITY"),
                             ("X", ["throng.proto.Pause"], "taken by the controller"),
                             ("X", ["throng.proto.RouteJob"], "kept for Throng's own"),
                             ("CITY worker", [], "kept for Throng's own")):
        assert why in peer("service").ask("Register", service=name, answers=types).message
    assert peer("service").ask("Register", service="X", answers=["x.Y"]).ByteSize() == 0

    secured.kill("controller")
    early = peer("service")
    assert "already" in early.ask("Join", service="CROWD").message
    assert "kept for" in early.ask("Register", service="CROWD").message
    assert secured.say("step 5")["tick"] == 5
    described = json.loads((secured.out / "cluster.json").read_text())
    assert described["secured_endpoint"] == secured.secured
