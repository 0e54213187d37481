"""Whether a sample of the code does what the design says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from specloom.code.packages import provides
from specloom.code.products import product_of, products_in
from specloom.judge.passages import Passage, batches
from specloom.judge.pool import words_of
from specloom.judge.question import SIDE_SIZE, Question, questions
from specloom.judge.questions.sample import pools_of, sample
from specloom.judge.questions.shelf import Shelf
from specloom.model.architecture import CodeMap, Integration, Module, Topic
from specloom.model.audit import Audit, files_of
from specloom.model.findings import Unchecked
from specloom.model.items import Item
from specloom.model.judgement import Implementation
from specloom.text import paths

Entries = Iterator[Question | Unchecked]

# Code seldom has the design's words for these.
_HINTS = {
    Topic.COMMUNICATION: "publish subscribe emit event queue send request client call await",
    Topic.ERRORS: "error err exception raise throw catch except panic result",
}


def _built(shelf: Shelf) -> Implementation:
    built = shelf.bundle.fact(Implementation)
    assert built
    return built


def _section(shelf: Shelf, topic: Topic) -> list[Passage]:
    architecture = _built(shelf).architecture
    return shelf.within(architecture.sections[topic]) if architecture and topic in architecture.sections else []


def held_to(
    shelf: Shelf,
    rule: str,
    subject: str,
    design: Sequence[Passage],
    files: Sequence[str],
    root: str,
    hint: str = "",
    **details: str | int,
) -> Entries:
    """Each part of some design text, with the code most like it."""
    for part in batches(design, SIDE_SIZE):
        if code := sample(shelf, files, root, f"{words_of(part)} {hint}"):
            yield from questions(rule, subject, code, part, root, "", **details)
        else:
            yield Unchecked(f"no code was found that bears on {subject}")


def decisions(shelf: Shelf) -> Entries:
    built = _built(shelf)
    for item in built.decisions:
        files = _files_for(shelf, item) or built.files
        yield from held_to(shelf, "decision-not-honoured", item.id, shelf.within(item.extent), files, built.root)


def _files_for(shelf: Shelf, item: Item) -> list[str]:
    """Those that an audit traces to a decision."""
    if not (audit := shelf.bundle.fact(Audit)):
        return []
    decision = next(each for each in audit.decisions if each.item is item)
    specs = [spec for group in audit.built_groups if group in decision.groups for spec in audit.group(group)]
    return (
        list(dict.fromkeys([*(name.found for name in decision.names if name.found), *files_of(specs)])) if specs else []
    )


def data_flows(shelf: Shelf) -> Entries:
    built = _built(shelf)
    for lead, flow in groupby(_section(shelf, Topic.FLOW), key=lambda passage: passage.lead[:2]):
        title = lead[-1].text.strip("#*: ") if lead else Topic.FLOW.value
        yield from held_to(shelf, "data-flow-mismatch", title, list(flow), built.files, built.root)


def communication(shelf: Shelf) -> Entries:
    return _by_component(shelf, "communication-mismatch", Topic.COMMUNICATION)


def error_strategy(shelf: Shelf) -> Entries:
    return _by_component(shelf, "error-strategy-mismatch", Topic.ERRORS)


def _modules(shelf: Shelf) -> list[Module]:
    code = shelf.bundle.fact(CodeMap)
    return [module for module in code.modules if module.spot.names] if code else []


def _by_component(shelf: Shelf, rule: str, topic: Topic) -> Entries:
    files = defaultdict(list)
    for module in _modules(shelf):
        files[module.spot.component or ""].append(module.path)
    root, section = _built(shelf).root, _section(shelf, topic)
    entries = [
        entry for name in files for entry in held_to(shelf, rule, name, section, files[name], root, _HINTS[topic])
    ]
    # A component of plain types has no errors or calls to judge.
    asked: list[Question | Unchecked] = [entry for entry in entries if isinstance(entry, Question)]
    yield from asked or [Unchecked(f"no code was found that bears on the {topic.value} section")]


def integrations(shelf: Shelf) -> Entries:
    built, modules = _built(shelf), _modules(shelf)
    for integration in built.architecture.integrations if built.architecture else ():
        row = shelf.within(integration.statement.span)
        design = [*row, *(each for each in _mentions(shelf, integration.name) if each not in row)][:4]
        files = [module.path for module in modules if _reaches(module, integration)] or built.files
        yield from held_to(shelf, "integration-mismatch", integration.name, design, files, built.root)


def _mentions(shelf: Shelf, name: str) -> list[Passage]:
    found = (each for pool in shelf.pools() for each in pool.passages if name.lower() in each.words.lower())
    return [each for each in found if not each.is_code and each not in shelf.retired]


def _reaches(module: Module, integration: Integration) -> bool:
    products = products_in(integration.name)
    packages = (use.path for use in module.uses if use.is_third_party)
    uses_it = any(product_of(package) in products or provides(integration.name, package) for package in packages)
    return uses_it or module.spot.component in integration.adapters


def debt_comments(shelf: Shelf) -> Entries:
    root = _built(shelf).root
    for module in (each for each in _modules(shelf) if each.debts):
        for pool in pools_of(shelf, [module.path]):
            code = [passage for debt in module.debts for passage in pool.within(debt.span)]
            rules = [*_section(shelf, Topic.DIRECTION), *shelf.nearest(shelf.pools(), code, 3)]
            yield from questions("debt-comment-meaning", paths.relative(module.path, root), code, rules, root)
