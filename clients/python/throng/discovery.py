"""Finds a cluster as `--connect` and `--key` do."""
import fcntl
import json
import os
import stat
import struct
import time
from dataclasses import dataclass
from pathlib import Path

from .errors import Gone

Location = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Key:
    public: str
    secret: str
    server: str


@dataclass(frozen=True)
class Address:
    endpoint: str
    key: Key | None = None


def find(where: Location, key_file: Location) -> Address:
    name = os.fspath(where or "")
    if name.startswith("tcp://"):
        key_file = key_file or os.environ.get("THRONG_KEY")
    key = _read_key(Path(key_file)) if key_file else None
    if "://" in name:
        return Address(name, key)
    if not name:
        return Address(_newest())
    cluster = _read_cluster(Path(name))
    if key is None or "secured_endpoint" not in cluster:
        return Address(cluster["endpoint"])
    return Address(cluster["secured_endpoint"].replace("0.0.0.0", "127.0.0.1"), key)


def _read_cluster(directory: Path) -> dict[str, str]:
    """A run that is being restored has only its address, and waits for its services there."""
    # A copy of a run has these files too, and a kill leaves them behind.
    while _is_locked(directory) or _is_locked_from_afar(directory):
        for name in "cluster.json", "cluster-address.json":
            try:
                cluster: dict[str, str] = json.loads((directory / name).read_text())
                return cluster
            except FileNotFoundError:
                continue
            except OSError as error:
                raise Gone(f"{directory / name}: {error.strerror}") from error
        time.sleep(0.05)
    raise Gone(f"{directory}: no run is going on there")


def _is_locked_from_afar(directory: Path) -> bool:
    """A run also locks one byte of run.bin, which a shared file system shows to other machines."""
    layout = "hhqqi4x"  # struct flock
    try:
        byte = directory.stat().st_ino % (2**63 - 1)
        with (directory / "run.bin").open("rb") as spec:
            found = fcntl.fcntl(spec, fcntl.F_OFD_GETLK,
                                struct.pack(layout, fcntl.F_WRLCK, os.SEEK_SET, byte, 1, 0))
    except OSError:
        return False
    return bool(struct.unpack(layout, found)[0] != fcntl.F_UNLCK)


def _is_locked(directory: Path) -> bool:
    """A run holds this lock from before its controller starts until it has ended."""
    try:
        descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    finally:
        os.close(descriptor)
    return False


def _read_key(file: Path) -> Key:
    fields = json.loads(file.read_bytes())
    return Key(fields["public"], fields["secret"], fields["cluster"])


def _is_private(folder: Path) -> bool:
    """Otherwise another user could have announced a cluster of their own there."""
    try:
        status = folder.lstat()
    except OSError:
        return False
    return (stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid()
            and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def _newest() -> str:
    folder = Path(os.environ.get("THRONG_RUNTIME_DIR", f"/tmp/throng-{os.getuid()}"))
    for file in sorted(folder.glob("*.cluster") if _is_private(folder) else [], reverse=True):
        try:
            with file.open() as announcement:
                try:
                    fcntl.flock(announcement, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:  # A running cluster holds the lock.
                    return announcement.read()
        except FileNotFoundError:
            continue
    raise Gone("no cluster of yours is running; start one with `throng run`")
