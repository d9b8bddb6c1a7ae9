"""A cluster whose parts have addresses of their own."""
import json
import subprocess

import pytest

from harness import MPIRUN, PATIENCE_S, SMALL_TOWN, THRONG, Run, run, throng, wait_for
from network import Network

OPTIONS = (*SMALL_TOWN, "--people", 800, "--duration", "60s", "--record", 1)
CONTROLLER, CITY, RBBS, LEAD, RANK, CONSOLE = range(1, 7)
ORDER = "everybody: go to the park"


@pytest.fixture
def network(tmp_path):
    try:
        network = Network(6, tmp_path)
    except (OSError, subprocess.CalledProcessError) as error:
        pytest.skip(f"network namespaces cannot be made here, which needs root: {error}")
    yield network
    network.close()


def test_services_and_ranks_on_separate_addresses_outlast_cut_links(network, start, tmp_path):
    throng("keys", tmp_path / "keys")
    endpoint = f"tcp://{network.address(CONTROLLER)}:7400"

    def link(role):
        return "--connect", endpoint, "--key", tmp_path / f"keys/{role}.key"

    def say(sentence):
        return network.start(CONSOLE, THRONG, "console", *link("operator"), "--json",
                             "-c", sentence, stdout=subprocess.PIPE)

    def tick_after(console):
        return json.loads(console.communicate(timeout=PATIENCE_S)[0])["tick"]

    out = tmp_path / "spread"
    parts = [
        network.start(CONTROLLER, THRONG, "serve", "controller", *OPTIONS, "--speed", "max",
                      "--paused", "--listen", "tcp://0.0.0.0:7400", "--keys", tmp_path / "keys",
                      "--out", out, "--patience", "5m", "--checkpoint-every", "7s"),
        network.start(CITY, THRONG, "serve", "city", *link("service")),
        network.start(RBBS, THRONG, "serve", "rbbs", *link("service")),
        network.start(LEAD, *MPIRUN, "--host", f"{network.address(LEAD)},{network.address(RANK)}",
                      THRONG, "serve", "world", *link("service"))]
    wait_for(lambda: (out / "cluster.json").exists() or any(p.poll() is not None for p in parts))
    assert tick_after(say("step 100")) == tick_after(say(ORDER)) == 100
    for round_number, host in enumerate((RANK, CITY, LEAD), 2):
        network.set_link(host, False)
        stepping = say("step 100")
        wait_for(lambda: network.has_sent_again(host))
        assert stepping.poll() is None
        network.set_link(host, True)
        assert tick_after(stepping) == 100 * round_number
    tick_after(say("resume"))
    assert [part.wait(PATIENCE_S) for part in parts] == [0] * 4

    alone = start(*OPTIONS)
    alone.say("step 100", ORDER, "resume")
    assert alone.wait() == 0
    assert Run(out).result() == alone.result()
    assert min(Run(out).summary()["people_by_rank"]) > 200


def test_hosts_spreads_the_ranks_of_a_launched_run(network, tmp_path):
    (tmp_path / "hosts").write_text(f"{network.address(RANK)} slots=2\n{network.address(LEAD)}\n")
    launcher = network.start(LEAD, THRONG, "run", *OPTIONS, "--speed", "max", "--hosts",
                             tmp_path / "hosts", "--out", tmp_path / "spread")
    assert launcher.wait(PATIENCE_S) == 0
    assert len(Run(tmp_path / "spread").summary()["people_by_rank"]) == 3
    assert Run(tmp_path / "spread").result() == run(tmp_path / "alone", *OPTIONS).result()
