"""Entities in code blocks: classes, interfaces, enumerations and tables.

Such code is a sketch that need not compile, so it is read by its indentation and not by a grammar.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.read.entities.in_prose import field_at, speaks_of_a_version
from specloom.read.entities.shapes import SUMMARY_WIDTH, Entity, EntityField, Origin
from specloom.read.entities.stated import stated_in
from specloom.text import Span, regex, shorten

_NO_CODE = ("mermaid", "json", "yaml", "yml", "markdown", "md", "bash", "sh", "text", "diff", "html", "css", "toml")
_MODIFIERS = (
    r"(?:(?:export|pub|public|private|protected|internal|abstract|sealed|final|data|readonly|required|var|let|val)"
    r" (?![=:]))*+"
)
_OPENER = regex(
    rf"\s*+{_MODIFIERS}(?:(?P<kind>interface|enum class|class|struct|enum|record|model|type) (?P<name>[A-Z]\w*+)"
    r"(?=\s*(?:$|[{(<:=]|extends|implements|struct|with))"
    r"|(?i:create table (?:if not exists )?)(?:\w+\.)?[\"`]?(?P<table>\w+)[\"`]? *\("
    r"|const (?P<constant>\w+?)(?:Schema)? = (?:z\.object\(|z\.enum\(|\w+Table\())"
)
_COMMENT = regex(r"(?:^|\s)(?://+|#|--|/\*+)\s?")
_NAME_FIRST = regex(rf"\s*+{_MODIFIERS}(?P<name>[A-Za-z_]\w*+)(?:(?P<optional>\?)?: *| = (?=\w*[cC]olumn\())")
_TYPE_FIRST = regex(
    rf"\s*+{_MODIFIERS}(?<=\w )(?P<type>[\w.]++(?:<[^=;(]*>)?[\[\]?]*+) (?P<name>\w++)(?= *(?:\{{ *get|;|=(?!>)))"
)
_COLUMN = regex(r"\s*+[\"`]?(?P<name>[A-Za-z_]\w*+)[\"`]? ++(?P<type>[\w.*\[\]?]++(?:\([\d, ]+\))?)")
_CONSTRAINT = regex(r"\s*(?:primary|foreign|unique|check|constraint|index|key(?= \w+ ?\())\b", re.IGNORECASE)
_MEMBER = regex(r"(?:case )?(\w+)(?: *(?:= *|\()[\"']([^\"']+)[\"'].*| *[=({].*)?;?")
_ASSIGNED = regex(r" = (?!\w*(?:Field|[cC]olumn|field)\()(?:Field\()?|= Field\((?!\w+=)")
_BUILT = regex(r"(?:z\.(?:coerce\.)?|\w*[cC]olumn\()(\w+(?:\(\d+\))?)")


class _Line(NamedTuple):
    number: int
    written: str
    code: str  # With its indentation, and the lines that continue it.
    comment: str


def code_entities(outline: Outline) -> Iterator[Entity]:
    for fence in outline.fences:
        if fence.info.lower() not in _NO_CODE:
            label = next(filter(str.strip, reversed(outline.lines[max(0, fence.line - 2) : fence.line])), "")
            code = tuple(outline.source.lines[fence.body.start : fence.body.stop])
            yield from _in_fence(outline.path, fence.body.start, code, label)


@lru_cache(maxsize=512)  # Most keystrokes move and change no code block.
def _in_fence(path: str, start: int, code: tuple[str, ...], label: str) -> tuple[Entity, ...]:
    found = []
    for index, text in enumerate(code):
        if opener := _OPENER.match(text):
            entity = _entity(path, opener, start + index, _body(code, index, start))
            notes = [label, *(_line(0, each).comment for each in code[max(0, index - 1) : index + 1])]
            found.append(replace(entity, is_one_version=any(map(speaks_of_a_version, notes))))
    return tuple(found)


def _entity(path: str, opener: re.Match[str], number: int, body: list[_Line]) -> Entity:
    group = next(name for name in ("name", "table", "constant") if opener[name])
    head = _line(number, opener.string).code
    rest, kind = head[opener.end(group) :], opener["kind"] or ""
    fields: tuple[EntityField, ...] = ()
    values: tuple[str, ...] = ()
    if kind.startswith("enum") or (kind == "class" and "Enum" in rest):
        values = _members([rest.partition("{")[2].partition("}")[0]] if "}" in rest else [each.code for each in body])
        if any("..." in each.code + each.comment or "existing" in each.comment.lower() for each in body):
            values = ()
    elif (kind == "type" and "{" not in rest) or "z.enum" in rest:
        stated = stated_in(" ".join([rest.partition("=")[2], *(each.code.strip() for each in body)]).strip(), ())
        values = stated.values if stated.is_closed else ()
    else:
        in_columns = group == "table" or kind == "model" or rest.startswith(" struct")
        fields = tuple(found for each in body if (found := _field(path, each, in_columns=in_columns)))
    summary = ", ".join(values or [each.name for each in fields]) or head
    span = Span.on_line(path, number, *opener.span(group))
    return Entity(opener[group], span, shorten(summary, SUMMARY_WIDTH), Origin.CODE, fields, values)


def _body(lines: tuple[str, ...], opener: int, start: int) -> list[_Line]:
    """The lines one level below an opener. Deeper ones join the line above while that is unfinished."""
    outer, inner = _indent(lines[opener]), 0
    body: list[_Line] = []
    in_docstring = False
    for index in range(opener + 1, len(lines)):
        text = lines[index]
        if (quotes := text.count('"""')) or in_docstring or text.strip() in ("", "{"):
            in_docstring ^= quotes % 2 == 1
            continue
        if (indent := _indent(text)) <= outer or _OPENER.match(text):
            break
        inner, line = inner or indent, _line(start + index, text)
        if indent <= inner and not (body and line.code.lstrip().startswith("| ")):
            body.append(line)
        elif not body[-1].code.endswith(("{", ",", ";")) or body[-1].code.count("(") > body[-1].code.count(")"):
            body[-1] = body[-1]._replace(code=f"{body[-1].code} {line.code.strip()}"[:1000])
    return body


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _line(number: int, text: str) -> _Line:
    code, *comment = _COMMENT.split(text, maxsplit=1)
    return _Line(number, text, code.rstrip(), "".join(comment))


def _members(lines: list[str]) -> tuple[str, ...]:
    members = []
    for line in map(str.strip, lines):
        parts = [line.rstrip(",")] if "(" in line or "{" in line else line.split(",")
        members += [found[2] or found[1] for part in parts if (found := _MEMBER.fullmatch(part.strip()))]
        if line.endswith(";"):
            break
    return tuple(members)


def _field(path: str, line: _Line, *, in_columns: bool) -> EntityField | None:
    code = line.code.rstrip(",")
    if in_columns:
        found = None if _CONSTRAINT.match(code) else _COLUMN.match(code)
    else:
        found = _NAME_FIRST.match(code) or _TYPE_FIRST.match(code)
    if not found or found.end("name") > len(line.written):
        return None
    rest = code[found.end() :].rstrip(";")
    if built := _BUILT.match(rest):
        written_type = built[1]
    else:
        written_type = found.groupdict().get("type") or rest.partition(" = ")[0]
    assigned = None if in_columns else _ASSIGNED.search(rest)
    stated = stated_in(written_type, (rest, line.comment), rest[assigned.end() :] if assigned else "")
    if found.groupdict().get("optional"):
        stated = stated._replace(required=False)
    summary = " · ".join(filter(None, (code.strip().rstrip(";"), line.comment)))
    return field_at(line.written, Span.on_line(path, line.number, *found.span("name")), summary, stated)
