"""Reads a main spec or a delta.

It goes by `#` headings alone, as OpenSpec does, so a file that is only consulted needs no Markdown parse.
"""

import re
from collections.abc import Iterator, Sequence

from specloom.formats.openspec.facts import Name, Operation, Part, Rename, Requirement, Scenario, SpecFile
from specloom.formats.openspec.literal import misread_lines
from specloom.formats.openspec.miswritten import miswritten
from specloom.markdown import Block, Outline, hash_headings
from specloom.markdown.masking import Fence, mask
from specloom.markdown.normalise import normalise
from specloom.model import Item, Kind, Naming
from specloom.text import Source, Span, regex

_REQUIREMENT = regex(r"requirement *: *(?=\S)", re.IGNORECASE)
_SCENARIO = regex(r"scenario *: *(?=\S)", re.IGNORECASE)
_DELTA_TITLE = regex(r"(added|modified|removed|renamed) +requirements", re.IGNORECASE)
_QUOTED_HEADING = r"(?P<tick>`?)### *Requirement *: *(?=\S)"
_REMOVED_BULLET = regex(rf" *[-*+] *{_QUOTED_HEADING}", re.IGNORECASE)
_RENAME_LINE = regex(rf" *(?:[-*+] *)?(?P<side>FROM|TO) *: *{_QUOTED_HEADING}")
# OpenSpec sees no indented heading. We read those that are plainly meant for it.
_INDENTED_ASIDE = regex(r" ++#++ *+(?!scenario|purpose|(?:\w++ )?requirement)", re.IGNORECASE)
_METADATA_LINE = regex(r"\*\*[^*]+\*\*:")


def spec_of_outline(outline: Outline) -> SpecFile:
    return _read(outline.source, outline.visible, outline.fences)


def spec_of_source(source: Source) -> SpecFile:
    masked = mask(source)
    return _read(source, masked.visible, masked.fences)


def _read(source: Source, visible: Sequence[str], fences: Sequence[Fence]) -> SpecFile:
    file = _Reader(source, visible, fences).read()
    file.misread = list(misread_lines(source, visible, file.fenced))
    if taken_for := {each.span.line: each.taken_for for each in file.misread}:
        lines = ["" if n in file.fenced else taken_for.get(n, line) for n, line in enumerate(source.lines)]
        file.literal = _Reader(source, lines, fences).read()
    return file


def _without_closing_hashes(title: str) -> str:
    title = title.rstrip()
    bare = title.rstrip("#")
    return bare.rstrip() if bare.endswith(" ") else title


class _Reader:
    def __init__(self, source: Source, visible: Sequence[str], fences: Sequence[Fence]) -> None:
        self.source = source
        self.lines = visible
        self.fenced = {number for fence in fences for number in range(fence.line, fence.end)}
        self.headings = hash_headings(["" if _INDENTED_ASIDE.match(line) else line for line in visible])
        self.titles = {
            each: _without_closing_hashes(normalise(visible[each.line])[each.column :]) for each in self.headings
        }
        starts = [*(each.line for each in self.headings), len(visible)]
        self.own_ends = dict(zip(self.headings, starts[1:], strict=True))  # The next heading of any level.
        self.file = SpecFile(source, fenced=self.fenced)

    def read(self) -> SpecFile:
        section, opener = None, None
        for index, heading in enumerate(self.headings):
            if opener and heading.line >= opener.extent:
                section, opener = None, None
            if heading.level == 1 and self.file.title is None:
                self.file.title = self.source.line_span(heading.line)
            if opened := self._open_section(heading, section):
                section, opener = opened, heading
            elif heading.level == 3 or (section and section is self.file.listing and heading.heading is opener):
                self._entry(index, section)
        self.file.requirements.sort(key=lambda requirement: requirement.span)
        self.file.miswritten = miswritten(self.file, self.lines, self.headings)
        return self.file

    def _open_section(self, heading: Block, current: Part | None) -> Part | None:
        title = self.titles[heading].lower()
        is_free = current is None or (current is not self.file.listing and not current.operation)
        if heading.level == 2 and (delta := _DELTA_TITLE.fullmatch(title)):
            # Not even a `#` heading ends a delta section.
            later = (each.line for each in self.headings if each.level == 2 and each.line > heading.line)
            heading.extent = next(later, len(self.lines))
            section = self._section(heading, Operation(delta[1].upper()))
            self.file.delta_sections.append(section)
            self._read_lines(heading, section)
            return section
        if title == "purpose" and not self.file.purpose and is_free:
            self.file.purpose = self._section(heading)._replace(text=self._text(heading.line + 1, heading.extent))
            return self.file.purpose
        if title == "requirements" and not self.file.listing and heading.level == 2:
            self.file.listing = self._section(heading)
            return self.file.listing
        ends_listing = heading.level == 1 and self.file.listing and current is None
        return self._section(heading) if heading.level == 2 or ends_listing else None

    def _section(self, heading: Block, operation: Operation | None = None) -> Part:
        extent = self._extent(heading.line, heading.extent)
        return Part(self.titles[heading], self.source.line_span(heading.line), extent, "", operation)

    def _entry(self, index: int, section: Part | None) -> None:
        heading = self.headings[index]
        label = _REQUIREMENT.match(self.titles[heading])
        name = self._name(heading, label)
        if not label and not (section and section is self.file.listing):
            if section and section.operation in (Operation.ADDED, Operation.MODIFIED):
                self.file.stray_headings.append(name)
            return
        if not name.name or (section and section.operation is Operation.RENAMED and self._is_renamed(name)):
            return
        in_delta = bool(section and section.operation)
        inside = list(self._inside(index, in_delta=in_delta))
        body = self._body(heading)
        extent = self._extent(heading.line, self.own_ends[inside[-1] if inside else heading])
        item = _item(name, Kind.REQUIREMENT, extent, body, section)
        below = [each for each in inside if (each.level == 4 if in_delta else each.heading is heading)]
        scenarios = [self._scenario(each, item, section) for each in below]
        self.file.requirements.append(Requirement(item, section, body, scenarios, bool(label)))
        if section and section.operation in (Operation.ADDED, Operation.MODIFIED):
            self.file.splitting += [self._name(each, None) for each in self._splitting(heading, inside)]

    def _splitting(self, requirement: Block, inside: Sequence[Block]) -> Iterator[Block]:
        """In a main spec each `###` heading starts a requirement, which needs a scenario, and a `#` ends them all."""
        strays = [each for each in inside if each.level <= 3]
        filled = {each.heading for each in inside if not self._is_empty(each)} if strays else set()
        for each in strays:
            if (each is strays[0] and requirement not in filled) or (each.level == 3 and each not in filled):
                yield each
            if each.level == 1:
                return

    def _is_empty(self, heading: Block) -> bool:
        return not any(line.strip() for line in self.source.lines[heading.line + 1 : heading.extent])

    def _is_renamed(self, name: Name) -> bool:
        return any(name.name in (old.name, new.name) for old, new in self.file.renames)

    def _inside(self, index: int, *, in_delta: bool) -> Iterator[Block]:
        """In a delta, a `#` or `###` heading that is no requirement does not end the block."""
        for position in range(index + 1, len(self.headings)):
            heading = self.headings[position]
            is_stray = in_delta and heading.level in (1, 3) and not _REQUIREMENT.match(self.titles[heading])
            if heading.level <= self.headings[index].level and not is_stray:
                return
            yield heading

    def _body(self, heading: Block) -> str:
        lines = self._text(heading.line + 1, self.own_ends[heading]).split("\n")
        return "\n".join([line for line in lines if not _METADATA_LINE.match(line)] or lines)

    def _scenario(self, heading: Block, parent: Item, section: Part | None) -> Scenario:
        name = self._name(heading, _SCENARIO.match(self.titles[heading]))
        extent = self._extent(heading.line, heading.extent)
        item = _item(name, Kind.SCENARIO, extent, self._text(heading.line + 1, heading.extent), section, parent)
        return Scenario(item, self._is_empty(heading))

    def _read_lines(self, heading: Block, section: Part) -> None:
        """The entries that are lines and not headings."""
        if section.operation is Operation.REMOVED:
            for _, name in self._quoted_names(heading, _REMOVED_BULLET):
                item = _item(name, Kind.REQUIREMENT, self._extent(name.span.line, name.span.line + 1), "", section)
                self.file.requirements.append(Requirement(item, section, ""))
        elif section.operation is Operation.RENAMED:
            pending = None
            for match, name in self._quoted_names(heading, _RENAME_LINE):
                if match["side"] == "FROM":
                    self.file.unpaired += [("FROM", pending)] if pending else []
                    pending = name
                elif pending:
                    self.file.renames.append(Rename(pending, name))
                    pending = None
                else:
                    self.file.unpaired.append(("TO", name))
            self.file.unpaired += [("FROM", pending)] if pending else []

    def _quoted_names(self, heading: Block, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Name]]:
        for number in range(heading.line + 1, heading.extent):
            line = normalise(self.lines[number]).rstrip()
            if match := pattern.match(line):
                rest = line[match.end() :]
                if name := _without_closing_hashes(rest.removesuffix("`") if match["tick"] else rest):
                    yield match, self._name_at(number, match.end(), match.end() + len(name))

    def _name(self, heading: Block, label: re.Match[str] | None) -> Name:
        start = heading.column + (label.end() if label else 0)
        return self._name_at(heading.line, start, heading.column + len(self.titles[heading]))

    def _name_at(self, line: int, start: int, end: int) -> Name:
        name = self.lines[line][start:end].replace("\xa0", " ").replace("\t", " ")
        return Name(name, Span.on_line(self.source.path, line, start, end))

    def _text(self, start: int, end: int) -> str:
        return "\n".join(filter(None, map(str.strip, self.lines[start:end]))).replace("\xa0", " ")

    def _extent(self, start: int, end: int) -> Span:
        last = end - 1
        while last > start and last not in self.fenced and not self.source.lines[last].strip(" \t\xa0-"):
            last -= 1
        return Span(self.source.path, start, 0, last, len(self.source.lines[last]))


def _item(name: Name, kind: Kind, extent: Span, text: str, section: Part | None, parent: Item | None = None) -> Item:
    title = name.name or "Scenario"
    above = (section.title,) if section else ()
    return Item(title, kind, name.span, extent, title, text or title, Naming.NAME, parent=parent, section=above)
