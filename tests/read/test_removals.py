"""A record of a removal relies on nothing, while a product that deletes things still has to cite what exists."""

import pytest

SPEC = "# Kiln\n\n## Requirements\n- **FR-001**: The kiln MUST heat.\n- **FR-002**: （已刪除）\n\n"


@pytest.mark.parametrize(
    "record",
    [
        "**（FR-020 系列：已刪除——風門）**",
        "FR-020 to FR-024 (the vents) were removed.",
        "Dropped: FR-020 (vents), FR-021 (flues) and FR-030",
        "FR-020, FR-021 удалены.",
        "FR-020 wurde gestrichen.",
        "FR-020 は廃止しました。",
        "這一版移除了 FR-020~024（風門）、FR-030。",
        "- Q: 砍掉哪幾條？ → A: 風門的 FR-020~024，還有 FR-002。",
        "## Change log\n- The second draft did without FR-020 and FR-002.",
        "## Removed requirements\nOnce there was FR-020.",
        "舊做法已過時，見 FR-002 的說明。",
    ],
)
def test_a_record_of_removal_is_no_firm_citation(project, record):
    project.put("specs/001-kiln/spec.md", f"{SPEC}{record}\n")
    assert not project.findings("unknown-reference")
    assert not [each.id for each in project.bundle().citations if each.firm]


@pytest.mark.parametrize(
    "line",
    [
        "Deleted firings stay in the log (FR-020).",
        "See FR-020: deleted firings stay in the log.",
        "使用者可以刪除紀錄（FR-020）。",
        "That rule moved to FR-020.",
        "- Q: How hot? → A: As FR-020 says.",
    ],
)
def test_other_talk_of_deleting_still_cites(project, line):
    project.put("specs/001-kiln/spec.md", f"{SPEC}{line}\n")
    assert len(project.findings("unknown-reference")) == 1


def test_a_task_that_deletes_still_relies_on_a_retired_requirement(project):
    project.put("specs/001-kiln/spec.md", SPEC)
    project.put("specs/001-kiln/tasks.md", "- [ ] T001 List the deleted firings (FR-002)\n")
    assert len(project.findings("retired-reference")) == 1
