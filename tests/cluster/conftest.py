import os
import shutil
import tempfile

import pytest

from desktop import Desktop
from harness import Cluster
from peer import compile_schemas
from studio import SIZE, Studio


@pytest.fixture(autouse=True)
def private_runtime_directory(monkeypatch):
    """So that a test neither finds nor disturbs the user's own clusters."""
    directory = tempfile.mkdtemp(prefix="throng-")
    monkeypatch.setenv("THRONG_RUNTIME_DIR", directory)
    yield directory
    shutil.rmtree(directory)


@pytest.fixture(autouse=True)
def no_display(monkeypatch, tmp_path):
    """So that no test opens a window on the user's screen, or fills their cache."""
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", os.fspath(tmp_path / "cache"))


@pytest.fixture
def start(tmp_path):
    """Starts paused clusters, and ends those that are left."""
    clusters = []

    def start_one(*args, out=None, **options):
        out = out or options.get("resume") or tmp_path / f"run{len(clusters)}"
        clusters.append(Cluster(out, *args, **options))
        return clusters[-1]

    yield start_one
    for cluster in clusters:
        cluster.launcher.kill()
        cluster.launcher.communicate()


@pytest.fixture
def open_studio(tmp_path, private_runtime_directory, no_display):
    """Opens the studio on the folder `work`, after writing those files into that."""
    desktop = Desktop(*SIZE)
    folder = tmp_path / "work"
    folder.mkdir()

    def open_one(files={}, **view):
        for path, text in files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(text.encode())
        return Studio(desktop, folder, **view)

    yield open_one
    desktop.close()


@pytest.fixture(scope="session")
def schemas(tmp_path_factory):
    return compile_schemas(tmp_path_factory.mktemp("schemas"))
