"""Real extracts, which are not part of the repository."""
import pytest

from harness import DATA

HELSINKI = DATA / "osm/helsinki.osm.pbf"

pytestmark = pytest.mark.skipif(not HELSINKI.exists(), reason="no maps; set THRONG_DATA")


def test_helsinki_walks_and_a_group_finds_a_supermarket(start):
    cluster = start(HELSINKI, "--people", 1000)
    there = cluster.say('create group G of 2 at "Ateneum"', "group G: go to the supermarket",
                        "step 6000", "where is group G")
    assert there["places"][0] == {"name": "Lidl", "kind": "supermarket"}
    cluster.stop()
    assert cluster.summary()["trips_arrived"] > 400 and cluster.summary()["trips_failed"] == 0
