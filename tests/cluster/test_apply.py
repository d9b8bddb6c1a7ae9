"""`throng apply`, which brings a running city in line with files that were edited."""
import pytest

from harness import call, throng

FILES = {
    "square.toml": """
[run]
minds = "minds"
objects = "objects"
[city]
walkable = "POLYGON ((0 0, 80 0, 80 40, 0 40, 0 0))"
[[crowd]]
name = "idlers"
people = 12
area = "POLYGON ((5 5, 75 5, 75 10, 5 10, 5 5))"
mind = "dreamer"
[[object]]
kind = "clock"
name = "tower"
at = [40, 30]
""",
    "minds/dreamer.blueprint.toml": 'domains = ["social"]\nbehaviours = ["muse"]\n',
    "minds/muse.behaviour.toml": 'thought = "Hm"\nscript = "muse.lua"\n',
    "minds/muse.lua": 'function run(self)\n  self:wait(1)\n  self:add("called", 0.01)\nend\n',
    "objects/clock.toml": 'script = "clock.lua"\n[variables]\nchimes = 0\n',
    "objects/clock.lua": "function run(self)\n  self:wait(1)\n  self.chimes = self.chimes + 1\nend",
}


class Work:
    def __init__(self, folder, start):
        self.folder = folder
        for path, text in FILES.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text)
        self.cluster = start(folder / "square.toml")
        self.cluster.say("step 105")

    def edit(self, path, old, new):
        text = (self.folder / path).read_text()
        assert old in text
        (self.folder / path).write_text(text.replace(old, new))

    def apply(self):
        done = call("apply", "square.toml", "--connect", self.cluster.out, cwd=self.folder)
        return done.returncode, (done.stdout + done.stderr).strip()

    def mind(self):
        return self.cluster.say("step 20", "where is person 0")["mind"]

    def edit_much(self):
        self.edit("minds/muse.behaviour.toml", "Hm", "Aha")
        self.edit("minds/dreamer.blueprint.toml", "domains", 'processes = ["tiring"]\ndomains')
        self.edit("objects/clock.toml", "chimes = 0", "hour = 7\nchimes = 0")
        self.edit("objects/clock.lua", "+ 1", "+ 1000")
        self.edit("square.toml", "[[object]]", '[[object]]\nkind = "farm"\nname = "Hill"\n'
                  'at = [16, 26]\n[[object]]')
        assert self.apply() == (0, "Applied: minds, kinds of objects, objects.")


@pytest.fixture
def work(tmp_path, start):
    return Work(tmp_path, start)


def test_minds_and_objects_keep_what_they_have_become(work):
    assert work.apply() == (0, "The run is up to date.")
    work.edit_much()
    mind = work.mind()
    assert mind["thought"] == "Aha" and "body/fatigue" in mind["attributes"]
    assert mind["attributes"]["social/called"]["value"] > 0.09
    state = work.cluster.say("what is the state of object tower")["text"]
    assert "hour = 7" in state and "010" in state
    assert work.cluster.say("status")["people"] == 15
    assert work.apply() == (0, "The run is up to date.")


def test_a_fault_changes_nothing(work):
    work.edit("minds/muse.behaviour.toml", "Hm", "Aha")
    work.edit("minds/muse.lua", "end", "")
    status, said = work.apply()
    assert status == 2 and "minds/muse.lua:" in said
    assert work.mind()["thought"] == "Hm"


def test_what_needs_a_restart_is_named_and_the_rest_is_done(work):
    work.edit("minds/muse.behaviour.toml", "Hm", "Aha")
    work.edit("square.toml", "people = 12", "people = 13")
    assert work.apply() == (3, "Applied: minds.\nthrong: only a restart changes crowds")
    assert work.mind()["thought"] == "Aha"
    work.edit("square.toml", "people = 13", "people = 12")
    assert work.apply() == (0, "The run is up to date.")


def test_a_kind_that_is_gone_needs_a_restart_until_then(work):
    (work.folder / "objects/clock.toml").rename(work.folder / "objects/watch.toml")
    for _ in range(2):
        status, said = work.apply()
        assert status == 3 and "kinds of objects that are gone" in said


def test_a_branch_gets_the_rules_as_they_are_now(work, start):
    (work.folder / "a.rules").write_text("Everybody has bread.\n")
    work.edit("square.toml", "[run]", '[run]\nrules = "a.rules"')
    assert work.apply() == (0, "Applied: rules.")
    work.cluster.say("step 100", "stop")
    work.edit("a.rules", "bread", "cake")
    work.cluster = start("--at", "15s", "--paused", resume=work.cluster.out,
                         out=work.folder / "branch")
    assert work.apply() == (0, "Applied: rules.")
    assert work.cluster.say("step 20", "how many people have cake")["count"] == 12


def test_walls_that_stand_need_a_restart(work):
    work.edit("objects/clock.toml", "[variables]", "[building]\nsize = [4, 4]\n[variables]")
    status, said = work.apply()
    assert status == 3 and "tower stands already" in said


@pytest.mark.parametrize("checkpoint", ["checkpoint", "status"])
def test_it_outlasts_a_crash_and_is_replayed(work, checkpoint):
    work.edit_much()
    work.cluster.say("step 30", checkpoint, "step 30")
    work.cluster.replace("world")
    assert work.mind()["thought"] == "Aha"
    assert work.apply() == (0, "The run is up to date.")
    work.cluster.stop()
    for ranks in 1, 2:
        throng("replay", work.cluster.out, "--ranks", ranks)
