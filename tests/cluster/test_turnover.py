"""What a run costs depends on who is present, not on who has been."""
from harness import SMALL_TOWN, call

CORRIDOR = '''
[city]
walkable = "POLYGON ((0 0, 16 0, 16 10, 0 10, 0 0))"
[[place]]
name = "out"
area = "POLYGON ((14 0, 16 0, 16 10, 14 10, 14 0))"
[[crowd]]
name = "flow"
people = 2
group_size = 2
area = "POLYGON ((0 0, 4 0, 4 10, 0 10, 0 0))"
goal = "out"
on_arrival = "leave"
'''


def test_checkpoints_of_a_steady_flow_stay_the_same_size(start, tmp_path):
    (tmp_path / "corridor.toml").write_text(CORRIDOR)
    cluster = start(tmp_path / "corridor.toml")

    def checkpoint_after(minutes):
        cluster.say(*["add 300 people to crowd flow over 1 min", "step 600"] * minutes,
                    "checkpoint")
        return (cluster.out / "checkpoint.bin").stat().st_size

    early = checkpoint_after(2)
    # The report keeps the moment at which each person left, and a row of counts for each second.
    assert checkpoint_after(8) < early + 8 * 300 * 4
    for question, answer in {"where is person 0": "person 0 has left",
                             "where is group flow-1": "group flow-1 has nobody left"}.items():
        done = call("console", "--connect", cluster.out, "-c", question)
        assert answer in done.stdout + done.stderr


def test_more_residents_than_a_town_can_house_are_refused(tmp_path):
    done = call("run", *SMALL_TOWN, "--residents", 9_000_000, "--out", tmp_path / "run")
    assert done.returncode == 2 and "--residents: this city's homes have room for" in done.stderr
