"""A short form of soak.py."""
from soak import soak


def test_random_kills_lose_no_order_and_change_no_bit(tmp_path):
    assert " 0 restarts" not in soak(tmp_path, 8, 1)
