"""One run, one result."""
import pytest

from harness import SMALL_TOWN, run, throng
from pinned import EXAMPLES, has_pinned_geos, hashes_of, is_large, read_pins, record_option

ORDERS = {3: "create group G of 3 at the school", 12: "group G: go to the bakery"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_gives_its_pinned_result_across_a_checkpoint_and_on_two_ranks(
        name, start, tmp_path, monkeypatch):
    example = EXAMPLES[name]
    if is_large(example):
        monkeypatch.setenv("THRONG_VALIDATE", "0")
    record = record_option(example)
    whole = run(tmp_path / "whole", example, "--threads", 1, *record)
    if has_pinned_geos():
        assert hashes_of(whole) == read_pins()[name], "if this is meant, run pinned.py --update"
    assert whole.summary()["trips_arrived"] >= 5 * whole.summary()["trips_failed"]
    assert {"arrived", "fired"} & {event["type"] for event in whole.events()}

    broken = start(example, "--threads", 3, *record)
    broken.say(f"step {whole.summary()['ticks'] * 2 // 3 + 2}", "checkpoint", "step 55")
    broken.stop()
    throng("resume", broken.out, "--threads", 2)
    assert broken.result() == whole.result()

    shared = run(tmp_path / "shared", example, "--ranks", 2, *record)
    assert len(shared.summary()["people_by_rank"]) == 2
    assert shared.result() == whole.result()


def play(cluster, stride):
    tick = 0
    for until in *ORDERS, 40:
        while tick < until:
            tick = cluster.say(f"step {min(stride, until - tick)}")["tick"]
        cluster.say(ORDERS.get(until, "status"))


def test_single_steps_questions_and_recording_change_nothing(start):
    in_strides, singly = start(*SMALL_TOWN), start(*SMALL_TOWN, "--record", 10, "--trace")
    play(in_strides, 100)
    play(singly, 1)
    singly.say("where is group G", "checkpoint")
    for cluster in in_strides, singly:
        cluster.say("step 600")
        cluster.stop()
    assert singly.summary() == in_strides.summary()
    assert singly.events() == in_strides.events()


@pytest.mark.parametrize("first", ["status", "checkpoint"])
def test_the_journal_carries_orders_over_a_kill(start, first):
    options = (*SMALL_TOWN, "--duration", "4m", "--record", 0.5)
    whole, killed = start(*options), start(*options)
    for cluster in whole, killed:
        cluster.say(first)
        play(cluster, 100)
    whole.say("resume")
    assert whole.wait() == 0
    killed.launcher.kill()
    killed.launcher.communicate()
    throng("resume", killed.out, "--speed", "max")
    assert killed.result() == whole.result()
    assert {"type": "arrived", "who": "G"}.items() <= next(
        event for event in killed.events() if event["who"] == "G").items()


def test_many_people_on_any_threads_and_another_seed(tmp_path):
    def state_hash(name, *options):
        done = run(tmp_path / name, "--town", 6, "--people", 12000, "--duration", "15s", *options)
        return done.summary()["state_hash"]

    first = state_hash("one", "--threads", 1)
    assert state_hash("four", "--threads", 4, "--checkpoint-every", "4.3s") == first
    assert (tmp_path / "four/checkpoint.bin").exists()
    assert state_hash("other", "--seed", 2) != first
