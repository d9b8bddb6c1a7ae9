"""The exceptions that this package raises."""


class ThrongError(Exception):
    """`code` is one of the error codes in docs/protocol.md."""

    def __init__(self, message: str, code: str = "INTERNAL") -> None:
        super().__init__(message)
        self.code = code


class Refused(ThrongError):
    """The sentence or request is invalid, and nothing was changed."""

    def __init__(self, message: str, code: str = "REFUSED") -> None:
        super().__init__(message, code)


class Gone(ThrongError):
    """The cluster, or the service that was asked, is not running."""

    def __init__(self, message: str, code: str = "SERVICE_GONE") -> None:
        super().__init__(message, code)
