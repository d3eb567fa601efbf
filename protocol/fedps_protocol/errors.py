"""The one kind of error that is meant for people."""


class FedpsError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy.

    `code` is stable, so programs can tell failures apart without reading the message.
    """

    def __init__(self, message: str, *, code: str = "bad_input") -> None:
        super().__init__(message)
        self.code = code
