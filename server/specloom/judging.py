"""The model review, as the front ends call it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from threading import Event

from specloom.formats import FORMATS, rules_of
from specloom.gates.base import GateRequest, GateResult
from specloom.judge.by_hand import take_answer
from specloom.judge.docket import Docket, name_of
from specloom.judge.endpoint import Limits
from specloom.judge.errors import AskError
from specloom.judge.models import NO_MODEL, Choice, chosen_model
from specloom.judge.prompt import LARGEST_REPLY
from specloom.judge.review import Progress, Review, Tally
from specloom.model import Location, UserError
from specloom.reports.judge_run import judge_markdown, tally_json
from specloom.service import model_rules, require_complete
from specloom.text import Advice, Source, listing, paths
from specloom.workspace.workspace import Workspace

_SETTINGS = {
    "URL": "url",
    "MODEL": "model",
    "COMMAND": "command",
    "API_KEY": "apiKey or SPECLOOM_LLM_API_KEY",
    "MAX_TOKENS": "maxTokens",
    "TIMEOUT": "timeout",
    "CONTEXT": "context",
}


def review_of(workspace: Workspace, locations: Sequence[Location], only: Collection[str] = ()) -> Review:
    rules = only or model_rules()

    def as_gated(location: Location) -> Workspace:
        """A gate holds a bundle to more than `check` does, and its questions must be answerable too."""
        options, gate = workspace.options, FORMATS[location.reader].gate
        return workspace.fork(replace(options, gate=gate[0], named=frozenset([location.path])) if gate else options)

    def docket(location: Location) -> Docket:
        fork = as_gated(location)
        require_complete(fork, [analysis := fork.analysis(location)], "ask for a review")
        return Docket(analysis, fork.view(location.path), rules_of(FORMATS[location.reader]), rules)

    return Review(locations, rules, docket, lambda each: as_gated(each).analysis(each).result())


def ask(
    review: Review,
    choice: Choice | None,
    limits: Limits,
    progress: Progress,
    cancel: Event,
    *,
    refresh: bool,
    save: bool,
) -> Tally:
    """With no model, a review that is there can still be shown if it is up to date, and saved."""
    try:
        if choice:
            return review.ask(choice, limits, progress, cancel, refresh=refresh)
    except AskError as error:
        raise UserError(str(error)) from None
    requests, tally = review.plan(limits, refresh=refresh)
    if requests and (refresh or not save or all(each.record.is_empty for each in review.dockets)):
        troubles = (f". Also, {trouble}" for each in review.dockets if (trouble := each.trouble))
        raise UserError(NO_MODEL + "".join(troubles))
    return tally


def require_short_reply(data: bytes) -> None:
    if len(data) > LARGEST_REPLY:
        raise UserError(f"The reply is larger than {LARGEST_REPLY:,} bytes. Send only the JSON object")


def answer(workspace: Workspace, review: Review, text: str, limits: Limits) -> tuple[Review, Tally]:
    try:
        return take_answer(review, text, limits, lambda each: name_of(each.path, workspace.view(each.path)))
    except AskError as error:
        raise UserError(f"{error}. Nothing was kept") from None


def files_to_save(review: Review) -> list[Source]:
    return [source for docket in review.dockets for source in docket.to_save()]


def dismiss(review: Review, ids: Collection[str]) -> list[Source]:
    """Returns the saved reviews that have to change with it."""
    if unknown := set(ids).difference(*(docket.record.finding_ids for docket in review.dockets)):
        raise UserError(f"No finding of a model has the ID {listing(sorted(unknown), 'or')}. specloom judge lists them")
    try:
        return [source for docket in review.dockets for source in docket.dismiss(ids)]
    except AskError as error:
        raise UserError(str(error)) from None


def restore(review: Review) -> list[Source]:
    """As `dismiss`."""
    try:
        return [source for docket in review.dockets for source in docket.restore()]
    except AskError as error:
        raise UserError(str(error)) from None


def judge(
    workspace: Workspace, request: GateRequest, progress: Progress, cancel: Event, editors_own: Choice | None = None
) -> GateResult:
    """The editor's "Judge this spec". It blocks, so call it in a thread, on a workspace that no other thread uses."""
    try:
        return _judge(workspace, request, progress, cancel, editors_own)
    except UserError as error:
        raise UserError(_naming_settings(error.args[0])) from None


def _naming_settings(message: str) -> str:
    """A setting wins over its variable, which the editor's user may never have seen."""
    if isinstance(message, Advice):
        return message
    for variable, setting in _SETTINGS.items():
        message = message.replace(f"SPECLOOM_LLM_{variable}", f"specloom.llm.{setting}")
    return message


def _judge(
    workspace: Workspace, request: GateRequest, progress: Progress, cancel: Event, editors_own: Choice | None
) -> GateResult:
    own = workspace.location_of(request.target)
    workspace.disk.configs.require_good(request.base)
    choice, limits = chosen_model(workspace.options) or editors_own, Limits.of(workspace.options)
    if choice and choice.room and not any(name == "context" for name, _ in workspace.options.llm_limits):
        limits = replace(limits, context=choice.room + 1, max_tokens=1)  # Its replies do not share that room.
    around = workspace.fork(workspace.options)
    around.discover(request.target)
    if not (locations := [own] if own else around.locations()):
        shown = paths.relative(request.target, request.base)
        raise UserError(f"Found nothing to judge: {shown} is no part of a spec. Open one of the spec's documents first")
    review = review_of(workspace, locations)
    tally = ask(
        review, choice, limits, progress, cancel, refresh=request.extra.get("refresh") is True, save=request.save
    )
    if tally.error:
        raise UserError(tally.error)
    tally.failures = Counter({_naming_settings(reason): number for reason, number in tally.failures.items()})
    if not tally.sent and not tally.unanswered:
        tally.notes.append("Nothing has changed since the review, so nothing was sent")
    results, writes = review.results(), files_to_save(review) if request.save else []
    report = judge_markdown(results, tally, request.base, [each.path for each in writes])
    return GateResult("", False, report, results, {"judge": tally_json(tally)}, writes)
