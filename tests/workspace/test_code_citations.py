import pytest

from specloom.code.read import read_source
from specloom.code.requirement_ids import hint_of, hints, mentions
from specloom.workspace.code_citations import citation_at, citations_of

LOGIN = """
    === specs/001-login/spec.md
    ## Requirements
    - **FR-001**: The system MUST check the password.
    - **FR-012**: The system MUST lock an account after five failures.
    === specs/002-export/spec.md
    ## Requirements
    - **FR-001**: The system MUST export the rota.
"""


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", '"""Covers FR-012 and NFR-3."""\nx = "FR-099"  # SC-001', ["FR 12", "NFR 3", "SC 1"]),
        ("a.py", "def test_fr_012_locks(): ...\ndef fr_013(): ...", ["FR 12"]),
        ("a.go", "package a\nfunc TestFR012Locks(t T) {}\n", ["FR 12"]),
        ("A.java", "class A { @Test void locksFr012() {} }", ["FR 12"]),
        ("a.ts", "it('locks (FR-012)', () => {}); log('FR-013')", ["FR 12"]),
        ("a.rs", "/// Validates: Requirements 1.2, 3.10\nfn a() {} // version 4.5", [" 1.2", " 3.10"]),
        ("a.rb", "# REQ-AUTH-004, not AUTH-004x9", ["REQ-AUTH 4"]),
        ("a.py", "# NIST SP 800-53 Rev. 5 controls AC-4, SC-7 and SC-8(1)\n# SC-9", ["SC 9"]),
        ("a.py", "# PCI DSS v4.0 Requirements 1.2, 1.3; Requirement 3.4 of PCI DSS", []),
        ("a.py", "# WCAG AA (SC-005), GDPR FR-012, for PCI: Requirements 2.1", ["SC 5", "FR 12", " 2.1"]),
    ],
)
def test_ids_count_in_comments_and_test_names_only(path, text, expected):
    found = mentions(read_source(path, text))
    assert [" ".join(each.key) for each in found] == expected
    for each in found:
        assert text.split("\n")[each.place.line][each.place.column : each.place.end_column] == each.written
        assert hint_of(each.key) in hints(text)


@pytest.mark.parametrize(
    ("code", "bundle"),
    [
        ("# FR-012", "001-login"),
        ("# FR-001", None),
        ("# FR-404", None),
        ("# FR-001 of 002-export", "002-export"),
        ("# FR-001\n# See specs/001-login/spec.md", "001-login"),
        ("# FR-012 of 002-export", None),
    ],
)
def test_an_id_links_only_where_one_bundle_is_beyond_doubt(project, code, bundle):
    project.write(LOGIN).put("src/a.py", code)
    found = citation_at(project.workspace(), project.path("src/a.py"), 0, 4)
    assert (found and found.location.path.rpartition("/")[2]) == bundle


def test_references_skip_vendored_code_and_no_check_reads_a_source_file(project):
    project.write(LOGIN).put("tests/test_a.py", "def test_fr012(): ...")
    project.put("vendor/a.py", "# FR-012")
    workspace = project.workspace()
    assert not [path for path in project.root.rglob("*.py") if workspace.locations_using(path.as_posix())]
    location = workspace.locations()[0]
    found = citations_of(workspace, location, workspace.analysis(location).bundle.items)
    assert [(each.span.path, each.target.id, each.is_test) for each in found] == [
        (project.path("tests/test_a.py"), "FR-012", True)
    ]


def test_the_trace_of_one_bundle_still_knows_that_an_id_is_shared(project):
    project.write(LOGIN).put("src/a.py", "# FR-001\n# Locks the account (FR-012)")
    trace = project.json("trace", "specs/001-login")
    ids = {item["key"]: item["id"] for item in trace["items"]}
    assert [(ids[link["source"]], ids[link["target"]]) for link in trace["links"]] == [("src/a.py:2", "FR-012")]


def test_a_packages_specs_claim_only_that_packages_code(project):
    project.put(".git/HEAD", "")
    project.put("shop/docs/specs/pay/prd.md", "- FR-012: Take a payment\n")
    for name in ("shop/pay.py", "tools/pay.py"):
        project.put(name, "# FR-012")
    workspace = project.workspace()
    assert citation_at(workspace, project.path("shop/pay.py"), 0, 4)
    assert not citation_at(workspace, project.path("tools/pay.py"), 0, 4)
