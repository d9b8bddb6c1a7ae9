"""Screenshots and frame sequences, on a machine without a display."""
import itertools
import subprocess

import pytest
from PIL import Image, ImageChops, ImageStat

from desktop import count
from harness import PATIENCE_S, ROOT, SMALL_TOWN, THRONG, call, run, throng
from small_maps import Sketch

SIZE = ("--size", "480x270")


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return run(tmp_path_factory.mktemp("pictures") / "town", *SMALL_TOWN, "--headless",
               "--start", "12:00", "--duration", "25s", "--record", 2).out


@pytest.fixture
def shoot(tmp_path):
    numbers = itertools.count()

    def shoot_one(source, *args, size=SIZE):
        path = tmp_path / f"{next(numbers)}.png"
        throng("view", source, "--screenshot", path, *size, *args)
        return Image.open(path).convert("RGB")

    return shoot_one


def changed(one, other):
    return count(ImageChops.difference(one, other), lambda *rgb: max(rgb) > 24)


def test_the_town_has_sky_lawns_roofs_roads_and_water(town, shoot):
    street = shoot(town)
    assert street.size == (480, 270)
    assert count(street, lambda r, g, b: b > r + 40 and b > 200, (0, 0, 480, 90)) > 2000
    air = shoot(town, "--camera", "air", "--no-names")
    assert count(air, lambda r, g, b: g > r + 20 and g > b + 40) > 10000
    assert count(air, lambda r, g, b: r > g + 50 and r > b + 60) > 1000
    assert count(air, lambda r, g, b: 80 < r < 125 and abs(g - r) < 8 and abs(b - r) < 14) > 1000
    assert count(air, lambda r, g, b: b > r + 60) > 30


def test_a_picture_of_a_real_map_has_a_credit_and_one_of_the_town_has_none(town, shoot, tmp_path):
    sketch = Sketch()
    sketch.way([(-50, 0), (50, 0)], highway="footway")
    mapped = run(tmp_path / "run", sketch.save(tmp_path / "map.osm"), "--duration", 1,
                 "--record", 1).out
    for source, has_credit in (mapped, True), (town, False):
        corner = shoot(source, "--camera", "air", "--no-names").crop((330, 252, 480, 270))
        assert (count(corner, lambda *rgb: min(rgb) > 205) > 1200) == has_credit


def test_each_overlay_shows_and_a_picture_repeats(town, shoot):
    view = ("--camera", "0,50,60,30,50", "--at", "12:00:20")
    plain = shoot(town, *view)
    assert changed(plain, shoot(town, *view[:3], "20s")) == 0
    for overlay in ("density", "trails", "routes", "areas", "graphs", "navmesh", "balloons"):
        assert changed(plain, shoot(town, *view, "--overlay", overlay)) > 50, overlay


def test_cars_are_drawn_live_and_from_a_recording(start, shoot):
    view = ("--camera", "0,0,260,0,88", "--no-names")
    pictures = []
    for cars in 0, 100:
        cluster = start(*SMALL_TOWN, "--people", 0, "--cars", cars, "--bicycles", 0, "--record", 1)
        cluster.say("step 20")
        live = shoot(cluster.out, *view)
        cluster.stop()
        pictures.append((live, shoot(cluster.out, *view, "--at", "2s")))
    for empty, full in zip(*pictures):
        assert changed(empty, full) > 500


def test_the_night_is_dark_with_lit_windows(town, shoot, tmp_path):
    night = run(tmp_path / "night", *SMALL_TOWN, "--start", "23:30", "--duration", "1s",
                "--record", 1).out
    by_day, by_night = (shoot(out, "--camera", "street:Town Museum") for out in (town, night))
    assert sum(ImageStat.Stat(by_night).mean) < 0.6 * sum(ImageStat.Stat(by_day).mean)
    assert count(by_night, lambda r, g, b: r > 160 and r > b + 70) > 1000


def test_a_scene_shows_its_own_materials_and_can_be_cut_open(shoot, tmp_path):
    model = (ROOT / "examples/modelled-block.obj").read_text()
    (tmp_path / "paint.mtl").write_text("newmtl magenta\nKd 1 0 1\nnewmtl grey\nKd 0.5 0.5 0.5\n")
    (tmp_path / "block.obj").write_text(
        "mtllib paint.mtl\nusemtl grey\n"
        + model.replace("o floor_Library_Hall\n", "o floor_Library_Hall\nusemtl magenta\n")
               .replace("o wall_library\n", "o wall_library\nusemtl grey\n"))
    out = run(tmp_path / "block", tmp_path / "block.obj", "--duration", "1s", "--record", 1).out
    whole, cut = (count(shoot(out, "--camera", "top", "--no-names", *level),
                        lambda r, g, b: min(r, b) > g + 80) for level in ((), ("--level", 0)))
    assert cut > whole + 1000


def test_objects_are_drawn_as_they_are_and_in_the_abstract(shoot, tmp_path):
    street = run(tmp_path / "street", ROOT / "examples/case-study.toml", "--duration", "45s").out
    red, green = (shoot(street, "--camera=-25,-4,9,30,15", "--at", at) for at in ("36s", "42s"))
    for lit, dark, is_lamp in [(red, green, lambda r, g, b: r > 220 and g < 80),
                               (green, red, lambda r, g, b: g > 200 and r < 70)]:
        assert count(lit, is_lamp) > count(dark, is_lamp) + 20

    farm = run(tmp_path / "farm", ROOT / "examples/wiring/food-chain.toml", "--duration", "9s").out
    view = ("--camera", "7,5,9,0,25", "--at")

    def is_hay(r, g, b):
        return r > 150 and r > g > b + 60 and r < g + 45

    assert count(shoot(farm, *view, "8.6s"), is_hay) > count(shoot(farm, *view, "1s"), is_hay) + 100
    abstract = shoot(farm, "--camera", "7,5,20,0,25", "--at", "1s", "--overlay", "wiring",
                     size=("--size", "960x540"))
    grass = count(abstract, lambda r, g, b: g > r + 30 and g > b + 60 and b < 100)
    assert grass < 100
    assert count(abstract, lambda r, g, b: r > 240 and 190 < g < 210 and b < 90) > 500


def test_frames_of_a_recording_and_of_a_running_cluster(town, start, tmp_path):
    throng("view", town, "--frames", tmp_path / "a", "--at", "2s", "--until", "3s", "--fps", 4,
           "--camera", "follow:person 0", *SIZE)
    frames = [Image.open(path).convert("RGB") for path in sorted((tmp_path / "a").iterdir())]
    assert len(frames) == 5
    assert all(changed(one, other) > 100 for one, other in itertools.pairwise(frames))

    cluster = start(*SMALL_TOWN)
    command = [THRONG, "view", cluster.out, "--frames", tmp_path / "b", "--at", "20s", "--until",
               "21s", "--fps", "4", *SIZE]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as viewer:
        assert any("Waiting for 08:00:20" in line for line in viewer.stderr)
        cluster.say("resume")
        assert viewer.wait(PATIENCE_S) == 0
    assert len(list((tmp_path / "b").iterdir())) == 5


def test_a_picture_of_a_running_cluster_has_what_was_asked_for(start, shoot):
    cluster = start(*SMALL_TOWN)
    cluster.say("speed 1", "resume")
    routes = shoot(cluster.out, "--camera", "0,0,150,0,90", "--overlay", "routes")
    assert count(routes, lambda r, g, b: r > 220 and g < 100 and b > 120) > 100


@pytest.mark.parametrize("args, words", [
    (("--camera", "street:Town Museun"), 'did you mean "Town Museum"'),
    (("--camera", "follow:person 9999"), "--camera: not outdoors"),
    (("--overlay", "trails,densty"), 'did you mean "density"'),
    (("--at", "13:00"), "lasts from 12:00:00 to 12:00:25"),
    (("--level", "3"), "has only 0"),
    (("--speed", "fax"), 'not "fax"'),
    (("--size", "9x9"), "--size: must be a number from 64"),
    (("--overlays", "trails"), 'did you mean "--overlay"'),
])
def test_bad_options_are_refused(town, tmp_path, args, words):
    done = call("view", town, "--screenshot", tmp_path / "x.png", *args)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "x.png").exists()


def test_there_must_be_something_to_view(town, tmp_path):
    assert "no cluster of yours" in call("view").stderr
    assert "there is no display" in call("view", town).stderr
    unrecorded = run(tmp_path / "run", *SMALL_TOWN, "--duration", "1s").out
    assert "--record" in call("view", unrecorded).stderr
