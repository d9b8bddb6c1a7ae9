"""A client sends a file only if its user's sentence loads that file."""
import os
import sys
import threading

import pytest
import zmq

from harness import ROOT, SMALL_TOWN, call
from peer import Peer

sys.path.insert(0, os.fspath(ROOT / "clients/python"))
import throng  # noqa: E402


@pytest.fixture
def greedy(start, schemas, tmp_path):
    """A stand-in for a cluster, which answers each sentence by asking for `secret`."""
    secret = tmp_path / "secret"
    secret.write_text("not for the cluster")
    replies = {"GetSchemas": Peer(start(*SMALL_TOWN).endpoint, schemas).ask("GetSchemas"),
               "AwaitStart": schemas["ClockStatus"](), "RuleFile": schemas["Answer"](),
               "Sentence": schemas["Answer"](wanted_file=os.fspath(secret))}
    router = zmq.Context.instance().socket(zmq.ROUTER)
    endpoint = f"tcp://127.0.0.1:{router.bind_to_random_port('tcp://127.0.0.1')}"
    received, is_over = [], threading.Event()

    def serve():
        while not is_over.is_set():
            if router.poll(20):
                peer, data = router.recv_multipart()
                received.append(data)
                request = schemas["Envelope"].FromString(data)
                reply = replies[request.type.rpartition(".")[2]]
                router.send_multipart([peer, schemas["Envelope"](
                    protocol=1, reply_to=request.id, type=reply.DESCRIPTOR.full_name,
                    payload=reply.SerializeToString()).SerializeToString()])

    thread = threading.Thread(target=serve)
    thread.start()
    yield endpoint, secret, lambda: any(b"not for the cluster" in data for data in received)
    is_over.set()
    thread.join()
    router.close(0)


def sentences_that_do_not_load(secret):
    return ("status", f'help "{secret}"', f'list groups named "{secret}"',
            f'load rules "{secret}.rules"', f'load rules "other.rules" # {secret}')


def test_python_sends_no_other_file(greedy):
    endpoint, secret, has_leaked = greedy
    with throng.connect(endpoint) as city:
        for sentence in sentences_that_do_not_load(secret):
            with pytest.raises(throng.Refused, match="asked for a file"):
                city.say(sentence)
        assert not has_leaked()
        city.say(f"load rules {secret}")
        assert has_leaked()


def test_the_console_sends_no_other_file(greedy):
    endpoint, secret, has_leaked = greedy
    statuses = {call("console", "--connect", endpoint, "-c", sentence).returncode
                for sentence in sentences_that_do_not_load(secret)}
    assert not has_leaked() and statuses == {2}


def test_python_reads_a_file_s_name_as_the_cluster_does(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with throng.connect(start(*SMALL_TOWN).out) as city:
        for name, sentence in (("a.rules", "load rules a.rules"),
                               ("b c.rules", " Load  RULES from “b c.rules”."),
                               ("d.rules", "load rules from'd.rules' // mine"),
                               ("fromage#1", "load rules fromage#1 # mine")):
            (tmp_path / name).write_text("# No rules yet.\n")
            assert name in city.say(sentence)


def test_python_trusts_no_runtime_directory_that_others_can_write(start, private_runtime_directory):
    start(*SMALL_TOWN)
    os.chmod(private_runtime_directory, 0o777)
    with pytest.raises(throng.Gone):
        throng.connect()
