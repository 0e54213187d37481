"""`specloom arch`: does the code follow its architecture specs?"""

from collections.abc import Sequence

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.rewording import EXAMPLE
from specloom.boundaries.wording import language_named
from specloom.code.classify import Role, role_of
from specloom.formats.arch.gate.conformance import Conformance, Level, assess, overall_status
from specloom.formats.arch.gate.phrases import DEFAULT_LANGUAGE, LANGUAGES, Phrases
from specloom.formats.arch.gate.report import render
from specloom.gates.base import Gate, GateRequest, GateResult
from specloom.gates.overrides import Ruling
from specloom.model import Analysis, Basis, Pass, Project, UserError
from specloom.rules.registry import Rule
from specloom.text import Advice, count, listing, paths


class ArchGate(Gate):
    """`extra` may hold `specs` (absolute paths), `allowDraft` and `language`."""

    @classmethod
    def named(cls, request: GateRequest, project: Project) -> list[str]:
        # The specs of a part of a project lie outside that part.
        return (
            []
            if request.surface == "editor"
            else [project.boundary, request.target, *(request.extra.get("specs") or ())]
        )

    def resolve(self) -> list[Analysis]:
        target, is_editor = self.request.target, self.request.surface == "editor"
        location = self.engine.location_of(target)
        is_spec = (location and location.reader == self.reader) or (not is_editor and target.lower().endswith(".md"))
        self.scope = None if is_editor or is_spec else target
        chosen = dict.fromkeys([*([target] if is_spec else []), *(self.request.extra.get("specs") or ())])
        return [self.analysis(path) for path in chosen] or self._find()

    def rests_on(self, rule: Rule) -> bool:
        """The report also reviews the document, which has no tasks to cover or to keep in scope."""
        return rule.pass_ not in (Pass.COVERAGE, Pass.DRIFT) or rule.basis is Basis.MODEL

    def conclude(self, analyses: Sequence[Analysis], ruling: Ruling) -> GateResult:
        request = self.request
        specs = [assess(each, *_facts(each, request.base), self.scope, strict=request.strict) for each in analyses]
        if not request.extra.get("allowDraft"):
            _refuse_drafts(specs, request.base)
        language = _language(specs, request.extra.get("language"))
        status = overall_status(specs)
        say = Phrases(language or DEFAULT_LANGUAGE)
        report = render(specs, status, say, request.base, request.surface, guessed=language is None)
        extra = {"language": language or DEFAULT_LANGUAGE, "specs": [spec.json(request.base) for spec in specs]}
        rejected = [each for spec in specs for group in spec.groups[Level.VIOLATION] for each in group]
        results = [spec.result for spec in specs]
        is_blocked = status == "NON-CONFORMANT" or (status == "PARTIAL" and request.strict)
        return GateResult(status, is_blocked, report, results, extra, rejected=rejected)

    def _find(self) -> list[Analysis]:
        """The specs that are about the target, or about a part of it."""
        request, workspace, target = self.request, self.engine, self.request.target
        boundary = workspace.view(target).boundary
        workspace.discover(boundary)
        _require_named(workspace.view(f"{target}/_"))
        found = [location for location in workspace.locations() if location.reader == self.reader]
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
                f"No architecture spec found for {paths.relative(target, request.base)}: looked for *.arch.md, "
                "for a Component Boundaries table, and for an ARCHITECTURE.md with a rule on imports. "
                f'Write a rule such as "{EXAMPLE}" in ARCHITECTURE.md'
                + Advice(", or name a spec with --spec FILE", in_editor="")
            )
        return related


def _require_named(project: Project) -> None:
    """A slip in the configuration would leave a document's rules unchecked."""
    for pattern in project.config.architecture:
        files = project.files_under(project.config.folder)
        if not pattern.startswith("!") and not any(project.matches((pattern,), path) for path in files):
            raise UserError(
                f'No file matches "{pattern}" under architecture in the configuration. Correct or remove it'
            )


def _is_about(analysis: Analysis, target: str) -> bool:
    code = analysis.bundle.fact(CodeMap)
    home = code.home if code else paths.parent(paths.parent(paths.parent(analysis.location.path)))
    return paths.is_within(target, home) or paths.is_within(home, target)


def _facts(analysis: Analysis, base: str) -> tuple[Architecture, CodeMap]:
    bundle, shown = analysis.bundle, paths.relative(analysis.location.path, base)
    architecture, code = bundle.fact(Architecture), bundle.fact(CodeMap)
    if architecture is None or code is None:
        cause = next((f"it {each.cause}" for each in bundle.unreadable), "there is no such file")
        raise UserError(f"Could not read {shown}: {cause}. Check the file")
    if architecture.is_ordinary and not architecture.rules:
        raise UserError(
            f"Found no import rules in {shown}, so there is nothing to hold the code to. "
            f'Add a sentence such as "{EXAMPLE}"'
        )
    if not architecture.components and not architecture.rules:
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
            "stopped. Set the status to Review or Approved, or "
            + Advice("pass --allow-draft", "check the draft anyway")
        )


def _language(specs: Sequence[Conformance], asked: object) -> str | None:
    if asked:
        if language := language_named(str(asked)):
            return language
        raise UserError(f"Cannot write the report in {asked}. Choose {listing(LANGUAGES, 'or')}")
    languages = {spec.architecture.language for spec in specs}
    return languages.pop() if len(languages) == 1 else None
