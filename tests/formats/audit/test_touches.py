"""A Modify row is met only where git shows a change."""

import subprocess

import pytest

from tests.formats.audit.feature import built, micro_spec, start_branch
from tests.formats.audit.test_gate import audit, entries

PAGE = "src/web/page.py"
MODIFIES = micro_spec("MS-02", f"Modify {PAGE}")


@pytest.fixture(autouse=True)
def _built(project):
    built(project)


def row(project):
    (found,) = [each for each in audit(project).extra["spec_consistency"] if "Modify" in each["subject"]]
    return found["result"], found["evidence"]


def test_a_file_that_nothing_touched_is_a_caution(project):
    project.commit()
    project.write(MODIFIES).commit()
    result, evidence = row(project)
    assert result == "drift"
    assert evidence.startswith("nothing has touched it since MS-02 was added in ")
    assert entries(audit(project), "rule", "caution") == [("unmet-file-operation", True)]
    assert (audit(project).verdict, audit(project, strict=True).verdict) == ("CLEAR", "OPEN")
    assert not project.findings("unmet-file-operation")


def test_a_change_from_before_the_micro_spec_does_not_count(project):
    project.commit()
    project.put(PAGE, "PAGE = 2\n")
    project.commit()
    project.write(MODIFIES).commit()
    assert row(project)[0] == "drift"


def test_a_branch_that_leaves_the_file_alone(project):
    start_branch(project)
    project.commit()
    project.write(MODIFIES)
    assert row(project) == ("drift", "nothing has touched it on this branch")


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_change_after_the_micro_spec_is_a_match(project, is_committed):
    project.write(MODIFIES).commit()
    project.put(PAGE, "PAGE = 2\n")
    if is_committed:
        project.commit()
    assert row(project)[0] == "match"
    assert not entries(audit(project), "rule")


def test_work_on_the_branch_may_come_before_its_micro_spec(project):
    start_branch(project)
    project.put(PAGE, "PAGE = 2\n")
    project.commit()
    project.write(MODIFIES).commit()
    assert row(project)[0] == "match"


def test_a_micro_spec_that_was_moved_keeps_its_age(project):
    project.write(MODIFIES).commit()
    project.put(PAGE, "PAGE = 2\n")
    project.commit()
    subprocess.run(["git", "mv", "rota", "shifts"], cwd=project.root, check=True)
    project.commit()
    assert row(project)[0] == "match"


def test_a_new_file_modifies_its_folder(project):
    project.commit()
    project.write(micro_spec("MS-02", "Modify src/web/")).commit()
    assert row(project)[0] == "drift"
    project.put("src/web/form.py", "FORM = 1\n")
    assert row(project) == ("match", "a file was added to it")


def test_what_git_cannot_tell_is_unverified(project):
    def reason():
        result, evidence = row(project)
        assert result == "unverified"
        assert not entries(audit(project), "rule")
        return evidence

    project.write(MODIFIES)
    assert "not in a git repository" in reason()
    project.commit()
    assert "only its first version" in reason()
    project.put(".git/shallow", project.read(".git/refs/heads/main"))
    assert "shallow" in reason()


def test_an_uncommitted_micro_spec_on_the_default_branch_is_unverified(project):
    project.commit()
    project.write(MODIFIES)
    assert row(project)[0] == "unverified"
