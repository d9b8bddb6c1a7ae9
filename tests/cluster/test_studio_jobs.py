"""The three tutorials of docs/studio.md, step by step in the real window."""
import os
import tomllib

from PIL import Image

from harness import throng, wait_for


def illustrate(studio, name):
    """The manual's pictures are made by these tests."""
    if "THRONG_FIGURES" in os.environ:
        studio.do("mousemove", 1590, 890)
        picture = studio.desktop.look().convert("RGB")
        picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, 3, dither=0)
        picture.save(f"{os.environ['THRONG_FIGURES']}/studio-{name}.png", optimize=True)


def passers_within(studio, metres):
    """How many pass that near the bystander, by a look each second for a minute."""
    seen = 0
    with studio.connect() as city:
        city.step(300)
        for _ in range(60):
            city.step(10)
            seen += sum(abs(x - 30) < 1 and abs(y - 20) < metres
                        for x, y in city.positions().xy[1:])
    return seen


def test_the_annoyance_scenario_from_stock_parts(open_studio):
    studio = open_studio()
    studio.create("scenario", "square")
    studio.settle()
    studio.click("bar/Crowd", (30, 20))
    studio.pick("scenario square/crowd/1/mind/value", "bystander")
    studio.click("bar/Place")
    studio.drag((50, 17), (54, 23))
    studio.fill("scenario square/place/1/name/value", "east")
    studio.click("bar/Crowd")
    studio.drag((6, 18), (10, 22))
    crowd = "scenario square/crowd/2"
    studio.fill(f"{crowd}/people/value", 2000)
    studio.fill(f"{crowd}/rate/value", 0.7)
    studio.pick(f"{crowd}/goal/value", "east")
    studio.pick(f"{crowd}/on_arrival/value", "leave")

    studio.create("blueprint", "touchy")
    studio.drag(studio.find("process irritability"), "blueprint touchy/diagram")
    studio.drag(studio.find("blueprint touchy"), f"{crowd}/mind/value")
    assert studio.settle().startswith(("Applied", "Restarted"))
    assert passers_within(studio, 1.5) > 20

    studio.click((30, 20))
    wait_for(lambda: studio.has("person/social/annoying/value"))
    studio.click(("person/social/annoying/value", 0.99))
    assert passers_within(studio, 1.5) == 0
    assert passers_within(studio, 8) > 40

    studio.say("speed 3", "resume")
    studio.do("key", "2")
    studio.draw(120)
    illustrate(studio, "annoyance")
    studio.click("blueprint touchy/Export")
    assert '"processes/irritability" -> "behaviours/avoid"' in studio.text_of("touchy.dot")
    throng("check", studio.folder / "square.toml")


def test_a_door_with_a_button(open_studio):
    studio = open_studio()
    studio.create("object", "gate")
    studio.settle()
    gate = "object gate"

    def add(what, entry, **fields):
        studio.click("bar/Add…", f"bar/add/{what}")
        for key, value in fields.items():
            parts = zip("xyz", value) if isinstance(value, tuple) else [("value", value)]
            for field, text in parts:
                studio.fill(f"{gate}/{entry}/{key}/{field}", text)

    add("box", "part/1", name="leaf", size=(0.1, 1.2, 1), colour="blue")
    studio.click("bar/Scale")
    studio.pull("size z", 0, -60)
    studio.click("bar/Move")
    studio.pull("at z", 0, -60)
    leaf = tomllib.loads(studio.text_of("objects/gate.toml"))["part"][0]
    assert 1.8 < leaf["size"][2] < 2.2 and 0.9 < leaf["at"][2] < 1.1
    assert round(leaf["at"][2] / 0.05, 6).is_integer()

    add("box", "part/2", name="post", at=(0, 0.7, 1), size=(0.2, 0.2, 2))
    add("cylinder", "part/3", name="button", at=(0.12, 0.7, 1.1), size=(0.12, 0.12, 0.06),
        colour="yellow")
    studio.click("bar/Turn")
    studio.pull("turn y", 10, 122)
    assert tomllib.loads(studio.text_of("objects/gate.toml"))["part"][2]["turn"] == [0, 90, 0]
    add("gesture", "gesture/1", stand=(0.65, 0.5), hand=(0.17, 0.7, 1.1))
    studio.click(f"{gate}/action/add")
    studio.fill(f"{gate}/action/1/slide/y", -1.2)
    studio.click(f"{gate}/command/add", "bar/Let people…", "bar/let/pass through it")
    assert studio.settle().startswith("Applied")
    assert not studio.has(f"{gate}/problem")

    studio.say("pause")
    studio.click("handle/gesture 1", f"{gate}/Script", "bar/Try it")
    wait_for(lambda: studio.say("step 1", "list groups")["count"] == 1)
    wait_for(lambda: studio.say("step 2", "where is group tester1")["doing"] == "using")
    wait_for(lambda: studio.say("step 2", "where is group tester1")["x"] < 0.7)
    studio.say("step 11")
    studio.draw(10)
    illustrate(studio, "door")
    with studio.connect() as city:
        events = city.events(100)
        city.step(300)
        assert ("used", "model") in [(event.type, event.what) for event in events.poll()]
        assert city.count("people are there") == 0


def test_a_farm_and_its_schedule(open_studio):
    studio = open_studio()
    studio.create("scenario", "field")
    studio.settle()
    first_run = studio.run
    studio.drag(studio.find("object farm"), (30, 20))
    assert studio.settle() == "Applied: objects."

    def rooms():
        farmer = studio.say("step 900", "where is person 0")
        return [place["name"] for place in farmer["places"]]

    assert "my_farm field" in rooms()
    farmers = "object farm/building/inhabitants"
    studio.click("scenario field/object/1/kind/value/open", "object farm/building/fold",
                 f"{farmers}/fold", f"{farmers}/1/fold", f"{farmers}/1/schedule/fold")
    lunch = f"{farmers}/1/schedule/day/2"
    studio.drag((lunch, 12 / 24), (lunch, 7.5 / 24))
    studio.fill(f"{farmers}/1/schedule/2/lasts/value", "3h")
    assert "kinds of objects" in studio.settle()
    assert "my_farm barn" in rooms() and studio.run == first_run
    studio.draw(10)
    illustrate(studio, "farm")
    assert ('  {at = "07:30", spread = "20m", go = "barn", pose = "talking", lasts = "3h"},\n'
            in studio.text_of("objects/farm.toml"))
