"""An X server without a screen, and a viewer's window on it, worked as a user would."""
import math
import os
import subprocess

from PIL import ImageGrab

from harness import THRONG, wait_for

WIDTH, HEIGHT = 960, 600
FOCAL_LENGTH = HEIGHT / 2 / math.tan(math.radians(22.5))


def count(image, is_wanted, box=None):
    """How many pixels have such a red, green and blue."""
    part = image.crop(box) if box else image
    return sum(number for number, colour in part.convert("RGB").getcolors(1 << 24)
               if is_wanted(*colour))


def around(pixel, reach):
    return pixel[0] - reach, pixel[1] - reach, pixel[0] + reach, pixel[1] + reach


class Desktop:
    def __init__(self, width=WIDTH, height=HEIGHT):
        reader, writer = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-noreset", "-screen", "0",
             f"{width}x{height}x24"], pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with open(reader) as pipe:
            self.display = f":{int(pipe.readline())}"
        self.env = {**os.environ, "DISPLAY": self.display}
        self.viewers = []

    def close(self):
        for process in [*self.viewers, self.server]:
            process.terminate()
            process.wait()

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True)

    def click(self, pixel, button=1):
        self.do("mousemove", *pixel, "click", button)

    def key(self, *keys):
        self.do("key", *keys)

    def type(self, opening_key, *lines):
        self.key(opening_key)
        for line in lines:
            self.do("type", line)
            self.key("Return")

    def look(self):
        return ImageGrab.grab(xdisplay=self.display)

    def count(self, is_wanted, box=None):
        return count(self.look(), is_wanted, box)

    def wait_for_city(self):
        """Until the toolbar's lettering is there."""
        wait_for(lambda: self.count(lambda *rgb: min(rgb) > 200, (20, 15, 70, 35)) > 20)
        self.do("mousemove", WIDTH // 2, HEIGHT // 2)

    def view(self, *args):
        command = [THRONG, "view", *map(str, args), "--size", f"{WIDTH}x{HEIGHT}"]
        self.viewers.append(subprocess.Popen(command, env=self.env))
        self.wait_for_city()
        return self.viewers[-1]
