"""Whatever dies, hangs or is damaged, the run ends with the same bits."""
import json
import os
import re
import resource
import signal
import subprocess

import pytest

from harness import PROCESSES, SMALL_TOWN, THRONG, Run, call, children_of, run, throng, wait_for
from peer import Peer

OPTIONS = (*SMALL_TOWN, "--people", 150, "--duration", "90s", "--record", 1, "--trace")
PLAY = ("create group G of 3 at the school", "step 300", "checkpoint", "step 52",
        "group G: go to the bakery", "step 100", "checkpoint", "step 31", "close 'High Street'")


def finish(cluster):
    cluster.say("resume")
    assert cluster.wait() == 0
    return cluster.result()


@pytest.fixture
def played(start):
    def play(*more):
        cluster = start(*OPTIONS, *more)
        cluster.say(*(sentence.replace("'", '"') for sentence in PLAY))
        return cluster

    return play


@pytest.fixture
def unbroken(played, request):
    """Worked out once for the whole file."""
    if not hasattr(request.module, "UNBROKEN"):
        request.module.UNBROKEN = finish(played())
    return request.module.UNBROKEN


def cut_off(cluster):
    cluster.launcher.kill()
    cluster.launcher.communicate()
    return cluster.out


def posts_in(cluster):
    return [line for line in cluster.trace() if line["kind"] == "post"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
@pytest.mark.parametrize("victim", PROCESSES)
def test_a_run_outlives_any_process(played, unbroken, victim, how):
    cluster = played("--patience", "3s")
    cluster.replace(victim, how)
    status = cluster.say("status")
    assert (status["tick"], status["paused"]) == (483, True)
    assert finish(cluster) == unbroken
    assert "the run is restored, paused at tick 483" in cluster.launcher.stderr.read()
    assert sum(post["type"].endswith("Sentence") for post in posts_in(cluster)) == 3


def test_a_run_outlives_a_rank_and_a_city_worker(played, unbroken):
    cluster = played("--ranks", 2, "--city-workers", 2)
    wait_for(lambda: "city-2" in cluster.pids)
    cluster.replace("city-2")
    mpirun = next(pid for pid in children_of(cluster.launcher.pid) if children_of(pid))
    cluster.replace(next(pid for pid in children_of(mpirun) if pid != cluster.pids["world"]))
    assert finish(cluster) == unbroken
    assert len(cluster.summary()["people_by_rank"]) == 2


def test_a_running_clock_runs_on_from_where_it_was(start):
    cluster = start(*SMALL_TOWN)
    cluster.say("step 400", "speed 2", "resume")
    cluster.replace("world")
    assert cluster.say("status")["tick"] >= 400
    wait_for(lambda: cluster.say("status")["tick"] > 410)


def test_a_console_carries_on_and_its_step_counts_once(start):
    cluster = start(*SMALL_TOWN, "--people", 300)
    command = [THRONG, "console", "--connect", cluster.out, "--json", "-c", "step 6000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as console:
        wait_for(lambda: cluster.say("status")["tick"] > 0)
        cluster.replace("controller")
        assert json.loads(console.stdout.read())["tick"] == 6000
    assert cluster.say("status")["tick"] == 6000


def test_a_request_with_a_known_key_takes_effect_once(start, schemas):
    cluster = start(*SMALL_TOWN, "--people", 0)

    def say_all():
        peer = Peer(cluster.endpoint, schemas)
        ticks = [peer.ask("Sentence", {"key": text}, text=text).tick for text in (
            "create group G of 2 at the park", "step 10", "add 1 person to group G", "step 15")]
        order = {"who": {"group": "H"}, "create": {"people": 4, "place": "park"}}
        return ticks[::2], peer.ask("Order", {"key": "order"}, **order).tick

    assert say_all() == say_all() == ([0, 10], 25)
    cluster.say("step 10")
    cluster.replace("controller")
    assert say_all() == ([0, 10], 25)
    status = cluster.say("step 10", "status")
    assert (status["tick"], status["people"]) == (45, 7)


def test_a_crash_that_repeats_ends_with_a_report(played, unbroken):
    cluster = played()
    for _ in range(4):
        cluster.replace("city", signal.SIGABRT)
    os.kill(cluster.pids["city"], signal.SIGABRT)
    assert cluster.wait() == 1
    report = cluster.launcher.stderr.read().splitlines()[-1]
    assert "city was ended by SIGABRT" in report and "5 times" in report and "tick 483" in report
    throng("resume", cluster.out, "--speed", "max")
    assert cluster.result() == unbroken


def test_after_a_power_cut_a_paused_run_is_paused(played, unbroken, start):
    resumed = start(resume=cut_off(played()))
    status = resumed.say("status")
    assert (status["tick"], status["paused"]) == (483, True)
    assert finish(resumed) == unbroken


def flip(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("damage, told", [
    (lambda out: flip(out / "checkpoint.bin", 500), "from the checkpoint of tick 300"),
    (lambda out: [os.truncate(file, 40) for file in out.glob("checkpoint*")], "from its start"),
    (lambda out: os.truncate(out / "recording.bin", 100), "counts on more of recording.bin"),
    (lambda out: (out / "journal.bin").open("ab").write(b"\x30\0\0\0torn"), "last 8 bytes"),
    (lambda out: (out / "journal.bin").open("ab").write(bytes(4096)), "last 4096 bytes"),
    (lambda out: flip(out / "run.city", 500), "compiling the city again"),
], ids=["checkpoint", "both checkpoints", "recording", "torn journal", "zeroed journal", "city"])
def test_damage_falls_back_to_the_last_good_state(played, unbroken, damage, told):
    out = cut_off(played())
    damage(out)
    done = call("resume", out, "--speed", "max", "--threads", 3)
    assert done.returncode == 0 and told in done.stderr
    assert bool(list(out.glob("*.damaged"))) == ("is kept as" in done.stderr)
    assert Run(out).result() == unbroken


@pytest.mark.parametrize("damage, span", [
    (os.remove, "from tick 0 on"), (lambda file: flip(file, 60), "from tick 0 to tick 0"),
], ids=["gone", "bad"])
def test_lost_commands_are_never_passed_over_in_silence(played, damage, span):
    out = cut_off(played())
    damage(out / "journal.bin")
    told = call("resume", out, "--speed", "max").stderr
    assert f"{span} are LOST" in told and "those before tick 452" in told


def test_another_run_s_checkpoint_or_city_is_not_taken(tmp_path):
    (tmp_path / "map.osm").write_text(throng("town", 3))
    options = (tmp_path / "map.osm", "--people", 9, "--duration", "3s", "--checkpoint-every", "2s",
               "--record", 1)
    ours, theirs = run(tmp_path / "ours", *options), run(tmp_path / "theirs", *options, "--seed", 2)
    result = ours.result()
    (theirs.out / "checkpoint.bin").replace(ours.out / "checkpoint.bin")
    assert "is of another run" in call("resume", ours.out).stderr and ours.result() == result

    (ours.out / "run.city").unlink()
    (tmp_path / "map.osm").write_text(throng("town", 4))
    done = call("resume", ours.out)
    assert done.returncode == 2 and "no longer gives the city" in done.stderr


def test_a_longer_duration_goes_on_from_the_last_checkpoint(start, tmp_path):
    options = (*SMALL_TOWN, "--people", 30, "--record", 1)
    short = run(tmp_path / "short", *options, "--duration", "7.3s")
    # The run's end is then known only from its checkpoint.
    (short.out / "journal.bin").write_bytes(b"")
    cluster = start("--duration", "20s", "--paused", resume=short.out)
    assert cluster.say("status")["tick"] == 73
    assert finish(cluster) == run(tmp_path / "long", *options, "--duration", "20s").result()
    told = cluster.launcher.stderr.read()
    assert "those before tick 73" in told and not list(short.out.glob("*.damaged"))


def test_a_file_of_a_newer_version_is_refused_and_nothing_is_changed(tmp_path):
    out = run(tmp_path / "run", *SMALL_TOWN, "--duration", "3s", "--checkpoint-every", "2s",
              "--record", 1).out
    binary = [*out.glob("*.bin"), out / "run.city"]
    assert len(binary) == 9
    for file in binary:
        whole = file.read_bytes()
        file.write_bytes(re.sub(rb"\d+\n", b"12\n", whole, count=1))
        before = {other: other.read_bytes() for other in out.iterdir()}
        done = call("resume", out, "--duration", "5s")
        assert done.returncode == 2 and f"{file.name}: was written by a newer" in done.stderr
        assert {other: other.read_bytes() for other in out.iterdir()} == before
        file.write_bytes(whole)


def test_a_power_cut_before_the_first_checkpoint_needs_only_the_journal(start):
    cluster = start(*SMALL_TOWN, "--people", 0)
    cluster.say("create group G of 2 at the park", "step 20")
    out = cut_off(cluster)
    for name in "fingerprints.bin", "events.bin":
        (out / name).write_bytes(bytes(100))
    status = start(resume=out).say("status")
    assert (status["tick"], status["people"]) == (20, 2)


def test_a_launcher_that_fails_leaves_the_run_s_files(start):
    cluster = start(*SMALL_TOWN)
    flip(cluster.out / "run.bin", 30)
    cluster.kill("rbbs")
    assert cluster.wait() == 2 and (cluster.out / "journal.bin").exists()


def test_a_full_disk_stops_the_run_cleanly(tmp_path):
    options = (*SMALL_TOWN, "--people", 1500, "--duration", "60s", "--record", 10,
               "--checkpoint-every", "5s")
    full = call("run", *options, "--speed", "max", "--out", tmp_path / "full",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000,) * 2))
    assert full.returncode == 1 and full.stderr.count("\n") == 1
    assert "recording.bin: cannot write" in full.stderr and "throng resume" in full.stderr
    throng("resume", tmp_path / "full")
    assert Run(tmp_path / "full").result() == run(tmp_path / "whole", *options).result()


def test_a_branch_shares_the_past_and_leaves_the_run_alone(played, unbroken, start, tmp_path):
    trunk = played()
    trunk.say("step 200", "speed 0.001", "step 217")
    assert trunk.wait() == 0
    before = {file.name: file.read_bytes() for file in trunk.out.iterdir()}
    throng("resume", trunk.out, "--out", tmp_path / "same", "--at", "08:01")
    assert Run(tmp_path / "same").result() == unbroken

    what_if = start("--at", "35s", "--paused", resume=trunk.out, out=tmp_path / "what-if")
    assert what_if.say("group G: go to the museum")["tick"] == 350
    finish(what_if)
    assert "closed" not in [event["type"] for event in what_if.events()]
    parted = next(ours for ours, theirs in zip(what_if.tracks(), trunk.tracks()) if ours != theirs)
    assert 35 < float(parted["time"]) < 38
    assert {file.name: file.read_bytes() for file in trunk.out.iterdir()} == before
    assert "add --out" in call("resume", trunk.out, "--at", "1s").stderr
    assert "only 90 s" in call("resume", trunk.out, "--at", "1h", "--out", tmp_path / "x").stderr


def test_replay_names_the_first_tick_and_part_that_differ(played, tmp_path):
    cluster = played()
    cluster.replace("world")
    finish(cluster)
    assert "identical through all 900 ticks" in throng("replay", cluster.out, "--ranks", 2)

    other = run(tmp_path / "other", *OPTIONS)
    (other.out / "journal.bin").write_bytes(b"")
    assert "identical" in throng("replay", other.out)
    (cluster.out / "journal.bin").write_bytes(b"")
    done = call("replay", cluster.out)
    assert done.returncode == 1
    assert "first differs at tick 0 (0 s) in RBBS: its posts" in done.stderr

    reseeded = run(tmp_path / "reseeded", *OPTIONS, "--seed", 2)
    (other.out / "run.bin").write_bytes((reseeded.out / "run.bin").read_bytes())
    assert "CROWD: where people are" in call("replay", other.out).stderr


def test_a_service_that_is_there_before_the_run_opens_is_saved_at_once(start, schemas):
    cluster = start(*SMALL_TOWN)
    cluster.kill("controller")
    service = Peer(cluster.endpoint, schemas)
    service.ask("Register", service="EARLY", keeps_time=True)
    while (asked := service.receive()).type.endswith("Grant"):
        service.send_message("GrantDone", {"reply_to": asked.id})
    assert asked.type == "throng.proto.Save"


def test_another_s_service_is_in_the_checkpoint_and_is_waited_for(start, schemas):
    cluster = start(*SMALL_TOWN, "--people", 5)
    cluster.say("step 20")
    service = Peer(cluster.endpoint, schemas)
    service.ask("Register", service="TALLY", keeps_time=True)
    save = service.receive()
    service.send_message("Snapshot", {"reply_to": save.id}, state=b"kept")
    wait_for((cluster.out / "checkpoint.bin").exists)
    controller = cluster.pids["controller"]
    cluster.kill("controller")

    service = Peer(cluster.endpoint, schemas)
    welcome = service.ask("Join", service="TALLY")
    assert (welcome.tick, welcome.saved.state) == (20, b"kept")
    assert cluster.pids["controller"] == controller
    service.ask("Register", service="TALLY", keeps_time=True)
    assert cluster.say("status")["tick"] == 20
