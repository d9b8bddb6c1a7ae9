"""A running cluster, as a client sees it."""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .connection import Connection
from .discovery import Location, find
from .errors import Refused
from .events import Events
from .frames import Frames, Positions, Region
from .schemas import Message

# These follow the console's grammar.
_PLAIN_PUNCTUATION = str.maketrans("“”„«»‘’\u00a0\u202f", '"""""' + "''  ")
_COMMENT = re.compile(r"(?<=[ \t.])(#|//).*", re.DOTALL)
_WORD_END = r"(?![\w\-\x80-\U0010ffff])\s*"
_LOAD_RULES = re.compile(rf"\s*load\s+rules{_WORD_END}(?:from{_WORD_END})?"
                         r"""(?:"([^"]+)"|'([^']+)'|([^ \t"]+))""", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Whereabouts:
    """The position and activity of a person, or of the first member of a group."""
    tick: int
    person: int
    x: float
    y: float
    doing: str
    # The name and kind of each place that contains the person, innermost first.
    places: list[tuple[str, str]]


class Cluster:
    """Each call blocks until it is answered, and raises Refused for an invalid request."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        connection.ask("AwaitStart")

    def say(self, sentence: str) -> str:
        """Sends any sentence that the console accepts. Returns the answer's text."""
        answer = self.ask("Sentence", text=sentence)
        if not answer.wanted_file:
            return str(answer.text)
        if answer.wanted_file != _file_named_in(sentence):
            raise Refused("the cluster asked for a file that the sentence does not load")
        return self.load_rules(answer.wanted_file)

    def load_rules(self, file: str | Path) -> str:
        text = Path(file).read_text(encoding="utf-8-sig")
        return str(self.ask("RuleFile", path=str(Path(file).absolute()), text=text).text)

    def step(self, ticks: int = 1) -> int:
        """Runs that many ticks of 0.1 s, and pauses. Returns the tick that is reached."""
        return int(self.ask("Step", ticks=ticks).tick)

    @property
    def tick(self) -> int:
        return int(self.ask("GetClock").tick)

    def order(self, who: str | int, /, **what: Any) -> int:
        """For a group or a crowd by its name, or a person by id. `what` is a field of Order, such
        as `steer={"east": 1}`. Returns the tick at which it takes effect."""
        return int(self.ask("Order", who=_who(who), **what).tick)

    def where(self, who: str | int) -> Whereabouts:
        found = self.ask("GetWhereabouts", who=_who(who))
        if found.absence:
            raise Refused(found.absence)
        spot = self.ask("Locate", point=found.position)
        return Whereabouts(found.tick, found.person, spot.x, spot.y, found.doing,
                           [(place.name, place.kind) for place in spot.places])

    def count(self, question: str) -> int:
        """`question` is the text after `how many`, as in `people are in the park`."""
        return int(self.ask("Sentence", text=f"how many {question}").count)

    def positions(self, region: Region | None = None) -> Positions:
        with self.frames(region) as frames:
            return next(frames)

    def frames(self, region: Region | None = None, every: int = 1,
               lossless: bool = False) -> Frames:
        """`every` is in ticks. With `lossless`, the clock waits for each frame to be read."""
        return Frames(self._connection, region, every, lossless)

    def events(self, back: int = 0) -> Events:
        """Returns the events from now on, preceded by up to `back` earlier events."""
        return Events(self._connection, back)

    def ask(self, name: str, /, **fields: Any) -> Message:
        """Sends any request in Throng's schemas, such as `ask("ListPlaces", kind="cafe")`."""
        return self._connection.ask(name, **fields)

    def request(self, type_name: str, payload: bytes = b"") -> bytes:
        """Sends a request of an external service's own type. Returns the reply's payload."""
        return bytes(self._connection.request(type_name, payload).payload)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(where: Location = None, key: Location = None) -> Cluster:
    """Connects to a run directory, an endpoint, or your newest cluster. `key` is a key file."""
    return Cluster(Connection(find(where, key)))


def _file_named_in(sentence: str) -> str | None:
    """Returns None unless the sentence is `load rules`."""
    match = _LOAD_RULES.match(sentence.translate(_PLAIN_PUNCTUATION))
    return (match[1] or match[2] or _COMMENT.sub("", match[3])) if match else None


def _who(who: str | int) -> dict[str, str | int]:
    return {"name": who} if isinstance(who, str) else {"person": int(who)}
