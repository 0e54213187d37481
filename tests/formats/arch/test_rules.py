"""Each rule on code, with a case that fires and a near miss."""

import pytest

from specloom.model.config import Options
from tests.formats.arch.specs import ARROWS, SPEC, shop, spec

BAN = ARROWS + "\n\n`rules` must never import from `web` or `store`."
DECISION = "## 5. Key Design Decisions\n### Decision 1: One process\n- **Decision**: Run as one."
INTEGRATIONS = """## 8. External Integrations & Dependencies
| Dependency | Type | Purpose | Owned by |
|---|---|---|---|
| PostgreSQL | Infrastructure | Orders | Us |
| Stripe API | External HTTP | Cards | Stripe |
"""


def qualities(text):
    return f"## 9. Non-Functional Requirements\n| Attribute | Requirement |\n|---|---|\n| Testability | {text} |"


def found(project, rule):
    return [f"{each.span.path.rpartition('/')[2]}:{each.span.line + 1}" for each in project.findings(rule)]


def test_conforming_code_has_no_findings(project):
    shop(project, spec(BAN), web__views="from shop.rules import price", store__sql="import shop.rules, json")
    assert project.findings() == []


def test_forbidden_import_is_on_the_import_and_points_to_its_rule(project):
    shop(project, spec(BAN), rules__price='"import shop.web"\n# import shop.web\nfrom ..store import sql\n')
    project.put("src/shop/rules/test_price.py", "import shop.web")
    project.put("src/shop/rules/made.py", "# @generated\nimport shop.web")
    (finding,) = project.findings()
    assert (finding.rule, finding.basis, finding.span[1:]) == ("forbidden-import", "exact", (2, 0, 2, 23))
    assert finding.message == "shop/rules must not import shop/store (shop.arch.md:18)"
    assert finding.related[0].span[:2] == (project.path(SPEC), 17)


@pytest.mark.parametrize(
    ("sentence", "fires", "near_miss", "basis"),
    [
        ("`rules` has zero external imports.", "import attrs", "import decimal", "exact"),
        ("`rules` must not import `PyYAML`.", "from yaml import load", "import yamlish", "exact"),
        ("`rules` must not import `os.path`.", "from os import path", "import os", "exact"),
        ("`rules` must not import `requests`.", "import requests", "import httpx", "exact"),
        ("`rules` must not use PostgreSQL.", "import psycopg", "import redis", "approximate"),
        ("`rules` may depend on `store` only.", "import shop.web", "import shop.store, shop", "exact"),
        ("`rules` must not import `shop/store/sql`.", "import shop.store.sql", "import shop.store", "exact"),
        ("Only `store` may import `redis`.", "import redis", "import rediscover", "exact"),
        ("`rules` must not import any other package.", "import shop.helpers", "from . import other", "approximate"),
    ],
)
def test_shapes_of_prohibition(project, sentence, fires, near_miss, basis):
    shop(
        project,
        spec(sentence),
        rules__a=fires,
        rules__b=near_miss,
        rules__other="",
        store__sql="import redis",
        helpers="",
    )
    assert [(each.span.path[-4:], each.basis) for each in project.findings("forbidden-import")] == [("a.py", basis)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("rule", "direction", "files", "added"),
    [
        (
            "forbidden-import",
            BAN,
            {"rules__a": "import shop.web"},
            "**Exception:** `shop/rules` may depend on `shop/web`.",
        ),
        (
            "forbidden-import",
            "`rules` has no external imports.",
            {"rules__a": "import attrs"},
            "may depend on `attrs`.",
        ),
        ("reversed-dependency", ARROWS, {"rules__a": "import shop.web"}, "**Exception:**"),
        ("undeclared-dependency", ARROWS, {"web__a": "import shop.store"}, "  W --> S"),
        (
            "undeclared-dependency",
            "```mermaid\ngraph TD\nweb --> rules\n```",
            {"web__a": "import shop.store"},
            'Store["shop/store"]',
        ),
        (
            "undeclared-dependency",
            "`web` depends on `rules`.",
            {"web__a": "import shop.store"},
            "`shop/web` may depend on",
        ),
    ],
)
def test_recording_a_dependency_leaves_nothing_to_report(project, rule, direction, files, added, newline):
    shop(project, spec(direction).replace("\n", newline), **files).fix(rule, "Record")
    assert project.findings() == []
    assert added in project.read(SPEC)
    assert "\n" not in project.read(SPEC).replace(newline, "")


def test_an_exception_covers_only_what_it_names(project):
    shop(
        project,
        spec(BAN + "\n\n**Exception:** `rules` may depend on `web`."),
        rules__a="import shop.web\nimport shop.store",
    )
    assert found(project, None) == ["a.py:2"]


def test_direction_follows_chains_backwards_and_skips_a_layer_only_when_the_spec_says_so(project):
    files = {"web__a": "import shop.store", "store__b": "import shop.web"}
    shop(project, spec("web → rules → store"), **files)
    assert (found(project, "reversed-dependency"), found(project, "undeclared-dependency")) == (["b.py:1"], ["a.py:1"])
    shop(project, spec("web → rules → store\n\nA layer may use any layer below it."), **files)
    assert (found(project, "reversed-dependency"), found(project, "undeclared-dependency")) == (["b.py:1"], [])


def test_no_arrows_means_no_direction_to_miss(project):
    assert shop(project, spec(""), web__a="import shop.store").findings() == []


@pytest.mark.parametrize(
    ("direction", "expected"),
    [
        (ARROWS, ["b.py:1"]),
        ("", ["b.py:1"]),
        ("The cycle between `web` and `rules` is accepted.", []),
        ("`web` ↔ `rules`", []),
    ],
)
def test_import_cycle(project, direction, expected):
    shop(project, spec(direction), web__a="import shop.rules", rules__b="import shop.web", store__c="import shop.rules")
    assert found(project, "import-cycle") == expected


def test_missing_component(project):
    project.put(SPEC, spec())
    project.put("src/shop/web/a.py", "")
    project.put("src/shop/rules.py", "")
    project.put("src/other/store/a.py", "")
    assert [each.message for each in project.findings("missing-component")] == [
        "Component shop/store has no folder or module in the code"
    ]


def test_a_prefix_that_is_only_the_projects_name_need_not_be_a_folder(project):
    project.put(SPEC, spec())
    for name in ("web", "rules", "store"):
        project.put(f"internal/{name}/a.go", f"package {name}")
    assert project.findings() == []


def test_of_two_folders_with_a_name_the_one_beside_the_other_components_is_meant(project):
    shop(project, spec(BAN).replace("shop/", ""), web__rules__a="")
    project.put("rules/lint.py", "import shop.web")
    assert project.findings() == []


def test_undocumented_component(project):
    shop(project, **{f"jobs__{name}": "" for name in "abc"}, small__a="", small__b="", scripts__a="\n" * 300)
    (finding,) = project.findings("undocumented-component")
    assert finding.message.startswith("src/shop/jobs (3 source files")
    project.fix("undocumented-component", "Add src/shop/jobs")


def test_what_another_spec_documents_is_not_undocumented(project):
    shop(project, jobs__a="\n" * 300)
    project.put("docs/arch/jobs.arch.md", "| Component | Responsibility |\n|-|-|\n| `jobs` | Work |")
    assert project.findings("undocumented-component") == []


def test_layout_mismatch(project):
    tree = "### 6.1 Component Structure\n```\nshop/\n  web/\n    views.py — pages\n    forms/\n      cart.py\n```"
    shop(project, spec(more=tree), web__views="", web__extra="")
    assert [each.details["object"] for each in project.findings("layout-mismatch")] == ["forms"]


def test_naming_convention(project):
    rules = "### 6.1 Component Structure\nClasses in `store` are named `*Store`. File names use snake_case."
    shop(
        project,
        spec(more=rules),
        store__sql="class SqlStore: ...\nclass _Row: ...\nclass Repo: ...",
        web__myViews="class A: ...",
    )
    assert found(project, "naming-convention") == ["sql.py:3", "myViews.py:1"]


def test_a_convention_for_some_of_the_classes_is_approximate(project):
    rules = "### 6.1 Component Structure\nRepository classes in `store` are named `*Repository`."
    shop(project, spec(more=rules), store__sql="class Pool: ...")
    assert [each.basis for each in project.findings("naming-convention")] == ["approximate"]


def test_internal_import(project):
    shop(
        project,
        spec("", interface="`Rows`"),
        store__rows="class Rows: ...",
        store__pool="class Pool: ...",
        store___sql="",
    )
    project.put("src/shop/store/__init__.py", "from .rows import Rows\nfrom . import _sql")
    project.put(
        "src/shop/web/a.py",
        "from shop.store.rows import Rows\nimport shop.store._sql\nfrom shop.store.pool import Pool",
    )
    assert found(project, "internal-import") == ["a.py:2", "a.py:3"]


def test_interface_mismatch(project):
    shop(
        project,
        spec(interface="`Rows`, `open()`, `sql`, `GET /rows`, `Gone`"),
        store__sql="class Rows: ...\ndef open(): ...",
    )
    assert [each.details["object"] for each in project.findings("interface-mismatch")] == ["Gone"]


def test_undocumented_integration(project):
    shop(
        project,
        spec(more=INTEGRATIONS),
        store__a="import psycopg, stripe, requests, pytest, json\nimport redis\nimport attrs",
    )
    assert [(each.details["object"], each.severity.name) for each in project.findings()] == [
        ("redis", "MEDIUM"),
        ("attrs", "LOW"),
    ]
    project.fix("undocumented-integration", "Add redis")


def test_adapter_bypass(project):
    text = spec(more=INTEGRATIONS, store="Adapter for the Stripe SDK")
    shop(project, text, store__a="import stripe", web__b="import psycopg\nimport stripe")
    assert found(project, "adapter-bypass") == ["b.py:2"]


def test_comments_are_listed_in_full_only_for_a_verdict(project):
    code = "# TODO: round up\n# HACK: reads the table\nx = 'TODO: no'\n"
    code += "# from shop.store import sql\ny = 1\n# import the prices first\n"
    shop(project, rules__a=code)
    assert found(project, None) == ["a.py:2"]
    project.options = Options(gate="arch")
    assert (found(project, "debt-comment"), found(project, "commented-out-code")) == (["a.py:1", "a.py:2"], ["a.py:4"])


def test_untestable_component(project):
    text = spec(more=qualities("Rules logic must be unit-testable without the store"))
    shop(project, text, rules__a="import decimal, attrs\nimport sqlite3\nimport boto3", store__b="import sqlite3")
    assert found(project, "untestable-component") == ["a.py:2", "a.py:3"]


@pytest.mark.parametrize("claim", ["`Rows` is a mockable interface", "`store` is mocked in tests"])
@pytest.mark.parametrize(("code", "expected"), [("class Rows: ...", 1), ("class Rows(Protocol): ...", 0)])
def test_missing_abstraction(project, claim, code, expected):
    shop(project, spec(more=qualities(claim), interface="`Rows`"), store__a=code)
    assert len(project.findings("missing-abstraction")) == expected


def test_missing_integration_tests(project):
    shop(project, spec(more=INTEGRATIONS + qualities("Stripe and PostgreSQL need contract tests")))
    project.put("tests/conftest.py", "URL = 'postgres://'")
    assert [each.details["subject"] for each in project.findings("missing-integration-tests")] == ["Stripe API"]


def test_a_misspelt_name_is_unverified_and_a_package_that_is_absent_is_not(project):
    shop(project, spec("`rules` must not import `stoer`.\n\n`rules` must not import `leftpad`."))
    assert found(project, "unverified-rule") == ["shop.arch.md:12"]
    assert "stoer" in project.not_checked()["unverified-rule"]


def test_imports_of_other_languages_are_not_checked_but_their_names_and_comments_are(project):
    shop(project, spec(BAN, "### 6.1 Component Structure\nFile names use snake_case."))
    project.put("src/shop/rules/Price.kt", "import shop.web.View\n// HACK: for now")
    assert [each.rule for each in project.findings()] == ["naming-convention", "debt-comment"]
    assert "Kotlin" in project.not_checked()["unchecked-code"]


def test_a_draft_and_a_spec_ahead_of_its_code_raise_no_alarm_outside_the_gate(project):
    project.put(SPEC, spec(BAN))
    assert (project.findings(), "any code yet" in project.not_checked()["unchecked-code"]) == ([], True)
    shop(project, spec(BAN, status="Draft"), rules__a="import shop.web")
    assert (project.findings(), "Draft" in project.not_checked()["unchecked-code"]) == ([], True)


def test_excluded_source_files_are_left_out(project):
    shop(project, spec(BAN), rules__old="import shop.web", rules__new="import shop.web")
    project.put("specloom.toml", 'exclude = ["old.py"]')
    assert found(project, "forbidden-import") == ["new.py:1"]


@pytest.mark.parametrize(
    ("rule", "fires", "near_miss"),
    [
        ("invalid-status", spec(status="Finished"), spec(status="In Review")),
        ("missing-rationale", spec(more=DECISION), spec(more=DECISION + "\n- **Rationale**: It is simple.")),
        ("placeholder", spec(more="- [ ] [TODO: decide on caching]"), spec(more="- [x] Caching is off")),
        ("missing-interface", spec(interface=""), spec(interface="none")),
        ("mutual-dependency", spec("web → rules → web"), spec("web → rules → store")),
        ("conflicting-direction", spec(ARROWS + "\n`web` must not import `rules`."), spec(BAN)),
        ("incomplete-architecture", spec(more="## 1. Overview\n- **Name**: Shop"), spec()),
        ("vague-constraint", spec(more=qualities("Tests are fast")), spec(more=qualities("Tests are fast: 2 s"))),
    ],
)
def test_review_of_the_document(project, rule, fires, near_miss):
    assert len(shop(project, fires).findings(rule)) == 1
    assert shop(project, near_miss).findings(rule) == []
