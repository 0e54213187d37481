"""Plants one fault at a time in the corpus's unfinished features, and counts those found on the right line.

The places are chosen by plain patterns on the text, not by specloom's readers, so their blind spots show as misses.
"""

import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import repositories, unfolded, working_copy, written_bundles
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.stage import Stage
from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace

SEED = 1
PER_BUNDLE = 4
WRITTEN_ID = r"(?:FR|REQ)-(?:[A-Z0-9]+-)?[A-Z]{0,3}\d+[a-z]?"
DEFINITION = re.compile(rf"(?:#+ |[-*] |\d+\. )(?:\*\*)?(?:\[[\w-]+\]\W+)?({WRITTEN_ID})\**[:：]")
REFERENCE_LINE = re.compile(r"\s*- _Requirements: (.*)_")
RANGE_OR_WHOLE = re.compile(
    r"\d ?(?:[-–~/]|\.\.|through) ?(?:[A-Z]+-?)*\d|Requirements?:? (?:All|\d+(?![.\d]))|, \d+[_,]"
)


class Plant(NamedTuple):
    path: str
    lines: list[str]
    rule: str
    expected_path: str
    expected_lines: set[int]


class Text(NamedTuple):
    path: str
    lines: list[str]
    prose: list[int]  # The lines outside fences, comments and front matter.

    def changed(self, number: int, *new: str) -> list[str]:
        return [*self.lines[:number], *new, *self.lines[number + 1 :]]

    def citing(self, name: str) -> list[int]:
        is_numbered = name[0].isdigit()
        whole = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\da-z]|\.\d)", re.ASCII)
        lines = [n for n in self.prose if not is_numbered or "equirement" in self.lines[n]]
        return [n for n in lines if whole.search(self.lines[n].replace("_", " "))]


def text_of(bundle: Bundle, role: Role) -> Text | None:
    if not (document := bundle.document(role)):
        return None
    source = document.outline.source
    hidden = re.compile(r"\A---.*?^---|^\s*```.*?^\s*```|<!--.*?-->", re.DOTALL | re.MULTILINE)
    visible = hidden.sub(lambda match: "\n" * match[0].count("\n"), "\n".join(source.lines)).split("\n")
    return Text(source.path, source.lines, [n for n, line in enumerate(visible) if line == source.lines[n] and line])


def definitions(spec: Text) -> Iterator[tuple[str, int, int]]:
    """Each ID with its line, and the line of its requirement's heading."""
    group, heading = None, 0
    for number in spec.prose:
        line = spec.lines[number]
        if written := DEFINITION.match(line):
            yield written[1], number, number
        elif title := re.match(r"#+ (?:Requirement |要件)(\d+)", line):
            group, heading = title[1], number
        elif line.startswith("## "):
            group = None
        elif group and (criterion := re.match(r"(\d+)\. ", line)):
            yield f"{group}.{criterion[1]}", number, heading


def mistype(_bundle: Bundle, _spec: Text, tasks: Text) -> Iterator[Plant]:
    for number in tasks.prose:
        line = tasks.lines[number]
        pattern = (
            r"\d+\.(\d+)"
            if REFERENCE_LINE.match(line)
            else r"\[US(\d+)\]|[(（](?:FR|REQ)-(?:[A-Z0-9]+-)?[A-Z]*(\d+)[,)）]"
        )
        if match := re.search(pattern, line):
            start, end = match.span(match.lastindex or 1)
            wrong = line[:start] + "97".rjust(end - start, "9") + line[end:]
            yield Plant(tasks.path, tasks.changed(number, wrong), "unknown-reference", tasks.path, {number})


def delete(_bundle: Bundle, spec: Text, tasks: Text) -> Iterator[Plant]:
    for name, number, _ in definitions(spec):
        if citing := tasks.citing(name):
            yield Plant(spec.path, spec.changed(number), "unknown-reference", tasks.path, set(citing))


def duplicate(_bundle: Bundle, spec: Text, tasks: Text) -> Iterator[Plant]:
    tasks_defined = [n for n in tasks.prose if re.match(r"- \[.\] (?:\**T\d{3}|\d+\.)|#+ Task #\d", tasks.lines[n])]
    for text, number in [*((spec, line) for _, line, _ in definitions(spec)), *((tasks, n) for n in tasks_defined)]:
        line = text.lines[number]
        yield Plant(text.path, text.changed(number, line, line), "duplicate-id", text.path, {number + 1})


def drop_tasks(bundle: Bundle, spec: Text, tasks: Text) -> Iterator[Plant]:
    """Only in bundles that trace that way, and where no range or "All" could still cite the requirement."""
    for number in spec.prose if bundle.conventions.tasks_cite_stories else ():
        if story := re.match(r"### (?:User Story |US-)(\d+)", spec.lines[number]):
            kept = [line for line in tasks.lines if not re.search(rf"US-?{story[1]}(?!\d)|Story {story[1]}\b", line)]
            yield Plant(tasks.path, kept, "uncovered-story", spec.path, {number})
    references = [line for line in tasks.lines if re.search(r"equirements?\b|FR-|REQ-|要件", line)]
    if bundle.conventions.tasks_cite_requirements and not any(
        RANGE_OR_WHOLE.search(re.sub(WRITTEN_ID, "X-1", line)) for line in references
    ):
        for name, number, heading in definitions(spec):
            if citing := tasks.citing(name):
                kept = [line for n, line in enumerate(tasks.lines) if n not in citing]
                yield Plant(tasks.path, kept, "uncovered-requirement", spec.path, {number, heading})


def add_marker(_bundle: Bundle, spec: Text, tasks: Text) -> Iterator[Plant]:
    for text in (spec, tasks):
        for number in (n for n in text.prose if text.lines[n].count("`") % 2 == 0):
            marker, rule = [("TBD", "placeholder"), ("[NEEDS CLARIFICATION: why?]", "needs-clarification")][number % 2]
            yield Plant(text.path, text.changed(number, f"{text.lines[number]} {marker}"), rule, text.path, {number})


MUTATIONS: dict[str, Callable[[Bundle, Text, Text], Iterator[Plant]]] = {
    "Mistype a citation": mistype,
    "Delete a definition": delete,
    "Duplicate an ID": duplicate,
    "Drop a requirement's or story's tasks": drop_tasks,
    "Add a marker": add_marker,
}


def is_found(plant: Plant, workspace: Workspace) -> bool:
    workspace.set_buffer(Source(plant.path, "\n".join(plant.lines)))
    location = workspace.location_of(plant.path)
    findings = workspace.analysis(location).findings if location else []
    workspace.close_buffer(plant.path)
    places = {each.span[:2] for each in unfolded(findings) if each.rule == plant.rule}
    return any((plant.expected_path, line) in places for line in plant.expected_lines)


def main() -> None:
    chooser = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else SEED)
    planted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for repository in repositories():
            root = working_copy(repository, Path(scratch), with_code=False)
            workspace = Workspace([paths.normal(root)])
            for bundle in (each.bundle for each in written_bundles(root) if each.bundle.stage is not Stage.DONE):
                spec, tasks = text_of(bundle, Role.REQUIREMENTS), text_of(bundle, Role.TASKS)
                for name, mutation in MUTATIONS.items():
                    applies = bundle.dialect != "openspec" or mutation is add_marker
                    plants = list(mutation(bundle, spec, tasks)) if spec and tasks and applies else []
                    for plant in chooser.sample(plants, min(PER_BUNDLE, len(plants))):
                        planted[name] += 1
                        if is_found(plant, workspace):
                            found[name] += 1
                        else:
                            place = f"{paths.relative(plant.expected_path, scratch)}:{min(plant.expected_lines) + 1}"
                            print(f"Missed ({name}): {place}", file=sys.stderr)
    print("| Mutation | Planted | Found |\n|---|---|---|")
    for name in MUTATIONS:
        print(f"| {name} | {planted[name]} | {found[name]} |")
    print(f"| All | {planted.total()} | {found.total()} ({found.total() / planted.total():.1%}) |")


if __name__ == "__main__":
    main()
