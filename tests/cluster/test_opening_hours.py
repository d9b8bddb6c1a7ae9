"""Places, doors, lifts and ground open and close at the times that the map gives."""
import json

import pytest

from harness import call, run, throng
from small_maps import Sketch, ring

DAYTIME = "08:01-20:00"


def street():
    sketch = Sketch()
    sketch.way([(-60, 0), (-20, 0), (0, 0), (20, 0), (60, 0)], highway="footway")
    return sketch


def shop(sketch, x, name, **tags):
    sketch.way(ring(x - 5, 4, x + 5, 14), building="yes", shop="bakery", name=name, **tags)


def spot(name, x, y, level=0):
    corners = ", ".join(f"{east} {north}" for east, north in ring(x - 1, y - 1, x + 1, y + 1))
    return f'[[place]]\nname = "{name}"\narea = "POLYGON (({corners}))"\nlevel = {level}\n'


def walker(x, y, goal):
    return f'[[crowd]]\npositions = [[{x}, {y}]]\nspeed = 1.5\nspeed_spread = 0\ngoal = "{goal}"\n'


@pytest.fixture
def play(tmp_path):
    def play_one(sketch, scenario, seconds, *args, out="run"):
        sketch.save(tmp_path / "map.osm")
        (tmp_path / "scenario.toml").write_text(f'[city]\nmap = "map.osm"\n{scenario}')
        return run(tmp_path / out, tmp_path / "scenario.toml", "--duration", f"{seconds}s",
                   "--record", 1, "--threads", 1, *args)
    return play_one


def events(done, *types):
    return [event for event in done.events() if event["type"] in types]


def story(done):
    return [f"{event['type']} {event['what']}"
            for event in events(done, "blocked", "failed", "arrived")]


def path(done):
    return [(float(row["x"]), float(row["y"])) for row in done.tracks()]


def test_a_kind_of_place_means_an_open_one_on_the_date_of_the_run(play):
    sketch = street()
    shop(sketch, -30, "Near", opening_hours="Sa,Su")
    shop(sketch, 10, "Far", opening_hours="Mo-Su 07:00-09:00")
    for number, (args, name) in enumerate([((), "Far"), (("--date", "2024-03-09"), "Near"),
                                           (("--opening-hours", "false"), "Near")]):
        done = play(sketch, walker(-40, 0, "bakery"), 60, *args, out=f"run{number}")
        assert story(done) == [f"arrived {name}"]


def test_somebody_sent_to_a_closed_place_is_told_and_waits(play, tmp_path):
    sketch = street()
    shop(sketch, 0, "Loaf", opening_hours=DAYTIME)
    done = play(sketch, walker(-10, 0, "Loaf"), 90)
    assert story(done) == ["blocked Loaf", "arrived Loaf"]
    reason = '"Loaf" is closed until 08:01 on Wednesday 2025-05-14'
    assert reason in events(done, "blocked")[0].values()
    assert reason in call("run", tmp_path / "scenario.toml", "--duration", 1, "--headless",
                          "--speed", "max", "--out", tmp_path / "short").stderr
    assert events(done, "arrived")[0]["time"] > 60


def test_whoever_is_on_the_way_at_closing_time_goes_elsewhere(play):
    sketch = street()
    shop(sketch, 20, "Early", opening_hours="06:00-08:00")
    shop(sketch, 45, "Late")
    done = play(sketch, walker(-20, 0, "bakery"), 70, "--start", "07:59:50")
    assert story(done) == ["arrived Late"]


def test_errands_keep_to_open_places_and_many_closings_are_one_event(play):
    sketch = street()
    for number in range(40):
        sketch.node((3 * number - 58, -2), amenity="cafe", name="Cafe",
                    opening_hours=f"20:{number:02}-03:00")
    shop(sketch, -50, "West")
    shop(sketch, 50, "East")
    done = play(sketch, "", 150, "--people", 20, "--start", "02:59:57")
    late = {event["what"] for event in events(done, "arrived") if event["time"] > 10}
    assert late == {"West", "East"} and not events(done, "blocked", "failed")
    assert [event["what"] for event in events(done, "closed", "reopened")] == ["opening hours"]


def test_staff_get_in_before_the_shop_opens(play):
    sketch = street()
    sketch.way(ring(-35, 4, -20, 14), building="house")
    shop(sketch, 0, "Loaf", opening_hours="12:00-13:00")
    done = play(sketch, "", 1800, "--residents", 30, "--start", "07:45", "--record", 0)
    assert set(story(done)) == {"arrived Loaf"}


@pytest.mark.parametrize("tags", [{"opening_hours": "10:00-20:00"}, {"access": "no"}])
def test_a_closed_entrance_is_not_used(play, tags):
    sketch = street()
    sketch.way([(-30, 4), (-25, 4), (25, 4), (30, 4), (30, 14), (-30, 14), (-30, 4)],
               building="yes")
    sketch.node((-25, 4), entrance="main", **tags)
    sketch.node((25, 4), entrance="yes")
    sketch.node((-25, 8), shop="bakery", name="Loaf")
    done = play(sketch, walker(-40, 0, "Loaf"), 70)
    assert story(done) == ["arrived Loaf"] and path(done)[-1][0] > 20


def test_a_building_whose_only_entrance_is_closed_gets_another_elsewhere(play, tmp_path):
    sketch = street()
    sketch.way([(-12, 4), (0, 4), (12, 4), (12, 14), (-12, 14), (-12, 4)], building="yes")
    sketch.node((0, 4), entrance="main", access="no")
    sketch.node((0, 8), shop="bakery", name="Loaf")
    done = play(sketch, walker(0, 0, "Loaf"), 30)
    assert story(done) == ["arrived Loaf"] and abs(path(done)[-1][0]) > 3
    assert "another door" in throng("import", tmp_path / "map.osm", "-o", tmp_path / "map.city")


def loop(**tags):
    sketch = Sketch()
    sketch.way([(-40, -15), (-20, -15)], highway="footway")
    sketch.way([(-20, -15), (0, -15), (20, -15)], highway="footway", **tags)
    sketch.way([(20, -15), (40, -15)], highway="footway")
    sketch.way([(-20, -15), (-20, 15), (0, 15), (20, 15), (20, -15)], highway="footway")
    return sketch


@pytest.mark.parametrize("tags", [{"foot__conditional": "no @ (22:00-09:00)"},
                                  {"access": "no", "access__conditional": "yes @ (09:00-22:00)"},
                                  {"opening_hours": "09:00-22:00"}])
def test_a_closed_way_is_walked_round(play, tags):
    for start, top in ("08:00", 12), ("09:00", -14):
        done = play(loop(**tags), spot("goal", 35, -15) + walker(-35, -15, "goal"), 110,
                    "--start", start, out=start.replace(":", ""))
        assert story(done) == ["arrived goal"]
        assert max(y for _, y in path(done)) == pytest.approx(top, abs=3)


def test_a_closed_way_can_be_crossed(play):
    sketch = loop(opening_hours="09:00-22:00")
    sketch.way([(0, 15), (0, -15), (0, -25)], highway="footway")
    sketch.way([(0, 15), (0, 25)], highway="footway")
    done = play(sketch, spot("goal", 0, -23) + walker(0, 0, "goal"), 30)
    assert story(done) == ["arrived goal"]


def test_cars_use_a_street_that_is_closed_to_walkers(play):
    sketch = Sketch()
    sketch.way([(-200, 0), (-50, 0)], highway="residential")
    sketch.way([(-50, 0), (50, 0)], highway="residential", foot__conditional="no @ (06:00-10:00)")
    sketch.way([(50, 0), (200, 0)], highway="residential")
    done = play(sketch, spot("goal", 70, 4) + walker(-70, 4, "goal"), 120, "--cars", 4)
    assert story(done) == ["blocked goal"]
    assert any(abs(float(row["x"])) < 10 for row in done.tracks() if row["kind"] == "car")


def park(hours_on):
    sketch = street()
    sketch.way([(0, 0), (0, 5), (0, 20)], highway="footway")
    sketch.way([(0, 0), (0, -20)], highway="footway")
    tags = {hours_on: {"opening_hours": "06:00-08:00"}}
    sketch.way([(-15, 5), (0, 5), (15, 5), (15, 35), (-15, 35), (-15, 5)], leisure="park",
               barrier="fence", name="Garden", **tags.get("park", {}))
    sketch.node((0, 5), barrier="gate", **tags.get("gate", {}))
    return sketch


@pytest.mark.parametrize("hours_on", ["park", "gate"])
def test_a_closed_park_lets_people_out_but_not_in(play, hours_on):
    done = play(park(hours_on), spot("street", 10, 0) + walker(8, 25, "street")
                + walker(-10, 0, "Garden"), 40)
    assert story(done) == ["blocked Garden", "arrived street"]


def test_a_wheelchair_leaves_a_closed_park_by_a_gate_that_it_fits_through(play):
    sketch = street()
    sketch.way([(0, -20), (0, 0), (0, 5), (0, 20)], highway="footway")
    sketch.way([(20, 0), (20, 5), (20, 20)], highway="footway")
    sketch.way([(-15, 5), (0, 5), (20, 5), (25, 5), (25, 35), (-15, 35), (-15, 5)], leisure="park",
               barrier="fence", opening_hours="06:00-08:00")
    sketch.node((0, 5), barrier="kissing_gate", opening_hours="06:00-08:00")
    sketch.node((20, 5), barrier="gate", opening_hours="06:00-08:00")
    user = walker(0, 9, "street") + "mix = {wheelchair = 1}"
    done = play(sketch, spot("street", 10, 0) + user, 120)
    assert story(done) == ["arrived street"] and max(path(done))[0] > 18


def test_a_lift_runs_only_within_its_hours(play):
    sketch = Sketch()
    sketch.way([(-15, 0), (0, 0)], highway="footway")
    sketch.way([(0, 0), (15, 0)], highway="footway", bridge="yes", layer=1)
    sketch.node((0, 0), highway="elevator", opening_hours=DAYTIME)
    done = play(sketch, spot("top", 12, 0, 1) + walker(-12, 0, "top"), 130)
    assert story(done) == ["blocked top", "arrived top"]
    assert "by the map's opening hours" in events(done, "blocked")[0]["why"]
    assert events(done, "boarded")[0]["time"] > 60


def test_a_users_closure_and_the_hours_do_not_lift_each_other(play, start, tmp_path):
    sketch = street()
    shop(sketch, 0, "Loaf", opening_hours=DAYTIME)
    for reopens_at, free_at in (20, 60), (90, 90):
        changes = ('[[change]]\nat = 5\nclose = "Loaf"\n'
                   f'[[change]]\nat = {reopens_at}\nreopen = "Loaf"\n')
        done = play(sketch, walker(-10, 0, "Loaf") + changes, 120, out=f"run{free_at}")
        assert free_at <= events(done, "unblocked")[0]["time"] < free_at + 3
    cluster = start(tmp_path / "map.osm")
    for name, error in (("Loaf", "on Wednesday 2025-05-14 by the map's opening hours"),
                        ("Opening hours 0", "nothing is closed")):
        assert error in call("console", "--connect", cluster.out, input=f'reopen "{name}"').stderr


def test_the_result_is_the_same_across_a_checkpoint_and_on_two_ranks(play, tmp_path):
    sketch = park("gate")
    shop(sketch, -40, "Loaf", opening_hours=DAYTIME)
    shop(sketch, 40, "Bun", opening_hours="06:00-08:00")
    sketch.node((0, -19), amenity="cafe")
    args = "--people", 15, "--start", "07:59:30"
    whole = play(sketch, "", 120, *args)
    assert play(sketch, "", 120, *args, "--ranks", 2, out="ranks").result() == whole.result()
    for seconds in 30, 45:
        parts = play(sketch, "", seconds, *args, out=f"parts{seconds}")
        throng("resume", parts.out, "--duration", "120s", "--headless", "--speed", "max")
        assert parts.result() == whole.result()


def test_the_import_says_which_hours_it_guessed_or_ignored(tmp_path):
    sketch = street()
    shop(sketch, -20, "A", opening_hours="when the baker is awake")
    shop(sketch, 20, "B", opening_hours="Mo-Fr 18:00+")
    text = throng("import", sketch.save(tmp_path / "map.osm"), "-o", tmp_path / "map.city",
                  "--json")
    assert "when the baker is awake" in text and "an open end" in text
    assert json.loads(text)["found"]["places with opening hours"] == 1
