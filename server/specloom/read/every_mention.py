"""All that may cite an item in a file, with what a check passes over: fences, quotes, code spans and loose wording.

For refactorings and references, which must miss nothing. No check runs this.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from specloom.markdown import BlockKind, Outline
from specloom.model import Form
from specloom.read.ids import NUMBERED, Id, Prefixes
from specloom.read.mentions import Mention, series_mentions, task_number_mentions, written_mentions
from specloom.read.number_mentions import EVERYTHING, number_list, number_mentions
from specloom.read.requirements import REQUIREMENT_WORD
from specloom.read.task_series import named_id
from specloom.read.waves import waves_of
from specloom.text import Source, Span, UnreadableError, regex

ANY_NUMBER = "?"  # The stem of a bare `2.3`, which may be a criterion, a task or neither.
_HIDING = regex(r"`|~~~|<!--|\A---|(?<=[a-z])-(?=[A-Z]{1,8}-?\d)|[\"“”]|^(?:\t| (?=   ))", re.MULTILINE)
_SHOWN_AS = {"`": "*", '"': "'", "“": "'", "”": "'", " ": "\xa0", "\t": "\xa0"}
_WORDS = {"task": "TASK", "subtask": "TASK", "propert": "PROPERTY", "decision": "DECISION", "stor": "US"}
_WORD = regex(
    r"(?<![A-Za-z\d_/])(?:(?:user )?(?=stor))?(subtask|task|propert|decision|stor)(s|ies|y)?\**+(:?)\**+ ?#?(?=\**\d)",
    re.IGNORECASE,
)
_CRITERION_WORD = regex(r"(?<![A-Za-z\d])(?:ACs?[ :-]{0,2}|(?<=\| )Requirements? *\| *)(?=\d+\.\d)")
# Criteria written "Req 2-1/2-2", which a range looks like too.
_DASHED = regex(rf"(?:{REQUIREMENT_WORD}) ?\d\d?-\d\d?(?:/\d\d?-\d\d?)++")
_LATER_GROUP = regex(r"(?<=/)\d+(?=-)")
_SHORT_REQUIREMENT = regex(r"R\d\d?")
# Where words break up the list, as in "_Requirements: 2 in full, 3 in part_".
_FIELD = regex(rf"_(?:{REQUIREMENT_WORD}) ?:([^_]{{1,300}})_")
_WHOLE_NUMBER = regex(r"(?<![A-Za-z\d.-])\d\d?(?![A-Za-z\d%]|\.\d)")
_BARE = regex(r"(?<![A-Za-z\d_.$€£¥§/^~=<>≥≤±×@:#+-])(?=[1-9]\d?\.[1-9]\d?(?![A-Za-z\d%]|\.\d))")
_MEASURES_BEFORE = regex(
    r"(?:\b(?!(?:See|After|Before|In|For|From|And|Per|Covers|With)\b)[A-Z][\w.+#-]*|[=<>≥≤±×§~]"
    r"|(?i:\b(?:version|section|phase|step|figure|table|about|ratio|scale|factor|height|weight|score)s?))[ :*]*$"
)
_MEASURES_AFTER = regex(
    r"\**(?::\d|\+| ?(?:[%×倍秒]|(?:[kmgt]i?b|m?s|sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|px|r?em|times"
    r"|million|[kmg]?hz|k?m|kg|points?|stars?)\b))",
    re.IGNORECASE,
)


class Shapes(NamedTuple):
    """How a bundle writes its IDs."""

    prefixes: Prefixes = ()
    subnumbered: frozenset[str] = frozenset()
    own: frozenset[Id] = frozenset()  # Those that the usual pattern would miss.


class Written(NamedTuple):
    """One ID, or the IDs of a range or a slash list."""

    mentions: tuple[Mention, ...]
    is_guess: bool = False  # It may be a count or a measure.
    defines: str = ""  # The words after it, where it opens a heading or an entry as a definition would.


def every_mention(source: Source, shapes: Shapes, *, is_prose: bool) -> list[Written]:
    """Where two readings of a place overlap, the surer comes first. Raises UnreadableError."""
    plain = _HIDING.sub(lambda found: _SHOWN_AS.get(found[0], " " * len(found[0])), source.text)
    outline = Outline(Source(source.path, plain))
    named = outline.scan(series_mentions, shapes.own) if shapes.own else []
    ids = outline.scan(written_mentions, shapes.prefixes, shapes.subnumbered)
    numbers = [each for each in outline.scan(number_mentions) if each.id != EVERYTHING]
    found = [
        *(Written((each,)) for each in named),
        *(Written(run, defines=_defines(run[0], outline)) for run in _runs(ids)),
        *(Written(run, _is_count(run[0], outline), _defines(run[0], outline)) for run in _runs(numbers)),
        *(Written((each,)) for each in outline.scan(task_number_mentions)),
        *_after_words(outline),
        *(_as_requirement(each) for each in ids if each.id.stem == "R" and _SHORT_REQUIREMENT.fullmatch(each.shown)),
    ]
    if is_prose:
        real = Outline(source)
        found += [*_scheduled(real), *_bare_numbers(real)]
    return found


def _runs(mentions: Sequence[Mention]) -> Iterator[tuple[Mention, ...]]:
    run: list[Mention] = []
    for each in mentions:
        if run and not (each.run and each.run == run[-1].run):
            yield tuple(run)
            run = []
        run.append(each)
    if run:
        yield tuple(run)


def _as_requirement(mention: Mention) -> Written:
    span = mention.span._replace(column=mention.span.column + (mention.form is Form.FULL))
    return Written((Mention(Id(NUMBERED, mention.id.number), mention.shown, span),), is_guess=True)


def _is_count(mention: Mention, outline: Outline) -> bool:
    """As in "Requirements: 12"."""
    before = outline.lines[mention.span.line][: mention.span.column]
    return len(mention.id.number) == 1 and not re.search(r"[^\W\d][ .*]*$|\d[,&] ?$", before)


def _defines(mention: Mention, outline: Outline) -> str:
    block, line = outline.block_at(mention.span.line), outline.lines[mention.span.line]
    if not block or mention.run or block.line != mention.span.line:
        return ""
    lead = re.sub(rf"\[.\]|{REQUIREMENT_WORD}", "", line[block.column : mention.span.column])
    rest = line[mention.span.end_column :]
    is_summary = block.kind is BlockKind.ROW and "-" in mention.shown
    return "" if re.search(r"[^\W\d]", lead) or is_summary or re.match(r"\**[,/&]", rest) else rest


def _listed(outline: Outline, line: int, column: int, stem: str) -> Iterator[tuple[Mention, ...]]:
    found = number_list(outline, line, column, line + 1)
    yield from _runs([each._replace(id=each.id._replace(stem=stem)) for each in found])


def _after_words(outline: Outline) -> Iterator[Written]:
    """As in "tasks 2.1, 2.2 and 3" and "Properties 1-4"."""
    for number, line in enumerate(outline.lines):
        for word in _WORD.finditer(line):
            runs = list(_listed(outline, number, word.end(), _WORDS[word[1].lower()]))
            is_plural = (word[2] or "").lower() in ("s", "ies")
            for run in runs:
                is_one_of_many = len(runs) > 1 or len(run) > 1
                is_plain = not word[3] and (is_one_of_many if is_plural else run is runs[0])
                is_dotted = len(run[0].id.number) > 1
                is_total = word[3] and not is_one_of_many and not is_dotted  # "Tasks: 12"
                if not is_total and not _MEASURES_AFTER.match(line, run[-1].span.end_column):
                    yield Written(run, is_guess=not (is_plain or is_dotted))
        for field in _FIELD.finditer(line):
            yield from (_guess(each, outline.path, number) for each in _WHOLE_NUMBER.finditer(line, *field.span(1)))
        for dashed in _DASHED.finditer(line):
            yield from (_guess(each, outline.path, number) for each in _LATER_GROUP.finditer(line, *dashed.span()))
        for word in _CRITERION_WORD.finditer(line):
            yield from map(Written, _listed(outline, number, word.end(), NUMBERED))


def _guess(number: re.Match[str], path: str, line: int) -> Written:
    mention = Mention(Id(NUMBERED, (int(number[0]),)), number[0], Span.on_line(path, line, *number.span()))
    return Written((mention,), is_guess=True)


def _scheduled(outline: Outline) -> Iterator[Written]:
    with suppress(UnreadableError):
        for task, span, _ in waves.entries if (waves := waves_of(outline)) else ():
            start = span.column + outline.source.slice(span).find(task)
            if task and (parsed := named_id(task)):
                inner = span._replace(column=start, end_column=start + len(task))
                yield Written((Mention(parsed, task, inner, Form.FULL),))


def _bare_numbers(outline: Outline) -> Iterator[Written]:
    numbered_sections = {each.line for each in outline.headings}
    for number, line in enumerate(outline.prose):
        position = 0
        while number not in numbered_sections and (bare := _BARE.search(line, position)):
            runs = list(_listed(outline, number, bare.end(), ANY_NUMBER))
            position = max([bare.end() + 1, *(run[-1].span.end_column for run in runs)])
            before = line[max(0, bare.end() - 30) : bare.end()]
            if not _MEASURES_BEFORE.search(before) and not _MEASURES_AFTER.match(line, position):
                yield from (Written(run, is_guess=True) for run in runs if len(run[0].id.number) > 1)
