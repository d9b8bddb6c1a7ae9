"""People's positions as NumPy arrays."""
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .connection import Connection
from .errors import Gone
from .schemas import Message

# West, south, east and north.
Region = tuple[float, float, float, float]

_FARTHEST = 16_000


@dataclass(frozen=True)
class Positions:
    """A row for each person outdoors, in order of id. In metres, as in exported tracks."""
    tick: int
    ids: NDArray[np.int64]
    groups: NDArray[np.int64]
    xy: NDArray[np.float64]
    z: NDArray[np.float64]
    velocity: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.ids)


class Frames:
    """A frame subscription. The first frame is of the current tick, and later frames block."""

    def __init__(self, controller: Connection, region: Region | None, every: int,
                 lossless: bool) -> None:
        origin = controller.ask("Locate")
        self._origin = np.array([origin.x, origin.y])
        channel = controller.ask("FindFrameChannel")
        address = replace(controller.address, endpoint=channel.endpoint, key=None)
        if channel.server_key and controller.address.key:
            host = controller.address.endpoint.removeprefix("tcp://").rpartition(":")[0]
            address = replace(address, endpoint=channel.endpoint.replace("0.0.0.0", host),
                              key=replace(controller.address.key, server=channel.server_key))
        self._watch: dict[str, Any] = {"ticks_apart": every, "lossless": lossless}
        if region:
            low, high = np.clip(np.reshape(region, (2, 2)) - self._origin, -_FARTHEST, _FARTHEST)
            self._watch["region"] = {"low": dict(zip("xy", low)), "high": dict(zip("xy", high))}
        self._connection = Connection(address, controller.schemas, patience=1)
        self._first: Message | None = self._connection.ask("Watch", **self._watch)

    def __iter__(self) -> "Frames":
        return self

    def __next__(self) -> Positions:
        """Stops when the run ends."""
        try:
            frame = self._first if self._first is not None else self._connection.ask("NextFrame")
        except Gone:
            self.close()
            raise StopIteration from None
        self._first = None
        return Positions(
            frame.tick,
            np.cumsum(np.array(frame.id_steps, dtype=np.int64)),
            np.cumsum(np.array(frame.group_steps, dtype=np.int64)),
            np.column_stack([np.array(frame.x), np.array(frame.y)]) / 1000 + self._origin,
            np.array(frame.z, dtype=np.float64) / 1000,
            np.column_stack([np.array(frame.velocity_x), np.array(frame.velocity_y)]) / 100)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> "Frames":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
