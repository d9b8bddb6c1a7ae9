"""The viewer's real window, driven with the mouse and the keys."""
import math
import os
import signal
import subprocess
from pathlib import Path

import pytest

from desktop import FOCAL_LENGTH, HEIGHT, WIDTH, Desktop, around
from harness import SMALL_TOWN, THRONG, is_alive, run, wait_for
from peer import Peer

SQUARE = """
[city]
walkable = "POLYGON ((0 0, 40 0, 40 40, 0 40, 0 0))"
[[place]]
name = "Fountain"
area = "POLYGON ((32 32, 38 32, 38 38, 32 38, 32 32))"
[[crowd]]
name = "trio"
positions = [[17, 20], [17, 22], [15, 21]]
group_size = 3
"""
ALTITUDE = 30
FROM_ABOVE = ("--camera", f"20,20,{ALTITUDE},0,90", "--no-names")
INSPECTOR = (WIDTH - 280, 55, WIDTH - 12, 145)


def pixel_of(x, y):
    scale = FOCAL_LENGTH / ALTITUDE
    return round(WIDTH / 2 + (x - 20) * scale), round(HEIGHT / 2 - (y - 20) * scale)


def is_selection(red, green, blue):
    return red < 60 and green > 210 and blue > 240


def is_dark(*rgb):
    return max(rgb) < 90


def is_alarm(red, green, blue):
    return red > 160 and green < 60 and blue < 60


@pytest.fixture
def desktop(private_runtime_directory, no_display):
    desktop = Desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "square.toml").write_text(SQUARE)
    return tmp_path / "square.toml"


@pytest.fixture
def cluster(start, scenario):
    return start(scenario)


def position_of(cluster, who):
    answer = cluster.say(f"where is {who}")
    return answer["x"], answer["y"]


def test_select_order_and_pause(cluster, desktop):
    viewer = desktop.view(cluster.out, *FROM_ABOVE)
    assert desktop.count(is_selection) == 0
    assert desktop.count(is_dark, INSPECTOR) == 0

    desktop.click(pixel_of(17, 20))
    wait_for(lambda: desktop.count(is_selection, around(pixel_of(17, 20), 16)) > 60)
    wait_for(lambda: desktop.count(is_dark, INSPECTOR) > 15000)
    assert desktop.count(is_selection, around(pixel_of(15, 21), 16)) == 0
    desktop.key("g")
    wait_for(lambda: desktop.count(is_selection, around(pixel_of(15, 21), 16)) > 60)

    desktop.click(pixel_of(25, 26), button=3)
    desktop.key("space")
    for person in range(3):
        wait_for(lambda: math.dist(position_of(cluster, f"person {person}"), (25, 26)) < 2)
    assert cluster.say("where is group trio-1")["control"] == "guided"
    wait_for(lambda: desktop.count(is_selection, around(pixel_of(25, 26), 60)) > 150)
    assert desktop.count(is_selection, around(pixel_of(17, 20), 60)) == 0

    desktop.key("space")
    wait_for(lambda: cluster.say("status")["paused"])
    tick = cluster.say("pause")["tick"]
    desktop.click((107, 25))
    desktop.key("period")
    wait_for(lambda: cluster.say("status")["tick"] == tick + 2)

    viewer.kill()
    assert cluster.say("step 10")["tick"] == tick + 12


def test_a_click_sends_a_message_and_the_answer_is_heard(start, desktop, tmp_path):
    (tmp_path / "bell.toml").write_text("""
        states = ["silent", "rung"]
        part = [{shape = "cone", size = 3, centre = [0, 0, 1.5]}]
        port = [{name = "click", direction = "in"}]
        rule = [{if = {click = "click"}, then = [{sound = 440, seconds = 1}, {state = "rung"}]}]
        """)
    (tmp_path / "square.toml").write_text(SQUARE + '[[object]]\nkind = "bell"\nat = [25, 20]')
    heard = tmp_path / "heard.wav"
    (tmp_path / "audio.conf").write_text(
        f"[general]\ndrivers = wave\nsample-type = int16\ndither = false\n[wave]\nfile = {heard}\n")
    desktop.env["ALSOFT_CONF"] = os.fspath(tmp_path / "audio.conf")
    cluster = start(tmp_path / "square.toml", "--objects", tmp_path / "bell.toml")
    cluster.say("speed 1", "resume")
    desktop.view(cluster.out, *FROM_ABOVE)
    desktop.click(pixel_of(25, 20))
    wait_for(lambda: cluster.say("describe object bell 1")["objects"][0]["state"] == "rung")
    wait_for(lambda: heard.exists() and len(set(heard.read_bytes()[100:])) > 200)


def test_console_speed_search_and_overlays(cluster, desktop, schemas):
    desktop.view(cluster.out, *FROM_ABOVE)
    clock = Peer(cluster.endpoint, schemas)
    desktop.key("bracketleft")
    wait_for(lambda: clock.ask("GetClock").speed == 100)

    desktop.type("Return", "create group vg1 of 2 at Fountain", "step 10")
    desktop.key("Escape")
    wait_for(lambda: cluster.say("status")["people"] == 5)

    def is_heat(red, green, blue):
        return red > 200 and green > 120 and blue < 110

    assert desktop.count(is_heat, around(pixel_of(16.5, 21), 50)) < 200
    desktop.key("1")
    wait_for(lambda: desktop.count(is_heat, around(pixel_of(16.5, 21), 50)) > 1000)

    legend_of_one = desktop.count(is_heat, (0, 0, 290, 220))
    desktop.key("p")
    wait_for(lambda: desktop.count(is_heat, (0, 0, 290, 220)) > legend_of_one + 300)

    desktop.type("slash", "vg1")
    wait_for(lambda: desktop.count(is_selection, around((WIDTH // 2, HEIGHT // 2), 70)) > 60)


def test_an_avatar_walks_by_the_keys_and_is_removed_afterwards(cluster, desktop, schemas):
    desktop.view(cluster.out, *FROM_ABOVE)
    cluster.say("speed 2", "resume")
    desktop.key("v")
    wait_for(lambda: cluster.say("status")["people"] == 4)
    x, y = position_of(cluster, "person 3")
    assert math.dist((x, y), (20, 20)) < 2

    desktop.do("keydown", "w")
    wait_for(lambda: position_of(cluster, "person 3")[1] > y + 3)
    desktop.do("keyup", "w")
    wait_for(lambda: cluster.say("where is person 3")["doing"] == "standing")
    assert position_of(cluster, "person 3")[0] == pytest.approx(x, abs=0.3)
    desktop.key("Escape")
    wait_for(lambda: cluster.say("status")["people"] == 3)


def test_an_avatar_that_was_made_while_paused_goes_with_an_interrupted_viewer(cluster, desktop):
    viewer = desktop.view(cluster.out, *FROM_ABOVE)
    desktop.key("v")
    wait_for(lambda: b"create group avatar" in (cluster.out / "journal.bin").read_bytes())
    viewer.terminate()
    assert viewer.wait() == 0
    wait_for(lambda: b"remove group avatar" in (cluster.out / "journal.bin").read_bytes())
    assert cluster.say("step 10", "status")["people"] == 3


def test_mouse_pans_zooms_and_orbits(cluster, desktop):
    desktop.view(cluster.out, *FROM_ABOVE)
    desktop.click(pixel_of(17, 20))

    def is_shown_at(x, y):
        return desktop.count(is_selection, around(pixel_of(x, y), 24)) > 60

    desktop.do("mousemove", *pixel_of(20, 15), "mousedown", 1, "mousemove", *pixel_of(18, 15),
               "mouseup", 1)
    wait_for(lambda: is_shown_at(15, 20))
    desktop.do("mousemove", *pixel_of(20, 20), "click", 4, "click", 4)
    wait_for(lambda: is_shown_at(20 - 5 / 0.82**2, 20))
    quarter_turn = round(math.pi / 2 / 0.005)
    desktop.do("mousemove", 100, 300, "mousedown", 3, "mousemove", 100 + quarter_turn, 300,
               "mouseup", 3)
    wait_for(lambda: is_shown_at(20, 20 - 5 / 0.82**2))
    assert cluster.say("step 10", "where is person 0")["control"] == "autonomous"


def test_a_lost_connection_is_shown_and_mended(cluster, desktop):
    desktop.view(cluster.out, *FROM_ABOVE)
    cluster.say("checkpoint")
    cluster.stop()
    wait_for(lambda: desktop.count(is_alarm) > 5000)

    resumed = subprocess.Popen([THRONG, "resume", cluster.out, "--paused"])
    try:
        wait_for(lambda: desktop.count(is_alarm) < 500)
        desktop.key("space")
        wait_for(lambda: cluster.say("status")["tick"] > 0)
    finally:
        resumed.terminate()
        resumed.wait()


def test_a_recording_can_be_scrubbed(desktop, scenario, tmp_path):
    scenario.write_text(SQUARE + "goal = 'Fountain'\n")
    recorded = run(tmp_path / "recorded", scenario, "--duration", "8s", "--record", 2)
    last = [row for row in recorded.tracks() if row["id"] == "0"][-1]
    desktop.view(recorded.out, *FROM_ABOVE, "--at", "0s")
    desktop.click(pixel_of(17, 20))
    wait_for(lambda: desktop.count(is_selection, around(pixel_of(17, 20), 16)) > 60)

    desktop.do("mousemove", 300, HEIGHT - 26, "mousedown", 1, "mousemove", WIDTH - 2, HEIGHT - 26,
               "mouseup", 1)
    end = pixel_of(float(last["x"]), float(last["y"]))
    wait_for(lambda: desktop.count(is_selection, around(end, 16)) > 60)
    assert desktop.count(is_selection, around(pixel_of(17, 20), 16)) == 0


def test_a_run_opens_a_window_unless_headless_and_outlives_it(start, desktop):
    def viewers_of(cluster):
        pid = cluster.launcher.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [int(child) for child in children if int(child) not in cluster.pids.values()]

    headless = start(*SMALL_TOWN, "--headless", env=desktop.env)
    assert "view --connect" in "".join(headless.launcher.stdout.readline() for _ in range(3))
    assert viewers_of(headless) == []

    cluster = start(*SMALL_TOWN, env=desktop.env)
    desktop.wait_for_city()
    assert desktop.count(lambda red, green, blue: blue > red + 50, (0, 45, WIDTH, 200)) > 5000
    [viewer] = viewers_of(cluster)
    os.kill(viewer, signal.SIGKILL)
    wait_for(lambda: not is_alive(viewer))
    assert cluster.say("step 5")["tick"] == 5
    cluster.stop()
