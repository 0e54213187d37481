"""The packages that a design or a constitution bans, its boundaries, and the code in scope held against both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from specloom.boundaries.atlas import Atlas
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.document import read_design
from specloom.boundaries.facts import Architecture
from specloom.boundaries.survey import survey, survey_all
from specloom.boundaries.uses import Use
from specloom.code.packages import name_parts, provides
from specloom.formats.audit.facts import Audit, Ban, BannedUse, Mode, files_of
from specloom.formats.audit.layout import outline_in
from specloom.markdown import Block, BlockKind, Outline
from specloom.model import Bundle, Project, Role
from specloom.read import words
from specloom.text import Span, regex

_TITLE = regex(r"(?:forbidden|banned|prohibited|disallowed) (?:dependenc|packages|librar)", re.IGNORECASE)
_LEAD = regex(r"(?:(?:no|never(?: use)?|do not use|don't use|avoid) +)?", re.IGNORECASE)
_NAME = regex(r"(?P<marks>[*`]*+)(?P<name>@?\w(?:[\w./:@-]*\w)?)(?P<version> ?[<>=~^!]+[\w.*]+)?[*`]*+")
_JOINT = regex(r" ?(?:,(?: and| or)?|/|and|or|nor) +")
_REASON = regex(r" *(?:$|[:;,.(—–]|--? |because\b|since\b|(?:is|are) (?:banned|forbidden|not allowed))")
# What follows a name in a rule on one part of the code, which is a boundary and no ban.
_SCOPE = regex(r" *(?:→|->|(?:in|inside|within|from|outside|except|must|may|cannot|never|should)\b)")
_NOTHING = regex(rf"\W*{words.NOTHING}.{{0,20}}", re.IGNORECASE)


def add_import_facts(bundle: Bundle, audit: Audit, constitution: Outline | None, project: Project) -> None:
    listed = set(files_of(audit.specs)) if audit.mode is Mode.BROWNFIELD else None
    design = outline_in(Role.DESIGN, bundle)
    outlines = filter(None, (design, constitution))
    audit.bans = [ban for outline in outlines for ban in outline.derive(read_bans)]
    if design:
        architecture = design.derive(_boundaries)
        # Without a prohibition there is nothing to hold the code to, so none of it is read.
        wanted = architecture if architecture.prohibitions else Architecture(architecture.path, architecture.title)
        code = survey(project, project.root, wanted, only=listed)
        code.on_request = project.options.gate == "audit"
        bundle.add_fact(architecture)
        bundle.add_fact(code)
    if named := [ban for ban in audit.bans if ban.name]:
        code = survey_all(project, project.root, bundle.path, listed)
        declared = [
            use
            for use in required(named, code)
            if not project.matches(project.config.exclude, use.span.path)
            and (listed is None or use.span.path in listed)
        ]
        audit.banned_uses = [*declared, *imported(named, code)]
        audit.unread_code = {module.path: module.unread for module in code.with_gaps if module.unread}


def _boundaries(outline: Outline) -> Architecture:
    """The design as an architecture, without its bans: in "`a`: use `b`" only the first is forbidden."""
    architecture = outline.derive(read_design)
    lines = {line for ban in outline.derive(read_bans) for line in ban.entry.lines}
    # A decision's other musts and must-nots are judged with the decision.
    decisions = [each.extent for each in architecture.decisions]
    unread = [e for e in architecture.unverified if e.rewordable or not any(map(e.statement.span.overlaps, decisions))]
    return replace(
        architecture,
        prohibitions=[each for each in architecture.prohibitions if each.statement.span.line not in lines],
        unverified=[each for each in unread if each.statement.span.line not in lines],
    )


def read_bans(outline: Outline) -> list[Ban]:
    sections = [each for each in outline.headings if _TITLE.search(outline.title(each))]
    blocks = dict.fromkeys(block for section in sections for block in outline.inside(section))
    entries = [each for each in blocks if (each.kind is BlockKind.ITEM and not each.parent) or each.header]
    return [ban for entry in entries for ban in _bans(outline, entry)]


def _bans(outline: Outline, block: Block) -> list[Ban]:
    text = ": ".join(cell.text for cell in block.cells) if block.cells else outline.title(block)
    line = outline.lines[block.line][: block.column + len(block.cells[0].text) if block.cells else None].rstrip()
    if _NOTHING.fullmatch(text) or line.startswith("~~", block.column):
        return []
    names = _names(line, block.column)
    if names and _SCOPE.match(line, names[-1].end()):
        return []
    entry = outline.lines_span(block.line, block.extent)
    is_plain = names and not _REASON.match(line, names[-1].end()) and "`" not in names[-1]["marks"]
    if not names or is_plain or any(name["version"] for name in names):
        return [Ban("", outline.span(block), text, entry)]
    return [
        Ban(each["name"], Span.on_line(outline.path, block.line, *each.span("name")), text, entry) for each in names
    ]


def _names(line: str, column: int) -> list[re.Match[str]]:
    """The list that opens an entry. It ends where the markup changes, as in "`moment`, which is unmaintained"."""
    names: list[re.Match[str]] = []
    joint = _LEAD.match(line, column)
    while joint and (name := _NAME.match(line, joint.end())):
        joint = _JOINT.match(line, name.end())
        is_word = not name["marks"] and not joint and not _REASON.match(line, name.end())
        if names and (is_word or ("`" in names[0]["marks"]) != ("`" in name["marks"])):
            break
        names.append(name)
    return names


def imported(bans: Sequence[Ban], code: CodeMap) -> Iterator[BannedUse]:
    names = tuple(ban.name for ban in bans)

    def match(use: Use, *, is_qualified: bool) -> tuple[int, bool] | None:
        by_part = is_qualified and use.is_third_party
        return _match(names, use.written, use.path, use.names, by_part) if use.target is None else None

    # In the languages that qualify their names an import does not tell types, so this takes in all that may match.
    for use in code.uses_where(names, lambda use: bool(match(use, is_qualified=use.may_be_types))):
        if found := match(use, is_qualified=use.span.path.endswith((".java", ".go", ".cs"))):
            yield BannedUse(bans[found[0]], use.span, use.written, False, found[1])


def _match(
    names: tuple[str, ...], module: str, package: str, members: tuple[str, ...], by_part: bool
) -> tuple[int, bool] | None:
    """Which banned name an import uses, and whether beyond doubt."""
    module = module.removeprefix("node:")
    spellings = [module, package, *(f"{module}.{member}" for member in members)]
    exact = ((index, True) for index, name in enumerate(names) if any(provides(name, each) for each in spellings))
    likely = ((index, False) for index, name in enumerate(names) if by_part and _is_part(name, module))
    return next(exact, None) or next(likely, None)


def _is_part(name: str, module: str) -> bool:
    """`log4j` in `org.apache.log4j.Logger`."""
    return name.lower() in re.split(r"[./]", module.lower())


def required(bans: Sequence[Ban], code: CodeMap) -> list[BannedUse]:
    def find(atlas: Atlas) -> Iterator[tuple[int, Span, str]]:
        for path, requirements in atlas.manifests.items():
            for each in requirements:
                artifact = name_parts(each.name.rpartition(":")[2])
                same = (n for n, ban in enumerate(bans) if name_parts(ban.name) == artifact or _same(ban, each.name))
                if (number := next(same, None)) is not None:
                    yield number, Span(path, *each.place), each.name

    atlas, names = code.atlas, tuple(ban.name for ban in bans)
    found = atlas.remembered(("required", names), lambda: list(find(atlas))) if atlas else []
    return [BannedUse(bans[number], span, name, True, True) for number, span, name in found]


def _same(ban: Ban, package: str) -> bool:
    """A ban may give a package's name or its module's: `PyYAML` or `yaml`."""
    if ":" in ban.name:
        return ban.name.lower() == package.lower()
    is_module = provides(package, ban.name) and not re.search(r"[./]", ban.name)
    return is_module or (":" in package and provides(ban.name, package)) or package.startswith(f"{ban.name}/")
