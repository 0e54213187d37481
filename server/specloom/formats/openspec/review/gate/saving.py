"""Writes `plan-review.md`, keeping whatever else the file holds."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from specloom.formats.openspec.layout import SAVED_REVIEW
from specloom.formats.openspec.review.facts import PlanReview
from specloom.formats.openspec.review.gate.verdict import Verdict, review_report
from specloom.formats.openspec.review.saved_review import (
    SCHEMA,
    UNTICKED_KEY,
    FrontMatter,
    digest,
    front_matter,
    reviewed_artifacts,
    unticked_digest,
)
from specloom.gates import overrides
from specloom.gates.base import GateRequest
from specloom.model import Bundle, Project, Role, UserError
from specloom.text import Source, UnreadableError, paths
from specloom.text.disk import Revised
from specloom.text.safe_yaml import child, plain_value, scalar

_START, _END = "<!-- review: start -->", "<!-- review: end -->"


def saved_review_file(
    bundle: Bundle, review: PlanReview, verdict: Verdict, request: GateRequest, project: Project
) -> Source:
    path = f"{bundle.path}/{SAVED_REVIEW}"
    try:
        before = project.source(path)
        old = before or Source(path, "")
        kept = front_matter(old)
    except UnreadableError as error:
        where = f"{paths.relative(path, request.base)}:{error.line + 1}"
        raise UserError(f"Did not save the review. {where} {error.cause}. Correct the file, or remove it.") from error
    values = {
        "schema": SCHEMA,
        "artifact": "plan-review",
        "change": bundle.name,
        "gate": "oracle-review",
        "status": f"[{verdict.token}]",
        "reviewer_role": "specloom",
        "reviewed_at": overrides.now(),
        "pipeline": review.pipeline.value,
        "persistence_mode": "openspec",
        "override": _override(verdict, request, child(kept.node, "override")),
        "reviewed_artifacts": list(_artifacts(bundle, project)),
    }
    node = _merged(kept.node, yaml.representer.SafeRepresenter(sort_keys=False).represent_data(values))
    if isinstance(status := child(node, "status"), yaml.ScalarNode):
        status.style = '"'
    head = yaml.serialize(node, Dumper=yaml.SafeDumper, allow_unicode=True, width=1000)
    body = _body(kept, bundle.name, review_report(bundle, review, verdict, bundle.root))
    return Revised(before, Source(path, old.native(f"---\n{head}---\n{body}"), old.encoding, old.bom))


def _override(verdict: Verdict, request: GateRequest, old: yaml.Node | None) -> dict[str, Any]:
    """`log` has every override. The other keys repeat the last one while this verdict rests on any."""
    written = plain_value(child(old, "log"))
    log: list[Any] = written if isinstance(written, list) else [written] if written else []
    logged = [each.get("context") for each in log if isinstance(each, dict)]
    if (context := scalar(child(old, "context"))) and context not in logged:  # Another tool logged it.
        log.append({"at": scalar(child(old, "at")), "surface": scalar(child(old, "surface")), "context": context})
    if new := verdict.newly_accepted:
        context = verdict.accepted[new[0]]
        log.append(
            {"at": overrides.now(), "surface": request.surface, "context": context, "findings": overrides.logged(new)}
        )
    occurred = bool(verdict.accepted) and not verdict.blockers
    last = log[-1] if occurred and isinstance(log[-1], dict) else {}
    summary = {key: last.get(key) for key in ("at", "surface", "context")}
    return {"occurred": occurred, **summary, **({"log": log} if log else {})}


def _artifacts(bundle: Bundle, project: Project) -> Iterator[dict[str, Any]]:
    tasks = {document.path: "tasks" for document in bundle.documents if document.role is Role.TASKS}
    for path, role in (reviewed_artifacts(bundle.path, project) | tasks).items():
        try:
            source = project.source(path)
        except UnreadableError as error:
            raise UserError(f"Did not save the review: {paths.name(path)} {error.cause}. Correct it first.") from error
        if source:
            entry = {"role": role, "path": paths.relative(path, bundle.root), "required": True}
            unticked = {UNTICKED_KEY: f"sha256:{unticked_digest(source)}"} if role in ("tasks", "proposal") else {}
            yield {**entry, "sha256": f"sha256:{digest(source)}", **unticked}


def _merged(old: yaml.Node | None, new: yaml.Node) -> yaml.Node:
    """The new values, with every key of the old that they lack. As nodes, old scalars stay as they were written."""
    if isinstance(new, yaml.MappingNode) and isinstance(old, yaml.MappingNode):
        ours = [key.value for key, _ in new.value]
        pairs = [(key, _merged(child(old, key.value), value)) for key, value in new.value]
        new.value = pairs + [(key, value) for key, value in old.value if key.value not in ours]
    elif isinstance(new, yaml.SequenceNode) and isinstance(old, yaml.SequenceNode):
        by_path = {scalar(child(each, "path")): each for each in old.value if child(each, "path")}
        new.value = [_merged(by_path.get(scalar(child(each, "path"))), each) for each in new.value]
    return new


def _body(kept: FrontMatter, name: str, report: str) -> str:
    ours = f"{_START}\n\n{report}\n\n{_END}"
    before, found, rest = kept.body.partition(_START)
    if found and _END in rest:
        return before + ours + rest.partition(_END)[2]
    earlier = re.sub(r"\A\s*# .*", "", kept.body).strip()
    return f"\n# Plan review: {name}\n\n{ours}\n" + (f"\n## Earlier review\n\n{earlier}\n" if earlier else "")
