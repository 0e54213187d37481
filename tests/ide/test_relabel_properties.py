"""Rename and renumber leave the link graph the same, and every other byte untouched."""

import re
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.ide.rename import family, renamable, rename
from specloom.ide.renumber import renumbering
from specloom.model.findings import UserError
from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace
from tests.ide.support import apply, graph, text

# What may change stands between these marks, which both readers take for prose.
_IDS = re.compile("«[^»]*»")
_NOISE = st.sampled_from(
    ["", " 🔥 é", " v1.2 costs 1.3", " `docs/FR-002.md`", " <!-- NIST SC-1 1.1 -->", "\t", " XFR-003 T0011"]
)
_NUMBERS = st.lists(st.integers(1, 14), min_size=2, max_size=7, unique=True)
_SETTINGS = settings(max_examples=60, deadline=None, derandomize=True, database=None)


class Case(NamedTuple):
    files: dict
    free_id: str
    pick: int


@st.composite
def citation(draw, ids, joints, short):
    first, last = sorted(draw(st.lists(st.integers(0, len(ids) - 1), min_size=2, max_size=2, unique=True)))
    joint = draw(st.sampled_from([None, *joints]))
    end = short(ids[first], ids[last]) if draw(st.booleans()) and joint not in (", ", " to ") else ids[last]
    return ids[first] if joint is None else f"{ids[first]}{joint}{end}"


@st.composite
def written_ids(draw):
    numbers = draw(_NUMBERS)
    ids = [f"FR-{number:03}" for number in sorted(numbers)]
    cites = citation(ids, ["..", "–", " to ", "/", ", "], lambda _, last: last[3:])
    spec = [f"- **FR-{number:03}**: The kiln MUST work{draw(_NOISE)}" for number in numbers]
    tasks = [f"- [ ] T{number:03} Build «{draw(cites)}»{draw(_NOISE)}" for number in range(1, 5)]
    other = ["- **FR-001**: It MUST shine", "", f"See spec 001 {draw(cites)} first."]
    files = {"specs/001-a/spec.md": spec, "specs/001-a/tasks.md": tasks, "specs/002-b/spec.md": other}
    free = draw(st.integers(1, 20).filter(lambda number: number not in numbers))
    return Case(files, f"{draw(st.sampled_from(['FR', 'FR', 'NFR']))}-{free:03}", draw(st.integers(0, len(ids) - 1)))


@st.composite
def positional_ids(draw):
    groups = {group: sorted(draw(_NUMBERS)) for group in draw(_NUMBERS)[:3]}
    spec = []
    for group, numbers in groups.items():
        spec += [f"### Requirement {group}", "", "#### Acceptance Criteria", ""]
        spec += [*(f"{number}. WHEN hot THEN it SHALL cool{draw(_NOISE)}" for number in numbers), ""]
    ids = [f"{group}.{number}" for group in sorted(groups) for number in groups[group]]
    cites = citation(ids, ["-", ", "], lambda a, b: b.partition(".")[2] if a.split(".")[0] == b.split(".")[0] else b)
    tasks = [
        line for n in range(1, 5) for line in (f"- [ ] {n}. Build{draw(_NOISE)}", f"  - _Requirements: {draw(cites)}_")
    ]
    files = {".kiro/specs/a/requirements.md": spec, ".kiro/specs/a/tasks.md": tasks}
    return Case(files, str(draw(st.integers(15, 30))), draw(st.integers(0, len(ids) - 1)))


def skeleton(content):
    """The text without the places where an ID is defined or cited."""
    content = re.sub(r"(?m)(?<=^- \*\*)N?FR-\d+|^\d+(?=\. WHEN)|(?<=Requirement )\d+", "", _IDS.sub("", content))
    return re.sub(r"(?<=_Requirements: )[^_]*|(?<=spec 001 ).*(?= first)", "", content)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return paths.normal(tmp_path_factory.mktemp("empty"))


@_SETTINGS
@given(case=written_ids() | positional_ids(), newline=st.sampled_from(["\n", "\r\n"]), renumber=st.booleans())
def test_the_graph_and_all_other_bytes_stay(root, case, newline, renumber):
    before = {f"{root}/{name}": newline.join([*lines, ""]) for name, lines in case.files.items()}
    workspace = Workspace([root])
    for path, content in before.items():
        workspace.set_buffer(Source(path, content))
    workspace.settle()
    links, first = graph(workspace), next(iter(before))
    assert links
    items = [each for each in workspace.analysis(workspace.location_of(first)).bundle.items if each.span.path == first]
    at = items[case.pick].span
    if not renumber:
        apply(workspace, rename(workspace, renamable(workspace, at), case.free_id).edits)
        assert text(workspace, first) != before[first]
    elif action := renumbering(workspace, at):
        apply(workspace, action.make().edits)
        assert renumbering(workspace, at) is None
    assert graph(workspace) == links
    assert {path: skeleton(text(workspace, path)) for path in before} == {p: skeleton(t) for p, t in before.items()}


def attempts(workspace, bundle):
    """A rename and a renumbering for each series of IDs, from the item that is cited most."""
    own = [item for item in bundle.items if bundle.outline(item.span.path)]
    ranked = sorted(own, key=lambda item: len(bundle.links_to(item)))
    for item in {
        family(item) or item.naming: item for item in ranked if family(item) or item.naming.value == "name"
    }.values():
        new = re.sub(r"\d+[a-z]?$", "977", item.id) if family(item) else f"{item.id} anew"
        yield item, lambda item=item, new=new: rename(workspace, renamable(workspace, item.span), new)
        if action := renumbering(workspace, item.span):
            yield item, action.make


def test_on_every_bundle_of_the_corpus(corpus):
    done, refused = 0, []
    for repository in sorted(corpus.glob("*/*/")):
        workspace = Workspace([paths.normal(repository)])
        workspace.discover()
        for location in workspace.locations():
            workspace.settle()
            bundle = workspace.analysis(location).bundle
            links = graph(workspace, [location])
            for item, make in attempts(workspace, bundle):
                trial = workspace.snapshot()
                try:
                    apply(trial, make().edits)
                except UserError as error:
                    refused.append(f"{paths.relative(item.span.path, corpus)} {item.id}: {error}")
                    continue
                assert graph(trial, [location]) == links, (location, item.id)
                done += 1
    assert len(refused) < done / 10, refused
