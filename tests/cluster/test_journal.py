"""What was acknowledged is kept, or else every command that reads the run says what is lost."""
import os
import shutil
import struct

import pytest

from harness import NO_TRAFFIC, ROOT, SMALL_TOWN, Run, call, throng, wait_for
from peer import Peer

OPTIONS = (*SMALL_TOWN, *NO_TRAFFIC, "--people", 0, "--threads", 1, "--record", 1)
GROUPS = "first", "second", "third"


def record_with(path, text):
    """The offsets at which the record with that text begins and ends."""
    data = path.read_bytes()
    begin = data.index(b"\n") + 1
    while True:
        end = begin + 12 + struct.unpack_from("<I", data, begin)[0]
        if text.encode() in data[begin:end]:
            return begin, end
        begin = end


def flip(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 0x40
    path.write_bytes(data)


def groups_in(out):
    return {row["group"] for row in Run(out).tracks()}


@pytest.fixture
def cluster(start):
    """A group is created at each of the ticks 10, 20 and 30."""
    started = start(*OPTIONS, "--duration", "6s")
    for group in GROUPS:
        started.say("step 10", f"create group {group} of 1 at the park")
    return started


@pytest.fixture
def killed(cluster):
    cluster.launcher.kill()
    cluster.launcher.communicate()
    return cluster.out


def test_a_flipped_length_loses_no_order(killed):
    journal = killed / "journal.bin"
    begin, _ = record_with(journal, "group second")
    flip(journal, begin + 2)
    done = call("resume", killed, "--speed", "max")
    assert done.returncode == 0 and groups_in(killed) == set(GROUPS)
    assert f"is damaged at byte {begin}" in done.stderr and "torn" not in done.stderr


def test_a_cut_at_a_record_s_boundary_is_a_loss(killed):
    os.truncate(killed / "journal.bin", record_with(killed / "journal.bin", "group third")[0])
    told = call("resume", killed, "--speed", "max").stderr
    assert told.count("LOST") == 1 and "1 entry, with 1 order" in told
    assert "create group second" in told and groups_in(killed) == {"first", "second"}


def test_every_reader_finds_the_same_loss_and_the_orders_beyond_it(cluster, tmp_path):
    cluster.say("resume")
    assert cluster.wait() == 0
    out = cluster.out
    flip(out / "journal.bin", record_with(out / "journal.bin", "group second")[1] - 1)
    loss = "from tick 10 to tick 20 are LOST: 1 entry, with 1 order"
    branch = tmp_path / "branch"
    for command in (("export", out, "--format", "events"), ("report", out), ("replay", out),
                    ("resume", out, "--at", "4s", "--out", branch), ("resume", out)):
        assert loss in call(*command).stderr, command
    assert groups_in(branch) == {"first", "third"}

    assert "LOST" not in call("resume", out).stderr and loss in call("replay", out).stderr
    for mended in out, branch:
        report = (mended / "report.html").read_text()
        assert loss in report and "create group third" in report


def test_a_flipped_length_in_a_journal_of_0_1_loses_no_order(tmp_path):
    out = shutil.copytree(ROOT / "tests/stored/0.1/run", tmp_path / "run")
    flip(out / "journal.bin", record_with(out / "journal.bin", "create group G")[0] + 3)
    assert "all of its entries are recovered" in call("report", out).stderr
    assert "group G: go to the bakery" in (out / "report.html").read_text()


def test_a_flipped_length_does_not_shorten_an_export_in_silence(killed):
    flip(killed / "recording.bin", record_with(killed / "recording.bin", "first")[0] + 3)
    done = call("export", killed, "--format", "csv")
    assert done.returncode == 2 and "recording.bin: is damaged" in done.stderr


def replace_by_a_copy(path):
    moved = path.rename(path.with_name("moved"))
    (shutil.copytree if moved.is_dir() else shutil.copy)(moved, path)


@pytest.mark.parametrize("lose", [
    shutil.rmtree, replace_by_a_copy, lambda out: (out / "journal.bin").unlink(),
    lambda out: replace_by_a_copy(out / "journal.bin"),
    lambda out: os.truncate(out / "journal.bin", 20),
], ids=["directory deleted", "directory replaced", "journal deleted", "journal replaced", "cut"])
def test_no_order_is_acknowledged_that_could_not_be_kept(start, schemas, lose):
    cluster = start(*OPTIONS)
    peer = Peer(cluster.endpoint, schemas)
    lose(cluster.out)
    peer.send_message("Sentence", {"id": 1}, text="create group G of 1 at the park")
    wait_for(lambda: cluster.launcher.poll() is not None or peer.socket.poll(0))
    assert not peer.socket.poll(0) and cluster.wait() == 1
    assert "has been deleted or replaced" in cluster.launcher.stderr.read()


def test_a_run_whose_directory_was_taken_over_ends_and_leaves_the_new_run_alone(start):
    old = start(*OPTIONS)
    shutil.rmtree(old.out)
    new = start(*OPTIONS, out=old.out)
    assert old.wait() == 1
    assert new.say("step 5")["tick"] == 5
    new.stop()
    assert "identical" in throng("replay", new.out)
