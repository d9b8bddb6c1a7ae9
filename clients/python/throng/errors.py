"""What can go wrong."""


class ThrongError(Exception):
    """`code` is one of those in docs/protocol.md."""

    def __init__(self, message: str, code: str = "INTERNAL") -> None:
        super().__init__(message)
        self.code = code


class Refused(ThrongError):
    """The sentence or request is at fault, and nothing was changed."""

    def __init__(self, message: str, code: str = "REFUSED") -> None:
        super().__init__(message, code)


class Gone(ThrongError):
    """The cluster, or the service that was asked, is not there."""

    def __init__(self, message: str, code: str = "SERVICE_GONE") -> None:
        super().__init__(message, code)
