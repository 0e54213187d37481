"""Staleness that outlasts the commit."""

import pytest

from specloom.git import repository
from specloom.history import chronicle
from specloom.model.findings import Basis, Severity
from specloom.text.source import Source
from tests.history.specs import PRD, TASKS, edit, git, reword

RULE = "stale-link"
SPEC, LIST = "specs/001-ferry/spec.md", "specs/001-ferry/tasks.md"


def messages(project):
    return [each.message for each in project.findings(RULE)]


def feature(project, requirement, task):
    project.put(SPEC, f"- **FR-001**: {requirement}\n- **FR-002**: The system MUST print a timetable.\n")
    project.put(LIST, f"{task}\n- [x] T002 Print the timetable (FR-002)\n")
    project.commit()


@pytest.fixture
def ferry(project):
    feature(project, "A held seat MUST be released after 24 hours.", "- [x] T001 Release seats after 24 hours (FR-001)")
    return project


def test_it_outlasts_the_commit_and_later_ones(ferry):
    reword(ferry, "24", "6", SPEC)
    change = git(ferry, "log", "-1", "--format=%h on %cs", "--abbrev=7")
    ferry.put("src/seats.py", "HOURS = 24\n")
    reword(ferry, "Print the", "Print the summer", LIST)
    (finding,) = ferry.findings(RULE)
    assert finding.message == f'FR-001 changed in {change}, and T001, which is done, still says "24 hours"'
    assert (finding.severity, finding.basis) == (Severity.MEDIUM, Basis.EXACT)


def test_changing_the_task_or_undoing_the_change_clears_it(ferry):
    reword(ferry, "24", "6", SPEC)
    edit(ferry, SPEC, "6 hours", "24 hours")
    assert not messages(ferry)
    edit(ferry, SPEC, "24", "6")
    edit(ferry, LIST, "24", "6")
    assert not messages(ferry)
    ferry.commit()
    assert not messages(ferry)


def test_a_task_that_changed_before_the_requirement_is_still_stale(ferry):
    reword(ferry, "Release seats", "Free seats", LIST)
    reword(ferry, "24", "6", SPEC)
    assert len(messages(ferry)) == 1


def test_a_later_tick_clears_only_what_repeats_nothing(project):
    feature(project, "A held seat MUST be released.", "- [ ] T001 Write the sweeper (FR-001)")
    edit(project, LIST, "- [x] T002", "- [ ] T003 Test the release (FR-001)\n- [x] T002")
    project.commit()
    reword(project, "released", "auctioned", SPEC)
    (finding,) = project.findings(RULE)
    assert len(finding.unfolded()) == 2
    reword(project, "[ ]", "[x]", LIST)
    assert [each.partition(", and ")[2][:4] for each in messages(project)] == ["T003"]
    assert not project.findings(RULE)[0].folded


def test_the_finding_stands_on_the_task_that_repeats_the_old_value(project):
    tasks = "- [x] T001 Write the sweeper (FR-001)\n- [x] T003 Test the 24 hours (FR-001)"
    feature(project, "A held seat MUST be released after 24 hours.", tasks)
    reword(project, "24", "6", SPEC)
    (finding,) = project.findings(RULE)
    assert finding.span.line == 1
    assert finding.suggestion.endswith("The same goes for T001")


def test_each_changed_requirement_has_one_finding(login):
    edit(login, TASKS, "Task #3 implements: FR-002", "Task #3 implements: FR-001, FR-002")
    login.commit()
    edit(login, PRD, "lock an", "suspend an")
    reword(login, "email", "text")
    assert sorted(each[:6] for each in messages(login)) == ["FR-001", "FR-002"]


@pytest.mark.parametrize(
    "wording",
    [
        "A held seat SHALL be released after 24 hours!",
        "After 24 hours, a **held** seat MUST be released.",
        "A held seat MUST be released after 1 day.",
        "Held seats MUST be released after 24 hours (see FR-002).",
        "A held seat MUST be relaesed after 24 hours.",
        "A held seat MUST be released after 24 hours. The sweeper sees to that.",
        "A held seat MUST be released after 24 hours (AC-SEAT-01…03).",
        "保留的座位必须在24小时后释放。",
    ],
)
def test_a_rewording_that_means_the_same_is_quiet(ferry, wording):
    reword(ferry, "A held seat MUST be released after 24 hours.", wording, SPEC)
    assert not messages(ferry)


@pytest.mark.parametrize(
    ("old", "new"),
    [("MUST be", "MUST NOT be"), ("MUST", "MAY"), ("after", "before"), ("hours", "days"), ("released", "auctioned")],
)
def test_a_small_change_of_meaning_is_found(ferry, old, new):
    reword(ferry, f" {old}", f" {new}", SPEC)
    assert "FR-001" in [each[:6] for each in messages(ferry)]


@pytest.mark.parametrize(
    ("box", "also", "is_stale"),
    [
        ("x", {}, True),
        (" ", {}, False),
        ("x", {"src/seats.py": "def notify(): ...\n"}, False),
        ("x", {LIST: "- [ ] T003 Tell the traveller (FR-001)\n"}, False),
    ],
)
def test_an_addition_puts_only_finished_work_in_doubt_that_nobody_followed_up(project, box, also, is_stale):
    feature(project, "A held seat MUST be released.", f"- [{box}] T001 Write the sweeper (FR-001)")
    for name, text in also.items():
        project.put(name, (project.read(name) if name == LIST else "") + text)
    reword(project, "released.", "released, and its traveller notified.", SPEC)
    assert bool(messages(project)) == is_stale


@pytest.mark.parametrize(
    ("task", "also", "is_stale"),
    [
        ("Write the sweeper", {}, True),
        ("Write the sweeper", {"src/seats.py": "auction = True\n"}, True),
        ("Write the sweeper", {"src/seats.py": "auction = True\n", LIST: ("[x] T002", "[ ] T002")}, False),
        ("Write the sweeper", {LIST: ("Test the sweeper", "Test the auction")}, False),
        ("Sweep what is to be released", {"src/seats.py": "auction = True\n"}, True),
    ],
)
def test_a_change_that_was_seen_to_counts_only_where_it_is_repeated(project, task, also, is_stale):
    tasks = f"- [x] T001 {task} (FR-001)\n- [x] T003 Test the sweeper (FR-001)"
    feature(project, "A held seat MUST be released.", tasks)
    for name, text in also.items():
        project.put(name, project.read(name).replace(*text) if name == LIST else text)
    reword(project, "released", "auctioned", SPEC)
    assert any("T001" in each for each in messages(project)) == is_stale


@pytest.mark.parametrize(("task", "is_stale"), [("Send the notice", False), ("Send it by `fax_gateway`", True)])
def test_asking_for_less_matters_only_to_a_task_that_does_the_rest(project, task, is_stale):
    feature(project, "A notice MUST go by `mail_gateway`/`fax_gateway`.", f"- [x] T001 {task} (FR-001)")
    reword(project, "/`fax_gateway`", "", SPEC)
    assert bool(messages(project)) == is_stale


@pytest.mark.parametrize(("old", "new", "is_kept"), [("24", "6", True), ("released", "auctioned", False)])
def test_a_feature_that_was_left_behind_keeps_only_what_is_about_a_value_or_a_name(ferry, old, new, is_kept):
    reword(ferry, old, new, SPEC)
    assert messages(ferry)
    ferry.put(LIST, ferry.read(LIST) + "\n")
    ferry.leave_behind()
    assert [each.severity for each in ferry.findings(RULE)] == [Severity.LOW] * is_kept


def test_a_word_that_one_task_has_from_two_requirements_is_one_finding(project):
    project.put(SPEC, "- **FR-001**: A clerk MUST list each booking.\n- **FR-002**: A clerk MUST void a booking.\n")
    project.put(LIST, "- [ ] T001 Build the booking desk (FR-001, FR-002)\n")
    project.commit()
    reword(project, "booking", "passage", SPEC)
    assert len(messages(project)) == 1


def test_a_spec_that_was_replaced_whole_is_one_finding(project):
    def write(*things):
        project.put(SPEC, "".join(f"- **FR-00{n}**: It MUST {each}.\n" for n, each in enumerate(things, 1)))
        project.commit()

    project.put(LIST, "".join(f"- [x] T00{n} Build part {n} (FR-00{n})\n" for n in range(1, 6)))
    write("sell tickets", "hold seats", "print maps", "count cars", "sound horns")
    write("bake loaves", "weigh flour", "heat ovens", "label jars", "wash trays")
    assert [len(each.folded) for each in project.findings(RULE)] == [4]


def test_a_task_that_already_had_the_new_wording_is_quiet(project):
    feature(project, "Tickets MUST be sent by post.", "- [x] T001 Send a wallet pass to the phone (FR-001)")
    reword(project, "by post", "as a wallet pass", SPEC)
    assert not messages(project)


@pytest.mark.parametrize(
    ("old", "new", "task", "is_stale"),
    [
        ("24 hours", "6 hours", "Sweep each held seat that is older than 24 hours", True),
        ("24 hours", "6 hours", "Keep the access log for 24 hours", False),
        ("`hold_ttl`", "`hold_limit`", "Document `hold_ttl`", True),
        (", per `hold_ttl`", "", "Document `hold_ttl`", False),
    ],
)
def test_a_task_that_cites_nothing_is_found_by_what_it_repeats(project, old, new, task, is_stale):
    feature(project, "A held seat MUST be released after 24 hours, per `hold_ttl`.", f"- [ ] T001 {task}")
    reword(project, old, new, SPEC)
    assert [each.basis for each in project.findings(RULE)] == [Basis.APPROXIMATE] * is_stale


def test_a_term_that_was_renamed_throughout_is_one_finding(project):
    verbs = ["list", "archive", "export"]
    project.put(
        SPEC, "".join(f"- **FR-00{n}**: A clerk MUST {each} every booking.\n" for n, each in enumerate(verbs, 1))
    )
    project.put(LIST, "".join(f"- [x] T00{n} Code to {each} a booking (FR-00{n})\n" for n, each in enumerate(verbs, 1)))
    project.commit()
    reword(project, "booking", "passage", SPEC)
    (finding,) = project.findings(RULE)
    assert "2 other requirements changed in the same way" in finding.suggestion


def test_the_diff_runs_from_the_wording_that_the_task_was_written_for(ferry):
    reword(ferry, "24", "12", SPEC)
    reword(ferry, "12", "6", SPEC)
    diffs = {item.id: note.text for item, notes in ferry.bundle().notes.items() for note in notes if note.is_diff}
    wanted = "- A held seat MUST be released after 24 hours.\n+ A held seat MUST be released after 6 hours."
    assert diffs == {"FR-001": wanted, "T001": wanted}


def test_it_is_found_through_a_merge(ferry):
    git(ferry, "switch", "-c", "side")
    reword(ferry, "Release seats", "Free seats", LIST)
    reword(ferry, "24", "6", SPEC)
    git(ferry, "switch", "main")
    ferry.put("README.md", "# Ferry\n")
    ferry.commit()
    git(ferry, "merge", "--no-ff", "-m", "Merge", "side")
    assert len(messages(ferry)) == 1


@pytest.mark.parametrize("merges_main", [False, True])
def test_since_leaves_out_what_main_changed(ferry, merges_main):
    git(ferry, "switch", "-c", "side")
    reword(ferry, "print a", "email a", SPEC)
    git(ferry, "switch", "main")
    ferry.put(SPEC, "# Ferry\n\n" + ferry.read(SPEC).replace("24", "6"))
    ferry.commit()
    git(ferry, "switch", "side")
    if merges_main:
        git(ferry, "merge", "-s", "ours", "--no-commit", "main")
        reword(ferry, "24", "6", SPEC)
    found = [each["message"] for each in ferry.json("check", "--since", "main")["findings"] if each["rule"] == RULE]
    assert [each[:29] for each in found] == ["FR-002 has changed since main"]


def test_a_version_that_cannot_be_read_is_passed_over(ferry):
    text = ferry.read(SPEC)
    ferry.put(SPEC, b"\xff\xfe\xff")
    ferry.commit()
    ferry.put(SPEC, text.replace("24", "6"))
    ferry.commit()
    assert len(messages(ferry)) == 1


def test_a_shallow_clone_says_what_it_could_not_see(ferry, tmp_path_factory):
    reword(ferry, "24", "6", SPEC)
    clone = type(ferry)(tmp_path_factory.mktemp("clone"))
    git(clone, "clone", "--depth", "1", ferry.root.as_uri(), ".")
    assert not messages(clone)
    assert "shallow" in clone.not_checked()[RULE]
    git(clone, "fetch", "--unshallow")
    assert len(messages(clone)) == 1
    assert RULE not in clone.not_checked()


def test_a_long_history_says_where_it_stopped(ferry, monkeypatch):
    monkeypatch.setattr(chronicle, "MOST_CHANGES", 1)
    reword(ferry, "24", "6", SPEC)
    reword(ferry, "print a", "email a", SPEC)
    assert [each[:6] for each in messages(ferry)] == ["FR-002"]
    assert "only the last 1 changes" in ferry.not_checked()[RULE]


def test_a_keystroke_reads_no_history(ferry, monkeypatch):
    reword(ferry, "24", "6", SPEC)
    workspace = ferry.workspace()
    monkeypatch.setattr(repository, "_execute", lambda *_: pytest.fail("git ran"))
    monkeypatch.setattr(chronicle, "_editions", lambda *_: pytest.fail("the past was read"))
    for name, old, new in ((LIST, "timetable", "timetables"), (SPEC, "6 hours", "7 hours")):
        workspace.set_buffer(Source(ferry.path(name), ferry.read(name).replace(old, new)))
        workspace.settle()
        assert RULE in [each.rule for each in workspace.findings_in(ferry.path(LIST))]


def test_a_baseline_hides_one_change_and_not_the_next(ferry):
    reword(ferry, "24", "6", SPEC)
    ferry.run("check", "--write-baseline")
    assert not messages(ferry)
    reword(ferry, "6 hours", "7 hours", SPEC)
    assert len(messages(ferry)) == 1


def test_fix_keeps_the_comments_that_only_since_needs(ferry):
    edit(ferry, LIST, "(FR-001)", "(FR-001) <!-- specloom: ignore stale-link -->")
    edit(ferry, SPEC, "timetable.", "timetable. <!-- specloom: ignore wrong-count -->")
    ferry.commit()
    before = ferry.read(LIST), ferry.read(SPEC)
    ferry.run("check", "--fix")
    assert (ferry.read(LIST), ferry.read(SPEC)) == before
    assert [each.span.path for each in ferry.findings("unused-suppression")] == [ferry.path(SPEC)]


@pytest.mark.parametrize(
    ("edited", "is_stale"), [("[P] Release seats after 24", True), ("Release seats after 6 and no longer 24", False)]
)
def test_a_small_edit_that_leaves_the_old_value_does_not_clear_it(ferry, edited, is_stale):
    reword(ferry, "24", "6", SPEC)
    reword(ferry, "Release seats after 24", edited, LIST)
    assert bool(messages(ferry)) == is_stale


def test_a_reversal_outlasts_unrelated_code_and_a_tick(project):
    feature(project, "A ticket MUST be checked before boarding.", "- [ ] T001 Write the gate (FR-001)")
    project.put("src/other.py", "X = 1\n")
    reword(project, "before", "after", SPEC)
    reword(project, "[ ]", "[x]", LIST)
    assert len(messages(project)) == 1


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("5 tickets", "five tickets", False),
        ("email", "e-mail", False),
        ("at most", "no more than", False),
        ("at most", "at least", True),
        ("tickets.", "tickets. This does not apply to groups.", True),
    ],
)
def test_spellings_bounds_and_exceptions(project, old, new, is_stale):
    feature(project, "An email MUST hold at most 5 tickets.", "- [x] T001 Write the mailer (FR-001)")
    reword(project, old, new, SPEC)
    assert bool(messages(project)) == is_stale


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_the_trace_shows_a_changed_scenario_as_it_is(project, output_format):
    name = "openspec/specs/fees/spec.md"
    project.put(name, "# Fees\n\n## Requirements\n\n### Requirement: Fee\nIt SHALL charge.\n\n#### Scenario: Late\n")
    project.put(name, project.read(name) + "- **WHEN** it is late\n- **THEN** it costs 20 cents\n")
    project.commit()
    edit(project, name, "20", "50")
    shown = project.run("trace", "--since", "HEAD", "--format", output_format).stdout
    assert "50 cents" in shown
    assert "WHEN" not in shown
