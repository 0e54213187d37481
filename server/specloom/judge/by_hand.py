"""Requests that a person or a coding agent carries to a model, and the replies that they bring back."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from specloom.judge.cache import forget_old_requests, read_request, write_request
from specloom.judge.docket import Request
from specloom.judge.endpoint import Limits
from specloom.judge.errors import BadReplyError
from specloom.judge.reading import Reading
from specloom.judge.replies import parse_reply
from specloom.judge.review import UNNAMED, Review, Tally
from specloom.model import Location
from specloom.text import one_line, shorten


def hand_out(requests: Sequence[Request]) -> None:
    forget_old_requests()
    for request in requests:
        _remember(request)


def take_answer(review: Review, text: str, limits: Limits, name_of: Callable[[Location], str]) -> tuple[Review, Tally]:
    """The review of the bundle that the reply is about. Raises AskError."""
    reply = parse_reply(text)
    if not reply.request:
        raise BadReplyError('The reply names no request. Add "request", with the ID on the last line of the request')
    request = _find(review, reply.request.strip(), limits, name_of)
    before = request.docket.record
    sifted = request.docket.take(request.content, reply._replace(model=reply.model or UNNAMED), "")
    if isinstance(reading := request.content, Reading):
        _remember(request._replace(content=reading.answered(before, reply, sifted.kept)))
    own = review.of(request.docket.path)
    tally = own.plan(limits)[1]
    tally.add(sifted)
    if isinstance(reading, Reading) and not request.docket.has_text_of(reading):
        tally.notes.append("The reply is kept, but the text has changed since its request. --request asks about that")
    return own, tally


def _find(review: Review, request_id: str, limits: Limits, name_of: Callable[[Location], str]) -> Request:
    if kept := read_request(request_id):
        name, reading = kept
        if location := next((each for each in review.locations if name_of(each) == name), None):
            return Request(review.docket(location), reading)
        raise BadReplyError(f"The reply is about {name}, which is not among the specs given. Name that one, or none")
    # A question on code, or a request that was made on another machine, is known by its text.
    for refresh in (False, True):
        for request in review.plan(limits, refresh=refresh)[0]:
            if request.id == request_id:
                return request
    raise BadReplyError(
        f'No request has the ID "{shorten(one_line(request_id))}". Copy it from the last line of the request. If it is '
        "right, the text has changed since: run specloom judge --request again"
    )


def _remember(request: Request) -> None:
    if isinstance(request.content, Reading):
        with suppress(OSError):  # The reply is still taken while the text is unchanged.
            write_request(request.id, request.docket.name, request.content)
