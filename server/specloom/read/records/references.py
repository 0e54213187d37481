"""The places where a line of any file names a decision record: by its ID, or by a link to it."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from specloom.markdown import Outline
from specloom.read.records.logs import is_log_name, number_key, record_name
from specloom.text import Span, paths, regex

_END = r"(?![A-Za-z\d]|\.\d{3}|-\d\d-\d\d)"
_ID = regex(rf"(?<![A-Za-z\d])(?i:ADRs?)(?P<joint>[-_‑ ]?| ?#)(?P<number>\d{{1,6}}(?:[a-z]|\.\d\d?)?){_END}")
_NEXT = regex(rf"(?:(?P<range> ?(?:–|\.\.|-|to) ?)|/|,? (?:and|&) |, ?)(?P<number>\d{{2,6}}){_END}")
_LINK = regex(r"\[(?P<text>[^\[\]]{0,300})\]\(<?(?P<to>[^()\s<>#?]{1,300})[^()]{0,300}\)")
_NUMBER_AS_TEXT = regex(r"[*`#]*(?P<number>\d{1,6})(?:[*`]*$|[.:] |(?<=\d{3})(?:-[a-z]| [—–-] ))")
_IN_URL = regex(r"://\S*$")
# As in "billing-service ADR-0015", "acme/billing's ADR 3" and "upstream ADR-12".
_OWNER = regex(
    r"(?<![\w-])(?:(?!(?:re|pre|post|non|follow|per|self|cross|well|so|now|already|long|up)-)"
    r"[a-z][a-z\d]*(?:[-/][a-z\d]+)+(?<!ed)(?<!ing)|upstream|their)"
    r"[`*]*(?:'s| repo(?:sitory)?(?:'s)?)? [`*\[]*$"
)
_LIST_GAP = regex(r"(?:[\s,/&+*`]|and)*")
_REACH = 80


class Reference(NamedTuple):
    span: Span  # The ID as written, or the text of a link that has none.
    number: str = ""  # As written, at the end of `span`.
    file: str = ""  # What it links to.
    owner: str = ""  # The words that may put it in another repository.
    is_firm: bool = True  # False where it may be no ID at all, as in "ADR 2024".
    is_in_range: bool = False

    @property
    def key(self) -> str:
        return number_key(self.number) if self.number else ""

    @property
    def digits(self) -> Span:
        return self.span._replace(column=self.span.end_column - len(self.number))


def references_in(outline: Outline) -> list[Reference]:
    """Those outside fences and comments."""
    return outline.scan(_in_lines)


def names_a_record(text: str) -> bool:
    """Also by a link to a log or into one, wherever that is."""
    lines = text.split("\n")
    links = (each for line in lines if "](" in line for each in _LINK.finditer(line))
    return any(any(references_on("/", 0, line)) for line in lines) or any(
        "ADR" in each["text"] or any(map(is_log_name, each["to"].split("/"))) for each in links
    )


def references_on(path: str, number: int, line: str) -> list[Reference]:
    found = list(_ids(path, number, line)) if "adr" in line.lower() else []
    for link in _LINK.finditer(line) if "](" in line else ():
        start, end = link.span("text")
        found = [each for each in found if not end < each.span.column < link.end()]
        inside = next((each for each in found if start <= each.span.column < end), None)
        if "://" in link["to"]:
            found = [each._replace(owner=link["to"]) if each is inside else each for each in found]
        elif (name := record_name(paths.name(target := paths.join(paths.parent(path), unquote(link["to"]))))) and (
            name.says_adr or is_log_name(paths.parent(target)) or paths.parent(target) == paths.parent(path)
        ):
            bare = _NUMBER_AS_TEXT.match(line, start, end) if name.digits else None
            if bare and "#" in line[end : link.end()] and number_key(bare["number"]) != name.key:  # A section's number.
                bare = None
            own = Reference(Span.on_line(path, number, *(bare.span("number") if bare else (start, end))))
            own = inside or own._replace(number=bare["number"] if bare else "")
            found = [*(each for each in found if each is not inside), own._replace(file=target, owner="")]
    return sorted(found)


def _in_lines(outline: Outline, lines: range) -> Iterator[Reference]:
    for number in lines:
        yield from references_on(outline.path, number, outline.lines[number])


def _ids(path: str, number: int, line: str) -> Iterator[Reference]:
    previous: Reference | None = None
    for match in _ID.finditer(line):
        before = line[max(0, match.start() - _REACH) : match.start()]
        if previous and _LIST_GAP.fullmatch(line, previous.span.end_column, match.start()):
            owner = previous.owner
        else:
            said = _IN_URL.search(before) or _OWNER.search(before)
            owner = said[0].strip(" `*[") if said else ""
        is_firm = match[0].startswith("ADR") and (match["joint"] != " " or match["number"][0] == "0")
        run = [Reference(Span.on_line(path, number, *match.span()), match["number"], owner=owner, is_firm=is_firm)]
        while (more := _NEXT.match(line, run[-1].span.end_column)) and _goes_on(match["number"], more["number"]):
            is_range = bool(more["range"])
            run[-1] = run[-1]._replace(is_in_range=run[-1].is_in_range or is_range)
            span = Span.on_line(path, number, *more.span("number"))
            run.append(run[0]._replace(span=span, number=more["number"], is_in_range=is_range))
        previous = run[-1]
        yield from run


def _goes_on(first: str, number: str) -> bool:
    """The `0050` of `ADR-0044/0050`. Without the padding it may be any number."""
    return len(number) == len(first) and number[0] == "0"
