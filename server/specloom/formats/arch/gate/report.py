"""The Architecture Conformance Report, in Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from specloom.boundaries.facts import Unverified
from specloom.formats.arch.gate.conformance import Conformance, Level
from specloom.formats.arch.gate.phrases import Phrases
from specloom.formats.arch.rules.unverified import UNVERIFIED_RULE
from specloom.markdown.writing import code_span
from specloom.model import Basis, Finding
from specloom.reports.places import at, placed
from specloom.reports.summary import unchecked_by_reason
from specloom.text import Advice, Message, Span, Surface, markdown_text, paths, worded

_SHOWN_PLACES = 10
_SHOWN_IMPORTS = 50
_GUESSED = "This report is in English because the spec settles on none of en-US, pt-BR and es-ES. " + Advice(
    "Add a `Language:` field, or pass `--language`.", in_editor="Add a `Language:` field."
)


def render(
    specs: Sequence[Conformance], status: str, say: Phrases, base: str, surface: Surface, *, guessed: bool
) -> str:
    report = _Report(specs, say, base)
    sections = {
        say("summary"): report.summary(),
        f"{say('violations')} (NON-CONFORMANT)": report.numbered(Level.VIOLATION),
        f"{say('warnings')} (PARTIAL)": report.numbered(Level.WARNING),
        f"{say('observations')} (INFO)": report.observations(),
        say("passed"): report.passed(),
        say("unverified"): report.unverified(),
        say("review"): report.review(),
    }
    blocks = [
        f"## {say('title')}",
        *(f"> {note}" for note in (*report.cautions(), *[worded(_GUESSED, surface)] * guessed)),
    ]
    blocks.append("  \n".join(report.fields(status)))
    for title, lines in sections.items():
        blocks += [f"### {title}", "\n".join(lines).strip() or say("none")]
    has_findings = any(spec.groups[level] for spec in specs for level in (Level.VIOLATION, Level.WARNING))
    advice = "after_findings" if has_findings else "after_clean" if status == "CONFORMANT" else "after_gaps"
    return placed("\n\n".join([*blocks, say(advice)]))


def _quoted(text: object) -> str:
    """The spec's own words. Its code spans stay, since nothing acts inside one."""
    pieces = re.split(r"`([^`]+)`", str(text))
    return "".join(code_span(piece) if index % 2 else markdown_text(piece) for index, piece in enumerate(pieces))


class _Report:
    def __init__(self, specs: Sequence[Conformance], say: Phrases, base: str) -> None:
        self._specs = specs
        self._say = say
        self._base = base

    def _path(self, path: str, line: int | None = None) -> str:
        words = code_span(paths.relative(path, self._base) + ("" if line is None else f":{line + 1}"))
        return at(Span.point(path, line or 0), words)

    def _places(self, spans: Iterable[Span]) -> str:
        places = list(dict.fromkeys(self._path(span.path, span.line) for span in spans))
        more = [self._say("more", number=len(places) - _SHOWN_PLACES)] if len(places) > _SHOWN_PLACES else []
        return ", ".join([*places[:_SHOWN_PLACES], *more])

    def _groups(self, level: Level) -> list[tuple[Conformance, list[Finding]]]:
        return [(spec, group) for spec in self._specs for group in spec.groups[level]]

    def cautions(self) -> Iterator[str]:
        for architecture in (spec.architecture for spec in self._specs):
            if architecture.todos:
                yield self._say("todos", spec=self._path(architecture.path), number=len(architecture.todos))
            if architecture.is_draft:
                yield self._say("draft", spec=self._path(architecture.path))
        for spec in self._specs:
            for rule, comment in dict.fromkeys((each.rule, span) for each, span in spec.silenced.items()):
                yield self._say("not_silenced", place=self._places([comment]), rule=code_span(rule))
        files, unread = self._files()
        if unread:
            yield self._say("unread", number=unread, total=files)

    def _files(self) -> tuple[int, int]:
        """How many the specs are about, and how many of those were not read."""
        verified = [spec.verified for spec in self._specs]
        return len({path for each in verified for path in each.files}), len(
            {path for each in verified for path in each.unread}
        )

    def _extent(self) -> str:
        verified, (files, unread) = [spec.verified for spec in self._specs], self._files()
        rules, done = sum(each.rules for each in verified), sum(each.rules_verified for each in verified)
        text = self._say("extent", verified=done, rules=rules, read=files - unread, files=files)
        lost = len({remark for each in verified for remark in each.unresolved})
        return f"{text}; {self._say('lost', number=lost)}" if lost else text

    def fields(self, status: str) -> Iterator[str]:
        yield f"**{self._say('specs')}:** {', '.join(self._path(spec.architecture.path) for spec in self._specs)}"
        yield f"**{self._say('scope')}:** {', '.join(dict.fromkeys(self._path(spec.scope) for spec in self._specs))}"
        yield f"**{self._say('date')}:** {date.today().isoformat()}"
        yield f"**{self._say('status')}:** {status}"
        yield f"**{self._say('verified')}:** {self._extent()}"

    def summary(self) -> Iterator[str]:
        yield f"- {self._say('conformant')}: {sum(len(spec.passed) for spec in self._specs)}"
        for level in (Level.WARNING, Level.VIOLATION):
            yield f"- {self._say(level.value)}: {len(self._groups(level))}"

    def _of(self, finding: Finding, part: str) -> str:
        names = {key: code_span(str(finding.details.get(key, ""))) for key in ("subject", "object")}
        return self._say.of_rule(finding.rule, part, rule=finding.rule, message=markdown_text(finding.message), **names)

    def _tag(self, finding: Finding) -> str:
        basis = "" if finding.basis is Basis.EXACT else f", {self._say(finding.basis.value)}"
        return f"({code_span(finding.rule)}{basis})"

    def numbered(self, level: Level) -> Iterator[str]:
        for number, (spec, group) in enumerate(self._groups(level), 1):
            marker = f"{number}. "
            section = group[0].details.get("section")
            title = self._of(group[0], "title") + (f" — {markdown_text(str(section))}" if section else "")
            yield f"{marker}**{title}** {self._tag(group[0])}"
            yield from (" " * len(marker) + line for line in self._entry(spec, group, level))
            yield ""

    def _entry(self, spec: Conformance, group: list[Finding], level: Level) -> Iterator[str]:
        say, first, document = self._say, group[0], spec.architecture.path
        spans = [span for finding in group for span in (finding.span, *(each.span for each in finding.related))]
        in_code = self._places(span for span in spans if span.path != document) or self._path(spec.scope)
        line = first.details.get("spec_line")
        in_spec = self._path(document, line - 1 if isinstance(line, int) else None)
        if level is Level.VIOLATION:
            rule = str(first.details.get("spec_text", ""))
            is_quotable = rule and not rule.startswith("|")
            expected = _quoted(rule) if is_quotable else f"{self._of(first, 'title')}."
            yield f"- {say('found')}: {self._of(first, 'found')}"
            yield f"- {say('expected')}: {expected} ({in_spec})"
        else:
            yield f"- {say('observation')}: {self._of(first, 'found')}"
            yield f"- {say('why')}: {self._of(first, 'why')}"
        yield f"- {say('location')}: {self._places(finding.span for finding in group)}"
        yield f"- {say('resolve' if level is Level.VIOLATION else 'address')}:"
        for option, part, where in (("a", "code", in_code), ("b", "spec", in_spec)):
            yield f"  - **{say(f'option_{option}')}**"
            yield f"    - {say('action')}: {self._of(first, part)}"
            yield f"    - {say('where')}: {where}"
            if level is Level.VIOLATION:
                yield f"    - {say('outcome')}: {say(f'outcome_{option}')}"

    def observations(self) -> Iterator[str]:
        for _, group in self._groups(Level.OBSERVATION):
            yield f"- {self._places(each.span for each in group)}: {self._of(group[0], 'found')} {self._tag(group[0])}"

    def passed(self) -> Iterator[str]:
        for spec in self._specs:
            for rule, examined, statement in spec.passed:
                what = _quoted(statement.text.rstrip(".;")) if statement else self._say.of_rule(rule, "title")
                evidence = [self._say.of_rule(rule, "evidence", number=examined)]
                if statement or len(self._specs) > 1:
                    evidence.append(self._path(spec.architecture.path, statement.span.line if statement else None))
                yield f"- ✓ {what} — {', '.join(evidence)}"

    def unverified(self) -> Iterator[str]:
        for spec in self._specs:
            for each in spec.unverified:
                yield from self._sentence(each)
            for span, name in spec.verified.unresolved[:_SHOWN_IMPORTS]:
                yield f"- {self._say('unresolved', place=self._places([span]), name=code_span(name))}"
            if (more := len(spec.verified.unresolved) - _SHOWN_IMPORTS) > 0:
                yield f"- {self._say('more', number=more)}"
        missed = (each for spec in self._specs for each in spec.result.not_checked if each.rule != UNVERIFIED_RULE)
        for reason, names in unchecked_by_reason(missed).items():
            rules = map(code_span, dict.fromkeys(names))
            yield f"- {self._say('not_checked', rules=', '.join(rules), reason=_quoted(self._say.translate(reason)))}"
        yield f"- {self._say('runtime')}"

    def _sentence(self, doubt: Unverified) -> Iterator[str]:
        say, statement = self._say, doubt.statement
        line = say(
            "sentence" if doubt.is_on_code else "constraint",
            place=self._places([statement.span]),
            text=_quoted(statement.text),
        )
        yield f"- {line}" + (f" ({markdown_text(say.translate(doubt.reason))})" if doubt.reason else "")
        yield from (f"  - {say('wording', text=_quoted(each))}" for each in doubt.wordings)

    def review(self) -> Iterator[str]:
        for spec in (each for each in self._specs if each.review or not each.architecture.is_ordinary):
            yield f"- {self._path(spec.architecture.path)}: {spec.review_status}"
            if missing := spec.missing:
                parts = ", ".join(self._say.translate(Message(part)) for part in missing)
                yield f"  - {self._say('lacks', parts=parts)}"
            for finding in spec.review:
                if finding.rule != "incomplete-architecture":
                    message = _quoted(self._say.translate(finding.message))
                    yield f"  - {self._places([finding.span])}: {message} {self._tag(finding)}"
