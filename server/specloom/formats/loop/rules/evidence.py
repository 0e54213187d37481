"""What the user said and what research found must reach the tasks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from specloom.formats.loop.facts import LoopPlan, Part
from specloom.formats.loop.rules.base import Mentions, not_asked, offender, ready
from specloom.formats.loop.rules.edits import add_to_task
from specloom.judge.model_rule import Query, read_for
from specloom.matching.candidates import LEAST_LIKENESS
from specloom.matching.index import index_of
from specloom.model import Basis, Bundle, Citation, Family, Fix, Item, Kind, Pass, Report, Severity
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span, regex, shorten

_MAPPED = 0.3
_ANSWER_MAPPED = 0.5
_SAME_SUBJECT = 0.3
_ANSWER = regex(r".*(?:\?|→|->|\bA(?:nswer)?:)")
# The choice of tier, and an answer that rules something out, ask for no work.
_NEEDS_NO_TASK = regex(
    r"\brigou?r\b|out[ -]of[ -]scope|not in (?:scope|this|v\d)|\bnon-goal"
    r"|not (?:needed|required|now)\b|\bdeferred\b|\bship it\b"
    r"|(?:\?|→|\bA(?:nswer)?:)[\W]{0,9}(?:A(?:nswer)?:\W{0,9})?(?:no|none|nothing)\b ?(?:[.,;(|—–-]|$)",
    re.IGNORECASE,
)
_REJECTION = regex(
    r"\b(?:rejected|dismissed|discarded|declined|ruled out|out of scope|superseded"
    r"|not (?:adopted|used|applicable|needed|pursued|relevant)|does not apply)\b",
    re.IGNORECASE,
)
_EXPLAINED = regex(r"\b(?:because|since|as|due to|in favou?r of|by|given)\s+\w|[:—–(;,|-]\W{0,20}+\w++\W++\w", re.I)
_BARE_NUMBER = regex(r"#(\d{1,3})\b")
_OPENS_WITH_IT = regex(r"[\W\d]*(?:considered and )?(?:rejected|dismissed|not )", re.IGNORECASE)
_VERDICT = regex(
    rf"(?:[.;—–(|→\[-]|\b(?:considered and|considered,? but|but|we))\W{{0,4}}{_REJECTION.pattern}"
    rf"|{_REJECTION.pattern}\W{{0,4}}because",
    re.IGNORECASE,
)


def _citations(bundle: Bundle) -> dict[Item | None, list[Citation]]:
    by_target = defaultdict(list)
    for citation in bundle.citations:
        by_target[citation.target].append(citation)
    return by_target


def _is_in_plan(citation: Citation, plan: LoopPlan) -> bool:
    return bool(citation.source and citation.source.kind is Kind.TASK) or plan.is_in(citation.span.line, Part.PLAN)


def _cite_fixes(plan: LoopPlan, item: Item) -> Iterator[Fix]:
    closest = index_of(task.item.text for task in plan.tasks).best(item.title, limit=3, minimum=LEAST_LIKENESS)
    for task in (plan.tasks[match.position] for match in closest):
        yield Fix.of(f"Cite {item.id} in {task.item.label}", add_to_task(plan, task, ("Basis", f"per {item.id}")))


@rule(
    "uncovered-clarification", Pass.PLAN, Severity.MEDIUM, family=Family.NO_TASK, basis=Basis.APPROXIMATE, when=ready()
)
def uncovered_clarification(plan: LoopPlan, bundle: Bundle) -> Results:
    """No task of a loop plan cites a clarification or uses its words.

    ## Why it matters
    The user decided something, and the plan may have lost it. The choice of rigor and answers that rule something out
    need no task.

    ## Fix
    Write `per clarification N` in the task that follows it, or add a task.
    """
    citations = _citations(bundle)
    in_tasks = Mentions([item.title for item in plan.clarifications], [task.item.text for task in plan.tasks])
    for item in plan.clarifications:
        is_cited = item in plan.maybe_cited or any(_is_in_plan(each, plan) for each in citations[item])
        if not is_cited and not _NEEDS_NO_TASK.search(item.title) and not _is_worded(item, in_tasks):
            yield Report(
                item.span,
                f'No task seems to follow {item.id}: "{shorten(item.title)}"',
                f'Write "per {item.id}" in the task that follows it, or add a task',
                partial(_cite_fixes, plan, item),
                details=offender(f"{item.id}: {item.title}"),
            )


def _is_worded(item: Item, in_tasks: Mentions) -> bool:
    question = _ANSWER.match(item.title)
    answer = item.title[question.end() :] if question else item.title
    return in_tasks.best(item.title) >= _MAPPED or in_tasks.best(answer) >= _ANSWER_MAPPED


@rule("unused-research", Pass.PLAN, Severity.MEDIUM, when=ready())
def unused_research(plan: LoopPlan, bundle: Bundle) -> Results:
    """A numbered research finding is neither cited in a loop plan's tasks nor rejected with a reason.

    ## Why it matters
    Nobody can tell whether it was weighed or overlooked. The finding is approximate where the plan may reject it in
    other words, or cites it only outside its tasks.

    ## Fix
    Write `per research finding N` where it is used, or add `rejected because …` to it.
    """
    citations = _citations(bundle)
    if plan.is_free_form and plan.research and not any(citations[item] for item in plan.research):
        yield not_asked("citations of findings")
        return
    rejected, maybe_rejected = _rejected_in_words(plan, bundle)
    for position, item in enumerate(plan.research):
        if item in plan.maybe_cited or any(_is_in_plan(each, plan) for each in citations[item]):
            continue
        own = _VERDICT.search(item.title) or _OPENS_WITH_IT.match(item.title)
        about = [_passage(plan, each.span.line) for each in citations[item]]
        about += [item.title[own.start() :]] if own else []
        about += rejected.get(position, ())
        rejections = [(text, word) for text in about if (word := _REJECTION.search(text))]
        if any(_EXPLAINED.search(text, word.end()) for text, word in rejections):
            continue
        fault = "is rejected with no reason" if rejections else "is neither cited in the plan's tasks nor rejected"
        yield Report(
            item.span,
            f'{item.id[0].upper()}{item.id[1:]} {fault}: "{shorten(item.title)}"',
            f'Write "per {item.id}" where it is used, or add "rejected because …"',
            partial(_research_fixes, plan, item),
            basis=Basis.APPROXIMATE if about or position in maybe_rejected else None,
            details=offender(f"{item.id}: {item.title}"),
        )


def _passage(plan: LoopPlan, line: int) -> str:
    """A line's block, after the heading above it if that is what rejects it."""
    block = plan.outline.block_at(line)
    text = plan.outline.title(block) if block else plan.outline.lines[line]
    heading = plan.outline.title(block.heading) if block and block.heading else ""
    return f"Rejected {text}" if _REJECTION.search(heading) and not _REJECTION.search(text) else text


def _loose_rejections(plan: LoopPlan, bundle: Bundle) -> list[str]:
    """Sentences that reject something and do not say which finding it is."""
    numbered = {each.span.line for each in bundle.citations if each.kind is Kind.RESEARCH}
    numbered |= {line for item in plan.research for line in item.extent.lines}
    return [
        text
        for block in (plan.outline.blocks if plan.research else ())
        if not block.level
        and numbered.isdisjoint(range(block.line, block.end))
        and _REJECTION.search(text := _passage(plan, block.line))
        and not plan.is_in(block.line, Part.CLARIFICATIONS, Part.STATEMENT)
    ]


def _rejected_in_words(plan: LoopPlan, bundle: Bundle) -> tuple[dict[int, list[str]], set[int]]:
    """By position, the findings that such a sentence is about, and those that it only shares a word with."""
    sentences = _loose_rejections(plan, bundle)
    in_findings = Mentions(sentences, [item.title for item in plan.research])
    in_sentences = Mentions([item.title for item in plan.research], sentences)
    rejected, maybe = defaultdict(list), set()
    by_number = defaultdict(list)
    for position, item in enumerate(plan.research):
        by_number[item.id.split()[2]].append(position)
    for text in sentences:
        for position in (each for number in _BARE_NUMBER.findall(text) for each in by_number.get(number, ())):
            rejected[position].append(text)
        for position, share in in_findings.shares(_REJECTION.sub("", text)).items():
            maybe.add(position)
            if share >= _SAME_SUBJECT:
                rejected[position].append(text)
    for position in maybe:
        shares = in_sentences.shares(plan.research[position].title)
        rejected[position] += [sentences[index] for index, share in shares.items() if share >= _SAME_SUBJECT]
    return rejected, maybe


def _research_fixes(plan: LoopPlan, item: Item) -> Iterator[Fix]:
    yield from _cite_fixes(plan, item)
    end = len(plan.outline.visible[item.span.line].rstrip(" |"))
    yield Fix.of(f"Reject {item.id}", Edit(Span.point(item.span.path, item.span.line, end), " — rejected because TODO"))


_UNJUSTIFIED_DECISION = Query(
    "Which task picks a library, structure, pattern or method where there was a real choice, without citing a source "
    "for that pick, such as 'per clarification 1', 'per research finding 2' or 'per user choice'? File names, test "
    "details and routine steps are not picks. Quote the pick, then the entry that it could cite if there is one.",
    "Add `per clarification N`, `per research finding N` or `per user choice`",
)


@read_for("unjustified-decision", Pass.PLAN, Severity.MEDIUM, _UNJUSTIFIED_DECISION)
def unjustified_decision(plan: LoopPlan) -> bool:
    """A task picks a library, structure, pattern or method and cites no reason, in a language model's opinion.

    ## Why it matters
    Nobody can tell whether the choice was agreed, researched or made up.

    ## Fix
    Add `per clarification N`, `per research finding N` or `per user choice`, or ask the question first.
    """
    return bool(plan.tasks)
