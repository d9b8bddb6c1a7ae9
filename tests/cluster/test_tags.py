"""A map's tags, from the file to the vehicles and the import's report."""
import json

import pytest

from harness import call, run, throng

METRES_PER_DEGREE = 111_320


def street(tmp_path, way="", node=""):
    """Writes a street along the equator, with tags on its middle third and its middle node."""
    def xml(tags):
        pairs = [tag.split("=", 1) for tag in tags.split(" + ") if tag]
        return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in pairs)

    text = "".join(f'<node id="{index}" lat="0" lon="{9 + x / METRES_PER_DEGREE:.7f}">'
                   f'{xml(node) if x == 0 else ""}</node>'
                   for index, x in enumerate((-200, -60, 0, 60, 200), 1))
    for index, nodes, tags in (1, (1, 2), ""), (2, (2, 3, 4), way), (3, (4, 5), ""):
        refs = "".join(f'<nd ref="{ref}"/>' for ref in nodes)
        text += f'<way id="{index}">{refs}{xml("highway=tertiary")}{xml(tags)}</way>'
    path = tmp_path / "street.osm"
    path.write_text(f'<osm version="0.6">{text}</osm>')
    return path


@pytest.mark.parametrize("way, node, do_cars_pass", [
    ("", "barrier=lift_gate", True),
    ("", "barrier=block", False),
    ("motorcar=forestry", "", False),
    ("motorcar:conditional=no @ (Mo-Su 00:00-24:00)", "", False),
])
def test_cars_pass_only_where_they_may(tmp_path, way, node, do_cars_pass):
    done = run(tmp_path / "run", street(tmp_path, way, node), "--people", 0, "--cars", 4,
               "--duration", "3m", "--record", 1, "--threads", 1)
    sides = {}
    for row in done.tracks():
        sides.setdefault(row["id"], set()).add(float(row["x"]) > 0)
    assert any(len(visited) == 2 for visited in sides.values()) == do_cars_pass


def test_the_import_and_a_run_say_which_tags_were_not_obeyed(tmp_path):
    path = street(tmp_path, "maxspeed=brisk + lanes=40", "barrier=moat")
    report = json.loads(throng("import", path, "-o", tmp_path / "a.city", "--json"))
    assert [(row["treatment"], row["tag"], row["count"], row["example"])
            for row in report["tags"]] == [("ignored", "maxspeed=brisk", 1, "way 2"),
                                           ("clamped", "lanes=40", 1, "way 2"),
                                           ("guessed", "barrier=moat", 1, "node 3")]
    assert "1  maxspeed=brisk  (way 2)" in throng("import", path, "-o", tmp_path / "b.city")
    done = call("run", path, "--people", 0, "--duration", "1s", "--out", tmp_path / "run")
    assert done.returncode == 0 and "1 tag ignored (maxspeed=brisk)" in done.stderr
