"""Whatever a user can type or send has an entry in the manual, and the manual's links hold."""
import re

import pytest

from harness import ROOT, throng

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def sources(*patterns):
    return "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def undocumented(names, fewest, *pages):
    """Those that are in no code of these pages."""
    names = set(names)
    assert len(names) >= fewest, "the source is no longer read as it should be"
    code = "\n".join(re.findall(r"```.*?```|`[^`]+`", sources(*pages), flags=re.S)).lower()
    return {name for name in names
            if not re.search(rf"(?<![a-z_]){re.escape(name.lower())}(?![a-z_])", code)}


def words_in(pattern, text):
    return [word for part in re.findall(pattern, text, flags=re.S)
            for word in re.findall(r'"([a-z_]+)"', part)]


def test_every_command_and_option():
    commands = re.findall(r"^  ([a-z]+) ", throng("--help"), flags=re.M)
    assert not undocumented((f"throng {name}" for name in commands), 15, "docs/commands.md")
    commands += [f"serve {name}" for name in ("controller", "city", "world", "rbbs")]
    options = [option for command in commands for option in
               re.findall(r"^  (?:-\w,)?(--[\w-]+)", throng(*command.split(), "--help"), re.M)]
    assert undocumented(options, 60, "docs/*.md") <= {"--output"}


@pytest.mark.parametrize("readers, pages", [
    (["deploy/scenario/*.cpp"], ["scenarios", "crowds", "minds", "objects", "wiring", "monitors"]),
    (["agentlib/**/*.cpp"], ["mind-files", "life"]),
    (["smartobjects/kinds/*.cpp"], ["object-files", "wiring", "life"])])
def test_every_key_of_a_file(readers, pages):
    keys = words_in(r"TomlTable \w+\(.*?\);|Keys\{.*?\}|(?:table|root)_?\.(?!set)\w+\(\"\w+\"",
                    sources(*readers))
    assert not undocumented(keys, 40, *(f"docs/{page}.md" for page in pages))


def test_every_script_call():
    assert not undocumented(words_in(r".*", sources("smartobjects/kinds/script_names.h")),
                            45, "docs/scripts.md")
    calls = words_in(r'\{"\w+", &Calls|name == "\w+"', sources("agentlib/mind/script_calls.cpp"))
    assert not undocumented(calls, 30, "docs/mind-scripts.md")


def test_every_word_of_the_sentences():
    """Of several ways to say a thing, the manual has at least one."""
    choices = set(re.findall(r'\bWord<"([^"]+)"', sources("rbbs/language/*.h")))
    phrases = {choice: set(re.sub("~", "", choice).split("|")) for choice in choices}
    plurals = {phrase + "s" for ways in phrases.values() for phrase in ways}
    missing = undocumented(plurals.union(*phrases.values()), 300, "docs/*.md")
    assert not [choice for choice, ways in phrases.items()
                if ways | {way + "s" for way in ways} <= missing]


def test_every_message():
    """Its entry is the comment on it, or on the run of messages that it stands in."""
    entries = [(block.partition("message ")[0], name) for block in
               re.split(r"\n\n(?=\S)", sources("proto/*.proto"))
               for name in re.findall(r"^message (\w+)", block, flags=re.M)]
    assert len(entries) > 100
    assert not [name for comment, name in entries if not comment.startswith("//")]
    requests = [name for comment, name in entries if re.search("Reply:|[Aa]nswered", comment)]
    assert not undocumented(requests, 20, "docs/*.md")


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked, broken = {PAGES[0]}, []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / file).resolve() if file else page
            linked.add(target)
            if not target.exists() or anchor and anchor not in anchors_in(target):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
    assert not {*PAGES, *(ROOT / "docs/figures").iterdir()} - linked
