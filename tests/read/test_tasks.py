"""The same task lines in every format that has a list of tasks. A difference needs a reason in docs/architecture.md."""

import pytest

from specloom.model import Kind, State, Tag

SPEC = "# Kiln\n\n- **FR-001**: The kiln MUST log its heat\n"
FORMATS = {
    "speckit": ("specs/001-kiln/tasks.md", "# Tasks\n\n", {"specs/001-kiln/spec.md": SPEC}),
    "prd": ("docs/specs/kiln/tasks.md", "# Tasks\n\n", {"docs/specs/kiln/prd.md": SPEC}),
    "kiro": (".kiro/specs/kiln/tasks.md", "# Tasks\n\n", {".kiro/specs/kiln/requirements.md": SPEC}),
    "audit": (
        "kiln/tasks.md",
        "# Tasks\n\n",
        {"kiln/spec.md": SPEC, "kiln/design.md": "# Design\n", "kiln/micro-specs/README.md": ""},
    ),
    "openspec": ("openspec/changes/kiln/tasks.md", "# Tasks\n\n", {"openspec/changes/kiln/proposal.md": "# Kiln\n"}),
    "loop-plan": ("plans/kiln.md", "# Kiln — Loop Plan\n\n## Plan\n\n", {}),
}
SHARED_RULES = ("task-cycle", "task-order", "unknown-reference", "duplicate-id")
# These build in the order of their pipeline or their groups, and not in that of the list.
UNORDERED = {"loop-plan": [], "audit": []}


def read(project, dialect, lines):
    name, head, others = FORMATS[dialect]
    for path, text in {name: head + "\n".join(lines) + "\n", **others}.items():
        project.put(path, text)
    bundle = project.bundle()
    assert bundle.dialect == dialect
    assert [task.item for task in bundle.tasks] == bundle.of_kind(Kind.TASK)
    return bundle


@pytest.mark.parametrize("dialect", FORMATS)
@pytest.mark.parametrize(
    ("first", "second", "usual", "differences"),
    [
        ("(depends on T002)", "(depends on T001)", ["task-cycle"], {}),
        ("(depends on T001)", "", ["task-cycle"], {}),
        ("(depends on T009)", "", ["unknown-reference"], {}),
        ("(after T009)", "", ["unknown-reference"], {}),
        ("(after T002)", "", ["task-order"], UNORDERED),
        ("(blocked by T002)", "", ["task-order"], UNORDERED),
        ("(requires T002)", "", ["task-order"], UNORDERED),
        ("(depends on T002-T003)", "", ["task-order", "task-order"], UNORDERED),
        ("(depends on T002 and T003)", "", ["task-order", "task-order"], UNORDERED),
        ("", "(depends on T001)", [], {}),
        ("(already keyed after T002)", "", [], {}),
        ("(does not depend on T002)", "", [], {}),
        ("(T002 depends on T001)", "", [], {}),
        ("", "(depends on T001 (2h))", [], {}),
        ("(it depends on 99.9% uptime and on 3d assets)", "", [], {}),
        ("(Dependencies: 3.11 or newer)", "", [], {}),
        ("after 1.5 seconds; it requires 3.11 or newer and depends on 4 services", "", [], {}),
    ],
)
def test_what_a_task_needs(project, dialect, first, second, usual, differences):
    read(project, dialect, [f"- [ ] T001 Log heat {first}", f"- [ ] T002 Lock it {second}", "- [ ] T003 Cool it"])
    assert [each.rule for each in project.findings() if each.rule in SHARED_RULES] == differences.get(dialect, usual)


@pytest.mark.parametrize("dialect", FORMATS)
def test_an_id_that_is_defined_twice(project, dialect):
    read(project, dialect, ["- [ ] T001 Log heat", "- [ ] T001 Lock it"])
    assert [each.rule for each in project.findings() if each.rule in SHARED_RULES] == ["duplicate-id"]


@pytest.mark.parametrize("dialect", FORMATS)
@pytest.mark.parametrize(
    ("box", "usual", "differences"),
    [
        *((box, State.PENDING, {}) for box in ("[ ]", "[]")),
        *((box, State.DONE, {}) for box in ("[x]", "[X]", "[ x]", "[x ]")),
        ("[/]", State.IN_PROGRESS, {}),
        ("[~]", State.IN_PROGRESS, {"kiro": State.PENDING}),
        ("[-]", State.SKIPPED, {"kiro": State.IN_PROGRESS}),
    ],
)
def test_what_a_box_means(project, dialect, box, usual, differences):
    first, second = read(project, dialect, ["- [ ] T001 Log heat", f"- {box} T002 [P] Lock it"]).tasks
    assert (second.item.id, second.item.state) == ("T002", differences.get(dialect, usual))
    assert (Tag.PARALLEL in first.item.tags, Tag.PARALLEL in second.item.tags) == (False, True)


@pytest.mark.parametrize("dialect", FORMATS)
def test_any_mark_makes_a_box_but_in_a_loop_plan(project, dialect):
    bundle = read(project, dialect, ["- [ ] T001 Log heat", "- [?] Lock it"])
    assert len(bundle.tasks) == (1 if dialect == "loop-plan" else 2)


@pytest.mark.parametrize("dialect", FORMATS)
@pytest.mark.parametrize(
    ("lines", "usual", "differences"),
    [
        (["## Polish", "- [ ] T001 Trim the log"], True, {"openspec": False}),
        (["- [ ] T001 Verify the log"], False, {"openspec": True}),
    ],
)
def test_openspec_knows_a_chore_by_its_verb_and_the_others_by_its_phase(project, dialect, lines, usual, differences):
    (task,) = read(project, dialect, lines).tasks
    assert (Tag.CHORE in task.item.tags) == differences.get(dialect, usual)


@pytest.mark.parametrize(
    ("words", "found"),
    [
        *((words, ["task-order"]) for words in ("depends on [1.2]", "blocked by §1.2", "executed after 1.2")),
        *((words, []) for words in ("doesn't depend on 1.2", "Dependent tasks: 1.2", "depending on 4.0 or 5.0 API")),
        *((words, []) for words in ("requires T5 embeddings", "Prerequisites: 2.0 release", "depends on 9.9% uptime")),
        *((words, ["task-order"]) for words in ("depends on 1.2 (0.5d)", "depends on 1.2: 0.5 day")),
        ("depends on 1.9 being merged", ["unknown-reference"]),
    ],
)
def test_a_bare_number_is_a_task_only_after_plain_words(project, words, found):
    read(project, "openspec", [f"- [ ] 1.1 Log heat, {words}", "- [ ] 1.2 Lock it"])
    assert [each.rule for each in project.findings() if each.rule in SHARED_RULES] == found


def test_tasks_in_a_table_have_states_and_needs_too(project):
    rows = [
        "| # | Task | Depends on | Status |",
        "|---|---|---|---|",
        "| T1 | Log | T2 | done |",
        "| T2 | Lock | T1 | |",
    ]
    assert [task.item.state for task in read(project, "loop-plan", rows).tasks] == [State.DONE, State.PENDING]
    assert [each.rule for each in project.findings() if each.rule in SHARED_RULES] == ["task-cycle"]
