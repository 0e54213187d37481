"""What a finding is known by from one run to the next. Saved files hold these, so no algorithm here may change."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from hashlib import sha256
from itertools import product

from specloom.markdown.masking import blank
from specloom.model import Bundle, Finding, Naming
from specloom.text import Read, paths, regex

# The rules whose messages or places are no longer those that baseline 1 knew, each with the rules that its findings
# were then listed under. Such a baseline goes on hiding as many of them in a file as it did.
CHANGED_SINCE_BASELINE_1: dict[str, Sequence[str]] = {
    "dropped-scenario": ["dropped-scenario"],
    "no-deltas": ["no-deltas"],
    "overlapping-change": ["overlapping-change"],
    "placeholder-purpose": ["placeholder-purpose"],
    "stale-link": ["stale-link"],
}

# What changes when a line is moved or ticked.
_LINE_NUMBERS = regex(r"(?<=\bline )\d+|(?<=\.md:)\d+")
_LINES_NAMED = regex(r"\b(lines? |\.md:)\d+")
_LINE_MARKERS = regex(r"^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.\])?")
_WORD = regex(r"[^\W_]+")
_MOST_MOVED = 20  # How far a renumbered ID is followed.


def _digest(text: str, length: int = 16) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:length]


def _numbered(digests: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for digest in digests:
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"


def _line(finding: Finding, read: Read) -> str:
    source = read(finding.span.path)
    return source.lines[finding.span.line] if source and finding.span.line < len(source.lines) else ""


def by_words(findings: Sequence[Finding], bundle: Bundle, folder: str, read: Read) -> list[str]:
    """For baseline 2: the rule, the file and the author's words there, without our wording and the IDs in use."""
    defined = {item.span[:3]: item for item in bundle.items}
    ids = defaultdict(list)
    for item in (each for each in bundle.items if each.naming in (Naming.WRITTEN, Naming.POSITION)):
        ids[item.span[:2]].append(item.span)
    for citation in (each for each in bundle.citations if not (each.target and each.target.naming is Naming.NAME)):
        ids[citation.span[:2]].append(citation.span)
    dangling = {citation.span for citation in bundle.citations if not citation.target}

    def digest(finding: Finding) -> str:
        span, line = finding.span, _LINE_MARKERS.sub(lambda marker: " " * len(marker[0]), _line(finding, read))
        for each in ids.get(span[:2], ()):
            line = line if each == span and each in dangling else blank(line, each.column, each.end_column)
        underlined = line[span.column : span.end_column if span.end_line == span.line else None]
        # A heading such as "Requirement 3" has no words of its own, and one place may have several subjects.
        about = [defined[span[:3]].title if span[:3] in defined else "", finding.subject.name]
        about.append(str(finding.details.get("subject", "")))
        texts = [line, underlined, *(re.sub(r"\d", "", each) for each in about)]
        return _digest(json.dumps([finding.rule, paths.relative(span.path, folder), *map(_WORD.findall, texts)]))

    return list(_numbered(map(digest, findings)))


def by_message(findings: Sequence[Finding], folder: str, read: Read) -> list[str]:
    """For baseline 1 and SARIF: the rule, the file, the message and the text of the line."""
    parts = ((each.rule, paths.relative(each.span.path, folder), each.message, _line(each, read)) for each in findings)
    return list(_numbered(_of_message(*each) for each in parts))


def by_message_renumbered(finding: Finding, ids: Iterable[str], folder: str, read: Read) -> frozenset[str]:
    """What `by_message` gave a finding while one of the IDs on its line, or all of one series, had other numbers."""
    file = paths.relative(finding.span.path, folder)
    return _renumbered(finding.rule, file, finding.message, _line(finding, read), tuple(sorted(set(ids))))


@lru_cache(maxsize=256)  # Each keystroke asks again of the same findings.
def _renumbered(rule: str, file: str, message: str, line: str, ids: tuple[str, ...]) -> frozenset[str]:
    series = defaultdict(list)
    for each in ids[:_MOST_MOVED]:
        series[re.sub(r"\d+", "0", each)].append(each)
    found = set()
    for group in {tuple(each) for members in series.values() for each in (members, *zip(members))}:
        written = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, group))})(?!\w)")
        for part, by in product(range(len(re.findall(r"\d+", group[0]))), range(-_MOST_MOVED, _MOST_MOVED + 1)):
            texts = (written.sub(partial(_moved, part, by), each) for each in (message, line))
            found.add(f"{_of_message(rule, file, *texts)}:1")
    return frozenset(found)


def _moved(part: int, by: int, written: re.Match[str]) -> str:
    pieces = re.split(r"(\d{1,9})", written[0])
    number = pieces[2 * part + 1]
    pieces[2 * part + 1] = str(int(number) + by).zfill(len(number) if number.startswith("0") else 0)
    return "".join(pieces)


def _of_message(rule: str, file: str, message: str, line: str) -> str:
    text = " ".join(_LINE_MARKERS.sub("", line).split())
    return _digest(json.dumps([rule, file, _LINE_NUMBERS.sub("", message), text]))


def by_subject(finding: Finding) -> str:
    """For overrides: the rule, the file within its bundle, and `details["subject"]` or else the message."""
    subject = finding.details.get("subject") or _LINES_NAMED.sub(r"\1", finding.message)
    inside = paths.is_within(finding.span.path, finding.bundle)
    file = paths.relative(finding.span.path, finding.bundle) if inside else paths.name(finding.span.path)
    return _digest(f"{finding.rule}\n{file}\n{subject}")


def by_both_ends(rule: str, file: str, details: Mapping[str, object]) -> str:
    """For an audit's report: the rule, the file, and the two things that the finding sets against each other."""
    return _digest("\0".join(map(str, [rule, file, details.get("subject"), details.get("object")])), 12)
