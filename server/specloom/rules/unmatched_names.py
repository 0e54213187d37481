"""Without IDs, a dangling reference is a name that the document upstream does not have."""

import re
from functools import lru_cache

from specloom.matching.terms import key_terms, language_of
from specloom.matching.wording import vocabulary, without_ids
from specloom.model import Basis, Bundle, Kind, Pass, Report, Role, Severity, State, Unchecked
from specloom.model.stage import Stage
from specloom.rules.gaps import file_name
from specloom.rules.guesses import volume
from specloom.rules.places import place_of
from specloom.rules.registry import Results, rule
from specloom.text import Span, regex, shorten

_ROLES = (
    "adapter|broker|bus|cache|client|component|controller|daemon|dispatcher|engine|gateway|handler|manager|middleware|"
    "module|pipeline|processor|provider|proxy|queue|registry|repository|scheduler|server|service|store|worker"
)
_PLAIN_ROLES = "component|engine|gateway|module|queue|service|worker"
_COMPONENT = regex(
    rf"(?<![\w/.])(?:(?P<typed>(?:[A-Z][a-z\d]+){{1,5}})(?:{_ROLES.title()})(?![\w/]|\.\w)"
    rf"|`(?P<quoted>[\w-]{{3,40}}?)(?:` |[_-])(?:{_ROLES})\b`?"
    rf"|(?<=[a-z] )(?P<proper>(?:[A-Z][\w-]{{1,30}} ){{1,3}})(?i:{_ROLES})\b"
    rf"|(?<=\b[Tt]he )(?P<plain>(?:[a-z][\w-]{{2,30}} ){{1,2}})(?:{_PLAIN_ROLES})\b)"
)
_WORD = r"[^\W\d][\w-]{0,30}"
_REQUIREMENT = regex(
    rf"\bthe (?:PRD's )?[\"*]{{0,2}}(?P<named>(?:(?!the ){_WORD} ){{0,4}}{_WORD})[\"*]{{0,2}} requirement\b"
    r"|\brequirements? (?:\"|\*\*?)(?P<quoted>[^\"*]{4,120})"
    r"|\b(?:requirement (?:that|for|to)|PRD(?:'s)? (?:requires|asks for|calls for|demands)) (?P<told>[^.,;()]{4,120})"
    r"|^\W{0,6}(?:requirements?|covers|addresses|satisfies|fulfils|fulfills)\**:\** *(?P<listed>[^.;()]{4,120})",
    re.IGNORECASE,
)
_VAGUE = "above core first functional hard key last main non previous same second whole"
_KNOWN_SHARE = 0.5


def _lacks_ids(bundle: Bundle) -> bool:
    return bundle.conventions.design_addresses_requirements and not bundle.has_linkage


@rule("undesigned-component", Pass.INCONSISTENCY, Severity.HIGH, basis=Basis.APPROXIMATE)
def undesigned_component(bundle: Bundle) -> Results:
    """A task names a component that the design does not have, in a PRD bundle without IDs.

    A component is a name such as `AuditService`, "the Billing Gateway" or "the export worker". It is HIGH where the
    task is open, the design names its components, and no document has a word of this name. Otherwise it is LOW, and a
    finished feature gets none.

    ## Why it matters
    The task builds on a part that nobody designed, or on one that has since been renamed.

    ## Fix
    Use the design's name for it, or add the component to the design.
    """
    if not _lacks_ids(bundle) or bundle.stage is Stage.DONE:
        return
    if reason := bundle.why_missing(Role.DESIGN) or bundle.why_missing(Role.TASKS):
        yield Unchecked(reason)
        return
    language = language_of(item.title for item in bundle.items)
    known = _vocabulary(bundle, Role.DESIGN, language)
    asked = _vocabulary(bundle, Role.REQUIREMENTS, language)
    design, told = file_name(bundle, Role.DESIGN), set()
    for task in (each for each in bundle.live(Kind.TASK) if each.state is not State.SKIPPED):
        for line, found in _components(task.text):
            name = key_terms(found[found.lastgroup or 0], language)
            if name and 2 * len(name & known) < len(name) + bool(found["typed"]) and name not in told:
                told.add(name)
                is_new = bool(found["typed"] or found["quoted"]) and name.isdisjoint(known | asked)
                is_strong = is_new and task.state is not State.DONE and _names_components(bundle)
                yield Report(
                    place_of(bundle, task, line, *found.span()) or task.span,
                    f"{task.label} names {found[0].replace('`', '')}, which {design} does not have",
                    "Use the design's name for it, or add it to the design",
                    severity=volume(bundle, is_strong),
                )


@rule("unspecified-requirement", Pass.INCONSISTENCY, Severity.HIGH, basis=Basis.APPROXIMATE)
def unspecified_requirement(bundle: Bundle) -> Results:
    """The design names a requirement that the PRD does not have, in a PRD bundle without IDs.

    It reads phrases such as "the offline mode requirement", "the PRD requires ..." and "Covers: ...". It is HIGH where
    the PRD has no word of a name of several words. Otherwise it is LOW, and a finished feature gets none.

    ## Why it matters
    The design serves something that was dropped or never agreed.

    ## Fix
    Add the requirement to the PRD, or take it out of the design.
    """
    if not _lacks_ids(bundle) or bundle.stage is Stage.DONE:
        return
    if reason := bundle.why_missing(Role.REQUIREMENTS) or bundle.why_missing(Role.DESIGN):
        yield Unchecked(reason)
        return
    language = language_of(item.title for item in bundle.items)
    known = _vocabulary(bundle, Role.REQUIREMENTS, language)
    for outline in (each.outline for each in bundle.documents if each.role is Role.DESIGN):
        for number, line in enumerate(outline.prose):
            for found in _requirements(line):
                group = found.lastgroup or 0
                name = key_terms(without_ids(found[group]), language) - key_terms(_VAGUE, language)
                if len(name & known) < _KNOWN_SHARE * len(name):
                    yield Report(
                        Span.on_line(outline.path, number, *found.span(group)),
                        f'{file_name(bundle, Role.REQUIREMENTS)} has no requirement like "{shorten(found[group])}"',
                        "Add the requirement, or take it out of the design",
                        severity=volume(bundle, len(name) > 1 and name.isdisjoint(known)),
                        cause=("unspecified-requirement", name),
                    )


def _names_components(bundle: Bundle) -> bool:
    """A design that names no parts leaves their names to the tasks."""
    designs = (each.outline for each in bundle.documents if each.role is Role.DESIGN)
    return any(_COMPONENT.search(line) for outline in designs for line in outline.visible)


def _vocabulary(bundle: Bundle, role: Role, language: str) -> frozenset[str]:
    outlines = (each.outline for each in bundle.documents if each.role is role)
    return frozenset().union(*(outline.derive(vocabulary, language) for outline in outlines))


@lru_cache(maxsize=1024)
def _components(text: str) -> list[tuple[str, re.Match[str]]]:
    return [(line, found) for line in text.split("\n") for found in _COMPONENT.finditer(line)]


@lru_cache(maxsize=2048)
def _requirements(line: str) -> list[re.Match[str]]:
    return list(_REQUIREMENT.finditer(line))
