import re
from pathlib import Path

import pytest

from specloom.formats.arch.gate.phrases import LANGUAGES, Phrases
from specloom.gates.base import GateRequest
from specloom.service import run_gate
from specloom.text.source import Source
from tests.formats.arch.specs import ARROWS, SPEC, shop, spec

REPOSITORY = Path(__file__).parents[3]
BAN = spec(ARROWS + "\n\n`rules` must never import from `web` or `store`.")


def gate(project, target=".", strict=False, surface="cli", **extra):
    request = GateRequest(project.path(target), project.path("."), strict, surface=surface, extra=extra)
    return run_gate("arch", project.workspace(), request)


@pytest.mark.parametrize(
    ("text", "code", "verdict", "strict_verdict"),
    [
        (BAN, "# TODO: later", "CONFORMANT", "CONFORMANT"),
        (spec("```\nweb → rules\n```"), "import shop.store", "PARTIAL", "NON-CONFORMANT"),
        (spec("`rules` must not call `store`."), "import shop.store", "PARTIAL", "NON-CONFORMANT"),
        (BAN, "import shop.store", "NON-CONFORMANT", "NON-CONFORMANT"),
    ],
)
def test_verdicts(project, text, code, verdict, strict_verdict):
    shop(project, text, rules__a=code)
    results = gate(project), gate(project, strict=True)
    assert [(each.verdict, each.blocked) for each in results] == [
        (v, v == "NON-CONFORMANT") for v in (verdict, strict_verdict)
    ]


def test_the_report_has_the_documented_parts_in_order(project):
    shop(
        project,
        BAN + "- [ ] [TODO: decide]",
        rules__a="import shop.store",
        rules__b="import shop.store",
        web__c="import shop.store",
    )
    done = project.run("arch")
    parts = [
        *("## Architecture Conformance Report", "Open `[TODO]` items in `docs/arch/shop.arch.md`: 1", "**Spec(s):**"),
        *(
            "**Scope:**",
            "**Date:**",
            "**Overall Status:** NON-CONFORMANT",
            "### Summary",
            "Warnings: 1",
            "Violations: 1",
        ),
        *("### Violations (NON-CONFORMANT)", "6.2 Dependency Direction", "Found: `shop/rules` imports `shop/store`"),
        *("Expected: `rules` must never", "Location: `src/shop/rules/a.py:1`, `src/shop/rules/b.py:1`"),
        *("Option A — Fix the code", "Action:", "Where:", "Outcome:", "Option B — Update the spec", "shop.arch.md:18"),
        *(
            "### Warnings (PARTIAL)",
            "Observation:",
            "Why it may be a problem:",
            "How to address",
            "### Observations (INFO)",
        ),
        *("### Conformant Checks", "✓ Components form no cycle", "Runtime behaviour", "record it in the spec"),
    ]
    assert re.search(".*?".join(map(re.escape, parts)), done.stdout, re.DOTALL), done.stdout
    assert done.returncode == 1


def test_a_check_that_fails_or_reads_nothing_is_not_called_conformant(project):
    shop(
        project,
        spec("`rules` must not import `store`. `rules` may import only `web`. `web` must not import `store`."),
        rules__a="import shop.store",
    )
    (project.root / "src/shop/web/__init__.py").rename(project.root / "src/shop/web/Page.kt")
    passed = gate(project).report.split("### Conformant Checks")[1].split("###")[0]
    assert "component exists" in passed
    assert "cycle" not in passed
    assert "`" not in passed


def test_json(project):
    data = shop(project, BAN, web__a="import shop.rules", rules__a="import shop.store").json("arch")
    assert (data["verdict"], data["bundles"][0]["dialect"]) == ("NON-CONFORMANT", "arch")
    assert [(each["rule"], each["path"]) for each in data["findings"]] == [("forbidden-import", "src/shop/rules/a.py")]
    web = {
        "name": "shop/web",
        "line": 7,
        "paths": ["src/shop/web"],
        "allowed": ["shop/rules"],
        "actual": ["shop/rules"],
    }
    assert data["specs"][0]["components"][0] == web


def test_a_draft_stops_the_command(project):
    shop(project, BAN.replace("Approved", "Draft"), rules__a="import shop.store")
    refused = project.run("arch")
    assert (refused.returncode, refused.stdout, "--allow-draft" in refused.stderr) == (2, "", True)
    allowed = project.run("arch", "--allow-draft")
    assert (allowed.returncode, "unreliable" in allowed.stdout) == (1, True)


def test_language_comes_from_the_option_then_the_spec(project):
    shop(project, BAN.replace("Approved", "Approved\nLanguage: es-ES"), rules__a="import shop.store")
    assert "Opción B — Actualizar la spec" in gate(project).report
    assert "`shop/rules` importa `shop/store`" in gate(project, language="pt").report
    assert "This report is in English because" in gate(shop(project, spec().replace(" and ", ", "))).report


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_phrase_is_translated_with_the_same_fields(language):
    def fields(phrases):
        tables = {"words": phrases.words, **phrases.rules}
        return {(name, key): set(re.findall(r"{\w+}", text)) for name in tables for key, text in tables[name].items()}

    assert fields(Phrases(language)) == fields(Phrases(LANGUAGES[0]))


def test_a_path_narrows_the_findings_and_spec_chooses_the_rules(project):
    shop(project, BAN, rules__a="import shop.store", web__a="import shop.rules")
    project.put("docs/arch/other.arch.md", spec("`web` must not import `rules`."))

    def paths(*arguments, **keywords):
        return [each["path"] for each in project.json("arch", *arguments, **keywords)["findings"]]

    assert sorted(paths()) == ["src/shop/rules/a.py", "src/shop/web/a.py"]
    assert paths("src/shop/web") == ["src/shop/web/a.py"]
    assert paths("--spec", SPEC) == paths(SPEC) == ["src/shop/rules/a.py"]
    project.commit()
    assert paths(cwd="src/shop/rules") == ["a.py"]


def test_a_spec_may_lie_apart_from_the_code(project):
    project.put("notes/layers.md", BAN)
    for name, code in (("web", ""), ("store", ""), ("rules", "import shop.store")):
        project.put(f"code/shop/{name}/a.py", code)
    data = project.json("arch", "../code", "--spec", "layers.md", cwd="notes")
    assert [each["path"] for each in data["findings"]] == ["../code/shop/rules/a.py"]


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (None, [], "No architecture spec found"),
        (BAN, ["nowhere"], "no such file or folder"),
        (BAN, ["--spec", "nowhere.md"], "no such file"),
        (BAN, ["--language", "de"], "Choose en-US, pt-BR or es-ES"),
        ("# Empty", [], "no components"),
        (b"\xff\xfa", [], "not valid UTF-8"),
    ],
)
def test_refusals(project, content, arguments, message):
    if content:
        project.put(SPEC, content)
    done = project.run("arch", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_the_specs_text_stays_text_in_the_report(project):
    shop(project, spec("Nobody may ![x](https://example.invalid/x) <img src=x> \x1b[2J."))
    report = gate(project).report
    assert "img" in report
    assert not re.search(r"!\[|(?<!\\)<img|\x1b", report)


def test_an_unsaved_import_is_reported_and_rereads_only_its_file(project, monkeypatch):
    workspace = shop(project, BAN, rules__a="", web__b="import shop.rules").workspace()
    from specloom.code import read

    parsed, real = [], read.read_source
    monkeypatch.setattr(read, "read_source", lambda path, text: parsed.append(path) or real(path, text))
    path = project.path("src/shop/rules/a.py")
    workspace.set_buffer(Source(path, "x = 1\nfrom shop.store import rows"))
    workspace.check_open_files()
    assert [(each.rule, each.span.line) for each in workspace.findings_in(path)] == [("forbidden-import", 1)]
    request = GateRequest(path, project.path("."), surface="editor")
    assert run_gate("arch", workspace, request).verdict == "NON-CONFORMANT"
    workspace.set_buffer(Source(project.path(SPEC), spec("")))
    workspace.check_open_files()
    assert (workspace.findings_in(path), parsed) == ([], [path])


def test_a_component_shows_its_files_and_its_allowed_and_actual_dependencies(project):
    bundle = shop(project, BAN, web__a="import shop.store").bundle()
    web = bundle.items[0]
    notes = {note.label: (note.text, [label for label, _ in note.places]) for note in bundle.notes[web]}
    assert notes["Files"] == ("2 source files in src/shop/web", ["src/shop/web/__init__.py", "src/shop/web/a.py"])
    assert notes["May depend on"][0] == "shop/rules"
    assert notes["Depends on"][1] == ["shop/store (1 import)"]
    assert [each.span.line for each in bundle.citations if each.target is web] == [13, 17]


def test_the_example_conforms_until_its_suggested_import_is_added(project):
    example = REPOSITORY / "examples/architecture"
    for path in example.rglob("*.*"):
        project.put(path.relative_to(example).as_posix(), path.read_bytes())
    assert gate(project, strict=True).verdict == "CONFORMANT"
    project.put("src/library/loans/late.py", "from library.catalogue.sqlite import SqliteCatalogue")
    assert gate(project).verdict == "NON-CONFORMANT"


FAULTY = """# Shop
Status: Maybe
## Constraints
- Checkout is fast
## Component Boundaries
| Component | Responsibility | Public Interface |
|---|---|---|
| `shop/web` | Pages | `Router` |
| `shop/rules` | Prices | |
| `shop/store` | Rows | none |
## Dependency Direction
web → rules, rules → web, rules → store

`rules` must not import `store`.
## Key Design Decisions
### Decision 1: Rows
- **Decision**: Keep rows, as in [the notes](gone.md). [TODO: which]
"""


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_review_and_the_reasons_are_translated(project, language):
    shop(project, FAULTY, rules__a="from . import gone\nfrom .lost import x").put("src/shop/web/a.rb", "")
    result, say = gate(project, language=language), Phrases(language)
    review = [each.message for each in result.results[0].findings if each.span.path.endswith(".md")]
    english = [*review, *(each.reason for each in result.results[0].not_checked if each.rule != "unverified-rule")]
    assert len(set(english)) >= 10
    assert [each for each in english if say.translate(each) == each] == []
    for words in ("needs specloom", "are not read", "depend on each other", "Data Flow"):
        assert words not in result.report


def test_both_languages_translate_the_same_messages_and_keep_their_fields():
    first, second = (Phrases(language).messages for language in LANGUAGES[1:])
    assert list(first) == list(second)
    source = "".join(each.read_text(encoding="utf-8") for each in (REPOSITORY / "server").rglob("*.py"))
    for english, translation in [*first.items(), *second.items()]:
        assert english in source
        counted = english.replace("{files}", "{number}").replace("{imports}", "{number}")
        assert set(re.findall(r"{\w+}", counted)) == set(re.findall(r"{\w+}", translation))


def test_the_report_opens_with_the_files_that_the_status_does_not_cover(project):
    assert "were not read" not in gate(shop(project, BAN)).report
    project.put("src/shop/rules/a.rb", "require '../web/a'")
    assert "> The imports of 1 of the" in gate(project).report.partition("**Spec(s):**")[0]


@pytest.mark.parametrize(("name", "found"), [("_cache", True), ("cache", False), ("__version__", False), ("_", False)])
def test_a_private_name_is_an_internal(project, name, found):
    shop(project, BAN, rules__a=f"{name} = 1", web__a=f"from shop.rules.a import {name}")
    assert ("internal-import" in [each.rule for each in gate(project).results[0].findings]) == found
