import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from harness import ROOT, Cluster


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

    def start_one(*args, **options):
        clusters.append(Cluster(tmp_path / f"run{len(clusters)}", *args, **options))
        return clusters[-1]

    yield start_one
    for cluster in clusters:
        cluster.launcher.kill()
        cluster.launcher.communicate()


@pytest.fixture(scope="session")
def schemas(tmp_path_factory):
    """The message classes by name, made from the schemas as any other program would."""
    out = tmp_path_factory.mktemp("schemas")
    files = sorted((ROOT / "proto").glob("*.proto"))
    subprocess.run(["protoc", "-I", ROOT, "--python_out", out, *files], check=True)
    sys.path.insert(0, os.fspath(out))
    classes = {}
    for file in files:
        module = __import__(f"proto.{file.stem}_pb2", fromlist=["DESCRIPTOR"])
        for name in module.DESCRIPTOR.message_types_by_name:
            classes[name] = getattr(module, name)
    return classes
