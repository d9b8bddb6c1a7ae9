"""Runs programs as an unprivileged user, which only root can do."""
import os
import subprocess
import sys

import pytest

from harness import PATIENCE_S, ROOT, THRONG

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def as_other_user(*command, **options):
    return subprocess.run(list(map(str, command)), user=NOBODY, group=NOBODY, extra_groups=[],
                          cwd="/", capture_output=True, text=True, timeout=PATIENCE_S, **options)


def throng_as_other_user(*args):
    """The program is passed open, since that user may not be able to reach the build."""
    with open(THRONG, "rb") as program:
        return as_other_user(f"/proc/self/fd/{program.fileno()}", *args,
                             pass_fds=[program.fileno()])


def python_as_other_user(code):
    """The code can import Throng's package, and the tests' own modules."""
    folders = [os.open(ROOT / name, os.O_RDONLY) for name in ("clients/python", "tests/cluster")]
    try:
        paths = [f"/proc/self/fd/{folder}" for folder in folders]
        return as_other_user(sys.executable, "-B", "-c", f"import sys; sys.path += {paths}\n{code}",
                             pass_fds=folders)
    finally:
        for folder in folders:
            os.close(folder)
