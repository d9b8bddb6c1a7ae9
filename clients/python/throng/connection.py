"""Envelopes over a ZeroMQ socket."""
import os
import time
import uuid
from typing import Any

import zmq
from zmq.utils.monitor import recv_monitor_message

from .discovery import Address
from .errors import Gone, Refused, ThrongError
from .schemas import Message, Schemas, bootstrap, full_name

PROTOCOL = 1
_CODES = ("INTERNAL", "REFUSED", "UNKNOWN_TYPE", "SERVICE_GONE", "MALFORMED", "PROTOCOL_MISMATCH",
          "FORBIDDEN", "BUSY", "DROPPED")
_REFUSALS = (zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL)
# The status of a handshake with a cluster that has no room.
_FULL = 500


class Connection:
    """A connection that waits while the cluster is being restored. It is not thread-safe."""

    def __init__(self, address: Address, schemas: Schemas | None = None,
                 patience: float = 5) -> None:
        if _is_closed_to_user(address.endpoint):
            raise Refused(f"{address.endpoint} belongs to another user, and is closed to you",
                          "FORBIDDEN")
        self.address = address
        self._patience = patience
        self._lost_at: float | None = time.monotonic()
        self._has_been_lost = False
        self._key_prefix = uuid.uuid4().hex
        self._last_id = 0
        self._socket: Any = zmq.Context.instance().socket(zmq.DEALER)
        self._socket.linger = 0
        if address.key:
            self._socket.curve_publickey = address.key.public.encode()
            self._socket.curve_secretkey = address.key.secret.encode()
            self._socket.curve_serverkey = address.key.server.encode()
        self._monitor = self._socket.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED | _REFUSALS,
            f"inproc://throng-{self._key_prefix}")
        self._socket.connect(address.endpoint)
        self.schemas = schemas or bootstrap()
        try:
            self.schemas = schemas or Schemas(self.ask("GetSchemas").files)
        except ThrongError:
            self.close()
            raise

    def close(self) -> None:
        if not self._socket.closed:
            self._socket.disable_monitor()
            self._monitor.close()
            self._socket.close()

    def ask(self, name: str, /, **fields: Any) -> Message:
        reply = self.request(name, self.schemas[name](**fields).SerializeToString())
        return self.schemas[reply.type].FromString(reply.payload)

    def request(self, name: str, payload: bytes) -> Message:
        """Returns the reply's envelope."""
        number = self.next_id()
        fields = {"id": number, "key": f"{self._key_prefix}-{number}"}
        self.send(name, payload, **fields)
        while True:
            envelope = self.receive()
            if envelope is None:
                self.send(name, payload, **fields)
            elif envelope.HasField("reply_to") and envelope.reply_to in (number, 0):
                self.raise_if_error(envelope)
                return envelope

    def next_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def send(self, name: str, payload: bytes, /, **fields: Any) -> None:
        envelope = self.schemas["Envelope"](protocol=PROTOCOL, type=full_name(name),
                                            payload=payload, **fields)
        self._socket.send(envelope.SerializeToString())

    def receive(self) -> Message | None:
        """Returns None after a reconnect, because sent requests may have been lost."""
        poller = zmq.Poller()
        poller.register(self._socket, zmq.POLLIN)
        poller.register(self._monitor, zmq.POLLIN)
        while True:
            ready = dict(poller.poll(100))
            if self._socket in ready:
                return self.schemas["Envelope"].FromString(self._socket.recv())
            if self._monitor in ready:
                change = recv_monitor_message(self._monitor)
                if self._note(change["event"], change["value"]):
                    return None
            elif self._lost_at is not None and time.monotonic() > self._lost_at + self._patience:
                raise Gone("the cluster has stopped" if self._has_been_lost
                           else f"no cluster answers at {self.address.endpoint}")

    def raise_if_error(self, envelope: Message) -> None:
        if envelope.type != full_name("Error"):
            return
        error = self.schemas["Error"].FromString(envelope.payload)
        code = _CODES[error.code] if error.code < len(_CODES) else "INTERNAL"
        kinds = {"REFUSED": Refused, "FORBIDDEN": Refused, "SERVICE_GONE": Gone}
        raise kinds.get(code, ThrongError)(error.message, code)

    def _explain_refusal(self, event: int, status: int) -> ThrongError:
        if status == _FULL:
            return ThrongError(f"{self.address.endpoint} has too many connections", "BUSY")
        if self.address.key:
            why = "does not take this key"
        elif event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
            why = "belongs to another user, who can let you in by starting the run with --keys"
        else:
            why = "takes only keys; give your key file as `key`"
        return Refused(f"{self.address.endpoint} {why}", "FORBIDDEN")

    def _note(self, event: int, status: int) -> bool:
        if event & _REFUSALS:
            raise self._explain_refusal(event, status)
        if event == zmq.EVENT_HANDSHAKE_SUCCEEDED:
            self._lost_at = None
            return self._has_been_lost
        self._has_been_lost = True
        self._lost_at = self._lost_at or time.monotonic()
        return False


def _is_closed_to_user(endpoint: str) -> bool:
    """ZeroMQ would only keep trying to open such a socket file."""
    if not endpoint.startswith("ipc:///"):
        return False
    path = endpoint.removeprefix("ipc://")
    try:
        os.stat(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return not os.access(path, os.W_OK, effective_ids=True) and os.path.exists(path)
