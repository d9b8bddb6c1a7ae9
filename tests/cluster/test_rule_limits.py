"""What RBBS holds depends on the rules in force and on who is present."""
from pathlib import Path

from harness import NO_TRAFFIC, SMALL_TOWN, call

EMPTY_TOWN = (*SMALL_TOWN, *NO_TRAFFIC, "--people", 0, "--threads", 1)


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def test_twice_as_deep_a_tree_takes_twice_the_memory(start, tmp_path):
    peaks = []
    for depth in 4500, 9000:
        rules = tmp_path / "tree.rules"
        rules.write_text("Rule r0: if a man is outdoors, it is s.\n" + "".join(
            f"Rule r{n + 1} under r{n}: if a man is s, it is s.\n" for n in range(depth)))
        cluster = start(*EMPTY_TOWN, "--rules", rules)
        cluster.say("create group G of 1 man at the park", "step 20", "checkpoint")
        assert "fired 1 time" in cluster.say(f"why did rule r{depth} not fire")["text"]
        peaks.append(peak_megabytes(cluster.pids["rbbs"]))
        cluster.stop()
    assert peaks[1] < 2.2 * peaks[0]


def test_timed_orders_that_have_run_leave_the_rules(start):
    cluster = start(*EMPTY_TOWN)
    stock = cluster.say("list rules")["count"]
    cluster.say("create group G of 1 at the park", "after 1 hour, group G sits", *(
        f"after 1 s, group G has item{n}" + "\nstep 10" * (n % 10 == 9) for n in range(150)))
    listed = cluster.say("step 20", "list rules")
    assert listed["count"] <= stock + 40 and "after 1 hour" in listed["text"]
    assert len(cluster.say("describe group G")["lines"]) == 151
    cluster.say("checkpoint")
    cluster.replace("rbbs")
    assert cluster.say("list rules")["lines"] == listed["lines"]


def test_the_last_orders_of_groups_that_have_left_are_forgotten(start):
    """No rule wakes the engine here, so RBBS gets no news of people."""
    cluster = start(*EMPTY_TOWN, "--trace")
    names = [f"G{n}" for n in range(60)]
    cluster.say(*(f"create group {name} of 1 at the park" for name in names),
                *(f"group {name}: go to the museum" for name in names), "step 100",
                *(f"remove group {name}" for name in names[1:]), "step 1200")
    asked = [entry["message"]["names"] for entry in cluster.trace()
             if entry["type"].endswith("FindAbsent")]
    assert [len(each) for each in asked] == [60], "with one entry left, nothing more is asked"
    assert "Museum" in cluster.say("where is group G0")["text"].partition(". It ")[2].title()
    for question in "where is group G7", "why is group G7 here", "describe group G7":
        done = call("console", "--connect", cluster.out, "-c", question)
        assert done.returncode == 2 and "group G7 has nobody left" in done.stderr
