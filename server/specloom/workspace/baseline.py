"""Findings that a project has accepted for now, so that only new ones show."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from specloom.history.identity import CHANGED_SINCE_BASELINE_1, by_message, by_message_renumbered, by_words
from specloom.model import Analysis, Bundle, Finding, Naming, Report, UserError
from specloom.rules.input import INVALID_CONFIG
from specloom.text import MAX_FILE_BYTES, Advice, Read, Source, Span, UnreadableError, paths, regex
from specloom.workspace.view import View

BASELINE_NAME = ".specloom-baseline.json"
BASELINE_VERSION = 2
_CONFLICT_MARKER = regex(r"^(?:<{7}|={7}|>{7}|\|{7}).*", re.MULTILINE)
_START = '{"version":0,"findings":{'
_ENTRY = regex(r'\.\w+":\{"[a-z0-9-]+":\["[0-9a-f]{16}:\d+"')


class _Baseline(NamedTuple):
    version: int
    prints: Mapping[tuple[str, str], frozenset[str]]  # By file and rule.


def baseline_text(analyses: Iterable[Analysis], path: str, read: Read) -> str:
    """Grouped by file and rule, so that a review of the file shows what was accepted."""
    folder = paths.parent(path)
    files: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for each in analyses:
        faults = faults_of(each.findings)
        for finding, mark in zip(faults, by_words(faults, each.bundle, folder, read), strict=True):
            files[paths.relative(finding.span.path, folder)][finding.rule].add(mark)
    rows = [
        f"    {json.dumps(name)}: {json.dumps({rule: sorted(prints) for rule, prints in sorted(rules.items())})}"
        for name, rules in sorted(files.items())
    ]
    body = ",\n".join(rows)
    return f'{{\n  "version": {BASELINE_VERSION},\n  "findings": {{\n{body}\n  }}\n}}\n'


def baseline_path(view: View) -> str:
    return view.options.baseline or view.config.baseline or paths.join(view.boundary, BASELINE_NAME)


def require_replaceable(path: str) -> None:
    """A slip on the command line, or a repository's configuration, may name a file that holds something else."""
    if paths.name(real := paths.real(path)) == BASELINE_NAME or not os.path.isfile(real):
        return
    try:
        with open(real, "rb") as file:
            text = file.read(MAX_FILE_BYTES).decode("utf-8-sig", errors="replace")
    except OSError as error:
        raise UserError(f"Did not write the baseline: {path} cannot be opened: {error.strerror}.") from error
    if not _was_a_baseline(text):
        raise UserError(
            f"Did not write the baseline: {path} holds something else. Name another file, or remove that one first."
        )


def _was_a_baseline(text: str) -> bool:
    """Also one that was cut short, emptied, edited badly or left with a merge conflict."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        bare = "".join(_CONFLICT_MARKER.sub("", text).split())
        start = re.sub(r'(?:"version":\d+,)+', '"version":0,', bare)
        return _START.startswith(start[: len(_START)]) or (bare[0] in '{"' and bool(_ENTRY.search(bare)))
    return isinstance(data, dict) and data.keys() <= {"version", "findings"} and _has_our_types(data)


def _has_our_types(data: Mapping[str, object]) -> bool:
    return isinstance(data.get("version", 0), int) and isinstance(data.get("findings", {}), dict)


def without_accepted(findings: list[Finding], bundle: Bundle, view: View) -> tuple[list[Finding], list[Finding]]:
    """The new findings, and those that the baseline hides. A gate sees them all."""
    if view.options.gate or not view.options.use_baseline:
        return findings, []
    path = baseline_path(view)
    if view.options.baseline:
        view.allow(path)
    if not view.exists(path):
        is_named = view.options.baseline or view.config.baseline
        return findings + ([_complaint(path, UnreadableError("does not exist"))] if is_named else []), []
    accepted = view.derived(path, _accepted)
    if not isinstance(accepted, _Baseline):
        return [*findings, _complaint(path, accepted or UnreadableError("is not UTF-8 text of at most 1 MB"))], []
    unlisted = set(
        _unlisted(faults_of(findings), bundle, accepted, paths.parent(path), view.readable) if findings else ()
    )

    def is_new(finding: Finding) -> bool:
        # Version 1 listed the effects of a cause, and may not have known the cause itself.
        is_known = accepted.version == 1 and finding.folded and unlisted.isdisjoint(faults_of(finding.folded))
        return not is_known and not unlisted.isdisjoint(faults_of([finding]))

    new = dict.fromkeys(filter(is_new, findings))
    return list(new), [each for each in findings if each not in new]


def faults_of(findings: Iterable[Finding]) -> list[Finding]:
    """Each is accepted by itself, so that mending the first of one cause does not bring back the rest."""
    found = (part for each in findings for part in each.unfolded())
    return sorted((each for each in found if not each.is_summary), key=lambda each: each.order)


def _unlisted(findings: list[Finding], bundle: Bundle, baseline: _Baseline, folder: str, read: Read) -> list[Finding]:
    prints = by_message(findings, folder, read) if baseline.version == 1 else by_words(findings, bundle, folder, read)
    files = {path: paths.relative(path, folder) for path in {each.span.path for each in findings}}
    marked = zip(findings, prints, strict=True)
    new = [each for each, mark in marked if mark not in baseline.prints.get((files[each.span.path], each.rule), ())]
    if baseline.version > 1 or not new:
        return new
    # Version 1 knew a finding by its message, so one may be listed under other numbers or other words.
    used = set(prints)
    spare: dict[tuple[str, str], set[str]] = {}
    ids: dict[tuple[str, int], list[str]] = defaultdict(list)
    for span, item in [(each.span, each) for each in bundle.items] + [
        (each.span, each.target) for each in bundle.citations if each.target
    ]:
        ids[span[:2]] += [item.id] if item.naming in (Naming.WRITTEN, Naming.POSITION) else []

    def unused(path: str, rule: str) -> set[str]:
        if (path, rule) not in spare:
            spare[path, rule] = set(baseline.prints.get((files[path], rule), ())) - used
        return spare[path, rule]

    def takes_an_entry(finding: Finding) -> bool:
        own = unused(finding.span.path, finding.rule)
        if own and (marks := own & by_message_renumbered(finding, ids[finding.span[:2]], folder, read)):
            own.remove(min(marks))
            return True
        former = (unused(finding.span.path, rule) for rule in CHANGED_SINCE_BASELINE_1.get(finding.rule, ()))
        return any(entries and entries.pop() for entries in former)

    return [each for each in new if not takes_an_entry(each)]


def _accepted(source: Source) -> _Baseline | UnreadableError:
    try:
        data = json.loads(source.text)
        if data["version"] not in (1, BASELINE_VERSION):
            return UnreadableError(f"has version {data['version']!r}, which this specloom does not know")
        files = data["findings"].items()
        return _Baseline(
            data["version"],
            {(file, rule): frozenset(prints) for file, rules in files for rule, prints in rules.items()},
        )
    except json.JSONDecodeError as error:
        return UnreadableError(f"is not valid JSON: {error.msg}", error.lineno - 1)
    except (KeyError, TypeError, AttributeError, RecursionError, ValueError):
        return UnreadableError("is not a specloom baseline")


def _complaint(path: str, error: UnreadableError) -> Finding:
    message = f"The baseline {paths.name(path)} {error.cause}"
    advice = Advice(
        "Write it again with specloom check --write-baseline", "Correct it, or write it again from the command line"
    )
    report = Report(Span.point(path, error.line), message, advice)
    return INVALID_CONFIG.finding(report, paths.parent(path))
