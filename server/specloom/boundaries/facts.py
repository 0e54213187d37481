"""The `Architecture` that a document declares.

A *name* is a component's name where the document means a component. Otherwise it is as the author wrote it,
and may turn out to be a folder or a package.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from specloom.markdown import Field
from specloom.model import Item
from specloom.model.graphs import ways_from
from specloom.text import Span

CROSS = "[❌✗✘🚫⛔]"  # A mark that forbids what it stands by, as a pattern.


class Topic(StrEnum):
    """The sections of an architecture spec, by their usual titles."""

    OVERVIEW = "Overview"
    CONTEXT = "Context & Motivation"
    GOALS = "Architectural Goals"
    CONSTRAINTS = "Constraints"
    NON_GOALS = "Non-Goals"
    DIAGRAM = "Component Diagram"
    BOUNDARIES = "Component Boundaries"
    TRUST = "Trust Boundaries"
    DECISIONS = "Key Design Decisions"
    CONVENTIONS = "Architecture Patterns & Conventions"
    STRUCTURE = "Component Structure"
    DIRECTION = "Dependency Direction"
    COMMUNICATION = "Communication Style"
    ERRORS = "Error Handling Strategy"
    FLOW = "Data Flow"
    INTEGRATIONS = "External Integrations & Dependencies"
    QUALITIES = "Non-Functional Requirements"
    QUESTIONS = "Open Questions"
    CHANGELOG = "Changelog"
    OTHER = ""


class Statement(NamedTuple):
    """The sentence, row or diagram line that a rule comes from."""

    span: Span
    text: str
    section: str  # The heading above it, as written.
    topic: Topic


@dataclass(frozen=True, eq=False)
class Component:
    name: str
    span: Span  # Its name, where it is first declared.
    statement: Statement
    responsibility: str = ""
    interface: str | None = None  # None where the document has no column for it.
    symbols: tuple[tuple[str, Span], ...] = ()  # The code spans in `interface`.
    locations: tuple[str, ...] = ()  # Its folders and files, where the name alone does not say.
    firm: bool = True  # False for a name such as "Web UI", which need not be a folder's.
    aliases: tuple[str, ...] = ()  # What the prose may call it, as in "`api` (transport)".

    @property
    def written_places(self) -> tuple[str, ...]:
        return self.locations or (self.name,)


class Arrow(NamedTuple):
    """`source` may depend on `target`."""

    source: str
    target: str
    statement: Statement
    is_exception: bool = False  # It overrides prohibitions.
    firm: bool = True  # False where it was read from loose prose.
    is_general: bool = False  # From "everything may use", which says nothing of what else `source` may use.


@dataclass(frozen=True, eq=False)
class Prohibition:
    statement: Statement
    subjects: tuple[str, ...]  # Empty for all code.
    targets: tuple[str, ...] = ()
    all_internal: bool = False
    all_third_party: bool = False
    allowed: tuple[str, ...] = ()  # Targets that are spared.
    exempt: tuple[str, ...] = ()  # Subjects that are spared.
    firm: bool = True  # False where an import only suggests a breach, as with "must not call".
    doubtful: tuple[str, ...] = ()  # Names that mean something only if the code has them.
    spares_types: bool = False  # An import of types alone is no breach.
    among_components: bool = False  # `all_internal` says nothing of code that is in no component.
    apart: bool = False  # What is forbidden is an import between two children of a subject's folder.


class NamingRule(NamedTuple):
    statement: Statement
    kinds: tuple[str, ...]  # `component`, `file`, or kinds of definition.
    places: tuple[str, ...]  # Empty for every component.
    patterns: tuple[str, ...]  # Globs, or the name of a case such as `snake_case`. One has to match.
    firm: bool = True  # False for "repository classes in `store`", which may be only some of the classes there.


class LayoutEntry(NamedTuple):
    """A file or folder that the tree shows inside a component."""

    component: str
    path: str
    statement: Statement
    firm: bool = True


class Integration(NamedTuple):
    name: str
    type: str
    statement: Statement
    adapters: tuple[str, ...] = ()  # The components that are meant to hold its SDK.


class Quality(StrEnum):
    UNIT_TESTABLE = "unit-testable"
    MOCKABLE = "mockable"
    INTEGRATION_TESTED = "integration-tested"


class Claim(NamedTuple):
    quality: Quality
    subject: str  # A component, an interface or an integration.
    statement: Statement


class Unverified(NamedTuple):
    statement: Statement
    rewordable: bool  # It is about imports or names, so other words would make it checkable.
    reason: str = ""
    wordings: tuple[str, ...] = ()  # Sentences that can be checked, and that the author may have meant.
    is_on_code: bool = True  # False for a constraint that no reading of code could settle.


class Diagram(NamedTuple):
    """The Mermaid dependency diagram, as far as is needed to add an arrow to it."""

    last_arrow: int
    indent: str
    ids: Mapping[str, str]  # A component's node.
    taken: frozenset[str]


@dataclass(eq=False)
class Architecture:
    path: str
    title: Span
    is_ordinary: bool = False  # It was written for people and follows no template, so it is read with more doubt.
    fields: dict[str, Field] = field(default_factory=dict)  # `name`, `scope`, `status`, `language`.
    language: str | None = None  # `en-US`, `pt-BR` or `es-ES`, where the field or the prose settles it.
    sections: dict[Topic, Span] = field(default_factory=dict)  # Those that have content, in full.
    components: dict[str, Component] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)
    draws_all_arrows: bool = False  # A diagram or a table gives the directions, not just a remark or two.
    arrows_are_transitive: bool = False
    prohibitions: list[Prohibition] = field(default_factory=list)
    accepted_cycles: dict[frozenset[str], Statement] = field(default_factory=dict)
    cycle_bans: list[Statement] = field(default_factory=list)
    naming: list[NamingRule] = field(default_factory=list)
    layout: list[LayoutEntry] = field(default_factory=list)
    integrations: list[Integration] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    decisions: list[Item] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)  # Every sentence in force, read or not.
    unverified: list[Unverified] = field(default_factory=list)
    todos: list[Span] = field(default_factory=list)
    diagram: Diagram | None = None
    has_diagram: bool = False

    @property
    def is_draft(self) -> bool:
        status = self.fields.get("status")
        return status is not None and status.value.lower().startswith(("draft", "rascunho", "borrador"))

    @property
    def is_about_all_code(self) -> bool:
        """Whether some ban names no importer, so that it holds for files outside the components too."""
        return any(not rule.subjects for rule in self.prohibitions)

    @property
    def rules(self) -> list[Statement]:
        """What the document asks of the code's imports and names, whether or not it was understood."""
        read = [rule.statement for rule in self.prohibitions] + [rule.statement for rule in self.naming]
        read += [arrow.statement for arrow in self.arrows if not (arrow.is_exception or arrow.is_general)]
        unread = (each.statement for each in self.unverified if each.is_on_code)
        return sorted({*read, *(claim.statement for claim in self.claims), *self.cycle_bans, *unread})

    def about(self, topic: Topic) -> list[Statement]:
        return [statement for statement in self.statements if statement.topic is topic]

    def allowed(self, source: str) -> list[str]:
        """The names that a component may depend on."""
        direct = [arrow.target for arrow in self.arrows if arrow.source == source]
        return list(dict.fromkeys([*direct, *(self.below(source) if self.arrows_are_transitive else ())]))

    def below(self, source: str) -> dict[str, Arrow]:
        """What a chain of arrows leads to, each with the chain's first arrow. Exceptions make no chains."""
        arrows: dict[str, dict[str, Arrow]] = defaultdict(dict)
        for arrow in self.arrows:
            if not arrow.is_exception and not (arrow.is_general and self.is_ordinary):
                arrows[arrow.source].setdefault(arrow.target, arrow)
        return {name: arrows[source][way[1]] for name, way in ways_from(source, arrows).items() if name != source}
