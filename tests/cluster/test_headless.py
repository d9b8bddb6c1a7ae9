"""The build without the viewer. Compiling it is left to deploy/try-debian."""
import os
import re
import shutil
import subprocess

from harness import PATIENCE_S, ROOT

GRAPHICS = re.compile(r"(?i)libgl|-lgl|mesa|osg|openscenegraph|imgui|xvfb|fontconfig|openal")


def output_of(*command, **options):
    return subprocess.run([*map(str, command)], check=True, encoding="utf-8", timeout=PATIENCE_S,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options).stdout


def test_a_headless_build_looks_for_and_links_no_graphics(tmp_path):
    output_of("cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", "-DTHRONG_VIEWER=OFF",
              "-DCMAKE_DISABLE_FIND_PACKAGE_OpenGL=ON",
              "-DCMAKE_DISABLE_FIND_PACKAGE_Fontconfig=ON")
    commands = output_of("ninja", "-C", tmp_path, "-t", "commands", "all")
    commands = commands.replace(str(tmp_path), "").replace(str(ROOT), "")
    assert "-o throng " in commands and "-o throng-rank " in commands
    assert not GRAPHICS.findall(commands) and "viewer" not in commands


def test_setup_installs_no_graphics_until_the_viewer_is_asked_for_again(tmp_path):
    for folder in "deploy", "build", "bin":
        (tmp_path / folder).mkdir()
    shutil.copy(ROOT / "deploy/setup", tmp_path / "deploy")
    # Stand-ins for a system where nothing is installed, and for CMake's cache.
    for name, script in {
            "dpkg-query": "exit 1", "sudo": '"$@"', "apt-get": 'echo "apt-get $*"',
            "cmake": 'case "$*" in *VIEWER=O*) echo "$*" | grep -o "THRONG_VIEWER=[A-Z]*" | '
                     f'sed s/=/:BOOL=/ >"{tmp_path}/build/CMakeCache.txt";; esac'}.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    def wants_graphics(purpose):
        said = output_of(tmp_path / "deploy/setup", purpose,
                         env={**os.environ, "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"})
        assert "libzmq3-dev" in said
        return GRAPHICS.search(said) is not None

    assert [*map(wants_graphics, ["run", "headless", "run", "package", "viewer", "run"])] == [
        True, False, False, False, True, True]
