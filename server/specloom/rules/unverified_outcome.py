import re
from collections import Counter
from collections.abc import Iterator

from specloom.matching.terms import key_terms, language_of
from specloom.model import Basis, Bundle, Fix, Item, Kind, Pass, Related, Report, Role, Severity
from specloom.rules.guesses import is_unfinished
from specloom.rules.registry import rule
from specloom.text import abridged

_FIGURE = re.compile(r"(?<![A-Za-z\d.-])(?!0\d)\d++(?:[,.]\d++)*+")
# Only people, or time in service, can show these.
_AFTER_RELEASE = re.compile(
    r"\b(?:users|people|developers|admins?|administrators|operators|customers|visitors|students|an? \w*(?:er|or))"
    r" (?:can|are|is|will|successfully|complete|report|rate|find|spend)\b|\bof (?:\w+ )?users\b|\bsuccess rate\b"
    r"|\b(?:uptime|availability|satisf\w+|survey|tickets|adoption|retention|engagement|feedback)\b|用户|使用者|ユーザー"
    r"|\b[5-9]\d(?:\.\d+)?% of\b",
    re.IGNORECASE,
)
_FEWEST_CITED = 2
_CHECKED_SHARE = 0.4  # Of a criterion's words, in one task.


@rule("unverified-outcome", Pass.COVERAGE, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unfinished, lapses=True)
def unverified_outcome(bundle: Bundle) -> Iterator[Report]:
    """A success criterion sets a figure and no task checks it, though the tasks cite other criteria one by one.

    What only use can show is left out: satisfaction, uptime, how long people take. A task that has much of the
    criterion's wording counts as checking it, and one that cites all the criteria at once does not.

    ## Why it matters
    Every task can be ticked without anyone having measured it.

    ## Fix
    Add a task that measures it, or cite it from the one that does.
    """
    if not (tasks := bundle.document(Role.TASKS)) or not (outcomes := bundle.live(Kind.OUTCOME)):
        return
    own = [each for each in bundle.citations if each.kind is Kind.OUTCOME and each.span.path == tasks.path]
    runs = Counter(each.run or each.span for each in own)
    cited = {each.target: each for each in reversed(own) if each.target and runs[each.run or each.span] < len(outcomes)}
    if len(cited) < _FEWEST_CITED:
        return
    measured = [each for each in outcomes if _FIGURE.search(each.text) and not _AFTER_RELEASE.search(each.text)]
    unchecked = [each for each in measured if each not in cited and not _is_checked(each, bundle)]
    example = min(cited.values(), key=lambda each: each.span)
    for each in unchecked:
        edit = bundle.style.add(Kind.TASK, each) if bundle.style else None
        names = abridged(other.label for other in unchecked) if each is unchecked[0] else each.label
        yield Report(
            each.span,
            f"No task in {tasks.name} checks {names}",
            "Add a task that measures it, or cite it from the one that does",
            [Fix.of(f"Add a task for {each.label}", edit)] if edit else (),
            [Related(example.span, f"{example.id} has a task")],
            cause="unverified-outcome",
        )


def _is_checked(outcome: Item, bundle: Bundle) -> bool:
    language = language_of(each.title for each in bundle.of_kind(Kind.OUTCOME))
    wanted, figures = key_terms(outcome.text, language), set(_FIGURE.findall(outcome.text)) - {"0", "1", "100"}
    for task in bundle.live(Kind.TASK):
        shared = len(wanted & key_terms(task.text, language))
        has_figure = shared > 1 and not figures.isdisjoint(_FIGURE.findall(task.text))
        if has_figure or (not figures and shared >= _CHECKED_SHARE * len(wanted)):
            return True
    return False
