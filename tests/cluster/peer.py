"""A connection to a cluster, as a program in another language makes one."""
import zmq

from harness import PATIENCE_S


class Peer:
    def __init__(self, endpoint, schemas):
        self.schemas = schemas
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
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

    def ask(self, name, /, **fields):
        self.send_message(name, {"id": 1}, **fields)
        return self.open(self.receive())

    def error(self):
        error = self.open(self.receive())
        return error.Code.Name(error.code), error.message
