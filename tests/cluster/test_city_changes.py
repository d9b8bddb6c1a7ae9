"""Many changes to the city in one tick."""
import json

from harness import NO_TRAFFIC, SMALL_TOWN, call


def test_each_is_answered_and_their_tile_is_rebuilt_once(start):
    cluster = start(*SMALL_TOWN, *NO_TRAFFIC, "--people", 20, "--trace")
    sentences = [f"add obstacle van{number} at {12 + number}, 45 radius 0.4"
                 for number in range(20)]
    cluster.say(*sentences[:10])
    refused = call("console", "--connect", cluster.out, "--json", "-c",
                   "add obstacle far at 9000, 0 radius 1")
    assert not json.loads(refused.stdout)["ok"]
    cluster.say(*sentences[10:], "step 20")
    cluster.stop()
    assert [event["what"] for event in cluster.events() if event["type"] == "obstructed"] == [
        f"van{number}" for number in range(20)]
    news = [line["message"] for line in cluster.trace() if line["type"].endswith("CityChanged")]
    assert [message.get("tiles_rebuilt", 0) for message in news] == [1] + [0] * 19
