import os
import subprocess
from datetime import date

import pytest

from specloom.model import UserError
from specloom.workspace.habits import skeletons
from specloom.workspace.starting import start_bundle
from tests.formats.openspec import samples
from tests.ide.specs import KILN, KIRO

SPEC = "# Oven\n\n- **FR-001**: It MUST vent steam\n"


def start(project, slug="dark-mode", dialect=None):
    started = start_bundle(project.path("."), slug, dialect)
    return [os.path.relpath(path, project.root).replace(os.sep, "/") for path in started.files]


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("dialect", skeletons())
def test_a_skeleton_has_no_finding_and_is_neither_ready_nor_covered(project, dialect):
    started = project.json("new", "dark-mode", "--dialect", dialect)
    assert {project.root / name for name in started["files"]} == {
        path for path in project.root.rglob("*") if path.is_file()
    }
    report = project.json("check", "--strict")
    (bundle,) = report["bundles"]
    assert (bundle["path"], bundle["dialect"], started["dialect"]) == (started["path"], dialect, dialect)
    assert not report["findings"]
    assert not bundle["coverage"]
    assert "Advice: write the tasks" in project.run("check").stdout


@pytest.mark.parametrize(
    ("fixture", "first"),
    [
        ("=== README.md\nHello", "docs/specs/dark-mode/prd.md"),
        ("=== .specify/memory/notes.txt\n=== .kiro/steering/tone.md", "specs/001-dark-mode/spec.md"),
        ("=== .kiro/steering/tone.md", ".kiro/specs/dark-mode/requirements.md"),
        ("=== openspec/config.yaml\nschema: spec-driven", "openspec/changes/dark-mode/proposal.md"),
        (KILN + "=== .kiro/steering/tone.md", "docs/specs/dark-mode/prd.md"),
        (KIRO + "=== .specify/memory/notes.txt", ".kiro/specs/dark-mode/requirements.md"),
        (KILN.replace("docs/specs/", "planning/features/"), "planning/features/dark-mode/prd.md"),
        (KILN.replace("prd.md", "requirements.md"), "docs/specs/dark-mode/requirements.md"),
        (KIRO.replace(".kiro/specs/", "tests/fixtures/specs/"), "docs/specs/dark-mode/prd.md"),
        (KIRO.replace(".kiro/specs/", "tools/inner/.kiro/specs/"), "docs/specs/dark-mode/prd.md"),
        (f"=== docs/prd.md\n{SPEC}=== .specify/memory/notes.txt", "specs/001-dark-mode/spec.md"),
        (f"=== specs/007-a/spec.md\n{SPEC}=== specs/011-b/spec.md\n{SPEC}", "specs/012-dark-mode/spec.md"),
        (f"=== specs/0007-a/spec.md\n{SPEC}", "specs/0008-dark-mode/spec.md"),
        (f"=== specs/a/spec.md\n{SPEC}=== specs/b/spec.md\n{SPEC}", "specs/dark-mode/spec.md"),
        (
            f"=== specs/2020-01-02-a/prd.md\n{SPEC}=== specs/2020-03-04-b/prd.md\n{SPEC}",
            "specs/{today}-dark-mode/prd.md",
        ),
        ("=== docs/arch/oven.arch.md\n# Oven\n\nIt bakes.", "docs/specs/dark-mode/prd.md"),
        ('=== specloom.toml\n[files]\nrequirements = ["needs.md"]', "docs/specs/dark-mode/needs.md"),
    ],
)
def test_the_format_and_its_place_are_the_projects(project, fixture, first):
    assert start(project.write(fixture))[0] == first.format(today=date.today())


def test_it_starts_at_the_top_from_any_folder_and_spells_ids_as_the_project_does(project):
    project.write(KILN.replace("FR-00", "REQ-0")).commit()
    done = project.run("new", "dark-mode", cwd="src")
    assert done.stdout.splitlines()[:2] == [
        "Started a PRD bundle, like the project's specs:",
        "  ../docs/specs/dark-mode/prd.md",
    ]
    assert "- **REQ-01**:" in project.read("docs/specs/dark-mode/prd.md")


def test_a_branch_holds_its_feature_number(project):
    project.put("specs/001-oven/spec.md", SPEC)
    project.commit()
    for branch in ("002-lamp", "003-bell"):
        subprocess.run(["git", "branch", branch], cwd=project.root, check=True)
    assert start(project, "404-page")[0] == "specs/004-404-page/spec.md"
    assert start(project, "lamp")[0] == "specs/002-lamp/spec.md"
    assert start(project, "009-fan")[0] == "specs/009-fan/spec.md"


def test_a_change_follows_the_projects_schema_and_knows_its_capabilities(project):
    project.put(samples.MAIN, samples.main(samples.req("Glaze")))
    project.put("openspec/config.yaml", "schema: brief\n")
    project.put("openspec/schemas/brief/schema.yaml", "apply:\n  tracks: steps.md\n")
    change = "openspec/changes/update-kiln"
    names = ["proposal.md", "specs/kiln/spec.md", "steps.md", ".openspec.yaml"]
    assert start(project, "update-kiln") == [f"{change}/{name}" for name in names]
    assert "### Modified Capabilities\n\n- `kiln`" in project.read(f"{change}/proposal.md")
    assert project.read(f"{change}/.openspec.yaml").startswith("schema: brief\n")
    assert not project.findings()


@pytest.mark.parametrize(
    ("slug", "dialect", "cause"),
    [
        ("", None, "it is empty"),
        ("..", None, "not a path"),
        ("../out", None, "not a path"),
        ("a/b", None, "not a path"),
        ("a\\b", None, "not a path"),
        (".hidden", None, "only letters and digits"),
        ("two words", None, "only letters and digits"),
        ("a\nb", None, "only letters and digits"),
        ("x" * 300, None, "longer than"),
        ("nul", None, "Windows"),
        ("Dark_Mode", "openspec", "lower-case"),
        ("archive", "openspec", "would not be checked"),
        ("templates", "prd", "would not be checked"),
        ("oven", None, "specs/001-oven exists already"),
        ("001-OVEN", None, "specs/001-oven exists already"),
        ("001-lamp", None, "has the number 001"),
        ("taken", "prd", "docs/specs/taken exists already"),
        ("lamp", "loop-plan", "no skeleton for loop-plan"),
        ("lamp", "arch", "no skeleton for arch"),
        ("lamp", "feature", "can be started are kiro, openspec, prd and speckit"),
    ],
)
def test_what_cannot_be_started_is_refused_with_its_cause_and_nothing_is_written(project, slug, dialect, cause):
    project.put("specs/001-oven/spec.md", SPEC)
    project.put("docs/specs/taken", "A file")
    before = everything(project.root)
    with pytest.raises(UserError, match=cause):
        start(project, slug, dialect)
    assert everything(project.root) == before


def test_a_project_of_a_format_with_no_skeleton_is_told_so(project):
    project.put("plans/oven.md", "# Oven — Loop Plan\n\n## Plan\n\n### Task 1 — Fit the vent\n")
    done = project.run("new", "lamp")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no skeleton for loop-plan bundles" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_does_not_lead_it_out_of_the_project(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (project.root / "docs").symlink_to(outside)
    with pytest.raises(UserError, match="leads out of the project"):
        start(project)
    assert not everything(outside)
