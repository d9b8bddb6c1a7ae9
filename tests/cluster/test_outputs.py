"""No command writes onto its input, a part of a run, or a file that Throng did not make."""
import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from PIL import Image

from harness import PATIENCE_S, ROOT, THRONG, call, run, throng, wait_for

STORED = ROOT / "tests/stored/0.1"
FORMATS = "csv", "events", "pedpy", "jupedsim", "fcd", "geojson"
FLOOR = """[city]
walkable = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
[run]
duration = "1s"
threads = 1
"""
SMALL = "--size", "160x120"
WRITERS = {
    **{form: ("export", "run", "--format", form, "-o") for form in FORMATS},
    "city": ("import", "block.obj", "-o"),
    "plan": ("import", "block.obj", "-o", "beside.city", "--geojson"),
    "page": ("compare", "run", "run", "--page"),
    "picture": ("view", "run", *SMALL, "--screenshot")}
SUFFIXES = {"city": ".city", "picture": ".png"}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    return run(tmp_path_factory.mktemp("outputs") / "run", STORED / "town.toml", "--threads", 1,
               "--headless", "--duration", "20s").out


@pytest.fixture(autouse=True)
def here(recorded, tmp_path, monkeypatch):
    """A working directory with a run, a scenario and a scene."""
    folder = tmp_path / "here"
    shutil.copytree(recorded, folder / "run")
    (folder / "floor.toml").write_text(FLOOR)
    (folder / "block.mtl").write_text("newmtl plain\nKd 1 0 0\n")
    (folder / "block.obj").write_text(
        "mtllib block.mtl\n" + (ROOT / "examples/modelled-block.obj").read_text())
    monkeypatch.chdir(folder)
    return folder


def contents(folder):
    return {path: (path.is_symlink(), path.is_file() and path.read_bytes())
            for path in folder.rglob("*")}


@pytest.fixture
def refuses(here):
    """Checks that the command changes nothing, which also shows that it ran nothing first."""
    def check(cause, *command):
        before = contents(here)
        done = call(*command)
        assert done.returncode == 2 and cause in done.stderr, (command, done.stderr)
        assert contents(here) == before, command

    return check


@pytest.mark.parametrize("writer", WRITERS)
def test_only_an_empty_file_or_an_earlier_output_is_replaced_unasked(here, refuses, writer):
    command, output = WRITERS[writer], here / ("out" + SUFFIXES.get(writer, ""))
    output.write_text("mine")
    refuses("--overwrite", *command, output)
    throng(*command, output, "--overwrite")
    written = output.read_bytes()
    assert written not in (b"", b"mine")
    throng(*command, output)
    output.write_text("")
    output.chmod(0o660)
    throng(*command, output)
    assert output.read_bytes() == written and output.stat().st_mode & 0o777 == 0o660


def test_an_output_of_another_kind_is_kept(here, refuses):
    kinds = [writer for writer in WRITERS if writer not in SUFFIXES]
    for writer in kinds:
        throng(*WRITERS[writer], writer)
    shutil.copy("run/report.html", "report")
    for writer in kinds:
        for other in {*kinds, "report"} - {writer}:
            refuses("that Throng wrote", *WRITERS[writer], other)


def test_the_same_format_from_another_program_is_kept(here, refuses):
    feature = {"type": "Feature", "properties": {"id": 1}, "geometry": None}
    collection = json.dumps({"type": "FeatureCollection", "features": [feature]})
    for writer, text in {
            "csv": "time,id,x,y\n0.0,1,2.0,3.0\n",
            "events": '{"time": 1.5, "type": "door", "who": "me"}\n',
            "pedpy": "# framerate: 25\n# id frame x/m y/m z/m\n1\t0\t1.2345\t2.3456\t1.76\n",
            "fcd": '<?xml version="1.0" encoding="UTF-8"?>\n\n<!-- SUMO -->\n<fcd-export/>\n',
            "geojson": collection, "plan": collection,
            "page": '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'}.items():
        (here / "theirs").write_text(text)
        refuses("that Throng wrote", *WRITERS[writer], "theirs")
    with closing(sqlite3.connect("theirs.sqlite")) as database:
        database.execute("CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL)")
    refuses("that Throng wrote", *WRITERS["jupedsim"], "theirs.sqlite")
    Image.new("RGB", (160, 120)).save("theirs.png")
    refuses("that Throng wrote", *WRITERS["picture"], "theirs.png")


def test_what_release_0_1_wrote_is_replaced(here):
    for writer, stored in {"csv": "tracks.csv", "events": "events.jsonl",
                           "city": "run/run.city"}.items():
        throng(*WRITERS[writer], shutil.copy(STORED / stored, here))


def test_a_picture_is_known_only_by_the_software_that_it_names(here, refuses):
    picture = here / "old.png"
    throng(*WRITERS["picture"], picture)
    with Image.open(picture) as image:
        assert image.info["Software"] == "Throng"
    unsigned, count = re.subn(rb"(?s).{4}tEXtSoftware\0Throng.{4}", b"", picture.read_bytes())
    assert count == 1
    picture.write_bytes(unsigned)
    refuses("that Throng wrote", *WRITERS["picture"], picture)


def test_an_input_is_kept_by_any_name_and_whatever_the_flags(here, refuses):
    for index, (writer, source) in enumerate([
            ("csv", "run/recording.bin"), ("page", "run/measures.bin"), ("plan", "block.obj"),
            ("plan", "block.mtl"), ("city", "block.obj"), ("picture", "run/run.city")]):
        suffix = SUFFIXES.get(writer, "")
        soft, hard = here / f"soft{index}{suffix}", here / f"hard{index}{suffix}"
        soft.symlink_to(source)
        hard.hardlink_to(source)
        for name in [soft, hard] + ([] if suffix else [source, f"run/../{source}", here / source]):
            refuses("is the input", *WRITERS[writer], name, "--overwrite")
    (here / "run/report.html").unlink()
    (here / "run/report.html").symlink_to("journal.bin")
    refuses("is the input", "report", "run", "--overwrite")


def test_the_files_that_a_scenario_names_are_inputs(here, refuses):
    shutil.copytree(STORED, "files")
    command = ("compare", "files/town.toml", "files/at-checkpoint/town.toml", "--duration", "1s",
               "--overwrite", "--page")
    for name in ["town.toml", "town.rules", "nod.toml", "objects/bell.toml", "objects/bell.lua",
                 "minds/mutter.lua", "minds/restless.blueprint.toml", "at-checkpoint/town.toml",
                 "at-checkpoint/feed/stops.txt"]:
        refuses("is the input", *command, f"files/{name}", "--out", "both")
    (here / "block.toml").write_text('[city]\nmap = "block.obj"\n[run]\nduration = "1s"\n')
    for name in "block.obj", "block.mtl":
        refuses("is the input", "compare", "run", "block.toml", "--out", "both", "--overwrite",
                "--page", name)


def test_a_run_is_not_made_on_top_of_an_input(here, refuses):
    for seeds, name in [((), "out/summary.json"), (("--seeds", "1..2"), "out/report.html"),
                        (("--seeds", "1..2"), "out/seed-2/trace.jsonl")]:
        (here / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(STORED / "town.rules", "town.rules")
        (here / name).hardlink_to("town.rules")
        refuses("is the input", "run", "floor.toml", *seeds, "--rules", "town.rules", "--out",
                "out", "--overwrite")
        (here / name).unlink()
    os.rename("run", "b-floor")
    refuses("is the input", "compare", "b-floor", "floor.toml", "--out", ".", "--overwrite")


def test_a_part_of_a_run_needs_overwrite(here, refuses):
    shutil.copytree("run", "other")
    (here / "link").symlink_to("other/journal.bin")
    for name in "other/journal.bin", "other/trace.jsonl", "other/report.html", "link":
        for writer in "csv", "plan", "page":
            refuses("is a part of a run", *WRITERS[writer], name)
    refuses("is a part of a run", *WRITERS["city"], "other/run.city")
    os.remove("other/run.bin")
    refuses("is a part of a run", *WRITERS["city"], "other/run.city")
    throng(*WRITERS["city"], "other/run.city", "--overwrite")


def test_a_run_keeps_the_files_of_the_user_that_have_its_names(here, refuses):
    single, seeds = ("run", "floor.toml"), ("run", "floor.toml", "--seeds", "1..2")
    both = "compare", "floor.toml", "floor.toml"
    for command, name in [
            (single, "report.html"), (seeds, "report.html"), (seeds, "seed-2/summary.json"),
            (both, "compare.html"), (both, "b-floor/report.html"),
            ((*both, "--seeds", "1..2"), "b-floor/report.html")]:
        (here / "out" / name).parent.mkdir(parents=True, exist_ok=True)
        (here / "out" / name).write_text("mine")
        refuses("--overwrite", *command, "--out", "out")
        assert call(*command, "--out", f"{len(command)}/../out").returncode == 2
        shutil.rmtree("out")
    (here / "out/report.html").mkdir(parents=True)
    refuses("is a directory", *single, "--out", "out", "--overwrite")
    (here / "out/report.html").rmdir()
    (here / "out/report.html").write_text("mine")
    throng(*seeds, "--out", "out", "--overwrite")
    throng("report", "out")


def test_a_report_replaces_only_a_report(here, refuses):
    throng("report", "run")
    (here / "run/report.html").write_text("mine")
    refuses("--overwrite", "report", "run")
    throng("report", "run", "--overwrite")
    assert (here / "run/report.html").read_text().startswith("<!DOCTYPE")


def test_a_link_in_a_run_from_somebody_else_is_never_followed(here, refuses):
    for command, name in [(("report", "run"), "report.html"),
                          (("compare", "run", "run"), "compare.html")]:
        (here / "run" / name).unlink(missing_ok=True)
        (here / "run" / name).symlink_to("../elsewhere")
        refuses("is a link", *command)
        throng(*command, "--overwrite")
        assert not (here / "elsewhere").exists()


def test_a_path_that_cannot_be_written_is_refused_before_the_work(here, refuses):
    (here / "loop").symlink_to("loop")
    both = "compare", "floor.toml", "floor.toml", "--out", "both", "--overwrite", "--page"
    for name, cause in [("none/page.html", "there is no directory"), ("run", "is a directory"),
                        ("both", "will be a directory"), ("loop", "loop"), ("x" * 300, "too long"),
                        ("both/b-floor/report.html", "two outputs")]:
        refuses(cause, *both, name)
    (here / "same").symlink_to("beside.city")
    refuses("two outputs", *WRITERS["plan"], "same")
    throng(*both, "both/page.html")


@pytest.mark.parametrize("writer", ["csv", "plan", "page"])
def test_links_pipes_and_devices_are_written_through(here, writer):
    command = WRITERS[writer]
    (here / "link").symlink_to("file")
    for _ in range(2):
        throng(*command, "link")
    assert (here / "link").is_symlink()
    text = (here / "file").read_text()
    throng(*command, os.devnull)
    # A link of our own, since a faulty writer would replace /dev/stdout.
    (here / "stdout").symlink_to("/proc/self/fd/1")
    assert throng(*command, "stdout").startswith(text)
    (here / "log").write_text("before\n")
    with open("log", "a") as log:
        subprocess.run([THRONG, *command, "stdout"], stdout=log, check=True, timeout=PATIENCE_S)
    assert (here / "log").read_text().startswith("before\n" + text)
    os.mkfifo("pipe")
    with subprocess.Popen([THRONG, *command, "pipe"], stdout=subprocess.DEVNULL) as process:
        assert (here / "pipe").read_text() == text
    assert process.returncode == 0


@pytest.mark.parametrize("writer", ["csv", "city", "page"])
def test_a_kill_half_way_leaves_the_earlier_output(here, writer):
    def kill_at_the_hundredth_byte():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (here / "town.osm").write_text(throng("town", 3))
    command = ("import", "town.osm", "-o") if writer == "city" else WRITERS[writer]
    (here / "link.city").symlink_to("file.city")
    throng(*command, "link.city")
    before = (here / "link.city").read_bytes()
    for name in "link.city", "file.city":
        done = call(*command, name, preexec_fn=kill_at_the_hundredth_byte)
        assert done.returncode in (-signal.SIGXFSZ, 1)
        assert (here / "link.city").read_bytes() == (here / "file.city").read_bytes() == before


def test_keys_are_replaced_only_when_asked(here, refuses):
    (here / "keys").mkdir()
    (here / "keys/service.key").write_text("mine")
    refuses("--overwrite", "keys")
    throng("keys", "--overwrite")
    assert (here / "keys/service.key").stat().st_mode & 0o777 == 0o600
    add = "keys", "--role", "observer", "--add"
    refuses("--overwrite", *add, "observer")
    refuses("is the input", *add, "controller", "--overwrite")
    before = contents(here)
    throng(*add, "observer", "--overwrite")
    assert {path.name for path, _ in contents(here).items() - before.items()} == {
        "observer.key", "observer.pub"}


def test_frames_replace_those_of_an_earlier_video_once_all_are_taken(here, refuses):
    video = "view", "run", *SMALL, "--frames", "video", "--fps", 1, "--until"
    throng(*video, "2s")
    refuses("--camera", *video, "1s", "--camera", "follow:person 9999")
    throng(*video, "1s")
    assert sorted(os.listdir("video")) == ["000001.png", "000002.png"]
    (here / "video/000009.png").write_text("mine")
    refuses("that Throng wrote", *video, "0s")
    os.rename("video/000009.png", "video/notes.txt")
    refuses("is not empty", *video, "0s")
    throng(*video, "0s", "--overwrite")
    assert sorted(os.listdir("video")) == ["000001.png", "notes.txt"]
    Image.open("video/000001.png").verify()


def test_the_outline_of_the_studio(here, refuses, open_studio):
    (here / "project").mkdir()
    (here / "project/town.toml").write_text('[city]\nmap = "../block.obj"\n')
    refuses("--overwrite", "studio", "project", "--outline", "floor.toml")
    for name in "project/town.toml", "block.obj":
        refuses("is the input", "studio", "project", "--outline", name, "--overwrite")
    studio = open_studio({"floor.toml": FLOOR})
    earlier = shutil.copy(studio.outline_file, here / "outline")
    inode = earlier.stat().st_ino
    studio.process.terminate()
    again = subprocess.Popen([THRONG, "studio", studio.folder, "--outline", "outline"],
                             env=studio.desktop.env)
    studio.desktop.viewers.append(again)
    wait_for(lambda: earlier.stat().st_ino != inode or again.poll() is not None)
    assert again.poll() is None


def test_no_command_writes_a_file_but_through_the_guard():
    """The exceptions choose their own files' names, or edit the user's files when told to."""
    writes = re.compile(r"\b(write_file_atomically|write_single_record|AtomicFile|RecordWriter|"
                        r"O_WRONLY|O_RDWR|o?fstream|fopen|copy_file|sqlite3_open|H_SAVE)\b")
    writers = {str(path.relative_to(ROOT))
               for folder in ("city", "clients", "deploy/cli", "viewer")
               for path in (ROOT / folder).rglob("*")
               if path.suffix in (".cpp", ".h") and writes.search(path.read_text())}
    assert writers == {
        "city/import/scene/scene_reader.cpp", "viewer/scene_converter.cpp",  # Descriptors.
        "clients/console/line_editor.cpp",  # The history.
        "clients/export/jupedsim.cpp", "viewer/app/picture_files.cpp",  # Scratch files.
        "viewer/studio/viewport/viewport.cpp",
        "viewer/core/feed/live_feed.cpp",  # The cache.
        "viewer/studio/editors/blueprint_view.cpp",  # It takes a free name.
        "viewer/studio/files/project_folder.cpp"}
