"""Opens a page in headless Chromium."""
import html
import json
import re
import subprocess

from PIL import Image

from harness import PATIENCE_S

# A page may run no script of its own, so one that frames it looks at it.
FRAME = """<!DOCTYPE html><body style="margin: 0"><pre id="found" hidden></pre>
<iframe src="{address}" style="width: {width}px; height: 4000px; border: 0" onload="
  const page = this.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  found.textContent = JSON.stringify({{
    title: page.title,
    sections: Object.fromEntries(all('section').map(any => [any.id, any.innerText])),
    totals: Object.fromEntries(all('.tiles div').map(any => [any.id, any.firstChild.innerText])),
    rows: all('tr').map(row => [...row.cells].map(cell => cell.innerText)),
    figures: all('figure').map(any => [any.firstChild.innerText, box(any.children[1])]),
    tags: [...new Set(all('*').map(any => any.localName))],
    links: all('[href], [src]').map(any => any.getAttribute('href') ?? any.getAttribute('src')),
    width: page.documentElement.scrollWidth}})"></iframe>"""


class Page:
    def __init__(self, path, scratch, width=1200):
        frame, shot = scratch / "frame.html", scratch / "page.png"
        frame.write_text(FRAME.format(address=path.as_uri(), width=width))
        done = subprocess.run(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars",
             "--disable-background-networking", "--disable-component-update",
             "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
             f"--user-data-dir={scratch / 'chromium'}", "--window-size=1200,4000",
             f"--screenshot={shot}", "--dump-dom", frame.as_uri()],
            capture_output=True, encoding="utf-8", timeout=PATIENCE_S, check=True)
        found = re.search(r'<pre id="found" hidden="">(.+?)</pre>', done.stdout, flags=re.S)
        assert found, done.stderr
        vars(self).update(json.loads(html.unescape(found[1])))
        self.picture = Image.open(shot).convert("RGB")

    def row(self, first):
        return next(row[1:] for row in self.rows if row[0] == first)

    def figure(self, caption):
        """As it is drawn."""
        box = next(box for words, box in self.figures if words.startswith(caption))
        return self.picture.crop([round(box[edge]) for edge in ("left", "top", "right", "bottom")])
