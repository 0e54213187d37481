import pytest

from specloom.gates.overrides import Ruling, logged, require_reason, split
from specloom.history.identity import by_subject
from specloom.model.findings import Basis, Finding, Pass, Severity, UserError
from specloom.text.span import Span


def finding(message, line=3, rule="missing-path", folder="/a/change", **details):
    span = Span.point(f"{folder}/tasks.md", line)
    return Finding(rule, Pass.REVIEW, Severity.HIGH, Basis.EXACT, folder, span, message, "", details=details)


def test_an_override_outlives_moved_lines_and_a_moved_folder():
    log = logged([finding("a.py is missing, see line 3")])
    moved = finding("a.py is missing, see line 40", line=40, folder="/b/change")
    assert split([moved], [("urgent", log)]) == Ruling([], {moved: "urgent"})


@pytest.mark.parametrize(
    "later", [finding("b.py is missing"), finding("a.py is missing", rule="other"), finding("a.py is missing", line=9)]
)
def test_an_override_covers_no_later_finding(later):
    first = finding("a.py is missing")
    assert split([first, later], [("urgent", logged([first]))]).open == [later]


def test_a_subject_stands_for_the_message():
    assert by_subject(finding("one wording", subject="a.py")) == by_subject(finding("another", subject="a.py"))


@pytest.mark.parametrize("entries", [None, "all", ["x"], [{"fingerprint": ["x"]}], {"fingerprint": "x"}])
def test_a_log_of_another_shape_covers_nothing(entries):
    assert split([finding("a")], [("why", entries)]).accepted == {}


def test_a_reason_is_needed():
    assert require_reason(" known\nrisk ") == "known risk"
    with pytest.raises(UserError, match="reason is empty"):
        require_reason("  ")
