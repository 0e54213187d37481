import pytest

SPEC = "specs/001-grès cuit/spec.md"
TASKS = "specs/001-grès cuit/tasks.md"


def test_links_to_missing_files_and_headings(project):
    project.put(".gitignore", "build/\n")
    project.check(
        "broken-link",
        """
        === specs/001-grès cuit/plan.md
        # Plan
        ## Venting & cooling
        ## Venting & cooling
        <a id="spot"></a>
        === specs/001-grès cuit/spec.md
        [a](../001-grès%20cuit/plan.md#venting--cooling-1) [b](<../001-grès cuit/plan.md> "Plan") [c](plan.md#spot)
        [d](https://example.invalid/x.md) `[e](gone.md)` [f](../../build/out.html) [g](../../../outside.md)
        [h](plan.md#glaze)
        %%  ^^^^^^^^^^^^^ plan.md has no heading #glaze
        ![i](gone.png)
        %%   ^^^^^^^^ gone.png does not exist

        [j]: ./gone.md
        %%   ^^^^^^^^^ ./gone.md does not exist
        """,
    )


def test_a_missing_heading_is_added_and_its_file_never_replaced(project):
    project.put("specs/001-grès cuit/design.md", "# Design\n\nKeep me.\n")
    project.put(SPEC, "See [venting](design.md#venting).\n")
    assert not any(fix.creates for fix in project.fixes("broken-link"))
    project.fix("broken-link", "Add the heading")
    assert project.read("specs/001-grès cuit/design.md").startswith("# Design\n\nKeep me.\n\n## Venting\n")


@pytest.mark.parametrize("title", ["Change to ../../docs/my notes/kiln.md", "Create kiln.md"])
def test_a_missing_file_is_found_or_created(project, title):
    project.put("docs/my notes/kiln.md", "# Kiln\n")
    project.put(SPEC, "See [it](kiln.md).\n")
    project.fix("broken-link", title)


def test_only_a_ticked_task_needs_its_files(project):
    for name in ["src/kiln.py", "app/src/door.py", "lib/vent.py"]:
        project.put(name, "")
    project.put(".gitignore", "dist/\n")
    project.check(
        "missing-path",
        """
        === specs/001-grès cuit/tasks.md
        - [x] T001 Write src/kiln.py, `/src/kiln.py:42-44` and src/door.py
        - [x] T002 Write `src/vent.py`
        %%                ^^^^^^^^^^^ T002 is done, but src/vent.py does not exist
        - [ ] T003 Write src/later.py
        - [x] T004 Delete src/old.py, and/or move `src/a.py` to `src/kiln.py`
        - [x] T005 Update src/old.py, src/*.py, src/{a,b}.py, ~/.config/x.toml and dist/app.js
        - [x] T006 Use github.com/acme/lib.go, https://example.invalid/a.json and Node.js/Next.js
        - [x] T007 Remove the flag in src/flags.py
        %%                            ^^^^^^^^^^^^ src/flags.py
        """,
    )
    project.fix("missing-path", "Change to lib/vent.py")


def test_a_bundles_missing_files_are_one_finding(project):
    project.put(TASKS, "- [x] T001 Write src/vent.py and src/door.py\n- [x] T002 Write src/shelf.py\n")
    (finding,) = project.findings("missing-path")
    assert len(finding.related) == 2


def test_specs_kept_apart_from_their_code_are_not_flooded(project):
    project.put(TASKS, "".join(f"- [x] T00{n} Write src/part{n}.py\n" for n in range(1, 9)))
    assert not project.findings("missing-path")
    assert "in this workspace" in project.not_checked()["missing-path"]


OPEN = "- [ ] T090 Glaze the pots\n"


def remove(project, name):
    project.commit()
    (project.root / name).unlink()
    project.commit()


def make_shallow(project):
    project.put(".git/shallow", (project.root / ".git/refs/heads/main").read_text())


def severities(project, rule):
    return [each.severity.name for each in project.findings(rule)]


@pytest.mark.parametrize(
    ("named", "held", "is_near"),
    [
        ("src/vent.py", "lib/vent.py", True),
        ("src/vent.js", "src/vent.tsx", True),
        ("src/VentFlap.ts", "ui/vent-flap.ts", True),
        ("src/vent.py", "src/vent/flap.py", True),
        ("src/vent/index.ts", "src/vent.ts", True),
        ("db/004_vents.sql", "db/20310405120000_vents.sql", True),
        ("tests/test_vent.py", "src/vent.integration.test.ts", True),
        ("tests/test_vent.py", "tests/test_vent_flap.py", True),
        ("tests/test_vent.py", "src/vent.py", False),
        ("src/vent.py", "tests/test_vent.py", False),
        ("src/vent.py", "src/door.py", False),
    ],
)
def test_a_finished_task_is_believed_if_there_is_or_was_a_near_match(project, named, held, is_near):
    project.put(held, "")
    project.put(TASKS, f"- [x] T001 Create `{named}`\n")
    assert severities(project, "missing-path") == ([] if is_near else ["MEDIUM"])
    remove(project, held)
    assert severities(project, "missing-path") == ([] if is_near else ["MEDIUM"])


def test_a_feature_in_progress_gets_a_hint_with_the_likeliest_file_first(project):
    for name in ["attic/vent.py", "src/oven/kiln/vent.py", "src/kiln/vent.pyi"]:
        project.put(name, "")
    project.put(TASKS, "- [x] T001 Create `src/kiln/vent.py`\n" + OPEN)
    assert severities(project, "missing-path") == ["LOW"]
    titles = [fix.title for fix in project.fixes("missing-path")]
    assert titles[:2] == ["Change to src/oven/kiln/vent.py", "Change to attic/vent.py"]


def test_a_near_match_that_arrives_clears_the_finding(project):
    project.put(TASKS, "- [x] T001 Create `src/VentFlap.ts`\n")
    workspace = project.workspace()
    assert "missing-path" in [each.rule for each in workspace.findings_in(project.path(TASKS))]
    project.put("ui/parts/vent-flap.tsx", "")
    workspace.changed_on_disk([project.path("ui")])
    workspace.settle()
    assert "missing-path" not in [each.rule for each in workspace.findings_in(project.path(TASKS))]


def test_a_shallow_clone_cannot_judge_a_finished_feature(project):
    project.put(TASKS, "- [x] T001 Create `src/vent.py`\n")
    project.commit()
    make_shallow(project)
    assert not project.findings("missing-path")
    assert "shallow" in project.not_checked()["missing-path"]


@pytest.mark.parametrize(
    ("task", "counts"),
    [
        ("Open the flap in src/vent.py", True),
        ("[P] [US1] `src/vent.py`: the flap", True),
        ("Implement the flap using a servo in src/vent.py", True),
        ("Create `conf/vents.json`", True),
        ("Write tests (open or shut) in tests/test_vent.py", True),
        ("创建 `src/vent.py`", True),
        ("Crear el modelo en src/vent.py", True),
        ("Add the flap, importing `servokit/lib/turn.js`", False),
        ("Add the flap as described in docs/vent.md", False),
        ("Add a ledger of firings at `var/firings.json`", False),
        ("Write a script that generates `site/heat.html`", False),
        ("Create `src/vent.py` or a class beside the door", False),
        ("Add a flap test (or a new tests/test_vent.py)", False),
        ("Update docs/vent.md if needed", False),
        ("Write docs/vent.md (skipped: the flap is gone)", False),
        ("Create src/vent.py - merged into the door module", False),
        ("Verify the flap in src/vent.py", False),
    ],
)
def test_only_a_file_that_the_task_plainly_writes_counts(project, task, counts):
    project.put(TASKS, f"- [x] T001 {task}\n")
    assert bool(project.findings("missing-path")) == counts


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("[ ] T001 Open the flap in src/vent.py", []),
        ("[ ] T001 Write `vent.py`", []),
        ("[ ] T001 Open the flap, see src/vent.py", ["HIGH"]),
        ("[x] T001 Open the flap in src/vent.py", ["HIGH"]),
    ],
)
def test_a_link_may_wait_for_an_open_task(project, task, expected):
    project.put(SPEC, "See [it](../../src/vent.py).\n")
    project.put(TASKS, f"- {task}\n")
    assert severities(project, "broken-link") == expected


def test_a_draft_may_link_to_its_next_document(project):
    project.put(SPEC, "Next come the [tasks](tasks.md).\n")
    assert severities(project, "broken-link") == ["LOW"]


def test_links_into_one_missing_folder_are_one_finding_with_one_fix(project):
    project.put("docs/clay.md", "")
    project.put("docs/glaze.md", "")
    project.put(SPEC, "[a](../docs/clay.md)\n[b](../docs/glaze.md)\n[c](../docs/clay.md)\n")
    (finding,) = project.findings("broken-link")
    assert len(finding.related) == 2
    project.fix("broken-link", "Correct 3 links")


def test_links_from_the_root_are_one_hint(project):
    project.put("docs/clay.md", "")
    project.put("src/vent.py", "")
    project.put(SPEC, "[a](docs/clay.md) [b](src/vent.py#L3)\n")
    assert severities(project, "broken-link") == ["LOW"]
    project.fix("broken-link", "Correct 2 links")


@pytest.mark.parametrize(
    ("target", "rest", "severity"),
    [("../../src/vent.py", "", "LOW"), ("../../src/vent.py", OPEN, "MEDIUM"), ("notes.md", "", "HIGH")],
)
def test_a_finished_features_link_to_deleted_code_is_history(project, target, rest, severity):
    name = f"specs/001-grès cuit/{target}"
    project.put(TASKS, f"See [it]({target}).\n\n- [x] T001 Open the flap\n{rest}")
    project.put(name, "")
    remove(project, name)
    assert severities(project, "broken-link") == [severity]


def test_placeholders_are_not_links(project):
    project.put(SPEC, "[a](link) [b](path/to/file.md) [c](../NNN-name/spec.md) [d](example.com/a) hooks[0](event)\n")
    assert not project.findings("broken-link")


def test_no_fix_guesses_another_features_document_or_another_number(project):
    project.put("specs/002-door/research.md", "# Doors\n")
    project.put(SPEC, "[a](research.md) [b](#stage-1-firing)\n\n## Stage 2 firing\n")
    assert not [fix for index in (0, 1) for fix in project.fixes("broken-link", index) if "Change to" in fix.title]
