"""Scripts and outside programs that ask for too much fail alone, and the same way every time."""
import threading

import pytest

from harness import children_of, is_alive, run, throng, wait_for

YARD = 'city.walkable = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"\n'
GREEDY = {
    "compare": "local a, b = ('x'):rep(65000), ('x'):rep(65000) "
               "for i = 1, 9000 do local same = a == b end",
    "number": "local a = (' '):rep(65000) .. 1 for i = 1, 900 do tonumber(a) end",
    "chatter": "while true do print(('x'):rep(60000):sub(1, 59000)) self:wait(0.1) end",
    "hoard": "local t = {} for round = 1, 40 do local u = {} "
             "for i = 1, 30000 do u[i] = i end t[round] = u self:wait(0.1) end",
}


@pytest.fixture
def greedy(tmp_path):
    """A scenario with an object and a mind for each greedy script."""
    text = f'run = {{duration = "6s", objects = "objects", minds = "minds"}}\n{YARD}'
    for folder in "objects", "minds":
        (tmp_path / folder).mkdir()
    for index, (name, body) in enumerate(GREEDY.items()):
        for folder, file in ("objects", f"{name}.toml"), ("minds", f"{name}.behaviour.toml"):
            (tmp_path / folder / file).write_text(f'script = "{name}.lua"')
            (tmp_path / folder / f"{name}.lua").write_text(
                f"function run(self) self:wait(1) {body} self:wait(100) end")
        (tmp_path / "minds" / f"{name}.blueprint.toml").write_text(f'behaviours = ["{name}"]')
        text += (f'[[object]]\nkind = "{name}"\nat = [5, 5]\n'
                 f'[[crowd]]\npositions = [[9, {2 + 5 * index}]]\nmind = "{name}"\n')
    (tmp_path / "yard.toml").write_text(text)
    return tmp_path / "yard.toml"


def errors_of(done):
    return [(event["time"], event["who"], event["why"].rpartition("/")[2])
            for event in done.events() if event["type"] == "error"]


def test_each_fails_at_the_same_tick_on_two_ranks_and_across_a_crash(greedy, start, tmp_path):
    errors = errors_of(run(tmp_path / "plain", greedy, "--threads", 1))
    assert sorted(why.partition(".")[0] for _, _, why in errors) == sorted(2 * [*GREEDY])
    assert errors_of(run(tmp_path / "spread", greedy, "--threads", 2, "--ranks", 2)) == errors

    cluster = start(greedy)
    cluster.say("step 20", "checkpoint", "step 5")
    cluster.replace("world")
    cluster.say("step 30")
    cluster.stop()
    assert errors_of(cluster) == errors
    throng("replay", cluster.out)


def test_a_program_that_writes_too_much_is_killed(start, tmp_path):
    (tmp_path / "talker.toml").write_text("""
        states = ["new", "done"]
        [[rule]]
        if = {state = "new"}
        then = [{start = "seq", arguments = [1000000]}, {state = "done"}]
        """)
    (tmp_path / "yard.toml").write_text(
        f'run.objects = "talker.toml"\n{YARD}object = [{{kind = "talker", at = [5, 5]}}]')
    cluster = start(tmp_path / "yard.toml", "--allow-program", "seq")
    written = []
    reader = threading.Thread(target=lambda: written.append(cluster.launcher.stdout.read()))
    reader.start()
    cluster.say("step 5")
    wait_for(lambda: not any(map(is_alive, children_of(cluster.pids["world"]))))
    cluster.say("step 5")
    cluster.stop()
    reader.join()
    assert "1\n2\n3\n" in written[0] and len(written[0]) < 1.1e6
    assert "seq was killed" in cluster.launcher.stderr.read()
