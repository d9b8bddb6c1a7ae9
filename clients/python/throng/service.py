"""A base class for your own service, which runs in step with the simulation clock."""
import hashlib
from collections.abc import Sequence
from typing import Any

from .connection import Connection
from .discovery import Address, Location, find
from .errors import Gone, Refused
from .schemas import Message, full_name


class Service:
    """Name your types, override what you need, and call `serve`. Payloads are yours to encode.

    For the run to be repeatable, change your state only in `obey` and `advance`."""

    name = ""
    # The types of read-only requests.
    questions: Sequence[str] = ()
    # The types of requests that are checked, journalled, and then passed to `obey` at their tick.
    commands: Sequence[str] = ()

    def answer(self, type_name: str, payload: bytes) -> bytes:
        """Returns the reply's payload. The reply has the same type as the question."""
        raise Refused(f"{self.name} has no answer to {type_name}")

    def check(self, type_name: str, payload: bytes) -> None:
        """Raise Refused to reject a command."""

    def obey(self, type_name: str, payload: bytes) -> None:
        """Executes a command at its tick."""

    def advance(self) -> None:
        """Is called once per tick. The current tick is `self.tick`."""

    def save(self) -> bytes:
        return b""

    def restore(self, state: bytes) -> None:
        """Loads what `save` returned, when the run resumes from a checkpoint."""

    def say(self, sentence: str) -> None:
        """Posts a fact, an order or a rule. Call this from `obey` or `advance`."""
        self.post("Sentence", text=sentence)

    def post(self, name: str, /, **fields: Any) -> None:
        payload = self._connection.schemas[name](**fields).SerializeToString()
        self._done.mail.add(type=full_name(name), payload=payload, tick=self.tick)

    def emit(self, event_type: str, what: str, why: str = "") -> None:
        """Adds an event to the run's event log."""
        self._done.events.add(tick=self.tick, type=event_type, who=self.name, what=what, why=why)

    def serve(self, where: Location = None, key: Location = None) -> None:
        """Returns when the run ends. If the run is restored, so is this service."""
        fresh = self.save()
        address = find(where, key)
        while True:
            try:
                return self._serve_at(address, fresh)
            except Gone:
                # A run that is resumed in its directory has a new endpoint.
                lost, address = address, find(where, key) if where else address
                if address == lost:
                    raise

    def _serve_at(self, address: Address, fresh: bytes) -> None:
        self._connection = Connection(address)
        try:
            while True:
                welcome = self._connection.ask("Join", service=self.name)
                self.tick: int = welcome.tick
                self.restore(welcome.saved.state if welcome.HasField("saved") else fresh)
                if self._work():
                    return
        finally:
            self._connection.close()

    def _work(self) -> bool:
        """Returns True if the run has ended, and False if it is being restored."""
        # Maps the id of each pending Submit to the id of the client's request.
        self._submitted: dict[int, int] = {}
        self._send("Register", {"id": self._connection.next_id()}, service=self.name,
                   answers=[*self.questions, *self.commands], receives=self.commands,
                   open_to_observers=self.questions, keeps_time=True)
        while (envelope := self._connection.receive()) is not None:
            if envelope.type == full_name("Shutdown"):
                return True
            if not envelope.HasField("reply_to"):
                self._deal_with(envelope)
            elif envelope.reply_to in self._submitted:
                self._connection.send(envelope.type, envelope.payload,
                                      reply_to=self._submitted.pop(envelope.reply_to))
            else:
                self._connection.raise_if_error(envelope)
        return False

    def _deal_with(self, request: Message) -> None:
        reply = {"reply_to": request.id}
        if request.type == full_name("Grant"):
            self._run(self._connection.schemas["Grant"].FromString(request.payload))
            self._connection.send("GrantDone", self._done.SerializeToString(), **reply)
        elif request.type == full_name("Save"):
            state = self.save()
            digest = int.from_bytes(hashlib.sha256(state).digest()[:8], "little")
            self._send("Snapshot", reply, state=state, state_hash=digest)
        elif request.type in (*self.questions, *self.commands):
            try:
                self._take(request)
            except Refused as refusal:
                self._send("Error", reply, code="REFUSED", message=str(refusal))

    def _take(self, request: Message) -> None:
        if request.type in self.questions:
            answer = self.answer(request.type, request.payload)
            self._connection.send(request.type, answer, reply_to=request.id)
            return
        if not request.origin.HasField("applied_at"):
            self.check(request.type, request.payload)
        number = self._connection.next_id()
        self._submitted[number] = request.id
        self._send("Submit", {"id": number, "origin": request.origin},
                   command={"type": request.type, "payload": request.payload})

    def _run(self, grant: Message) -> None:
        self._done: Message = self._connection.schemas["GrantDone"]()
        self.tick = grant.first_tick
        for post in grant.mail:
            if post.type == full_name("Error"):
                error = self._connection.schemas["Error"].FromString(post.payload)
                self.emit("error", post.sender, error.message)
            else:
                self.obey(post.type, post.payload)
        for _ in range(grant.ticks):
            self.advance()
            self.tick += 1

    def _send(self, name: str, envelope: dict[str, Any], /, **fields: Any) -> None:
        payload = self._connection.schemas[name](**fields).SerializeToString()
        self._connection.send(name, payload, **envelope)
