"""What only a model can say of an architecture spec, and of the code under it."""

from collections import defaultdict

from specloom.boundaries.code_map import CodeMap, Implementation
from specloom.boundaries.facts import Architecture, Integration, Topic
from specloom.boundaries.module import Module
from specloom.boundaries.sampling import describes, held_to, pools_of, section_of
from specloom.code.packages import provides
from specloom.code.products import product_of, products_in
from specloom.judge.model_rule import Entries, Query, judged, read_for
from specloom.judge.passages import Passage
from specloom.judge.question import Brief, Question, on_code
from specloom.judge.shelf import Shelf
from specloom.model import Pass, Severity, Unchecked
from specloom.text import paths

# Code seldom has the design's words for these.
_HINTS = {
    Topic.COMMUNICATION: "publish subscribe emit event queue send request client call await",
    Topic.ERRORS: "error err exception raise throw catch except panic result",
}


def _has_integrations(architecture: Architecture) -> bool:
    return bool(architecture.integrations)


def _has_debts(code: CodeMap) -> bool:
    places = code.places_of(code.places)
    return any(code.has_module("debts", lambda module: bool(module.digest.debts), (place,)) for place in places)


_COMMUNICATION_MISMATCH = on_code(
    "says how components communicate", "use another style (calls, events, queues)", "the communication style"
)


@judged(
    "communication-mismatch",
    Pass.ARCHITECTURE,
    Severity.MEDIUM,
    _COMMUNICATION_MISMATCH,
    when=describes(Topic.COMMUNICATION),
)
def communication_mismatch(built: Implementation, code: CodeMap, shelf: Shelf) -> Entries:
    """Components talk by other means (calls, events, queues) than the spec says, in a language model's opinion.

    ## Why it matters
    A direct call in place of an event ties one component's speed and failures to another's.

    ## Fix
    Change the code, or the Communication Style section.
    """
    return _by_component(Topic.COMMUNICATION, built, code, shelf)


_ERROR_STRATEGY_MISMATCH = on_code(
    "says how errors are handled", "raise, wrap, swallow or report errors in another way", "the error strategy"
)


@judged(
    "error-strategy-mismatch",
    Pass.ARCHITECTURE,
    Severity.MEDIUM,
    _ERROR_STRATEGY_MISMATCH,
    when=describes(Topic.ERRORS),
)
def error_strategy_mismatch(built: Implementation, code: CodeMap, shelf: Shelf) -> Entries:
    """The code handles errors in another way than the spec says, in a language model's opinion.

    ## Why it matters
    Callers handle the errors that the spec promises, and miss the rest.

    ## Fix
    Change the code, or the Error Handling Strategy section.
    """
    return _by_component(Topic.ERRORS, built, code, shelf)


_INTEGRATION_MISMATCH = on_code(
    "describes an external integration",
    "reach it in another way than described (an adapter layer, the SDK directly, events)",
    "the integration with {subject}",
)


@judged("integration-mismatch", Pass.ARCHITECTURE, Severity.MEDIUM, _INTEGRATION_MISMATCH, when=_has_integrations)
def integration_mismatch(architecture: Architecture, built: Implementation, code: CodeMap, shelf: Shelf) -> Entries:
    """An external service is not reached the documented way (adapter, SDK, events), in a language model's opinion.

    ## Why it matters
    The service cannot be replaced or faked where the spec says that it can.

    ## Fix
    Change the code, or the integration's row.
    """
    for integration in architecture.integrations:
        row = shelf.within(integration.statement.span)
        design = [*row, *(each for each in _mentions(shelf, integration.name) if each not in row)][:4]
        files = [module.path for module in code.placed if _reaches(module, integration)] or built.files
        yield from held_to(shelf, integration.name, design, files, built.root)


_DEBT_COMMENT_MEANING = Brief(
    "A is code with TODO, FIXME or HACK comments, and B is from the architecture spec. Does a comment admit to a "
    "departure from the architecture, such as a bypassed boundary or a temporary structure? An ordinary chore or "
    "a missing feature is no fault. Quote the comment, and the rule in B if there is one.",
    "{a} admits to a departure from {b}",
    "Pay the debt, or record it in the spec",
    alone="{a} admits to architectural debt",
)


@judged("debt-comment-meaning", Pass.ARCHITECTURE, Severity.LOW, _DEBT_COMMENT_MEANING, when=_has_debts)
def debt_comment_meaning(built: Implementation, code: CodeMap, shelf: Shelf) -> Entries:
    """A `TODO`, `FIXME` or `HACK` comment admits to a departure from the architecture, in a language model's opinion.

    ## Why it matters
    Most such comments are small chores. This one says that the spec is not true of the code.

    ## Fix
    Pay the debt, or record it in the spec.
    """
    root = built.root
    for module in (each for each in code.placed if each.debts):
        for pool in pools_of(shelf, [module.path]):
            marked = [passage for debt in module.debts for passage in pool.within(debt.span)]
            rules = [*section_of(built, Topic.DIRECTION, shelf), *shelf.nearest(shelf.pools(), marked, 3)]
            yield from shelf.ask(paths.relative(module.path, root), marked, rules, root)


_WEAK_ARCHITECTURE_DOC = Query(
    "Which part of the architecture spec is too weak to build from: a rationale that gives no reason, a goal or "
    "constraint that rules nothing out, components with the same responsibility, or a convention or flow that leaves "
    "its main case open? Brevity is no fault.",
    "Say what it leaves open",
)


@read_for("weak-architecture-doc", Pass.UNDERSPEC, Severity.LOW, _WEAK_ARCHITECTURE_DOC)
def weak_architecture_doc(architecture: Architecture) -> bool:
    """A part of an architecture spec is there, but too weak to build from, in a language model's opinion.

    ## Why it matters
    A rationale that gives no reason, or two components with one job, pass every check of structure.

    ## Fix
    Say what the part leaves open.
    """
    return bool(architecture.sections or architecture.decisions)


def _by_component(topic: Topic, built: Implementation, code: CodeMap, shelf: Shelf) -> Entries:
    files = defaultdict(list)
    for module in code.placed:
        files[module.spot.component or ""].append(module.path)
    root, section = built.root, section_of(built, topic, shelf)
    entries = [entry for name in files for entry in held_to(shelf, name, section, files[name], root, _HINTS[topic])]
    # A component of plain types has no errors or calls to judge.
    asked: list[Question | Unchecked] = [entry for entry in entries if isinstance(entry, Question)]
    yield from asked or [Unchecked(f"no code was found that bears on the {topic.value} section")]


def _mentions(shelf: Shelf, name: str) -> list[Passage]:
    found = (each for pool in shelf.pools() for each in pool.passages if name.lower() in each.words.lower())
    return [each for each in found if not each.is_code and each not in shelf.retired]


def _reaches(module: Module, integration: Integration) -> bool:
    products = products_in(integration.name)
    packages = (use.path for use in module.uses if use.is_third_party)
    uses_it = any(product_of(package) in products or provides(integration.name, package) for package in packages)
    return uses_it or module.spot.component in integration.adapters
