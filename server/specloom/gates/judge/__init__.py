"""`specloom.judge`: the editor's "Judge this spec"."""

from threading import Event

from specloom.gates.base import GateRequest, GateResult
from specloom.gates.judge.report import judge_markdown, tally_json
from specloom.gates.judge.review import Progress, Review
from specloom.judge.endpoint import Limits, endpoint_of, model_of
from specloom.model.findings import UserError
from specloom.text import paths
from specloom.workspace.view import Location
from specloom.workspace.workspace import Workspace


def run(
    workspace: Workspace, request: GateRequest, progress: Progress | None = None, cancel: Event | None = None
) -> GateResult:
    """Blocks, so a server calls it in a thread, on a workspace that no other thread uses. It gives no verdict."""
    endpoint, model = endpoint_of(workspace.options), model_of(workspace.options)
    review = Review(workspace, _locations(workspace, request), model)
    tally = review.ask(endpoint, Limits.from_environment(), progress or (lambda done, total: None), cancel or Event())
    if tally.error:
        raise UserError(tally.error)
    results = review.results()
    return GateResult("", False, judge_markdown(results, tally, request.base), results, {"judge": tally_json(tally)})


def _locations(workspace: Workspace, request: GateRequest) -> list[Location]:
    if own := workspace.location_of(request.target):
        return [own]
    fork = workspace.fork(workspace.options)
    fork.discover(request.target)
    if found := fork.locations():
        return found
    shown = paths.relative(request.target, request.base)
    raise UserError(f"Found nothing to judge: {shown} is no part of a spec. Open one of the spec's documents first")
