"""A connection to a cluster, as a program in another language makes one."""
import json
import os
import subprocess
import sys

import zmq

from harness import PATIENCE_S, ROOT


def compile_schemas(out):
    """The message classes by name, made from the schemas as any other program would."""
    files = sorted((ROOT / "proto").glob("*.proto"))
    subprocess.run(["protoc", "-I", ROOT, "--python_out", out, *files], check=True)
    sys.path.insert(0, os.fspath(out))
    classes = {}
    for file in files:
        module = __import__(f"proto.{file.stem}_pb2", fromlist=["DESCRIPTOR"])
        for name in module.DESCRIPTOR.message_types_by_name:
            classes[name] = getattr(module, name)
    return classes


class Peer:
    def __init__(self, endpoint, schemas, key_file=None, server_key=None, unread=1000):
        self.schemas = schemas
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.rcvhwm = unread
        if key_file:
            key = json.loads(key_file.read_text())
            self.socket.curve_publickey = key["public"].encode()
            self.socket.curve_secretkey = key["secret"].encode()
            self.socket.curve_serverkey = (server_key or key["cluster"]).encode()
        self.socket.linger = 0
        self.socket.rcvtimeo = PATIENCE_S * 1000
        self.socket.connect(endpoint)

    def send(self, **fields):
        self.socket.send(self.schemas["Envelope"](**{"protocol": 1, **fields}).SerializeToString())

    def send_message(self, name, envelope, /, **fields):
        payload = self.schemas[name](**fields).SerializeToString()
        self.send(type=f"throng.proto.{name}", payload=payload, **envelope)

    def receive(self):
        while True:
            envelope = self.schemas["Envelope"].FromString(self.socket.recv())
            if envelope.type != "throng.proto.Probe":
                return envelope

    def open(self, envelope):
        return self.schemas[envelope.type.split(".")[-1]].FromString(envelope.payload)

    def ask(self, name, envelope=None, /, **fields):
        self.send_message(name, {"id": 1, **(envelope or {})}, **fields)
        return self.open(self.receive())

    def error(self):
        error = self.open(self.receive())
        return error.Code.Name(error.code), error.message
