"""`specloom arch`: does the code follow its architecture specs?"""

from collections.abc import Sequence
from dataclasses import replace

from specloom.code.classify import Role, role_of
from specloom.dialects.arch import DIALECT
from specloom.dialects.arch.language import language_named
from specloom.gates.arch.conformance import Conformance, assess, overall_status
from specloom.gates.arch.phrases import DEFAULT_LANGUAGE, LANGUAGES, Phrases
from specloom.gates.arch.report import render
from specloom.gates.base import GateRequest, GateResult
from specloom.model.architecture import Architecture, CodeMap
from specloom.model.findings import UserError
from specloom.text import paths
from specloom.text.words import count, listing
from specloom.workspace.analysis import Analysis
from specloom.workspace.view import Location
from specloom.workspace.workspace import Workspace


def run(workspace: Workspace, request: GateRequest) -> GateResult:
    """`extra` may hold `specs` (absolute paths), `allowDraft` and `language`."""
    is_editor = request.surface == "editor"
    target, chosen = request.target, list(request.extra.get("specs") or ())
    # The specs of a part of a project lie outside that part.
    named = frozenset([workspace.view(target).boundary, target, *chosen] if not is_editor else ())
    fork = workspace.fork(replace(workspace.options, gate="arch", named=named))
    location = fork.location_of(target)
    is_spec = location.reader == DIALECT.name if location else False
    if is_spec or (not is_editor and target.lower().endswith(".md")):
        chosen, is_spec = [target, *chosen], True
    analyses = [fork.analysis(Location(path, DIALECT.name)) for path in dict.fromkeys(chosen)] or _find(fork, request)
    scope = None if is_editor or is_spec else target
    specs = [assess(analysis, *_facts(analysis, request.base), scope, strict=request.strict) for analysis in analyses]
    if not request.extra.get("allowDraft"):
        _refuse_drafts(specs, request.base)
    language = _language(specs, request.extra.get("language"))
    status = overall_status(specs)
    report = render(specs, status, Phrases(language or DEFAULT_LANGUAGE), request.base, guessed=language is None)
    extra = {"language": language or DEFAULT_LANGUAGE, "specs": [spec.json(request.base) for spec in specs]}
    return GateResult(status, status == "NON-CONFORMANT", report, [spec.result for spec in specs], extra)


def _find(workspace: Workspace, request: GateRequest) -> list[Analysis]:
    """The specs that are about the target, or about a part of it."""
    target = request.target
    boundary = workspace.view(target).boundary
    workspace.discover(boundary)
    found = [location for location in workspace.locations() if location.reader == DIALECT.name]
    # A spec among test fixtures describes those, and counts only for someone who is there.
    own = [
        each
        for each in found
        if role_of(paths.relative(paths.parent(each.path), target).strip("./") + "/x") is Role.PRODUCT
    ]
    analyses = [workspace.analysis(location) for location in own or found]
    related = [each for each in analyses if _is_about(each, target)] or (
        analyses if request.surface == "editor" else []
    )
    if not related:
        raise UserError(
            f"No architecture spec found for {paths.relative(target, request.base)}: looked for *.arch.md and for a "
            "Component Boundaries table. Write docs/arch/<name>.arch.md, or name a spec with --spec FILE"
        )
    return related


def _is_about(analysis: Analysis, target: str) -> bool:
    code = analysis.bundle.fact(CodeMap)
    home = code.home if code else paths.parent(paths.parent(paths.parent(analysis.location.path)))
    return paths.is_within(target, home) or paths.is_within(home, target)


def _facts(analysis: Analysis, base: str) -> tuple[Architecture, CodeMap]:
    bundle, shown = analysis.bundle, paths.relative(analysis.location.path, base)
    architecture, code = bundle.fact(Architecture), bundle.fact(CodeMap)
    if architecture is None or code is None:
        causes = [*(f"it {each.cause}" for each in bundle.unreadable), *(each.reason for each in analysis.not_checked)]
        raise UserError(f"Could not read {shown}: {causes[0] if causes else 'there is no such file'}. Check the file")
    if not architecture.components and not architecture.prohibitions:
        raise UserError(
            f"Found no components and no import rules in {shown}, so there is nothing to hold the code to. "
            "Add a table with the columns Component, Responsibility and Public Interface"
        )
    return architecture, code


def _refuse_drafts(specs: Sequence[Conformance], base: str) -> None:
    if drafts := [spec.architecture for spec in specs if spec.architecture.is_draft]:
        todos = sum(len(each.todos) for each in drafts)
        names = listing(paths.relative(each.path, base) for each in drafts)
        open_items = f", with {count(todos, 'open [TODO] item')}" if todos else ""
        raise UserError(
            f"The status of {names} is Draft{open_items}. Results against a draft are unreliable, so the check "
            "stopped. Set the status to Review or Approved, or pass --allow-draft"
        )


def _language(specs: Sequence[Conformance], asked: object) -> str | None:
    if asked:
        if language := language_named(str(asked)):
            return language
        raise UserError(f"Cannot write the report in {asked}. Choose {listing(LANGUAGES, 'or')}")
    languages = {spec.architecture.language for spec in specs}
    return languages.pop() if len(languages) == 1 else None
