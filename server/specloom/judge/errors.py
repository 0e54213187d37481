"""Why a request got no answer. Each text says why, and what to do."""


class AskError(Exception):
    """One request got no answer."""


class BadReplyError(AskError):
    """The text speaks to the reply's writer, and says what to correct."""


class TooLongError(AskError):
    def __init__(self, message: str, context: int | None = None) -> None:
        super().__init__(message)
        self.context = context  # The tokens that the model reads, where its server tells.


class ServerError(AskError):
    """The model, not the request, is at fault. A few of these in a row end the run."""


class FatalError(AskError):
    """No other request would fare better."""
