"""The `judge_request` and `judge_answer` tools. The model that calls them is the judge."""

from collections import Counter

from specloom import judging
from specloom.judge.by_hand import hand_out
from specloom.judge.docket import Request
from specloom.judge.endpoint import Limits
from specloom.judge.reading import Reading
from specloom.mcp.fence import WIDEN, Fence
from specloom.mcp.findings import incomplete, report
from specloom.mcp.wording import for_tools
from specloom.model import UserError
from specloom.reports.judge_run import trouble_lines
from specloom.text import count, one_line, printable
from specloom.workspace.writing import save_all


def judge_request(fence: Fence, target: str) -> list[str]:
    """One request at a time, as each is long."""
    selection = fence.select(target)
    # A bundle's folder may hold other bundles, and must still be able to name it alone.
    named = [each for each in selection.locations if target and each.path in selection.workspace.options.named]
    review = judging.review_of(selection.workspace, named or selection.locations)
    due, tally = review.plan(Limits.of(selection.workspace.options))
    notes = [one_line(each) for each in tally.notes]
    if not due and not tally.cached:
        return ["Nothing to ask: no rule of the review applies here.", *notes]
    if not due:
        return ["Nothing to ask: the review is up to date. Call findings for what it found.", *notes]
    requests = [each for each in due if all(map(fence.shows, _quoted_files(each)))]
    if not requests:
        raise UserError(f"The review would quote files outside the workspace, such as a constitution or code. {WIDEN}")
    if hidden := len(due) - len(requests):
        fence.note(f"Not shown: {count(hidden, 'request')} that would quote files outside the workspace.")
    bundles = Counter(one_line(fence.name(each.docket.path)) for each in requests)
    if len(bundles) > 1:
        listed = (f"- {name}: {count(number, 'request')}" for name, number in bundles.items())
        return [f"{len(bundles)} bundles await a review. Call judge_request with one as path.", *listed]
    hand_out(requests[:1])
    turn = f"Request 1 of {len(requests)} due" if requests[1:] else "The one request due"
    advice = "Read it to its last line, which has its ID. Then give your JSON reply to judge_answer."
    return [f"{turn} for {next(iter(bundles))}. {advice}", *notes, "", printable(requests[0].prompt.whole)]


def judge_answer(fence: Fence, reply: str, target: str, save: bool) -> list[str]:
    judging.require_short_reply(reply.encode(errors="replace"))
    selection = fence.select(target)
    workspace = selection.workspace
    review = judging.review_of(workspace, selection.locations)
    review, tally = judging.answer(workspace, review, reply, Limits.of(workspace.options))
    files = judging.files_to_save(review) if save else []
    fence.require_inside((each.path for each in files), "The reply is kept, but not saved, as that would write")
    save_all(workspace, files)
    bundle, results = fence.name(review.locations[0].path), review.results()
    rest = f"{count(tally.unanswered, 'request')} still due: call judge_request with path {bundle}."
    lines = [
        f"The reply is kept. {rest if tally.unanswered else f'The review of {bundle} is up to date.'}",
        *(f"Saved {fence.name(each.path)}" for each in files),
        *map(for_tools, trouble_lines(tally)),
    ]
    return [*incomplete(workspace, results), *map(one_line, lines), *report(fence, results)]


def _quoted_files(request: Request) -> list[str]:
    if isinstance(content := request.content, Reading):
        return [sheet.path for sheet in content.dossier.values()]
    return [passage.path for passage in (*content.a, *content.b)]
