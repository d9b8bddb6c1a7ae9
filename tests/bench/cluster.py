#!/usr/bin/python3
"""Prints the cluster's figures for docs/performance.md. Run it on an idle machine.

Where two set-ups are compared, they take turns, and the median of the turns' ratios is given.
"""
import argparse
import statistics
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from measures import bytes_of, cpu_seconds_of, running
from harness import DATA, THRONG
from peer import Peer, compile_schemas


def seconds_for(cluster, ticks):
    start = time.perf_counter()
    cluster.say(f"step {ticks}")
    return time.perf_counter() - start


def open_square(file, people):
    """Half a person a square metre, in four streams that cross."""
    def box(west, south, east, north):
        return f"'POLYGON (({west} {south}, {east} {south}, {east} {north}, {west} {north}, " \
               f"{west} {south}))'"

    half = (people / 0.5) ** 0.5 / 2
    edge = half + 200
    text = f"[city]\nwalkable = {box(-edge, -edge, edge, edge)}\n"
    sides = (box(-edge, -edge, 5 - edge, edge), box(edge - 5, -edge, edge, edge),
             box(-edge, -edge, edge, 5 - edge), box(-edge, edge - 5, edge, edge))
    for number, side in enumerate(sides):
        text += f"[[place]]\nname = 'side {number}'\narea = {side}\n[[crowd]]\n" \
                f"people = {people // 4}\ngoal = 'side {number}'\n" \
                f"area = {box(-half, -half, half, half)}\n"
    file.write_text(text)
    return file


def routing(folder):
    with running(folder / "routing", "--town", 3) as cluster:
        program = Path(THRONG).parent / "tests/throng_routing_bench"
        rate = int(subprocess.run([program, cluster.endpoint], check=True, text=True,
                                  stdout=subprocess.PIPE).stdout)
    print(f"The controller routes {rate:,} small messages a second", flush=True)


def watch(peers, is_done):
    """Each asks for the clock and the census twice a second. The first never reads an answer, and
    asks for the whole city."""
    stalled, *monitors = peers
    while not is_done.is_set():
        stalled.send(id=1, type="throng.proto.GetCity")
        for kind in "GetClock", "GetCensus":
            for monitor in monitors:
                monitor.send(id=1, type=f"throng.proto.{kind}")
        for monitor in monitors * 2:
            assert not monitor.receive().type.endswith("Error")
        is_done.wait(0.5)


def monitors(folder):
    schemas = compile_schemas(folder)
    ratios = []
    with running(folder / "monitors", "--town", 10, "--people", 20_000) as cluster:
        peers = [Peer(cluster.endpoint, schemas, unread=1 if number == 0 else 1000)
                 for number in range(100)]
        for _ in range(9):
            before = seconds_for(cluster, 300)
            is_done = threading.Event()
            watcher = threading.Thread(target=watch, args=(peers, is_done))
            watcher.start()
            watched = seconds_for(cluster, 600)
            is_done.set()
            watcher.join()
            ratios.append(watched / (before + seconds_for(cluster, 300)))
    print(f"100 monitors, one of them stalled, slow 20,000 people by "
          f"{(statistics.median(ratios) - 1) * 100:.1f} %", flush=True)


def day_of_rules(file):
    """50 trees of four rules. Each group goes round one of them in 200 s."""
    text = ""
    for tree in range(50):
        text += f"""
After {tree + 1} s, {100 / (50 - tree):.4f}% of the groups who are not enrolled have task{tree} \
and {100 / (50 - tree):.4f}% of the groups who are not enrolled are enrolled.
Start rule "a{tree}": if a group has task{tree} and it does not feel keen{tree}, \
then it feels keen{tree}.
  Rule "b{tree}": if 50 s have passed and (it is walking or it is not in the park), \
then it picks item{tree} and it has to return item{tree}.
    Rule "c{tree}": if 50 s have passed and it has item{tree} and it is after 07:00, \
then set the avoid of it to on.
      Rule "d{tree}": if 100 s have passed and fewer than 90000 people are in the supermarket, \
then it drops item{tree} and it no longer feels keen{tree}.
"""
    file.write_text(text)
    return file


def rules(folder):
    def cost_of(cluster):
        before = cpu_seconds_of(cluster)
        return seconds_for(cluster, 100), cpu_seconds_of(cluster) - before

    town = ("--town", 20, "--people", 74_000)
    file = day_of_rules(folder / "day.rules")
    with running(folder / "plain", *town) as plain, \
            running(folder / "ruled", *town, "--rules", file) as ruled:
        for cluster in plain, ruled:
            cluster.say("step 600")
        turns = [(cost_of(plain), cost_of(ruled)) for _ in range(20)]
        groups = ruled.say("how many groups are there")["count"]
        ruled.say("checkpoint")
        firings = sum(event["type"] == "rule" and event["time"] >= 60 for event in ruled.events())
    wall, cpu = (1 - sum(turn[0][part] for turn in turns) / sum(turn[1][part] for turn in turns)
                 for part in (0, 1))
    print(f"200 rules over {groups:,} groups fire {firings / 200:,.0f} times a simulated second, "
          f"and take {cpu * 100:.1f} % of the CPU time and {wall * 100:.1f} % of the wall time")


RULE_SHAPES = {
    "tree": ("Rule r0: if a man is outdoors, it is s.",
             "Rule r{1} under r{0}: if a man is s, it is s."),
    "chain": ("If a group is outdoors, it is s0.", "If a group is s{0}, it is s{1}."),
    "chain of things": ("The b0 is on.", "If the b{0} is on, the b{1} is on."),
    "cycle": ("The bell is s0.", "If the bell is s{0}, it is not s{0} and it is s{2}."),
    "rivals": ("Everybody has to x.", "Start rule r{0}: if a group has to x, it is s{0}."),
    "sorts": ("A k0 is a kind of man.", "A k{1} is a kind of k{0}.")}


def rule_sets(folder):
    for shape, (first, line) in RULE_SHAPES.items():
        for count in 4500, 9000:
            file = folder / "shape.rules"
            lines = (line.format(n, n + 1, (n + 1) % count) for n in range(count))
            file.write_text("\n".join([first, *lines]))
            with running(folder / f"{shape}-{count}", "--town", 3, "--people", 10,
                         "--rules", file) as cluster:
                cluster.say("step 20", "checkpoint")
                peak = bytes_of([cluster.pids["rbbs"]], "VmHWM")
                print(f"{count:,} rules, {shape}: RBBS takes {peak / 1e6:.0f} MB, and all "
                      f"processes {cpu_seconds_of(cluster):.1f} s", flush=True)


SCRIPTED_MINDS = {
    "nerves.domain.toml": "[[attribute]]\nname = 'crowding'\ntolerance = 0.1\n",
    "shyness.process.toml": "script = 'shyness.lua'\n",
    "shyness.lua": """
        function on_tick(self, tick) self:add("crowding", -0.2 * tick.strength) end
        function on_neighbour(self, other)
          self:add("crowding", 0.1 * other.strength)
          self:start("veer", {crowding = -0.5})
        end""",
    "veer.behaviour.toml": "script = 'veer.lua'\n",
    "veer.lua": """
        function prefer(self, other)
          return other and {turn = {clearance = 0.4 + 0.3 * self:get("crowding")}}
        end""",
    "voter.blueprint.toml": "processes = ['shyness']\nthink_every = 0.2\n",
    "ponder.behaviour.toml": "script = 'ponder.lua'\nvariables.ideas = 0\n",
    "ponder.lua": """
        function run(self)
          self:wait(5 * math.random())
          for _ = 1, 100 do
            self.ideas = self.ideas + 1
            self:think(self.ideas % 2 == 0 and "Left" or "Right")
            self:sleep(5)
          end
        end""",
    "planner.blueprint.toml": "behaviours = ['ponder']\n"}


def minds(folder):
    (folder / "minds").mkdir()
    for name, text in SCRIPTED_MINDS.items():
        (folder / "minds" / name).write_text(text)
    for people, blueprint in (10_000, "voter"), (100_000, "planner"):
        square = open_square(folder / "square.toml", people)
        with running(folder / blueprint, square, "--minds", folder / "minds") as cluster:
            cluster.say(f"set the mind of everybody to {blueprint}", "step 50")
            pace = statistics.median(5 / seconds_for(cluster, 50) for _ in range(5))
            mind = cluster.say("where is person 0")["mind"]
        assert not mind["faults"]
        print(f"{people:,} people with the mind of a {blueprint} run at {pace:.2f} times real time")


def residents(folder):
    city = DATA / "osm/helsinki.osm.pbf"
    start = time.perf_counter()
    with running(folder / "day", city, "--residents", 20_000, "--start", "00:00") as cluster:
        outdoors = [cluster.say("step 9000", "status")["outdoors"] for _ in range(96)]
    print(f"A day of 20,000 residents in {city.name} takes {time.perf_counter() - start:.0f} s. "
          f"Outdoors are {outdoors[11]} at 03:00, and at most {max(outdoors[:44])} before 11:00 "
          f"and {max(outdoors[60:])} after 15:00; {min(outdoors[44:60])} at the least in between")


def main():
    parts = {part.__name__: part
             for part in (routing, monitors, rules, rule_sets, minds, residents)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    with tempfile.TemporaryDirectory() as folder:
        for name in [chosen] if chosen else parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
