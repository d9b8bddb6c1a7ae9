"""Finds a cluster as `--connect` and `--key` do."""
import fcntl
import json
import os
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
    try:
        cluster = json.loads((Path(name) / "cluster.json").read_text())
    except OSError:
        raise Gone(f"{name}: no run is going on there") from None
    if key is None or "secured_endpoint" not in cluster:
        return Address(cluster["endpoint"])
    return Address(cluster["secured_endpoint"].replace("0.0.0.0", "127.0.0.1"), key)


def _read_key(file: Path) -> Key:
    fields = json.loads(file.read_bytes())
    return Key(fields["public"], fields["secret"], fields["cluster"])


def _newest() -> str:
    folder = Path(os.environ.get("THRONG_RUNTIME_DIR", f"/tmp/throng-{os.getuid()}"))
    # Another user could have created a folder of that name.
    is_own = folder.is_dir() and folder.lstat().st_uid == os.geteuid()
    for file in sorted(folder.glob("*.cluster") if is_own else [], reverse=True):
        try:
            with file.open() as announcement:
                try:
                    fcntl.flock(announcement, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:  # A running cluster holds the lock.
                    return announcement.read()
        except FileNotFoundError:
            continue
    raise Gone("no cluster of yours is running; start one with `throng run`")
