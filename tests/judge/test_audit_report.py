"""What a model has said, as the design audit's report shows it."""

from tests.formats.audit.feature import REPORT, built, micro_spec
from tests.judge.server import spots

DESIGN = "=== rota/design.md\n# Design\n### Decision 1: Plain values\nA nurse is stored as a name.\n"


def results(data, table):
    return {row["subject"].partition(":")[0]: row["result"] for row in data[table]}


def test_answers_settle_rows_and_a_doubt_is_a_caution_with_the_models_score(project, server, cli):
    built(project).write(DESIGN + micro_spec("MS-02", "Create src/web/page.py", group=2, claims="FR-002"))
    project.put("src/web/page.py", "PAGE_SIZE = 20\n")
    before = cli("audit", "1", "--format", "json").json
    assert results(before, "design_consistency") == {"Decision 1": "unverified"}
    assert "unbuilt-behaviour" in {each["rule"] for each in before["not_checked"]}

    server.answer = spots(
        "unbuilt-behaviour", "PAGE_SIZE = 20", "A week can be exported.", conviction=62, at_fault="document"
    )
    cli("judge")
    first, second = (cli("audit", group, "--format", "json").json for group in "12")
    assert results(first, "design_consistency") == {"Decision 1": "match"}
    assert (first["audit_findings"], results(first, "spec_consistency")["FR-001"]) == ([], "match")
    assert "unbuilt-behaviour" not in {each["rule"] for each in first["not_checked"]}
    (finding,) = second["audit_findings"]
    assert (finding["conviction"], finding["requirement"], finding["caution"]) == (62, "FR-002", True)
    assert finding["suggested_fix"].lower().count("assumes") == 1
    assert (second["verdict"], results(second, "spec_consistency")["FR-002"]) == ("CLEAR", "drift")
    assert "spec.md:3" in second["document_updates"][0]["update"]
    assert cli("audit", "2", "--strict", "--save").exit_code == 1
    saved = project.path(REPORT.replace("group-1", "group-2"))
    assert [each for each in project.findings() if each.span.path == saved] == []
