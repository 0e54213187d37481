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


def test_specs_kept_apart_from_their_code_are_not_flooded(project):
    project.put(TASKS, "".join(f"- [x] T00{n} Write src/part{n}.py\n" for n in range(1, 9)))
    assert not project.findings("missing-path")
    assert "in this workspace" in project.not_checked()["missing-path"]
