"""Counts the work on the code that a change causes in a server."""

import gc
import weakref
from collections import Counter

import pytest

from specloom.boundaries import breaches, code_files, digest
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.groups import Groups
from specloom.code.dependencies import Resolvers
from specloom.model import Cause
from specloom.model.project import STILL_READING
from specloom.text import Source
from tests.boundaries.serving import Server, treat_as_large
from tests.formats.arch.specs import ARROWS, SPEC, shop, spec

BAN = "`rules` must not import `store`."
TEXT = spec(f"{ARROWS}\n\n{BAN}", "Classes use PascalCase.", interface="`Rows`")
TYPED = "src/shop/rules/m0.py"


@pytest.fixture
def work(monkeypatch):
    counts = Counter()
    counted = {
        "parsed": (digest, "parse"),
        "resolved": (Resolvers, "dependencies"),
        "grouped": (Groups, "put"),
        "judged": (breaches, "_breaks"),
        "unpacked": (digest, "_unpacked"),
        "charted": (code_files, "Atlas"),
    }
    for name, (owner, attribute) in counted.items():
        real = getattr(owner, attribute)
        monkeypatch.setattr(owner, attribute, lambda *given, n=name, f=real: counts.update([n]) or f(*given))
    treat_as_large(monkeypatch, 20)
    return counts


def large_shop(project, size=20, text=TEXT):
    imports = {"web": "import shop.rules.m1", "rules": "import json", "store": "import shop.rules.m2"}
    files = {f"{part}__m{n}": f"{line}\nclass Rows: ...\n" for part, line in imports.items() for n in range(size)}
    return shop(project, text, **files)


def typed(server, project, name, text):
    server.set_buffer(Source(project.path(name), text))
    server.check_open_files()
    return [each.rule for each in server.findings_in(project.path(name))]


def reasons(server):
    return [each.reason for result in server.results.values() for each in result.not_checked]


def test_a_key_in_a_source_file_costs_the_same_in_a_larger_project(project, work):
    costs = []
    for size in (20, 100):
        server = Server(large_shop(project, size)).idle()
        work.clear()
        assert "forbidden-import" in typed(server, project, TYPED, "import shop.store")
        assert not server.unfinished
        costs.append(dict(work))
    assert costs[0] == costs[1]
    assert (work["parsed"], work["resolved"], work["grouped"]) == (1, 1, 1)


def test_a_key_in_a_plain_comment_checks_nothing(project, work):
    server = Server(large_shop(project)).idle()
    typed(server, project, TYPED, "import json  # a")
    server.checks_run.clear()
    typed(server, project, TYPED, "import json  # ab")
    assert not server.checks_run


@pytest.mark.parametrize(
    ("old", "new", "judges"),
    [("Prices", "Price", False), (BAN, BAN.replace("store", "web"), True), ("`shop/web", "`shop/we", True)],
)
def test_a_key_in_the_spec_looks_at_no_file_again(project, work, old, new, judges):
    server = Server(large_shop(project)).idle()
    work.clear()
    typed(server, project, SPEC, TEXT.replace(old, new))
    server.idle()
    assert bool(work["judged"]) == judges
    assert not work.keys() & {"parsed", "resolved", "grouped", "charted"}


def test_an_ignore_file_counts_only_when_its_text_changes(project, work):
    large_shop(project).put(".gitignore", "*.log\n")
    server, path = Server(project).idle(), project.path(".gitignore")
    server.set_buffer(Source(path, "*.log\n"))
    assert not server.has_steps
    server.changed_on_disk([path])
    server.close_buffer(path)
    assert not server.has_steps
    server.set_buffer(Source(path, "store/\n"))
    assert [each.rule for each in server.idle().findings_in(project.path(SPEC))].count("missing-component") == 1


def test_an_ignored_file_or_a_manifest_saved_as_it_was_resolves_nothing_again(project, work):
    large_shop(project).put(".gitignore", "*.log\n")
    project.put("pyproject.toml", "")
    server = Server(project).idle()
    work.clear()
    project.put("run.log", "")
    server.changed_on_disk([project.path("run.log"), project.path("pyproject.toml")])
    server.idle()
    assert not work.keys() & {"parsed", "resolved", "charted"}


def test_the_code_is_read_a_file_at_a_time_and_is_not_called_clean_meanwhile(project, work):
    server = Server(large_shop(project)).chart()
    assert server.unfinished
    while server.unfinished:
        assert STILL_READING in reasons(server)
        work.clear()
        assert server.step()
        assert work["parsed"] <= 1
        assert not work["charted"]
    assert STILL_READING not in reasons(server)


def test_a_forbidden_import_is_underlined_before_the_other_files_are_read(project, work):
    server = Server(large_shop(project)).chart()
    server.step()
    assert typed(server, project, TYPED, "import shop.store") == ["forbidden-import"]
    assert work["parsed"] == 1


@pytest.mark.parametrize("name", ["src/shop/rules/new.py", "pyproject.toml"])
def test_a_new_file_parses_no_other_and_resolves_them_in_steps(project, work, name):
    server = Server(large_shop(project)).idle()
    project.put(name, "")
    work.clear()
    server.changed_on_disk([project.path(name)])
    server.settle()
    assert server.unfinished
    assert not work.keys() & {"resolved", "charted"}
    server.idle()
    assert work["parsed"] == name.endswith(".py")


def test_java_is_parsed_once_and_not_by_a_check(project, work):
    project.put(SPEC, spec(BAN))
    for number in range(30):
        project.put(f"shop/store/S{number}.java", f"package shop.store; class S{number} {{}}")
    project.put("shop/rules/A.java", "package shop.rules; import shop.store.S1; class A {}")
    server = Server(project)
    for _ in range(2):  # For the listing, and then for the packages that the files declare.
        server.settle()
        assert not work["parsed"]
        server.send_errands()
        server.receive_errands()
    assert [each.rule for each in server.idle().findings_in(project.path("shop/rules/A.java"))] == ["forbidden-import"]
    assert work["parsed"] == 31


def test_an_ordinary_document_with_no_rule_on_imports_parses_no_code(project, work):
    large_shop(project)
    (project.root / SPEC).unlink()
    parts = "# Architecture\n\n## Layers\n\n" + "".join(f"- `src/shop/{name}`: a part\n" for name in ("rules", "store"))
    project.put("ARCHITECTURE.md", f"{parts}\n## Rules\n\nFile names use snake_case.\n")
    project.put("specloom.toml", 'architecture = ["ARCHITECTURE.md"]')
    server = Server(project).idle()
    assert server.results
    assert not work["parsed"]
    typed(server, project, "ARCHITECTURE.md", f"{parts}\n## Rules\n\n{BAN}\n")
    assert "forbidden-import" in typed(server.idle(), project, TYPED, "import shop.store")


def test_a_fault_while_reading_is_reported_and_the_next_change_tries_again(project, work, monkeypatch):
    server = Server(large_shop(project))
    with monkeypatch.context() as patch:
        patch.setattr(digest, "parse", lambda source: 1 / 0)
        (result,) = server.idle().results.values()
        assert [each.cause for each in result.not_checked] == [Cause.FAILURE]
    typed(server, project, TYPED, "import shop.store")
    assert [each.rule for each in server.idle().findings_in(project.path(TYPED))].count("forbidden-import") == 1


def test_an_outdated_listing_is_freed_without_the_collector(project, work):
    server = Server(large_shop(project)).idle()
    (location,) = server.results
    layout = weakref.ref(server.analysis(location).bundle.fact(CodeMap).atlas.layout)
    gc.disable()
    try:
        project.put("src/shop/rules/new.py", "")
        server.changed_on_disk([project.path("src/shop/rules/new.py")])
        server.idle()
        assert layout() is None
    finally:
        gc.enable()
