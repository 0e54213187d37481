"""Reads `plan-review.md`, and compares its digests with the files."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from specloom.formats.openspec import layout
from specloom.formats.openspec.review.facts import Freshness, ReviewedFile, SavedReview
from specloom.model import Project
from specloom.text import Source, Span, UnreadableError, paths, regex
from specloom.text.safe_yaml import child, compose_yaml, plain_value, scalar

SCHEMA = "thoth-agents/sdd-plan-review/v1"
UNTICKED_KEY = "unticked_sha256"
_DIGEST = regex(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])", re.IGNORECASE)
_TICK = regex(r"^([ \t]*+(?:[-*+]|\d+[.)])[ \t]*\[)[xX~](?=\])", re.MULTILINE)
_STATUS_LINE = regex(r"(?:\W*+|[^\[]{0,20}\bstatus\b[^\[]{0,12}\[)(OKAY|REJECT)\](?:\W*$|.*)", re.IGNORECASE)
_LISTED_PATH = regex(r"[\w./-]{1,300}\.(?:md|ya?ml)\b")
_IN_CHANGE = regex(r"(?:.*/)?openspec/changes/(?:archive/)?([^/]+)/(.+)")


class _Entry(NamedTuple):
    span: Span
    written: str
    digest: str | None
    unticked: str | None = None
    is_required: bool = True


class FrontMatter(NamedTuple):
    node: yaml.MappingNode | None
    body: str


def digest(source: Source) -> str:
    return hashlib.sha256(source.to_bytes()).hexdigest()


def unticked_digest(source: Source) -> str:
    return digest(Source(source.path, _TICK.sub(r"\1 ", source.text), source.encoding, source.bom))


def reviewed_artifacts(change: str, project: Project) -> dict[str, str]:
    """The files that a review covers, with their roles."""
    deltas = [path for path in layout.spec_files(change, project) if layout.capability_of(path, change)]
    found = [(layout.file_in(change, f"{role}.md", project), role) for role in ("proposal", "design", "tasks")]
    found += [*((path, "spec") for path in deltas), (f"{change}/{layout.CHECKLIST}", "checklist")]
    return {path: role for path, role in found if path and project.exists(path)}


def front_matter(source: Source) -> FrontMatter:
    """The node's marks count from the start of the file. Raises UnreadableError."""
    if source.lines[0].rstrip() != "---":
        return FrontMatter(None, source.text)
    end = next((number for number, line in enumerate(source.lines) if number and line.rstrip() == "---"), None)
    if end is None:
        raise UnreadableError("has front matter that is never closed (line 1)")
    node = compose_yaml(source.text[: source.offset(end, 0)])
    if not isinstance(node, yaml.MappingNode):
        raise UnreadableError("has front matter that is not a mapping (line 2)", 1)
    if (schema := scalar(child(node, "schema"))) not in (None, SCHEMA):
        raise UnreadableError(f"has the schema {schema}, and only {SCHEMA} is known", 1)
    return FrontMatter(node, source.text[source.offset(end + 1, 0) :])


def read_saved_review(change: str, project: Project) -> SavedReview | None:
    path = f"{change}/{layout.SAVED_REVIEW}"
    try:
        if not (source := project.source(path)):
            return None
        top = front_matter(source).node
    except UnreadableError as error:
        return SavedReview(Span.point(path, error.line), error.cause)
    status, span = _status(source, top)
    entries = list(_listed(source, top) if top else _listed_in_body(source))
    overrides = list(_overrides(top))
    if status is None:
        return SavedReview(span, "has no [OKAY] or [REJECT] status", overrides=overrides)
    is_approved = status == "OKAY" or (scalar(child(top, "override", "occurred")) or "").lower() == "true"
    if is_approved and not any(entry.digest for entry in entries):
        return SavedReview(span, "lists no file with a SHA-256 digest", overrides=overrides)
    files = [compared for entry in entries if (compared := _compare(entry, change, project))]
    known = {file.path for file in files}
    unlisted = [
        path for path, role in reviewed_artifacts(change, project).items() if path not in known and role != "checklist"
    ]
    files += [ReviewedFile(span, path, Freshness.NEW) for path in unlisted]
    return SavedReview(span, None, is_approved, files, overrides)


def _span(source: Source, node: yaml.Node) -> Span:
    return source.span_of(node.start_mark.index, node.end_mark.index)


def _status(source: Source, top: yaml.Node | None) -> tuple[str | None, Span]:
    if node := child(top, "status"):
        token = re.fullmatch(r"\W*(OKAY|REJECT)\W*", str(plain_value(node)))  # Unquoted, it reads as a list.
        return token[1] if token else None, _span(source, node)
    for number, line in enumerate(source.lines):
        if match := _STATUS_LINE.match(line):
            return match[1].upper(), source.line_span(number)
    return None, source.line_span(0)


def _hex(text: str | None) -> str | None:
    match = _DIGEST.search(text or "")
    return match[0].lower() if match else None


def _listed(source: Source, top: yaml.Node) -> Iterator[_Entry]:
    artifacts = child(top, "reviewed_artifacts")
    for node in artifacts.value if isinstance(artifacts, yaml.SequenceNode) else ():
        if (path := child(node, "path")) and (written := scalar(path)):
            digests = (_hex(scalar(child(node, key))) for key in ("sha256", UNTICKED_KEY))
            is_required = (scalar(child(node, "required")) or "").lower() != "false"
            yield _Entry(_span(source, path), written, next(digests), next(digests), is_required)


def _listed_in_body(source: Source) -> Iterator[_Entry]:
    in_manifest = False
    for number, line in enumerate(source.lines):
        if line.startswith("#"):
            in_manifest = "freshness" in line.lower()
        elif in_manifest and (listed := _hex(line)) and (path := _LISTED_PATH.search(line)):
            yield _Entry(Span.on_line(source.path, number, *path.span()), path[0], listed)


def _overrides(top: yaml.Node | None) -> Iterator[tuple[str, object]]:
    log = plain_value(child(top, "override", "log"))
    for entry in log if isinstance(log, list) else ():
        if isinstance(entry, dict):
            yield str(entry.get("context")), entry.get("findings")


def _locate(written: str, change: str, project: Project) -> str:
    """A path keeps the form that it had before the change was archived or renamed."""
    place = layout.place_of(change)
    if inside := _IN_CHANGE.fullmatch(written):
        return paths.join(change, inside[2])
    in_root = paths.join(paths.parent(place.home) if place else project.root, written)
    in_change = paths.join(change, written)
    return in_root if project.exists(in_root) and not project.exists(in_change) else in_change


def _compare(entry: _Entry, change: str, project: Project) -> ReviewedFile | None:
    path = _locate(entry.written.replace("\\", "/"), change, project)
    digests = project.derived(path, _digests)
    if not project.exists(path):
        return ReviewedFile(entry.span, path, Freshness.GONE) if entry.digest or entry.is_required else None
    if digests and digests[0] == entry.digest:
        return ReviewedFile(entry.span, path, Freshness.SAME)
    # Unticking a checklist item takes back part of what was approved, so only tasks make progress.
    is_progress = digests and "/checklists/" not in path and digests[1] in (entry.digest, entry.unticked)
    return ReviewedFile(entry.span, path, Freshness.TICKED if is_progress else Freshness.EDITED)


def _digests(source: Source) -> tuple[str, str]:
    return digest(source), unticked_digest(source)
