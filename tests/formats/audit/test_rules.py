import subprocess

import pytest

from specloom.model.findings import Basis, Severity
from specloom.text.source import Source
from tests.formats.audit.feature import BOUNDARIES, PLAN, SPEC, built, micro_spec, replace_in, start_branch

BAN = "=== rota/design.md\n# Design\n## Forbidden Dependencies\n- `PyYAML`: use `tomllib`\n"


@pytest.fixture(autouse=True)
def _built(project):
    built(project)


def rules(project):
    return [each.rule for each in project.findings()]


def test_a_group_being_built_is_a_state_and_no_error(project):
    project.write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-001 |\n| MS-02 | 1 | FR-002 |\n| MS-03 | 1 | FR-003 |")
    project.write(micro_spec("MS-02", "Create src/later.py", status="in-progress", claims=""))
    assert project.findings() == []
    assert project.not_checked()["unready-audit"] == "group 1 is still being built: MS-02 is not implemented"


def test_unreadable_fields(project):
    rule = "unreadable-audit-field"
    project.check(rule, """
        === rota/micro-specs/MS-02.md
        **ID:** MS-1
        %%      ^^^^ already the ID of micro-specs/MS-01.md
        **Group:** first
        %%         ^^^^^ not a whole number
        **Status:** implemnted
        %%          ^^^^^^^^^^ not known
        ## File Operations
        | Action | Path |
        |---|---|
        | Ponder | `a.py` |
        %% The action on a.py
        === rota/micro-specs/MS-03.md
        # Work
        %% MS-03 is in no group
        === project-state.md
        **Mode:** Greenfield / Brownfield
        %% is not a mode
    """)  # fmt: skip
    project.fix(rule, "Brownfield")
    project.fix(rule, "implemented", index=2)


def test_a_decision_names_what_the_code_lacks(project):
    found = project.check("unreflected-decision", """
        === rota/design.md
        # Design
        ### Decision 1: Storage
        `ShiftStore` keeps `NURSE` in `src/store/shift.py`, beside `src/core/`.
        %% Decision 1 names ShiftStore, which is nowhere
        %% src/store/shift.py, which does not exist
    """)  # fmt: skip
    assert {each.basis for each in found} == {Basis.APPROXIMATE}
    project.fix("unreflected-decision", "src/core/shift.py", index=1)


def test_what_a_decision_rules_out_or_leaves_for_later_is_not_sought(project):
    project.check("unreflected-decision", micro_spec("MS-02", group=2, status="draft", claims="FR-002") + """\
=== src/core/shift.py
class ShiftStore: ...
=== rota/design.md
# Design
### Decision 1: Storage for FR-001
Use `ShiftStore` rather than `RedisStore`, in `postgres`.

**Alternatives considered:**

- **Files:** `FileStore` in `src/files/store.py`.
### Decision 2: Export for FR-002
Use `CsvWriter`.
### Decision 3: For any group
Use `AuditLog`.
""")  # fmt: skip


def test_an_import_crosses_the_designs_boundary(project):
    project.check("forbidden-import", BOUNDARIES + """\
=== src/core/shift.py
from web import page
%% core must not import web (design.md:8)
=== src/web/page.py
from core import shift
""")  # fmt: skip
    assert rules(project) == ["forbidden-import"]
    project.fix("forbidden-import", "exception")


def test_a_banned_package_in_code_and_in_a_manifest(project):
    found = project.check("banned-dependency", BAN + """\
=== .genesis/constitution.md
## Forbidden Dependencies
- lodash
=== src/core/shift.py
import tomllib, yamllint  # import yaml
import yaml
%% imports yaml, which is banned (design.md:3)
=== src/web/app.ts
import es from "lodash-es";
import fp from "lodash/fp";
%% .genesis/constitution.md:2
=== tests/test_shift.py
import yaml
=== requirements.txt
pyyaml==6
%% requires pyyaml
yamllint
""")  # fmt: skip
    assert {each.severity for each in found} == {Severity.CRITICAL}
    assert set(rules(project)) == {"banned-dependency"}


def test_a_module_of_the_project_is_no_banned_package(project):
    project.check("banned-dependency", BAN + "=== src/yaml.py\nA = 1\n=== src/core/shift.py\nimport yaml")


def test_a_ban_that_names_no_package_is_not_called_clean(project):
    project.write("=== rota/design.md\n## Forbidden Dependencies\n- Any ORM")
    assert "Any ORM" in project.not_checked()["banned-dependency"]


@pytest.mark.parametrize(("mode", "files"), [("greenfield", 2), ("brownfield", 1), ("lowfield", 0)])
def test_the_mode_sets_the_scope(project, mode, files):
    imports = "import yaml\nfrom web import page\n"
    project.write(f"{BOUNDARIES}## Forbidden Dependencies\n- yaml\n=== specloom.toml\naudit.mode = '{mode}'")
    project.write(f"=== src/core/shift.py\n{imports}=== src/core/unlisted.py\n{imports}")
    assert sorted(rules(project)) == ["banned-dependency"] * files + ["forbidden-import"] * files


def test_a_planned_requirement_is_not_claimed(project):
    project.check("unbuilt-requirement", f"""{SPEC}{PLAN}\
| MS-01 | 1 | FR-001, FR-002 |
%%                    ^^^^^^ FR-002 is planned for group 1
| MS-02 | 2 | FR-003 |
""")  # fmt: skip
    assert rules(project) == ["unbuilt-requirement"]
    project.fix("unbuilt-requirement", "Claim FR-002 in MS-01")
    assert "requirements: [FR-001, FR-002]" in project.read("rota/micro-specs/MS-01.md")


def test_a_claim_is_offered_only_in_a_micro_spec_that_has_the_words(project):
    project.write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-001 |\n| MS-03 | 1 | FR-002 |\n" + micro_spec("MS-02"))
    replace_in(project, "rota/micro-specs/MS-02.md", "# Work", "# Export a week")
    assert [fix.title for fix in project.findings("unbuilt-requirement")[0].fixes()] == ["Claim FR-002 in MS-02"]


@pytest.mark.parametrize(
    "field", ["requirements:\n  - FR-001", "requirements: []", "requirements:", 'covers: "FR-001"', ""]
)
def test_claiming_follows_the_fields_shape(project, field):
    project.write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-002 |")
    replace_in(project, "rota/micro-specs/MS-01.md", "requirements: [FR-001]", field)
    project.fix("unbuilt-requirement", "Claim")


@pytest.mark.parametrize(
    "header", ["- **Group:** 1\n- **Status:** Done", "| A | B |\n|-|-|\n| Group | 1 |\n| Status | Done |"]
)
def test_claiming_adds_the_field_in_the_shape_of_its_neighbours(project, header):
    project.write(f"{SPEC}{PLAN}| MS-01 | 1 | FR-002 |\n=== rota/micro-specs/MS-01.md\n{header}")
    project.fix("unbuilt-requirement", "Claim")


def test_a_requirement_that_another_group_built_is_built(project):
    project.write(micro_spec("MS-02", group=2, claims="FR-002"))
    project.check("unbuilt-requirement", f"{SPEC}{PLAN}| MS-01 | 1 | FR-001, FR-002 |\n| MS-02 | 2 | |")


def test_file_operations_that_did_not_happen(project):
    rule = "unmet-file-operation"
    rows = [
        "Create src/old/shift.py",
        "%% MS-02 lists src/old/shift.py as created, but it does not exist",
        "Modify src/gone.py",
        "%% as modified",
        "Delete src/web/page.py",
        "%% as deleted, but it still exists",
        "Create src/**/*.rs",
        "%% *.rs",
    ]
    moved, gone, *_ = project.check(rule, micro_spec("MS-02", *rows))
    assert (moved.details["assumes"], gone.details["assumes"]) == ("document", "code")
    assert set(rules(project)) == {rule}
    project.fix(rule, "Change to src/core/shift.py")
    project.fix(rule, "Remove src/gone.py")
    project.fix(rule, "in-progress")


def test_file_operations_that_hold_or_cannot_be_told(project):
    rows = [
        "Create src/core/",
        "Modify src/**/*.py",
        "Delete src/gone.py",
        "Create src/tmp.py",
        "Delete src/web/page.py",
    ]
    unknown = ["Create build/app.js", "Create ../outside.py", "Create src/<name>.py"]
    later = micro_spec("MS-03", "Delete src/tmp.py", "Create src/web/page.py", group=2)
    project.check("unmet-file-operation", micro_spec("MS-02", *rows, *unknown) + later + "=== .gitignore\nbuild/")
    assert sum(each.rule == "unmet-file-operation" for each in project.analyses()[0].not_checked) == len(unknown)


def test_a_committed_file_that_no_table_lists(project):
    start_branch(project)
    project.write("=== src/core/extra.py\nA = 1\n=== tests/test_extra.py\nA = 1\n=== notes.txt\nA")
    project.commit()
    assert project.findings() == [], "this branch has done nothing for the feature"
    project.write(micro_spec("MS-02", "Modify src/web/page.py") + "=== src/web/page.py\nPAGE = 2")
    project.commit()
    (finding,) = project.findings()
    assert finding.message.startswith("src/core/extra.py was created on this branch")
    project.fix("unspecified-file", "in MS-02")
    assert "| Create | `src/core/extra.py` |" in project.read("rota/micro-specs/MS-02.md")


def test_a_keystroke_starts_no_process(project, monkeypatch):
    start_branch(project)
    project.write(micro_spec("MS-02", "Modify src/web/page.py") + BAN + "=== src/core/extra.py\nA = 1")
    project.commit()
    workspace = project.workspace()
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *arguments, **_: started.append(arguments))
    spec, code = project.path("rota/micro-specs/MS-02.md"), project.path("src/core/extra.py")
    workspace.set_buffer(Source(spec, project.read("rota/micro-specs/MS-02.md") + "More"))
    workspace.set_buffer(Source(code, "import yaml\n"))
    workspace.settle()
    assert {each.rule for each in workspace.findings_in(code)} == {"unspecified-file", "banned-dependency"}
    assert started == []


def test_a_plan_that_did_not_hold(project):
    rule = "broken-micro-spec-plan"
    project.check(rule, f"""{SPEC}{PLAN}\
| MS-01 | 1 | FR-001 |
| MS-02 | 1 | FR-001 |
%% MS-02 is planned for group 1, but has no file
| MS-03 | 1 | |
| MS-05 | 3 | FR-003 |
=== rota/micro-specs/MS-03.md
**Group:** 2
%%         ^ MS-03 is in group 2, but is planned for group 1
=== rota/micro-specs/MS-04.md
# Work
%% MS-04 is not in the Micro-Spec Plan
**Group:** 2
**Requirements:** FR-002
""")  # fmt: skip
    project.fix(rule, "Plan MS-03 for group 2")
    project.fix(rule, "Add MS-04")
    project.fix(rule, "Start micro-specs/MS-02.md")
    assert "| MS-04 | 2 | FR-002 |" in project.read("rota/spec.md")
    assert project.findings() == []


def test_an_undefined_requirement_is_cited(project):
    found = project.check("unknown-reference", """
        === rota/micro-specs/MS-02.md
        ---
        group: 2
        requirements: ["FR-009", AC-001, AC-007]
        %%              ^^^^^^ FR-009 is not defined in spec.md
        %%                               ^^^^^^ AC-007
        ---
        It serves FR-002 and meets AC-020.
        ## Checks
        - [ ] **AC-020:** A criterion of its own.
    """)  # fmt: skip
    assert {each.severity for each in found} == {Severity.MEDIUM}
    project.fix("unknown-reference", "Define FR-009")


def test_a_criterion_is_cited_where_the_spec_has_none(project):
    project.write("=== rota/spec.md\n- **FR-001:** A shift has a nurse.\n" + micro_spec("MS-02", claims="AC-001"))
    assert [each.message for each in project.findings()] == ["AC-001 is not defined in spec.md"]
