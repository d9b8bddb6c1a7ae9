"""The studio's real window: its library, its editors, its map and its files."""
import re
import tomllib

from harness import ROOT, call, children_of, is_alive, throng, wait_for

SQUARE = """# A square to try things on.

[run]
minds = "minds"   # beside this file

[city]
walkable = "POLYGON ((0 0, 60 0, 60 40, 0 40, 0 0))"

[[crowd]]
name = "idler"
positions = [[30, 20]]
mind = "dreamer"  # see minds/
"""
FILES = {
    "square.toml": SQUARE,
    "minds/dreamer.blueprint.toml": '# Stands and thinks.\ndomains = ["social"]\n'
                                    'behaviours = ["muse"]\n',
    "minds/muse.behaviour.toml": 'thought = "Hm"\nscript = "muse.lua"\n',
    "minds/muse.lua": "function run(self)\n  self:wait(1)\nend\n",
}


def mind_of(studio):
    return studio.say("where is person 0")["mind"]


def annoying(mind):
    return mind["attributes"]["social/annoying"]["value"]


def test_renaming_deleting_and_undoing(open_studio):
    studio = open_studio(FILES)
    studio.click(studio.find("blueprint dreamer"))
    assert studio.has("library/Uses/muse") and studio.has("library/Used by/square")
    studio.click("library/Rename")
    studio.answer("commuter")
    assert "taken" in studio.outline()["notice"]
    studio.answer("day dreamer")
    assert studio.text_of("square.toml") == SQUARE.replace("dreamer", "day_dreamer")
    wait_for(lambda: mind_of(studio)["blueprint"] == "day_dreamer")

    studio.click(studio.find("behaviour muse"), "library/Delete")
    assert studio.has("library/question/warning")
    studio.click("library/question/Delete")
    assert "day_dreamer.blueprint.toml:3" in studio.settle()
    assert not (studio.folder / "minds/muse.lua").exists()

    studio.do("key", "ctrl+z")
    studio.click("library/Undo")
    assert {path: studio.text_of(path) for path in FILES} == FILES
    studio.do("key", "ctrl+y")
    assert "day_dreamer" in studio.text_of("square.toml")


def test_a_script_is_checked_as_it_is_typed_and_reaches_the_run(open_studio):
    studio = open_studio(FILES)
    run = studio.run
    studio.open("behaviour muse")
    studio.click("behaviour muse/Script", "behaviour muse/code")
    studio.do("key", "ctrl+Home", "End", "Return")
    studio.do("type", "  self:set")
    assert studio.has("behaviour muse/problem") and studio.has("behaviour muse/help")
    studio.do("type", '("annoying", 0.75)')
    assert not studio.has("behaviour muse/problem")
    wait_for(lambda: annoying(mind_of(studio)) == 0.75)
    assert studio.run == run


def test_new_rules_and_edited_stock_ones_reach_the_run(open_studio):
    studio = open_studio(FILES)
    for step, goods in [(lambda: studio.create("rules", "life"), "bread"),
                        (lambda: studio.open("rules stock"), "cake")]:
        step()
        studio.click(f"rules {'life' if goods == 'bread' else 'stock'}/code")
        studio.do("key", "ctrl+End", "Return")
        studio.do("type", f"Everybody has {goods}.")
        wait_for(lambda: studio.say(f"how many people have {goods}")["count"] == 1)


def test_a_change_from_outside_is_taken_even_under_the_cursor(open_studio):
    studio = open_studio(FILES)
    studio.open("behaviour muse")
    studio.click("behaviour muse/File", "behaviour muse/code")
    theirs = '\ufeff# Theirs.\r\nthought = "Aha"\r\nscript = "muse.lua"\r\n'
    file = studio.folder / "minds/muse.behaviour.toml"
    file.write_bytes(theirs.encode())
    wait_for(lambda: mind_of(studio)["thought"] == "Aha")
    assert "changed outside" in studio.outline()["notice"]
    studio.do("key", "ctrl+End")
    studio.do("type", "# Mine.")
    studio.settle()
    assert file.read_bytes() == (theirs + "# Mine.").encode()


def test_killing_it_in_the_middle_of_a_drag_loses_nothing_that_was_saved(open_studio):
    studio = open_studio(FILES)
    studio.open("blueprint dreamer")
    studio.fill("blueprint dreamer/description/value", 'Says "hm" \\ <b>')
    file = studio.folder / "minds/dreamer.blueprint.toml"
    slider = "blueprint dreamer/social/annoying/value"
    studio.hold(studio.pixel_of((slider, 0.1)), studio.pixel_of((slider, 0.999)))
    # The value at the press may be saved before the one at the end of the drag.
    wait_for(lambda: re.search(r"annoying.*\b(0\.9|1\b)", file.read_text()))
    children = children_of(studio.process.pid)
    studio.desktop.do("mousemove_relative", "--", -30, 0)
    studio.process.kill()
    studio.desktop.do("mouseup", 1)
    wait_for(lambda: not any(map(is_alive, children)))

    assert file.read_text().startswith(FILES["minds/dreamer.blueprint.toml"])
    assert tomllib.loads(file.read_text())["description"] == 'Says "hm" \\ <b>'
    throng("check", studio.folder / "square.toml")
    assert annoying(mind_of(open_studio())) > 0.5


def test_rewinding_goes_on_with_what_was_changed_since(open_studio):
    studio = open_studio(FILES)
    studio.say("step 3000")
    studio.click((30, 20))
    wait_for(lambda: studio.has("person/history"))
    studio.click(("person/social/annoying/value", 0.99), "Library")
    studio.open("behaviour muse")
    studio.fill("behaviour muse/thought/value", "Again?")
    studio.settle()
    studio.click(("bar/Rewind", 0.2))
    assert studio.settle().startswith("Rewound to 08:00:5")
    wait_for(lambda: annoying(mind_of(studio)) == 1)
    wait_for(lambda: mind_of(studio)["thought"] == "Again?")
    assert 500 < studio.say("status")["tick"] < 3000


def test_with_live_off_it_waits_for_apply_and_restart(open_studio):
    studio = open_studio(FILES)
    studio.click("bar/Live", "bar/Object", (20, 20), "bar/Crowd", (40, 20))
    studio.settle()
    assert studio.say("what is at 20, 20")["objects"] == []
    studio.click("bar/Apply")
    assert studio.settle() == "Applied: objects.\nonly a restart changes crowds"
    assert len(studio.say("what is at 20, 20")["objects"]) == 1
    studio.click("bar/Restart")
    studio.settle()
    assert studio.say("status")["people"] == 2


def test_painting_moving_and_wiring_on_the_map(open_studio):
    kinds = ROOT / "examples/wiring/objects"
    scenario = SQUARE.replace("[run]", '[run]\nobjects = "objects"') + "".join(
        f'\n[[object]]\nkind = "{kind}"\nname = "the {kind}"\nat = [{x}, 10]\n'
        for kind, x in [("cow", 20), ("cat", 40)])
    studio = open_studio({**FILES, "square.toml": scenario, **{
        f"objects/{kind}.toml": (kinds / f"{kind}.toml").read_text() for kind in ("cow", "cat")}})

    def tables(name):
        return tomllib.loads(studio.text_of("square.toml")).get(name, [])

    studio.click("bar/Paint")
    studio.drag((20, 30), (40, 30))
    studio.click("bar/Rub out")
    studio.drag((30, 35), (30, 25))
    assert [(change["tag"], change["area"][:12]) for change in tables("change")] == [
        ("avoid", "MULTIPOLYGON")]
    assert studio.settle() == "Applied: the ground."

    studio.click("bar/Wire")
    studio.drag("handle/the cow.udder", "handle/the cat.bowl")
    assert tables("wire") == [{"from": "the cow.udder", "to": "the cat.bowl"}]
    assert studio.settle() == "Applied: objects."

    studio.click("bar/Select")
    studio.pull("object 2", -117, 0)
    studio.pull("heading", -60, -60)
    studio.fill("scenario square/object/2/name/value", "Tom")
    assert tables("object")[1] == {"kind": "cat", "name": "Tom", "at": [30, 10], "heading": 90}
    assert tables("wire")[0]["to"] == "Tom.bowl"
    assert [found["name"] for found in studio.say("what is at 33, 10")["objects"]] == ["Tom"]


def test_what_is_no_folder_is_refused(tmp_path):
    done = call("studio", tmp_path / "nowhere")
    assert (done.returncode, done.stderr) == (2, f"throng: {tmp_path}/nowhere: is not a folder\n")
