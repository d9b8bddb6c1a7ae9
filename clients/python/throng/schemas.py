"""Message classes built from the schemas that the cluster sends, so that protoc is not needed."""
from collections.abc import Iterable
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

PACKAGE = "throng.proto"

# A protobuf message, whose fields are known only at run time.
Message = Any


class Schemas:
    def __init__(self, files: Iterable[bytes]) -> None:
        self._pool: Any = descriptor_pool.DescriptorPool()
        for file in files:
            self._pool.AddSerializedFile(file)
        # GetMessageClass replaced MessageFactory in protobuf 4.22.
        factories: Any = message_factory
        self._class_for = (getattr(factories, "GetMessageClass", None)
                           or factories.MessageFactory(self._pool).GetPrototype)

    def __getitem__(self, name: str) -> Any:
        """Takes a full name, or a name within Throng's package. Raises KeyError."""
        return self._class_for(self._pool.FindMessageTypeByName(full_name(name)))


def full_name(name: str) -> str:
    return name if "." in name else f"{PACKAGE}.{name}"


def bootstrap() -> Schemas:
    """Returns the minimal schemas that are needed to request the others."""
    field: Any = descriptor_pb2.FieldDescriptorProto
    one, many = field.LABEL_OPTIONAL, field.LABEL_REPEATED
    layouts: dict[str, list[tuple[str, int, int]]] = {
        "Envelope": [("protocol", field.TYPE_UINT32, one), ("id", field.TYPE_UINT64, one),
                     ("reply_to", field.TYPE_UINT64, one), ("type", field.TYPE_STRING, one),
                     ("payload", field.TYPE_BYTES, one), ("key", field.TYPE_STRING, one)],
        "Error": [("code", field.TYPE_UINT32, one), ("message", field.TYPE_STRING, one)],
        "GetSchemas": [],
        "Schemas": [("files", field.TYPE_BYTES, many)],
    }
    file = descriptor_pb2.FileDescriptorProto(name="bootstrap.proto", package=PACKAGE)
    for name, layout in layouts.items():
        message = file.message_type.add(name=name)
        for number, (key, kind, label) in enumerate(layout, start=1):
            message.field.add(name=key, number=number, type=kind, label=label)
    return Schemas([file.SerializeToString()])
