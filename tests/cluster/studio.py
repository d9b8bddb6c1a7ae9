"""The studio's real window, worked with the mouse and the keys. Its outline says what is where."""
import json
import math
import subprocess
import sys
from difflib import get_close_matches
from pathlib import Path

from harness import ROOT, THRONG, throng, wait_for

sys.path.insert(0, str(ROOT / "clients/python"))
from throng import connect  # noqa: E402

SIZE = 1600, 900


def middle_of(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


class Studio:
    """It looks straight down on `focus` from `altitude`, with north at the top."""

    def __init__(self, desktop, folder, focus=(30, 20), altitude=80):
        self.desktop, self.folder, self.focus, self.altitude = desktop, folder, focus, altitude
        self.outline_file = folder.parent / "outline.json"
        self.outline_file.unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [THRONG, "studio", folder, "--outline", self.outline_file,
             "--camera", f"{focus[0]},{focus[1]},{altitude},0,90"],
            env={**desktop.env, "TMPDIR": str(folder.parent)})
        desktop.viewers.append(self.process)
        wait_for(lambda: self.outline_file.exists() or self.process.poll() is not None)
        self.settle()

    def outline(self):
        assert self.process.poll() is None
        return json.loads(self.outline_file.read_text())

    def has(self, name):
        return name in self.outline()["controls"]

    def draw(self, frames=3):
        """Until it has drawn all that the input so far leads to."""
        goal = self.outline()["quiet_frames"] + frames
        wait_for(lambda: self.outline()["quiet_frames"] >= goal)

    def settle(self):
        """Until all is saved and has reached the run. Returns the status."""
        self.draw()
        wait_for(lambda: not self.outline()["busy"])
        return self.outline()["status"]

    def do(self, *words):
        self.desktop.do(*(round(word) if isinstance(word, float) else word for word in words))
        self.draw()

    def box_of(self, name):
        """It scrolls there if need be."""
        while True:
            controls = self.outline()["controls"]
            assert name in controls, (name, get_close_matches(name, controls, 8))
            box, clip = controls[name]["box"], controls[name]["clip"]
            if clip[1] < middle_of(box)[1] < clip[3]:
                return box
            distance = middle_of(box)[1] - middle_of(clip)[1]
            self.do("mousemove", clip[0] + 4, middle_of(clip)[1], "click", "--delay", 1,
                    "--repeat", max(1, round(abs(distance) / 90)), 5 if distance > 0 else 4)
            assert self.outline()["controls"][name]["box"] != box, f"{name} is out of reach"

    def pixel_of(self, where):
        """A control's name, that and a share of its width, or a point of the map."""
        if isinstance(where, str):
            where = where, 0.5
        if isinstance(where[0], str):
            box = self.box_of(where[0])
            return box[0] + (box[2] - box[0]) * where[1], middle_of(box)[1]
        city = self.box_of("city")
        scale = city[3] / 2 / math.tan(math.radians(22.5)) / self.altitude
        x, y = middle_of(city)
        return x + (where[0] - self.focus[0]) * scale, y - (where[1] - self.focus[1]) * scale

    def click(self, *targets):
        for where in targets:
            self.do("mousemove", *self.pixel_of(where), "click", 1)

    def hold(self, start, end):
        self.do("mousemove", *start, "mousedown", 1)
        self.do("mousemove", *middle_of([*start, *end]), "mousemove", *end)

    def drag(self, start, end):
        self.hold(self.pixel_of(start), self.pixel_of(end))
        self.do("mouseup", 1)

    def pull(self, handle, right, down):
        x, y = self.pixel_of("handle/" + handle)
        self.hold((x, y), (x + right, y + down))
        self.do("mouseup", 1)

    def fill(self, field, text):
        self.click(field)
        self.answer(text)

    def pick(self, field, choice):
        self.click(f"{field}/pick", f"{field}/pick/{choice}")

    def find(self, item):
        """Returns the name of its row in the library."""
        self.fill("library/search", item)
        return f"library/{item}"

    def open(self, item):
        self.click(self.find(item), "library/Open")

    def create(self, sort, name):
        self.click("library/New…", f"library/new/{sort}")
        self.answer(name)

    def answer(self, text):
        self.desktop.do("type", "--delay", 1, "--", text)
        self.do("key", "Return")

    @property
    def run(self):
        return Path(self.outline()["run"])

    def connect(self):
        return connect(self.run)

    def say(self, *sentences):
        """The answer to the last."""
        lines = throng("console", "--connect", self.run, "--json", input="\n".join(sentences))
        return json.loads(lines.splitlines()[-1])

    def text_of(self, path):
        self.settle()
        return (self.folder / path).read_text()
