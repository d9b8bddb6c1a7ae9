"""The build keeps each folder to the folders that it may use."""
import subprocess

import pytest

from harness import ROOT

PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(Layers LANGUAGES NONE)
function(add_library name)
  add_custom_target(${{name}})
endfunction()
foreach(command target_include_directories target_compile_options target_link_libraries)
  function(${{command}})
  endfunction()
endforeach()
include("{ROOT}/deploy/cmake/Library.cmake")
"""


@pytest.mark.parametrize("folders, included, complaint", [
    (["low", "low/part USES low", "high USES low/part"], "low/a.h", None),
    (["low", "low/part USES low", "high USES low"], "low/part/a.h", "high may not use low/part"),
    (["low", "high USES low"], "proto/run.pb.h", "high may not use schemas"),
    (["low USES high", "high USES low"], "low/a.h", "not declared before it")])
def test_an_include_must_follow_the_declared_layers(tmp_path, folders, included, complaint):
    (tmp_path / "CMakeLists.txt").write_text(
        PROJECT + "".join(f"throng_folder({folder})\n" for folder in folders))
    (tmp_path / "high").mkdir()
    (tmp_path / "high/b.h").write_text(f'#include "{included}"\n')
    done = subprocess.run("cmake -B build -G Ninja && cmake --build build", shell=True,
                          cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode == 0) == (complaint is None)
    assert (complaint or "") in " ".join((done.stdout + done.stderr).split())
