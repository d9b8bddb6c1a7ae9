"""A run's events, as they happen."""
import time
from collections.abc import Iterator
from dataclasses import dataclass

from .connection import Connection


@dataclass(frozen=True)
class Event:
    tick: int
    type: str
    who: str
    what: str
    why: str


@dataclass(frozen=True)
class Gap:
    """`missed` events had left the controller's buffer before they were requested."""
    missed: int


class Events:
    """The events since this object was created. Iterating waits for more until the run ends."""

    def __init__(self, connection: Connection, back: int) -> None:
        self._connection = connection
        self._next = max(connection.ask("GetBulletin", events_from=2**64 - 1).first_event - back, 0)
        self.has_ended = False

    def poll(self) -> list[Event | Gap]:
        """Returns all events since the last call."""
        found: list[Event | Gap] = []
        while not self.has_ended:
            bulletin = self._connection.ask("GetBulletin", events_from=self._next)
            if bulletin.first_event > self._next:
                found.append(Gap(bulletin.first_event - self._next))
            found += (Event(e.tick, e.type, e.who, e.what, e.why) for e in bulletin.events)
            self._next = max(self._next, bulletin.first_event + len(bulletin.events))
            if bulletin.has_more:
                continue
            if bulletin.ended:
                self.has_ended = True
                self._connection.ask("GetBulletin", is_last=True)
            break
        return found

    def __iter__(self) -> Iterator[Event | Gap]:
        while not self.has_ended:
            found = self.poll()
            yield from found
            if not found:
                time.sleep(0.05)
