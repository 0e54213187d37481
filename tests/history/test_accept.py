import json

import pytest

from tests.history.specs import CRITERIA, PLAN, PRD, TASKS, edit, git, reword

RULE = "stale-link"


def records(project):
    return sorted((project.root / ".specloom/accepted").glob("*/*.json"))


def subjects(project):
    return sorted(each.message[:6] for each in project.findings(RULE))


@pytest.fixture
def stale(login):
    edit(login, PRD, "lock an", "suspend an")
    reword(login, "email", "text")
    return login


def test_it_holds_until_the_next_change(stale):
    done = stale.run("accept")
    assert "Accepted FR-001 for Decision-1 and Task #1, in .specloom/accepted/docs--specs--login/FR-001-" in done.stdout
    for _ in range(2):
        assert not subjects(stale)
        stale.commit()
    edit(stale, PRD, "text the", "phone the")
    assert subjects(stale) == ["FR-002"]
    (diff,) = [note.text for item, notes in stale.bundle().notes.items() for note in notes if item.id == "Task #3"]
    assert diff == "- The system shall text the owner.\n+ The system shall phone the owner."


def test_the_next_change_is_reported_even_if_it_comes_with_code(stale):
    stale.run("accept")
    stale.commit()
    stale.put("src/notify.py", "CHANNEL = 'phone'\n")
    reword(stale, "text the", "phone the")
    assert subjects(stale) == ["FR-002"]


def test_it_may_come_before_the_commit(login):
    edit(login, PRD, "email", "text")
    login.run("accept")
    assert not subjects(login)
    login.commit()
    assert not subjects(login)


@pytest.mark.parametrize("arguments", [["FR-002"], ["login", "fr2"], ["docs/specs/login/tasks.md", "Task #3"]])
def test_an_id_chooses(stale, arguments):
    (entry,) = stale.json("accept", *arguments)["accepted"]
    assert (entry["id"], entry["checked"]) == ("FR-002", ["Task #3"])
    assert subjects(stale) == ["FR-001"]


def test_one_task_is_accepted_and_the_other_item_stays(stale):
    stale.run("accept", "Task #1")
    (finding,) = [each for each in stale.findings(RULE) if each.message.startswith("FR-001")]
    assert finding.message.endswith("Decision-1 has not")


def test_it_outlasts_a_reflow_a_tick_and_a_renumbering(stale):
    stale.run("accept")
    edit(stale, PRD, "text the owner", "**text**\n  the owner")
    edit(stale, TASKS, "[ ] Task #3", "[x] Task #4")
    for name in (PRD, TASKS):
        edit(stale, name, "FR-002", "FR-009")
    assert not subjects(stale)


def test_a_newer_record_replaces_the_older_so_going_back_is_a_change(stale):
    stale.run("accept", "FR-002")
    reword(stale, "text the", "phone the")
    stale.run("accept", "FR-002")
    assert [json.loads(each.read_text())["wording"] for each in records(stale)] == ["The system shall phone the owner."]
    reword(stale, "phone the", "text the")
    assert "FR-002" in subjects(stale)


def test_two_branches_merge_without_a_conflict(stale):
    git(stale, "switch", "-c", "side")
    stale.run("accept")
    stale.commit()
    git(stale, "switch", "main")
    stale.run("accept", "FR-002")
    stale.run("accept", "Task #1")
    stale.commit()
    git(stale, "merge", "-m", "Merge", "side")
    assert not subjects(stale)


def test_a_record_of_version_1_is_read(stale):
    checked = ["implements: FR-002 — send the email"]
    record = {"version": 1, "id": "FR-002", "wording": "The system shall text the owner.", "checked": checked}
    stale.put(".specloom/accepted/docs--specs--login/FR-002-0123456789.json", json.dumps(record))
    assert subjects(stale) == ["FR-001"]


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "is not a record"), ('{"version": 9}', "has version 9"), ("[]", "is not a record")]
)
def test_a_damaged_record_is_named_and_kept(stale, text, cause):
    stale.put(name := ".specloom/accepted/docs--specs--login/x.json", text)
    assert f"{name} {cause}" in stale.not_checked()[RULE]
    stale.run("accept")
    assert (stale.read(name), subjects(stale)) == (text, [])


def test_an_unknown_id_or_place_writes_nothing(stale):
    for arguments in (["FR-001", "FR-077"], ["no/such"]):
        done = stale.run("accept", *arguments)
        assert (done.returncode, records(stale)) == (2, [])
        assert arguments[-1] in done.stderr


def test_an_id_that_is_stale_in_two_features_needs_a_path(login):
    for name in ("prd.md", "tasks.md"):
        login.put(f"docs/specs/signup/{name}", login.read(f"docs/specs/login/{name}"))
    login.commit()
    for slug in ("login", "signup"):
        edit(login, f"docs/specs/{slug}/prd.md", "email", "text")
    done = login.run("accept", "FR-002")
    assert (done.returncode, records(login)) == (2, [])
    assert "docs/specs/login and docs/specs/signup" in done.stderr


def test_with_nothing_stale_it_says_so(login):
    assert "Nothing is stale" in login.run("accept").stdout
    assert not (login.root / ".specloom").exists()


def test_a_citation_that_fix_would_move_is_accepted_only_by_name(kiosk):
    edit(kiosk, CRITERIA, "3. WHEN", "4. WHEN")
    reword(kiosk, "2. WHEN", "2. WHEN a coin jams THEN the kiosk SHALL return it\n3. WHEN", CRITERIA)
    assert "run specloom check --fix" in kiosk.run("accept").stdout
    assert kiosk.findings(RULE)
    kiosk.run("accept", "1.2")
    kiosk.run("check", "--fix")
    assert not kiosk.findings(RULE)
    assert "1.2, 1.3" in kiosk.read(PLAN)


def test_it_does_not_write_through_a_link_that_leaves_the_project(stale, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (stale.root / ".specloom").symlink_to(outside)
    assert stale.run("accept").returncode == 2
    assert not list(outside.iterdir())


def test_a_record_of_a_later_version_is_not_written_over(stale):
    stale.run("accept", "FR-002")
    (record,) = records(stale)
    record.write_text(text := record.read_text().replace('"version": 1', '"version": 2'))
    assert (stale.run("accept", "FR-002").returncode, record.read_text()) == (2, text)
