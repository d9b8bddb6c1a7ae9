"""A file that was changed, and given the right checksums, is refused by name or else runs."""
import ctypes
import ctypes.util
import math
import random
import shutil
import struct

import pytest

from harness import ROOT, Run, call, run, throng

SAMPLES = ROOT / "tests/fuzz/samples"
GO_ON = "--duration", "50s", "--speed", "max", "--report", "false"
XXHASH, ZSTD = (ctypes.CDLL(ctypes.util.find_library(name)) for name in ("xxhash", "zstd"))
XXHASH.XXH3_64bits.restype = ctypes.c_uint64
ZSTD.ZSTD_compress.restype = ZSTD.ZSTD_decompress.restype = ctypes.c_size_t


def through(function, data, *level):
    out = ctypes.create_string_buffer(1 << 24)
    size = function(out, ctypes.c_size_t(len(out)), data, ctypes.c_size_t(len(data)), *level)
    assert size < len(out)
    return out[:size]


def inside_zstd(change):
    return lambda data: through(ZSTD.ZSTD_compress, change(through(ZSTD.ZSTD_decompress, data)), 1)


def forge(file, change):
    """Replaces each record, and gives it the right length and checksum."""
    line, _, rest = file.read_bytes().partition(b"\n")
    forged = line + b"\n"
    while rest:
        end = 12 + struct.unpack_from("<I", rest)[0]
        record, rest = change(rest[12:end]), rest[end:]
        checksum = XXHASH.XXH3_64bits(record, ctypes.c_size_t(len(record)))
        forged += struct.pack("<IQ", len(record), checksum) + record
    file.write_bytes(forged)


def forge_message(file, message_class, edit):
    def change(record):
        message = message_class.FromString(record)
        edit(message)
        return message.SerializeToString()
    forge(file, change)


def forge_state(file, schemas, service, change):
    def edit(checkpoint):
        snapshot, = (each for each in checkpoint.snapshots if each.service == service)
        snapshot.state = inside_zstd(change)(snapshot.state)
    forge_message(file, schemas["Checkpoint"], edit)


def overlong_first_list(state):
    return b"\xff" * 8 + state[8:]


def mangling(seed):
    def change(data):
        generator, mangled = random.Random(seed), bytearray(data)
        for _ in range(3):
            mangled[generator.randrange(len(data))] = generator.randrange(256)
        return bytes(mangled)
    return change


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """A run with checkpoints at 30 s and 40 s, and its hash if it goes on undisturbed."""
    folder = tmp_path_factory.mktemp("originals")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("DISPLAY", raising=False)
        patch.setenv("THRONG_RUNTIME_DIR", str(folder / "sockets"))
        run(folder / "run", SAMPLES / "streets.toml", "--duration", "40s", "--threads", 1,
            "--checkpoint-every", "30s", "--report", "false")
        throng("resume", folder / "run", *GO_ON, "--out", folder / "whole")
    return folder / "run", Run(folder / "whole").summary()["state_hash"]


@pytest.fixture
def stored(originals, tmp_path):
    return shutil.copytree(originals[0], tmp_path / "run")


def assert_recovered(stored, originals, refused, *options):
    forged = [(stored / name).read_bytes() for name in refused]
    done = call("resume", stored, *GO_ON, *options)
    assert done.returncode == 0 and "SIG" not in done.stderr, done.stderr
    assert Run(stored).summary()["state_hash"] == originals[1]
    for name, content in zip(refused, forged):
        assert f"{stored / name}: " in done.stderr
        assert (stored / f"{name}.damaged").read_bytes() == content
    return done.stderr


@pytest.mark.parametrize("service, ranks", [
    ("CITY", 1), ("CROWD", 1), ("SMART OBJECT", 1), ("RBBS", 1), ("CROWD", 2)])
def test_a_state_that_cannot_be_loaded_gives_way_to_the_checkpoint_before(
        stored, originals, schemas, service, ranks):
    forge_state(stored / "checkpoint.bin", schemas, service, overlong_first_list)
    told = assert_recovered(stored, originals, ["checkpoint.bin"], "--ranks", ranks)
    assert "goes back to the checkpoint before" in told
    assert not (stored / "checkpoint-before.bin.damaged").exists()


@pytest.mark.parametrize("ranks", [1, 2])
def test_so_does_one_that_fails_only_when_it_is_stepped(stored, originals, schemas, ranks):
    def add_a_route_with_a_lift_beyond_its_end(checkpoint):
        routes = schemas["Routes"]()
        routes.routes.add().links.append(7)
        checkpoint.mail.add(type="throng.proto.Routes", payload=routes.SerializeToString(),
                            sender="CITY", reply_to="CROWD")
    forge_message(stored / "checkpoint.bin", schemas["Checkpoint"],
                  add_a_route_with_a_lift_beyond_its_end)
    assert_recovered(stored, originals, ["checkpoint.bin"], "--ranks", ranks)


def test_with_both_checkpoints_forged_the_run_is_made_again(stored, originals, schemas):
    forge_message(stored / "checkpoint.bin", schemas["Checkpoint"],
                  lambda checkpoint: checkpoint.snapshots.pop())
    forge_state(stored / "checkpoint-before.bin", schemas, "CROWD",
                lambda state: state.replace(b"speed_factor:", b"speed_fuctor:"))
    told = assert_recovered(stored, originals, ["checkpoint.bin", "checkpoint-before.bin"])
    assert "is made again from its start" in told


@pytest.mark.parametrize("seed", range(4))
def test_a_mangled_checkpoint_crashes_nothing(stored, schemas, seed):
    forge_state(stored / "checkpoint.bin", schemas, "CROWD", mangling(seed))
    done = call("resume", stored, *GO_ON)
    assert done.returncode == 0 and "SIG" not in done.stderr, done.stderr


@pytest.mark.parametrize("seed", range(4))
def test_a_mangled_city_is_refused_by_name_or_runs(stored, tmp_path, seed):
    city = (stored / "run.city").rename(tmp_path / "mangled.city")
    forge(city, inside_zstd(mangling(seed)))
    done = call("run", city, "--people", 10, "--cars", 3, *GO_ON, "--out", tmp_path / "new")
    assert done.returncode == 0 or (done.returncode == 2 and f"{city}: " in done.stderr)
    assert "SIG" not in done.stderr


def test_a_run_whose_city_and_journal_agree_on_a_forgery(stored, schemas):
    def vouch(entry):
        record = (stored / "run.city").read_bytes().partition(b"\n")[2][12:]
        if entry.HasField("city_hash"):
            entry.city_hash = XXHASH.XXH3_64bits(record, ctypes.c_size_t(len(record)))
    forge(stored / "run.city", inside_zstd(lambda city: b"\xff" * 200 + city[200:]))
    forge_message(stored / "journal.bin", schemas["JournalEntry"], vouch)
    done = call("resume", stored, *GO_ON)
    assert done.returncode == 2 and f"{stored / 'run.city'}: " in done.stderr
    assert not list(stored.glob("*.damaged"))


def empty_groups(spec):
    spec.crowds[0].group_sizes.append(0)


def unreadable_kinds(spec):
    spec.object_files[0].bytes = b"["


@pytest.mark.parametrize("edit", [empty_groups, unreadable_kinds])
def test_a_forged_spec_is_named_and_no_checkpoint_is_blamed(stored, schemas, edit):
    forge_message(stored / "run.bin", schemas["RunSpec"], edit)
    done = call("resume", stored, *GO_ON)
    assert done.returncode == 2 and f"{stored / 'run.bin'}: " in done.stderr
    assert not list(stored.glob("*.damaged"))


def test_an_impossible_entry_in_the_journal_counts_as_damage(stored, originals, schemas):
    def stop_the_clock(entry):
        if entry.HasField("city_hash"):
            entry.pace.speed = math.nan
    forge_message(stored / "journal.bin", schemas["JournalEntry"], stop_the_clock)
    assert_recovered(stored, originals, ["journal.bin"])
