"""Code held to an ARCHITECTURE.md, and what a verdict says of the rules and files that it did not cover."""

import json

import pytest

from specloom.boundaries.rewording import wordings_for
from specloom.model import Basis
from tests.formats.arch.specs import ARROWS, shop, spec

BAN = "`src/store` must not import `src/web`."


def cafe(project, text=BAN, name="ARCHITECTURE.md", **files):
    project.put(name, f"# Architecture\n\n## Overview\nA cafe. See [the plan](gone.md). Owner: TBD.\n\n{text}\n")
    project.put("pyproject.toml", '[project]\nname = "cafe"\n')
    for folder in ("web", "rules", "store"):
        project.put(f"src/{folder}/__init__.py", "")
    for path, code in files.items():
        project.put(f"src/{path.replace('__', '/')}.py", code)
    return project


def verdict(project, *flags):
    data = project.json("arch", *flags)
    return data["verdict"], data["blocked"]


@pytest.mark.parametrize(
    ("name", "is_found"),
    [
        ("ARCHITECTURE.md", True),
        ("docs/architecture.md", True),
        ("docs/CLEAN_ARCHITECTURE.md", True),
        ("docs/architecture/README.md", True),
        ("docs/book/src/contributing/architecture.md", True),
        ("docs/ARCHITECTURE_ROADMAP.md", False),
        ("docs/formats/architecture.md", False),
        ("docs/archive/architecture.md", False),
        ("specs/001-menu/architecture.md", False),
    ],
)
def test_which_documents_are_found(project, name, is_found):
    found = cafe(project, name=name, store__a="import web").findings("forbidden-import")
    assert len(found) == is_found


def test_the_configuration_names_others(project):
    cafe(project, name="notes/layers.md", store__a="import web").put("specloom.toml", 'architecture = ["notes/*.md"]')
    assert [each.rule for each in project.findings()] == ["forbidden-import"]


def test_an_ordinary_document_gets_no_complaint_about_a_template(project):
    cafe(
        project,
        f"Status: living\n\n## Modules\n- `src/web` - pages\n- `src/gone` - soon\n\n{BAN}",
        rules__a="# TODO\n" * 300,
    )
    assert project.findings() == []
    done = project.run("arch", "--strict")
    assert (done.returncode, "FAIL" in done.stdout, "Missing parts" in done.stdout) == (0, False, False)
    assert "**Verified:** 1 of 1 rules, in 2 of 2 source files" in done.stdout


def test_nor_does_one_that_only_has_the_table(project):
    table = "| Component | Responsibility | Public Interface |\n|-|-|-|\n| `src` | All | None |"
    assert cafe(project, table).findings("incomplete-architecture") == []
    assert "Missing parts" not in project.run("arch").stdout


def test_a_document_with_no_rule_is_no_spec(project):
    cafe(project, "`src/web` draws the pages.")
    assert project.analyses() == []
    for arguments in ((), ("ARCHITECTURE.md",)):
        done = project.run("arch", *arguments)
        assert (done.returncode, "must not import" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("rule", "files", "said"),
    [
        ("Inner layers must not know outer ones.", {}, "1 of 2 rules"),
        ("`src/gone` must not import `src/web`.", {}, 'no folder or package "src/gone"'),
        ("`src/store` must not import `src/gone`.", {}, 'no folder or package "src/gone"'),
        ("`src/art` must not import `src/web`.", {"src/art/Logo.elm": ""}, "no source file of src/art was read"),
        ("", {"src/store/Rows.kt": "import web.Page"}, "in 2 of 3 source files"),
        ("", {"src/store/a.ts": 'import "../../../../gone/x";'}, "Import not resolved at `src/store/a.ts:1`"),
        ("`src/go` may import only types from `src/web`.", {"src/go/a.go": "package a"}, "an import in Go does not"),
    ],
)
def test_what_was_not_verified_makes_the_verdict_partial(project, rule, files, said):
    cafe(project, f"{BAN} {rule}")
    for name, text in files.items():
        project.put(name, text)
    lenient, strict = project.run("arch"), project.run("arch", "--strict")
    assert (lenient.returncode, strict.returncode) == (0, 1)
    assert "**Overall Status:** PARTIAL" in strict.stdout
    assert said in strict.stdout


def test_a_shell_script_and_a_constraint_on_run_time_leave_it_conformant(project):
    shop(project, spec(more="## Constraints\n- A page loads within 200 ms.")).put("src/shop/web/run.sh", "echo")
    data = project.json("arch", "--strict")
    assert (data["verdict"], [each["on_code"] for each in data["specs"][0]["unverified"]]) == ("CONFORMANT", [False])


def test_the_json_says_how_much_was_verified(project):
    cafe(project, f"{BAN} Layers must not know outer ones.").put("src/store/Rows.kt", "")
    assert project.json("arch")["specs"][0]["verified"] == {
        "rules": 2,
        "rules_verified": 1,
        "files": 4,
        "files_read": 3,
        "unread": ["src/store/Rows.kt"],
        "unresolved": [],
    }


def test_loose_prose_gives_an_approximate_finding(project):
    (found,) = cafe(project, "The store does not depend on the web.", store__a="import web").findings()
    assert (found.rule, found.basis) == ("forbidden-import", Basis.APPROXIMATE)
    assert verdict(project) == ("PARTIAL", False)


def test_the_database_means_its_drivers_even_beside_a_file_of_that_name(project):
    cafe(project, "`src/web` must never touch the database.", web__a="import sqlite3\nimport json", store__database="")
    assert [each.span.line for each in project.findings("forbidden-import")] == [0]


def test_only_types(project):
    project.put("ARCHITECTURE.md", "`src/ui` may import only types from `src/db`.")
    project.put("src/db/rows.ts", "export type Row = {}; export const rows = [];")
    project.put("src/lib/a.ts", "")
    project.put(
        "src/ui/a.ts",
        'import type { Row } from "../db/rows";\nimport "../lib/a";\nimport { rows } from "../db/rows";\nrows;',
    )
    assert [each.span.line for each in project.findings("forbidden-import")] == [2]


def test_what_everything_may_use_closes_no_list(project):
    shop(project, spec("Everything may use `rules`."), web__a="import shop.rules\nimport shop.store")
    assert verdict(project, "--strict") == ("CONFORMANT", False)


def test_a_list_of_layers_says_nothing_of_code_in_none(project):
    layers = (
        "## Layers\n- Web (`src/web`)\n- Prices (`src/rules`)\n- Store (`src/store`)\n\nWeb may import only Prices."
    )
    cafe(project, layers, web__a="import helpers\nimport store", helpers="")
    assert [each.span.line for each in project.findings("forbidden-import")] == [1]


def test_siblings_are_kept_apart(project):
    project.put("ARCHITECTURE.md", "`features` must not import each other.")
    project.put("features/index.ts", 'import "./cart/a";')
    project.put("features/cart/a.ts", 'import "./b";\nimport "../till/a";')
    project.put("features/cart/b.ts", "")
    project.put("features/till/a.ts", "")
    (found,) = project.findings("forbidden-import")
    assert found.message.startswith("features/cart must not import features/till")
    project.fix("forbidden-import", "Record")


@pytest.mark.parametrize("name", ["@cafe/till", "@cafe/*", "till-lib"])
def test_a_component_may_be_named_by_its_package(project, name):
    project.put("ARCHITECTURE.md", f"`apps/kiosk` must not import `{name}`.")
    project.put("packages/pay/package.json", json.dumps({"name": name.replace("*", "till")}))
    project.put("packages/pay/index.ts", "")
    project.put("apps/kiosk/a.ts", 'import "../../packages/pay";')
    assert len(project.findings("forbidden-import")) == 1


def test_cycles_count_only_where_the_document_bans_them(project):
    parts = f"## Packages\n- `src/web` - pages\n- `src/rules` - prices\n\n{BAN}"
    cafe(project, parts, web__a="import rules", rules__a="import web")
    assert project.findings() == []
    cafe(project, f"{parts} No circular dependencies.").fix("unverified-rule", "cycle")
    assert [each.rule for each in project.findings()] == ["import-cycle"]


@pytest.mark.parametrize(
    ("sentence", "title", "after"),
    [
        (
            "`store` must not import concrete classes from `web`; so there.",
            "must not",
            "`web` (checked as: `shop/store` must not import `shop/web`); so there.",
        ),
        ("`store` must not import `webb`", "", "`webb` (checked as: `shop/store` must not import `shop/web`)"),
    ],
)
def test_an_offered_wording_keeps_the_authors_words_and_is_enforced(project, sentence, title, after):
    shop(project, spec(f"{ARROWS}\n\n{sentence}"), store__a="import shop.web").fix("unverified-rule", title)
    assert after in project.read("docs/arch/shop.arch.md")
    assert len(project.findings("forbidden-import")) == 1


def test_a_guess_that_many_files_break_is_doubted_until_the_author_confirms_it(project):
    cafe(project, "The store does not depend on the web.", **{f"store__m{n}": "import web" for n in range(5)})
    assert len(project.findings("forbidden-import")) == 5
    project.put("src/store/more.py", "import web")
    (doubt,) = project.findings()
    assert "6 files break our reading" in doubt.suggestion
    assert verdict(project, "--strict") == ("PARTIAL", True)
    project.fix("unverified-rule")
    assert [each.is_error for each in project.findings()] == [True] * 6


def test_a_document_that_the_configuration_names_must_exist(project):
    cafe(project).put("specloom.toml", 'architecture = ["docs/layerz.md"]')
    done = project.run("arch")
    assert (done.returncode, "docs/layerz.md" in done.stderr) == (2, True)


def test_a_library_that_one_part_alone_may_import_is_an_error_in_any_other(project):
    cafe(project, "Only `src/store` may import `sqlite3`.").put("src/web/.server/a.py", "import sqlite3")
    assert [each.is_error for each in project.findings()] == [True]


@pytest.mark.parametrize(
    ("aside", "is_offered"),
    [("", True), ("grew out of the old till over many years, and stays for as long as we ", False)],
)
def test_no_wording_joins_names_that_stand_in_different_clauses(aside, is_offered):
    assert bool(wordings_for(f"The `store` {aside}depends on `web`", ["store", "web"], "")) == is_offered
