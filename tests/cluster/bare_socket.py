"""Connections without ZeroMQ, for sending what it would not."""
import contextlib
import socket

from harness import PATIENCE_S

SIGNATURE = b"\xff" + bytes(8) + b"\x7f"
MORE, LONG, COMMAND = 1, 2, 4


def header(size, flags=0):
    return bytes([flags | LONG]) + size.to_bytes(8, "big")


def frame(body, flags=0):
    return header(len(body), flags) + body


def greeting(mechanism=b"NULL"):
    return (SIGNATURE + b"\3\0" + mechanism).ljust(64, b"\0")


READY = frame(b"\5READY\x0bSocket-Type\0\0\0\6DEALER", COMMAND)
HANDSHAKE = greeting() + READY


def open_connection(endpoint):
    scheme, _, name = endpoint.partition("://")
    if scheme == "tcp":
        host, _, port = name.rpartition(":")
        return socket.create_connection((host, int(port)), PATIENCE_S)
    connection = socket.socket(socket.AF_UNIX)
    connection.connect("\0" + name[1:] if name.startswith("@") else name)
    connection.settimeout(PATIENCE_S)
    return connection


def open_session(endpoint):
    """Returns a connection whose handshake the other end has answered."""
    connection = open_connection(endpoint)
    connection.sendall(greeting())
    with connection.makefile("rb") as received:
        received.read(received.read(66)[-1])
    connection.sendall(READY)
    return connection


def read_until_closed(connection):
    received = b""
    with contextlib.suppress(ConnectionError):
        while data := connection.recv(1 << 16):
            received += data
    return received


def exchange(endpoint, data):
    """Sends the bytes, and returns what comes back before the other end hangs up."""
    with open_connection(endpoint) as connection:
        with contextlib.suppress(ConnectionError):
            connection.sendall(data)
        return read_until_closed(connection)
