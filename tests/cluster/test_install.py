"""The packages, unpacked far from the checkout."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import PATIENCE_S, ROOT, THRONG, run

BUILD = Path(THRONG).parent
pytestmark = pytest.mark.skipif(
    re.search(r"THRONG_SANITIZE\S*=\w", (BUILD / "CMakeCache.txt").read_text()) is not None,
    reason="a sanitiser's build is not packaged")


def shell(*command, status=0, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8",
                          timeout=PATIENCE_S, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return {path.name.split("_")[0]: path for path in folder.glob("*.deb")}


@pytest.fixture
def install(packages, tmp_path, monkeypatch):
    """Unpacks those packages, and returns the prefix."""
    prefix = tmp_path / "a root/usr"
    monkeypatch.setenv("PATH", f"{prefix / 'bin'}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)

    def unpack(*names):
        for name in names:
            shell("dpkg-deb", "--extract", packages[name], prefix.parent)
        return prefix

    return unpack


def test_a_server_runs_and_reports_without_opengl(packages, install, tmp_path):
    assert set(packages) == {"throng", "throng-viewer", "throng-dev"}
    prefix = install("throng")
    needs = shell("dpkg-deb", "--field", packages["throng"], "Depends")
    assert "libzmq" in needs and "libgl1" not in needs and "openscenegraph" not in needs
    assert "libGL" not in shell("ldd", *(prefix / "libexec/throng").glob("throng*"))

    examples = prefix / "share/throng/examples"
    options = "--speed", "max", "--duration", "20s"
    shell("throng", "run", examples / "supply-chain.toml", *options, "--ranks", 2, "--out", "run")
    built = run(tmp_path / "built", ROOT / "examples/supply-chain.toml", *options)
    assert built.summary()["state_hash"] in (tmp_path / "run/report.html").read_text()
    assert "throng-viewer" in shell("throng", "view", "run", status=1)
    assert "throng-viewer" in shell("throng", "check", examples / "modelled-block.obj", status=1)

    shell("throng", "check", prefix / "share/throng/stock/objects/bench.toml")
    shell("protoc", "-I.", f"--python_out={tmp_path}", "proto/cluster.proto",
          cwd=prefix / "share/throng")


def test_the_viewer_draws_and_nothing_knows_of_the_checkout(install, tmp_path):
    prefix = install("throng", "throng-viewer", "throng-dev")
    shell("throng", "run", prefix / "share/throng/examples/modelled-block.toml", "--speed", "max",
          "--duration", "2s", "--record", 1, "--out", "run")
    shell("throng", "view", "run", "--screenshot", "view.png")
    assert (tmp_path / "view.png").stat().st_size > 10_000
    assert not [path for path in prefix.rglob("*")
                if path.is_file() and os.fsencode(f"{ROOT}/") in path.read_bytes()]


def test_the_man_page_has_every_command(install):
    page = shell("man", "--warnings", "-l", install("throng") / "share/man/man1/throng.1.gz")
    assert "warning" not in page
    for words in "throng serve world", "--checkpoint-every TIME", "--screenshot", "EXIT STATUS":
        assert words in page


@pytest.mark.parametrize("line, choices", [
    ("co", ["console", "compare"]), ("run --see", ["--seed", "--seeds"]), ("serve w", ["world"]),
    ("serve city --w", ["--worker"]), ("run --buses ", ["true", "false"]), ("run town", []),
    ("export run --format p", ["pedpy"])])
def test_completion(install, line, choices):
    script = install("throng") / "share/bash-completion/completions/throng"
    offered = shell("bash", "-c", """source "$0"; COMP_WORDS=(throng "$@"); COMP_CWORD=$#
                    _throng throng; echo "${COMPREPLY[*]}" """, script, *line.split(" "))
    assert offered.split() == choices


def test_agentlib_serves_another_project(install, tmp_path):
    prefix = install("throng", "throng-dev")
    project = prefix / "share/throng/examples/embedding"
    shell("cmake", "-S", project, "-B", "circle", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", "circle")
    shell("throng", "run", project / "square.toml", "--speed", "max", "--out", "square")
    told = shell("circle/circle", "square/run.city", 1)
    assert told.startswith("24 of 24 arrived")
    assert shell("circle/circle", "square/run.city", 3) == told
    headers = prefix / "include/throng"
    assert not (headers / "agentlib/motion/kernel.h").exists()
    shell("c++", "-std=c++20", "-fsyntax-only", "-I", headers, "-xc++",
          headers / "agentlib/mind/minds.h")


def test_cmake_installs_the_same_files(packages, install, tmp_path):
    def files_in(folder):
        return {path.relative_to(folder) for path in folder.rglob("*")}

    shell("cmake", "--install", BUILD, "--prefix", tmp_path / "local")
    assert files_in(tmp_path / "local") == files_in(install(*packages))
    assert shell(tmp_path / "local/bin/throng", "--version").startswith("throng ")


def test_pip_installs_the_client(install, start, tmp_path):
    shutil.copytree(install("throng") / "share/throng/python", "client")
    shell("/usr/bin/python3", "-m", "pip", "install", "--no-index", "--no-deps",
          "--no-build-isolation", "--target", "site", "./client")
    version = shell("throng", "--version").split()[1]
    assert (tmp_path / f"site/throng-{version}.dist-info").exists()
    cluster = start("--town", 3)
    assert shell("/usr/bin/python3", "-c", "import sys, throng; city = throng.connect(sys.argv[1]);"
                 "city.step(7); print(city.tick)", cluster.out,
                 env={**os.environ, "PYTHONPATH": "site"}) == "7\n"
