import json

import pytest

VERSION, REJECTED = "version-mismatch", "rejected-dependency"
PLAN = "specs/001-lending/plan.md"


def feature(project, context, tasks="- [ ] T001 Lend a tool"):
    project.put("specs/001-lending/spec.md", "# Lending\n\n- **FR-001**: It MUST lend tools\n")
    project.put(PLAN, f"# Plan\n\n## Technical Context\n\n{context}\n")
    project.put("specs/001-lending/tasks.md", f"# Tasks\n\n{tasks}\n")


def package(**dependencies):
    return json.dumps({"dependencies": dependencies}, indent=2)


def test_a_stale_version_shows_the_manifest_and_is_corrected_everywhere(project):
    feature(project, "**Language/Version**: Widgetry 5.x (web)\n**Testing**: Probe with Widgetry 5.x")
    project.put("shop/web/package.json", package(gears="^1.0.0", widgetry="~6.1.2"))
    (finding,) = project.findings(VERSION)
    assert finding.message == "plan.md says Widgetry 5.x, but shop/web/package.json has ~6.1.2"
    assert finding.related[0].span[:2] == (project.path("shop/web/package.json"), 3)
    project.fix(VERSION, "Widgetry 6.x")
    assert project.read(PLAN).count("Widgetry 6.x") == 2


@pytest.mark.parametrize(
    ("name", "text", "wrong", "right"),
    [
        ("pyproject.toml", '[project]\nrequires-python = ">=3.12"', "Python 3.11", "Python 3.13"),
        ("pyproject.toml", '[project]\ndependencies = ["gears[all]>=2.1,<3"]', "Gears 3+", "Gears 2"),
        ("pyproject.toml", '[tool.poetry.dependencies]\ngears = {version = "^2.1"}', "Gears 1.9", "Gears 2.0"),
        ("api/requirements.txt", "gears==4.2.1  # pinned", "`gears>=5.0`", "gears>=3.0"),
        ("go.mod", "module shop\n\ngo 1.24.2", "Go 1.22", "Go 1.24"),
        ("go.mod", "require (\n\texample.org/acme/gears/v5 v5.1.0\n)", "gears v4", "gears v5"),
        ("Cargo.toml", '[package]\nrust-version = "1.80"', "Rust 1.75", "Rust 1.75 or later"),
        ("Cargo.toml", '[dependencies]\ngears = "2.3"', "gears 1.x", "gears 2.9"),
        ("pubspec.yaml", "environment:\n  sdk: '>=3.4.0 <4.0.0'", "Dart 2.19", "Dart 3.x"),
        ("Shop.csproj", "<TargetFramework>net9.0</TargetFramework>", "C# 12 / .NET 8", ".NET 9.0"),
        ("composer.json", '{"require": {"acme/framework": "^10.0|^11.0"}}', "Acme 9", "Acme 11"),
        ("pom.xml", "<java.version>21</java.version>", "Java 17", "Java 21"),
        ("pom.xml", "<java.version>1.8</java.version>", "Java 17", "Java 1.8"),
        (".nvmrc", "v22.3.0", "Node.js 18", "Node.js 18以上"),
        ("package.json", package(tailwindcss="^4.1.0"), "Tailwind CSS (v3.4)", "Tailwind v4"),
    ],
)
def test_each_kind_of_manifest(project, name, text, wrong, right):
    project.put(name, text + "\n")
    feature(project, f"**Language/Version**: {right}")
    assert not project.findings(VERSION)
    feature(project, f"**Language/Version**: {wrong}")
    (finding,) = project.findings(VERSION)
    assert finding.related[0].span.path == project.path(name)
    project.fix(VERSION)


@pytest.mark.parametrize(
    "context",
    [
        "Widgetry 5+",
        "Widgetry 5 or 6",
        "Widgetry 5 → 6",
        "Widgetry 6.0",
        "Lucid Widgetry 2",
        "Widgetry Router 2",
        "Widgetry (40 screens)",
        "for the next 30 days",
        "not Widgetry 5",
        "~~Widgetry 5~~",
        "Redis 7",
        "Gears 9",
    ],
)
def test_what_is_no_other_version(project, context):
    feature(project, f"**Primary Dependencies**: {context}")
    project.put("package.json", package(widgetry="^6.2.0", next="^15.0.0", redis="^4.0.0", gears="workspace:*"))
    assert not project.findings(VERSION)


@pytest.mark.parametrize(
    ("task", "is_reported"),
    [
        ("Upgrade Widgetry", False),
        ("Update `widgetry` to ^7.0 in package.json", False),
        ("Initialize the kiosk with Widgetry 7", False),
        ("Update the list to use Widgetry hooks", True),
    ],
)
def test_an_upgrade_that_the_feature_plans(project, task, is_reported):
    feature(project, "Widgetry 7", f"- [ ] T001 {task}")
    project.put("package.json", package(widgetry="^6.2.0"))
    assert bool(project.findings(VERSION)) is is_reported


def test_one_manifest_that_agrees_is_enough_unless_it_is_an_example(project):
    feature(project, "Widgetry 5")
    project.put("web/package.json", package(widgetry="^6.0.0"))
    project.put("kiosk/package.json", package(widgetry="^7.0.0"))
    project.put("examples/old/package.json", package(widgetry="^5.0.0"))
    assert {"Change to Widgetry 6", "Change to Widgetry 7"} <= {fix.title for fix in project.fixes(VERSION)}
    project.put("admin/package.json", package(widgetry="^5.0.0"))
    assert not project.findings(VERSION)


@pytest.mark.parametrize(
    ("manifest", "text", "lock", "locked"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["gears>=1"]', "uv.lock", '\nname = "gears"\nversion = "3.2.0"'),
        (
            "package.json",
            package(gears="latest"),
            "package-lock.json",
            '{"packages": {\n    "node_modules/gears": {\n      "version": "3.2.0"}}}',
        ),
    ],
)
def test_the_lock_file_settles_an_open_range(project, manifest, text, lock, locked):
    feature(project, "Gears 2.x")
    project.put(manifest, text)
    assert not project.findings(VERSION)
    project.put(lock, locked)
    (finding,) = project.findings(VERSION)
    assert finding.related[0].span[:2] == (project.path(lock), 2)


def test_a_solution_leads_to_its_projects(project):
    feature(project, "Acme.Gears 2.0")
    project.put("backend/Shop.sln", 'Project("{1}") = "Api", "src\\Api\\Api.csproj", "{2}"\n')
    project.put("backend/src/Api/Api.csproj", '<PackageReference Include="Acme.Gears" Version="3.1.0" />\n')
    project.fix(VERSION, "Acme.Gears 3.1")


@pytest.mark.parametrize("folder", [".kiro/specs/lending", "openspec/changes/add-lending"])
def test_a_technology_table_in_a_design(project, folder):
    project.put(f"{folder}/{'proposal' if 'openspec' in folder else 'requirements'}.md", "# Lending\n\nLend tools.\n")
    project.put(f"{folder}/design.md", "# D\n\n## 技術スタック\n\n| 層 | 版 |\n|---|---|\n| **Widgetry** | 5.x |\n")
    project.put("package.json", package(widgetry="^6.0.0"))
    project.fix(VERSION, "Widgetry 6.x")


def test_a_finished_feature_and_a_broken_manifest_have_no_finding(project):
    feature(project, "Widgetry 5", "- [x] T001 Lend a tool")
    project.put("package.json", package(widgetry="^6.0.0"))
    assert not project.findings(VERSION)
    feature(project, "Widgetry 5")
    for text in ('{"dependencies": {"widgetry": "^6', '{"dependencies": {"widgetry": [6]}}', "[]", ""):
        project.put("package.json", text)
        assert not project.findings(VERSION)


def research(project, option, rest=""):
    feature(project, "**Language/Version**: Go\n**Primary Dependencies**: Gears 2 (queue, mail), Acme.Labels, Probe")
    text = f"# Research\n\n## Labels\n\n**Decision**: Plain files\n\n**Alternatives considered**:\n{option}\n\n{rest}\n"
    project.put("specs/001-lending/research.md", text)


@pytest.mark.parametrize(
    "option",
    [
        "- **Acme.Labels with bundles**: Rejected, as it is slow",
        "1. `Acme.Labels` — too large",
        "\n| Option | Why rejected |\n|---|---|\n| Acme.Labels | Slow |",
    ],
)
def test_a_listed_library_that_the_research_rejects(project, option):
    research(project, option)
    (finding,) = project.findings(REJECTED)
    assert finding.message == "Acme.Labels is listed as a dependency, but research.md rejects it"
    assert finding.related[0].span.path.endswith("research.md")
    project.put("Shop.csproj", '<PackageReference Include="Acme.Labels" Version="1.0.0" />')
    assert not project.findings(REJECTED)


@pytest.mark.parametrize(
    ("option", "rest"),
    [
        ("- Acme.Labels only: no plurals", ""),
        ("- Acme.Labels 2: too old", ""),
        ("- Fork Acme.Labels: too much upkeep", ""),
        ("- Acme.Labels.Extras: not needed", ""),
        ("- Acme.Labels: selected for its speed", ""),
        ("\n| Option | Pros |\n|---|---|\n| Acme.Labels | Fast |", ""),
        ("- Acme.Labels: too slow for this", "## Receipts\n\nThey are printed by Acme.Labels."),
    ],
)
def test_one_use_of_a_library_is_not_the_library(project, option, rest):
    research(project, option, rest)
    assert not project.findings(REJECTED)


def test_a_test_runner_is_no_part_of_a_design(project):
    feature(project, "**Testing**: Jest 27")
    project.put("package.json", package(jest="^30.0.0"))
    assert not project.findings(VERSION)


@pytest.mark.parametrize(
    ("demand", "expected"),
    [
        ("It MUST lock with `shed.latch`", ["FR-001 demands shed.latch, but research.md turns it down"]),
        ("It MUST lock with a key, and `shed.latch` comes later", []),
        ("It MUST NOT use `shed.latch`", []),
    ],
)
def test_a_requirement_that_demands_what_the_research_puts_off(project, demand, expected):
    project.put("specs/001-lending/spec.md", f"# Lending\n\n- **FR-001**: {demand}\n")
    project.put("specs/001-lending/research.md", "# Locks\n\nA key will do, and shed.latch is deferred.\n")
    assert [each.message for each in project.findings(REJECTED)] == expected


def test_a_version_that_is_ruled_out_is_not_in_use(project):
    feature(project, "**Primary Dependencies**: Widgetry 5 (Widgetry 6 is not supported yet)")
    project.put("package.json", package(widgetry="^5.0.0"))
    assert not project.findings(VERSION)
