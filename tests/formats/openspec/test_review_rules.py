"""Each Review rule: a case that fires, a near miss, and its fix."""

import pytest

from specloom.formats.openspec.review.facts import PlanReview
from specloom.model.config import Options
from specloom.model.findings import Basis, Pass
from specloom.model.items import Form, Kind
from tests.formats.openspec.plans import (
    CHECKLIST,
    DESIGN,
    FLUE,
    HEAT_LOG,
    PLAN,
    SCOPE,
    VERIFICATION,
    config,
    design,
    markers,
    plan,
    task,
    tasks,
)
from tests.formats.openspec.samples import CHANGE, DELTA, MAIN, TASKS, main, marked, rename, req, section

EXACT, APPROX = Basis.EXACT, Basis.APPROXIMATE
TWO = {DELTA: section("ADDED", HEAT_LOG, FLUE)}
TDD, TRACED = config("tasks", "tdd", "true"), config("tasks", "traceability", "true")
CHECK = "## Constitution Check\n"
EDIT_LOG, MAKE_LOG = task("1.1 Update `src/log.py`"), task("1.2 Create `src/log.py`")
WRITE_TEST = task("1.2 Create `tests/test_kiln.py`")
DEFERRED = {PLAN: SCOPE + "### Deferred / Needs Discovery\n- Smoke sensors\n"}
LOG_IS_EDITED = "Keep a heat log.\n## File Changes\n| File | Action |\n|---|---|\n| `src/log.py` | Modify |\n"

# Rule, basis, the files that differ from the passing plan, the text underlined, and whether there is a fix.
FAULTS = [
    ("missing-task-plan", EXACT, {TASKS: "# Tasks\nLater.\n"}, "# Tasks", False),
    ("absent-path", EXACT, tasks(EDIT_LOG), "src/log.py", False),
    ("absent-path", EXACT, tasks(task("1.1 Modify `lib/kiln.py` to stop if it is hot")), "lib/kiln.py", True),
    ("absent-path", EXACT, tasks(task("1.1 Update `src/kiln.py` and `src/log.py`")), "src/log.py", False),
    ("absent-path", EXACT, tasks(task("1.1 Extend the logger — `src/log.py`")), "src/log.py", False),
    ("absent-path", EXACT, tasks(task("1.1 Edit `log.py`")), "log.py", False),
    ("absent-path", EXACT, {**tasks(task("1.1 Log — `src/log.py`")), DESIGN: LOG_IS_EDITED}, "src/log.py", False),
    (
        "absent-path",
        EXACT,
        tasks(task("1.0 Create `src/log.py` — no-op: later", box="-"), EDIT_LOG),
        "src/log.py",
        False,
    ),
    ("absent-path", APPROX, tasks(task("1.1 Add a flag to `src/log.py`")), "src/log.py", False),
    ("absent-path", APPROX, tasks(task().replace("pytest", "pytest t/test_a.py")), "t/test_a.py", False),
    ("vague-target", APPROX, tasks(task("1.1 Improve the logging layer")), "1.1", False),
    ("vague-target", APPROX, tasks(task("1.1 Create `log.py`")), "log.py", False),
    ("missing-verification", EXACT, tasks(task(rest="")), "1.1", True),
    ("missing-verification", EXACT, tasks(task(rest="  **Verification:**\n  - Run: `pytest`\n")), "1.1", True),
    ("missing-verification", EXACT, tasks(task(rest="  Verification:\n  - Run:\n  - Expected: ok\n")), "1.1", True),
    ("missing-verification", EXACT, tasks(task(rest="  - Run: `pytest`\n  - Expected: ok\n")), "1.1", True),
    (
        "missing-verification",
        EXACT,
        tasks(*(task(f"1.{n} Edit `src/kiln.py`", rest="") for n in range(5))),
        "1.0",
        True,
    ),
    ("unexplained-skip", EXACT, tasks(task(), task("1.2 Tidy — `src/kiln.py`", box="-")), "1.2", True),
    ("unexplained-skip", EXACT, tasks(task(), task("1.2 Skip cold firings (skipped)", box="-")), "1.2", False),
    ("late-prerequisite", EXACT, tasks(EDIT_LOG, MAKE_LOG), "src/log.py", False),
    ("late-prerequisite", EXACT, tasks(task("1.1 Edit `src/kiln.py` (depends on 1.2)"), MAKE_LOG), "1.2", False),
    ("late-prerequisite", EXACT, tasks(task(rest="  **Depends on:** 4.4\n" + VERIFICATION)), "4.4", False),
    ("unplanned-outcome", APPROX, {PLAN: SCOPE + "## Success Criteria\n- Invoices print\n"}, "Invoices print", True),
    ("unplanned-outcome", APPROX, DEFERRED, "Smoke sensors", False),
    ("unplanned-requirement", EXACT, TWO, "Flue damper", True),
    ("unplanned-requirement", APPROX, TWO | tasks(task(spec="")), "Flue damper", True),
    (
        "unplanned-requirement",
        APPROX,
        TWO | tasks(task(), task("1.2 Flue damper, `src/flue.py`", "")),
        "Flue damper",
        True,
    ),
    ("baseless-task", EXACT, tasks(task(), task("1.2 Edit `src/kiln.py`", "kiln/Invoices")), "kiln/Invoices", False),
    ("baseless-task", APPROX, tasks(task(), task("1.2 Email monthly customer invoices, `a/b.py`", "")), "1.2", False),
    ("inexact-spec-tag", APPROX, tasks(task(spec="`klin/Heat log`")), "klin/Heat log", True),
    ("scope-conflict", APPROX, {PLAN: SCOPE + "### Out of Scope\n- Record firing heat\n"}, "Record firing heat", False),
    ("design-gap", APPROX, {DESIGN: "# Design\nUse a queue.\n"}, "Heat log", True),
    ("too-many-clarifications", EXACT, markers(4), "[NEEDS CLARIFICATION: why]", False),
    (
        "too-many-clarifications",
        EXACT,
        markers(1) | config("clarification", "max_markers_per_spec", 0),
        "[NEEDS CLARIFICATION: why]",
        False,
    ),
    ("unaddressed-principle", EXACT, design(CHECK + "- P1: no flame\n"), "Constitution Check", True),
    ("unaddressed-principle", EXACT, design(""), "# Design", True),
    ("failed-principle", EXACT, design(CHECK + "- P1: PASS\n- Plain records: FAIL\n"), "- Plain records: FAIL", False),
    ("test-after-code", APPROX, TDD | tasks(task(), WRITE_TEST), "1.1", False),
    ("untraced-task", EXACT, TRACED, "1.1", False),
    ("open-checklist", EXACT, {CHECKLIST: "- [x] Clear\n- [ ] Testable\n"}, "[ ] Testable", False),
    ("open-checklist", EXACT, {CHECKLIST: "- [-] Testable\n"}, "[-] Testable", False),
]

NEAR_MISSES = [
    {},
    tasks(task("1.1 Create `src/log.py`"), task("1.2 Update `src/log.py`, after task 1.1")),
    tasks(task("1.1 Keep a log — `src/log.py`"), task("1.2 Update `log.py`")),
    tasks(task("1.1 Create or update `src/log.py`")),
    tasks(task("1.1 Refactor `src/kiln.py` into `src/log.py`")),
    tasks(task("1.1 Update `src/log.py`", box="x", rest="")),
    tasks(task("1.1 Update `src/kiln.py`, which requires 3.11 or newer"), task("3.11 Run the suite")),
    tasks(task(rest="  Verification:\n  - **Run**:\n    ```\n    pytest\n    ```\n  - Expected: ok\n")),
    tasks(task() + "  - [ ] Open the file\n  - [ ] Close it\n"),
    tasks(task(), task("1.2 Tidy `src/kiln.py` — no-op: it is tidy", box="-", rest="")),
    tasks(task(), task("1.2 Tidy (the file was removed last week)", box="-", rest="")),
    tasks(task(), task("1.2 Edit `src/kiln.py`", "follows from the general design")),
    {PLAN: SCOPE + "## Success Criteria\n- Each kiln logs its heat\n### Out of Scope\n- Record smoke\n"},
    {PLAN: SCOPE + "## Success Criteria\n- SC-1: Invoices print\n"} | tasks(task(spec="kiln/Heat log; proposal/SC-1")),
    DEFERRED | tasks(task(), "\n> Smoke sensors are left for later.\n"),
    TWO | tasks(task(spec="`kiln/Heat log`, `kiln/Flue damper`")),
    TWO | tasks(task(spec="\n  - kiln/Heat log\n  - kiln/Flue damper")),
    markers(3),
    design(
        CHECK
        + "| Principle | Result |\n|---|---|\n| 1 | Passes, and fails closed |\n| Plain records | No violation |\n"
    ),
    TDD | tasks(WRITE_TEST, task()),
    TDD | tasks("## Phase 1\n", task(), "## Phase 2\n", WRITE_TEST),
    tasks(task(), WRITE_TEST),
    config("tasks", "tdd", "") | tasks(task(), WRITE_TEST),
    TRACED | tasks(task(rest="  **[USN-1]** | Priority: P1\n  **Independent Test**: a row appears\n" + VERIFICATION)),
    {CHECKLIST: "- [x] Clear\n- [-] waived: no user interface\n"},
]


def review_findings(project):
    project.options = Options(gate="review")
    return [finding for finding in project.findings() if finding.pass_ is Pass.REVIEW]


@pytest.mark.parametrize(("rule", "basis", "files", "text", "fixable"), FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_gives_one_finding(project, rule, basis, files, text, fixable):
    found = review_findings(plan(project, files))
    assert [(each.rule, each.basis, marked(project, each)) for each in found] == [(rule, basis, text)]
    if fixable:
        assert "ilence" not in project.fix(rule).title


@pytest.mark.parametrize("files", NEAR_MISSES)
def test_a_near_miss_gives_none(project, files):
    assert review_findings(plan(project, files)) == []


@pytest.mark.parametrize(
    ("tag", "name", "cited"),
    [
        ("`kiln/Heat log`", "Heat log", "Heat log"),
        ("kiln/Heat log#Hot", "Heat log", "Heat log"),
        ("`kiln/Dusk`", "Dusk", "Dusk"),
        ("`kiln/Requirement: heat log` (in part)", "Heat log", "heat log"),
        ("Heat log", "Heat log", "Heat log"),
        ("`kiln/Read, sort and/or `print` logs`", "Read, sort and/or `print` logs", "Read, sort and/or `print` logs"),
        ("`kiln/Glaze`", "Glaze", "Glaze"),
        ("`kiln/Slip`", "Glaze", "Slip"),
        ("`openspec/specs/shop/till/spec.md#Receipt`", "Receipt", "Receipt"),
        ("shop/till/Receipt", "Receipt", "Receipt"),
    ],
)
def test_tags_resolve_in_each_form(project, tag, name, cited):
    delta = section("ADDED", HEAT_LOG, FLUE, req("Read, sort and/or `print` logs")) + section(
        "RENAMED", rename("Glaze", "Slip")
    )
    mains = {MAIN: main(req("Glaze")), "openspec/specs/shop/till/spec.md": main(req("Receipt"))}
    plan(project, {DELTA: delta, **mains, **tasks(task(spec=tag))})
    bundle = next(each.bundle for each in project.analyses() if each.bundle.path == project.path(CHANGE))
    (found,) = bundle.fact(PlanReview).tasks[0].tags
    assert (found.target.id, found.correction) == (name, None)
    assert marked(project, next(each for each in bundle.citations if each.span.path == project.path(TASKS))) == cited


def test_a_dangling_tag_beside_a_good_one_is_an_unknown_reference(project):
    files = {DELTA: section("ADDED", req("Limit 10"))} | tasks(task(spec="`kiln/Limit 10`, `kiln/Limit 11`"))
    assert [(each.rule, marked(project, each)) for each in plan(project, files).findings()] == [
        ("unknown-reference", "kiln/Limit 11")
    ]


def test_a_guessed_tag_is_never_rewritten_by_a_rename(project):
    (citation,) = plan(project, tasks(task(spec="kiln/Heat logs"))).bundle().citations
    assert (citation.target.id, citation.form) == ("Heat log", Form.IMPLIED)


def test_principles_are_items_and_the_missing_one_is_named(project):
    (finding,) = review_findings(plan(project, design(CHECK + "- Safety first: no flame\n")))
    assert 'P2 "Plain records"' in finding.message and "P1" not in finding.message
    assert [item.id for item in project.bundle().of_kind(Kind.PRINCIPLE)] == ["P1", "P2"]


def test_a_constitution_that_is_not_where_the_config_says_is_not_checked(project):
    assert (
        "rules/law.md"
        in plan(project, config("constitution", "path", "rules/law.md")).not_checked()["unaddressed-principle"]
    )


@pytest.mark.parametrize(
    ("files", "applies"),
    [
        ({}, False),
        ({"openspec/config.yaml": "rules:\n  tasks:\n    - Keep them small\n"}, False),
        (config("consistency", "enforce_block", "true"), True),
        ({"specloom.toml": "review = true\n"}, True),
        (tasks(EDIT_LOG), True),
        (tasks(EDIT_LOG) | {"specloom.toml": "review = false\n"}, False),
    ],
)
def test_the_editor_is_quiet_on_plain_openspec(project, files, applies):
    plan(project, tasks("- [ ] 1.1 Update `src/log.py`\n") | files)
    assert any(finding.pass_ is Pass.REVIEW for finding in project.findings()) == applies
