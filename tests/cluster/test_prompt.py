"""The console at a terminal."""
import os
import pty
import select
import subprocess

from harness import PATIENCE_S, SMALL_TOWN, THRONG


class Terminal:
    def __init__(self, cluster, home):
        self.side, theirs = pty.openpty()
        self.console = subprocess.Popen(
            [THRONG, "console", "--connect", cluster.out], stdin=theirs, stdout=theirs,
            stderr=theirs, env={**os.environ, "XDG_STATE_HOME": home, "TERM": "dumb", "LANG": "C"})
        os.close(theirs)
        self.shown = b""
        self.expect("\n> ")

    def expect(self, text):
        while text.encode() not in self.shown:
            assert select.select([self.side], [], [], PATIENCE_S)[0], self.shown
            self.shown += os.read(self.side, 4096)
        self.shown = self.shown.partition(text.encode())[2]

    def type(self, keys, answer):
        os.write(self.side, keys.encode())
        self.expect(answer)
        self.expect("> ")

    def leave(self):
        os.write(self.side, b"quit\n")
        assert self.console.wait(PATIENCE_S) == 0
        os.close(self.side)


def test_completion_editing_and_history(start, tmp_path):
    cluster = start(*SMALL_TOWN)
    terminal = Terminal(cluster, tmp_path)
    terminal.type('cre\tgroup Семья of 2 at "town mu\t\n', "Creating group Семья of 2 at Town Mu")
    terminal.type("tep 10\x01s\n", "(tick 10)")
    terminal.type("where is group Се\t\n", "Group Семья is standing")
    terminal.type("list \t", "rules")
    terminal.type("gr\t\n", "people-1")
    terminal.leave()

    again = Terminal(cluster, tmp_path)
    again.type("\x10\x10\x10\x10\n", "(tick 20)")
    again.leave()
