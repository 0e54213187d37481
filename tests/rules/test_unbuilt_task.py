import pytest

from specloom.model import Basis, Severity
from specloom.text import Source
from specloom.workspace.errands import topic_of
from tests.history.specs import git

RULE = "unbuilt-task"
TASKS = "specs/001-kiln/tasks.md"
VENT = "src/vent.py"
BUILT = '''class FlapDriver:
    """Turns the flap above the chamber."""

    def angle_for(self, degrees):
        return min(90, degrees / 10 + self.offset)


def open_flap(driver):
    return driver.angle_for(degrees=900)
'''


@pytest.fixture(autouse=True)
def _has_code(project):
    project.put("src/log.py", "def open_log(): ...\n")


def messages(project):
    return [part.message for each in project.findings(RULE) for part in each.unfolded()]


def built(project, task=f"Implement `FlapDriver` and `open_flap()` in `{VENT}`"):
    project.put(TASKS, f"- [x] T001 {task}\n")
    project.put(VENT, BUILT)
    project.commit()
    assert not messages(project)


def test_the_advice_does_not_call_unbuilt_work_finished(project):
    built(project)
    assert "Advice: the work is finished" in project.run("check").stdout
    project.put(VENT, "\n")
    assert "Advice: look at the MEDIUM findings" in project.run("check").stdout


def test_an_empty_file_and_symbols_that_are_nowhere(project):
    project.put("src/mail.py", "\n")
    empty, unwritten = project.check(
        RULE,
        f"""
        === {TASKS}
        - [x] T001 Open the log in `src/log.py`
        - [x] T002 Create `MailSender` in `src/mail.py`
        %%                                 ^^^^^^^^^^^ T002 is done, but src/mail.py is empty
        - [x] T003 Create `DoorBuzzer` in `src/door.py`
        - [x] T004 Implement the `FlapDriver` class with `open_flap()`
        %%                        ^^^^^^^^^^ T004 is done, but FlapDriver is nowhere in the code
        - [x] T005 Write tests for the buzzer
        - [ ] T006 Create `ShelfPlanner`
        """,
    )
    assert (empty.basis, unwritten.basis) == (Basis.EXACT, Basis.APPROXIMATE)
    assert [each.message for each in unwritten.related] == ["T004 is done, but open_flap is nowhere in the code"]
    assert not empty.related
    assert len(project.findings("missing-path")) == 1


@pytest.mark.parametrize(
    ("task", "name", "text", "counts"),
    [
        ("Create", "src/mail.py", "# TODO\n", True),
        ("Create", "src/mail.ts", "/* To be\n written */\n// soon\n", True),
        ("Create", "src/mail.c", "#include <mail.h>\n", False),
        ("Create", "docs/mail.md", "# Mail\n", False),
        ("Create", "src/mail/__init__.py", "", False),
        ("Create", "src/mail/.gitkeep", "", False),
        ("Create", "src/mail/py.typed", "", False),
        ("Create", "src/vite-env.d.ts", '/// <reference types="vite/client" />\n', False),
        ("Create", "conf/requirements.txt", "", False),
        ("Create an empty", "src/mail.py", "", False),
        ("Create the project structure with", "src/mail.py", "", False),
        ("Remove everything from", "src/mail.py", "", False),
        ("Check the flap, see", "src/mail.py", "", False),
    ],
)
def test_which_files_are_empty(project, task, name, text, counts):
    project.put(name, text)
    project.put(TASKS, f"- [x] T001 {task} `{name}`\n")
    assert bool(messages(project)) == counts


@pytest.mark.parametrize(
    ("task", "counts"),
    [
        ("Create FlapDriver", True),
        ("Add `openFlap()` to the driver", True),
        ("Implement Driver.openFlap(angle)", True),
        ("Add the useFlapAngle hook", True),
        ("实现 `FlapDriver` 类", True),
        ("FlapDriverクラスを実装", True),
        ("`FlapDriver` erstellen", True),
        ("Implement WebSocket support", False),
        ("Add flap_angle to the table", False),
        ("Turn the flap using `ServoKit`", False),
        ("Turn the flap with `servoKit.turnTo()`", False),
        ("Remove `FlapDriver`", False),
        ("Rename `FlapDriver` to `VentDriver`", False),
        ("Do not create FlapDriver", False),
        ("Create `FlapDriver` if needed", False),
        ("Create `FlapDriver` (skipped: the flap is gone)", False),
        ("Verify that we create FlapDriver", False),
        ("Create FlapDriver\n- [x] T002 Delete `FlapDriver`", False),
        ("Turn the flap\n  ```\n  create FlapDriver\n  ```", False),
        ("Turn the flap <!-- create FlapDriver, later -->", False),
    ],
)
def test_only_a_symbol_that_the_task_plainly_writes_counts(project, task, counts):
    project.put(TASKS, f"- [x] T001 {task}\n")
    assert bool(messages(project)) == counts


@pytest.mark.parametrize(
    ("name", "text", "excuses"),
    [
        ("src/a.py", "from servokit import FlapDriver\n", True),
        ("src/a.py", "def flap_driver(): ...\n", True),
        ("src/a.py", "class DriverOfTheFlap: ...\n", True),
        ("src/flap-driver.vue", "<template><p/></template>\n", True),
        ("db/schema.unheard", "thing FlapDriver\n", True),
        ("src/a.py", "flap = driver = 1\n", False),
        ("src/flap_driver.py", "# TODO FlapDriver\n", False),
        ("docs/notes.md", "FlapDriver\n", False),
    ],
)
def test_a_name_like_it_excuses_a_symbol(project, name, text, excuses):
    project.put(TASKS, "- [x] T001 Create FlapDriver\n")
    project.put(name, text)
    assert bool(messages(project)) != excuses


def test_a_type_may_go_by_another_name_in_its_own_file(project):
    project.put(VENT, "class FlapState: ...\n")
    project.put(TASKS, f"- [x] T001 Create FlapSummary in {VENT}\n- [x] T002 Add `close_flap()` in {VENT}\n")
    assert messages(project) == ["T002 is done, but close_flap is nowhere in the code"]


def test_a_repository_with_no_code_is_not_checked(project):
    (project.root / "src/log.py").unlink()
    project.put(TASKS, "- [x] T001 Create FlapDriver\n")
    assert not messages(project)
    assert "not all in this workspace" in project.not_checked()[RULE]


def test_a_project_of_empty_files_is_not_checked(project):
    for name in ("log", "door", "mail", "vent", "fan", "shelf"):
        project.put(f"src/{name}.py", "")
    project.put(TASKS, f"- [x] T001 Create {VENT}\n- [x] T002 Create FlapDriver\n")
    assert not messages(project)
    assert "not all in this workspace" in project.not_checked()[RULE]


def test_specs_kept_apart_from_their_code_are_not_flooded(project):
    project.put(TASKS, "".join(f"- [x] T00{n} Create Flap{n}Driver\n" for n in range(1, 9)))
    assert not messages(project)
    assert "not all in this workspace" in project.not_checked()[RULE]


def test_a_shallow_clone_cannot_say_that_a_symbol_was_never_written(project):
    project.put(TASKS, "- [x] T001 Create FlapDriver\n")
    project.commit()
    project.put(".git/shallow", project.read(".git/refs/heads/main"))
    assert not messages(project)
    assert "shallow" in project.not_checked()[RULE]


def test_an_old_tick_does_not_wake_with_its_feature(project, monkeypatch):
    monkeypatch.setattr("specloom.workspace.unbuilt_work._RECENT_COMMITS", 3)
    project.put(TASKS, "- [x] T001 Create FlapDriver\n- [ ] T002 Create ShelfPlanner\n")
    project.leave_behind()
    assert not messages(project)
    project.put(TASKS, "- [x] T001 Create FlapDriver\n- [x] T002 Create ShelfPlanner\n")
    assert messages(project) == ["T002 is done, but ShelfPlanner is nowhere in the code"]


def test_deleting_an_old_features_file_and_tests_is_one_finding(project):
    project.put("tests/test_vent.py", "def test_flap_opens_when_hot(): ...\n")
    built(project, f"Create `FlapDriver` in `{VENT}`\n- [x] T002 Test it in `tests/test_vent.py`")
    project.put("web/vent.py", "ROUTE = '/vent'\n")  # A namesake that was there all along.
    project.leave_behind()
    for name in (VENT, "tests/test_vent.py"):
        (project.root / name).unlink()
    (finding,) = project.findings(RULE)
    assert (finding.message, finding.severity) == (f"T001 is done, but {VENT} has been deleted", Severity.MEDIUM)
    assert len(finding.related) == 1
    assert not project.findings("missing-path")


def test_a_deleted_file_is_known_by_its_symbol(project):
    project.put(TASKS, "- [x] T001 Implement the FlapDriver class\n")
    project.put("src/flap_driver.py", BUILT)
    project.put("src/main.py", "from flap_driver import FlapDriver\n")
    project.leave_behind()
    (project.root / "src/flap_driver.py").unlink()
    assert messages(project) == ["T001 is done, but FlapDriver is no longer defined in src/flap_driver.py or elsewhere"]


def test_an_emptied_file_and_a_removed_symbol(project):
    built(project)
    project.put(VENT, "")
    assert messages(project) == [f"T001 is done, but {VENT} has been emptied"]
    project.put(VENT, BUILT.partition("def open_flap")[0])
    assert messages(project) == [f"T001 is done, but open_flap is no longer defined in {VENT} or elsewhere"]


def test_a_committed_loss_lasts_until_its_branch_is_merged(project):
    built(project)
    project.leave_behind()
    git(project, "checkout", "-q", "-b", "work")
    (project.root / VENT).unlink()
    for _ in range(3):
        project.commit()
    assert messages(project) == [f"T001 is done, but {VENT} has been deleted"]
    git(project, "branch", "-f", "main")
    assert not messages(project)


@pytest.mark.parametrize("is_left_behind", [False, True])
def test_a_loss_in_the_last_commit_counts_for_a_feature_at_hand(project, is_left_behind, monkeypatch):
    built(project)
    if is_left_behind:
        project.leave_behind()
        monkeypatch.setenv("GIT_COMMITTER_DATE", "2041-01-02T00:00:00Z")
    (project.root / VENT).unlink()
    project.commit()
    assert bool(messages(project)) != is_left_behind


def test_a_merged_rework_is_history(project):
    built(project)
    (project.root / VENT).unlink()
    project.put("src/fan.py", "def blow(): ...\n")
    assert messages(project)
    project.commit()
    assert not messages(project)


@pytest.mark.parametrize(("left", "counts"), [("", True), ("# The fan does this now.\n", False)])
def test_a_file_that_was_emptied_long_ago(project, left, counts):
    built(project)
    project.put(VENT, left)
    project.leave_behind()
    assert [each.severity for each in project.findings(RULE)] == [Severity.LOW] * counts


CLASS, _, FUNCTION = BUILT.partition("\n\n\n")


@pytest.mark.parametrize("commits", [0, 1, 3])
@pytest.mark.parametrize(
    "files",
    [
        {VENT: None, "lib/airflow.py": BUILT},
        {VENT: None, "lib/Vent.ts": "export const angle = 90;\n"},
        {VENT: None, "src/a.py": CLASS, "src/b.py": FUNCTION},
        {VENT: None, "src/log.py": BUILT},
        {VENT: "", "lib/airflow.py": BUILT},
        {VENT: CLASS, "src/log.py": FUNCTION},
        {VENT: BUILT.replace("open_flap", "let_air_out").replace("FlapDriver", "Louvre")},
        {VENT: CLASS + "\nfrom servokit import open_flap\n"},
        {VENT: None, "specs/002-fan/tasks.md": f"- [x] T001 Delete `{VENT}`\n"},
    ],
)
def test_work_that_moved_or_was_renamed_is_quiet(project, files, commits):
    built(project)
    for name, text in files.items():
        (project.root / name).unlink() if text is None else project.put(name, text)
    for _ in range(commits):
        project.commit()
    assert not messages(project)


def test_a_sparse_checkout_has_deleted_nothing(project):
    built(project)
    git(project, "sparse-checkout", "set", "specs")
    assert not (project.root / VENT).exists()
    assert not messages(project)


def live(workspace, project):
    workspace.settle()
    return [each.message for each in workspace.findings_in(project.path(TASKS)) if each.rule == RULE]


def test_the_finding_follows_unsaved_text_and_new_files(project):
    project.put(TASKS, "- [x] T001 Create FlapDriver\n")
    workspace, log = project.workspace(), project.path("src/log.py")
    assert live(workspace, project)
    workspace.set_buffer(Source(log, "class FlapDriver: ...\n"))
    assert not live(workspace, project)
    workspace.close_buffer(log)
    assert live(workspace, project)
    project.put("lib/air.py", BUILT)
    workspace.changed_on_disk([project.path("lib")])
    assert not live(workspace, project)


def test_typing_checks_and_searches_nothing_again(project):
    built(project)
    workspace, vent, tasks = project.workspace(), project.path(VENT), project.path(TASKS)
    workspace.set_buffer(Source(vent, BUILT))
    workspace.settle()
    checks, answers = workspace.checks_run.total(), dict(workspace.disk.store.errands.done)
    workspace.set_buffer(Source(vent, f"# A remark\n{BUILT}"))
    workspace.settle()
    assert workspace.checks_run.total() == checks
    workspace.set_buffer(Source(tasks, project.read(TASKS) + "- [ ] T002 Glaze the pots\n"))
    workspace.settle()
    assert all(workspace.disk.store.errands.done[slot] is answer for slot, answer in answers.items())
    workspace.set_buffer(Source(vent, ""))
    assert live(workspace, project) == [f"T001 is done, but {VENT} has been emptied"]


def test_a_change_that_the_server_has_not_heard_of_is_not_chased_for_ever(project):
    project.put(TASKS, "- [x] T001 Create FlapDriver\n")
    workspace = project.workspace()
    errands = workspace.disk.store.errands
    errands.are_put_off = True
    project.put("src/unheard.py", "x = 1\n")
    workspace.set_buffer(Source(project.path(TASKS), "- [x] T001 Create ShelfPlanner\n"))
    for _ in range(3):
        workspace.settle()
        for errand in list(errands.due.values()):
            errands.finish(errand, errand.work(workspace.snapshot().view(errand.slot[0]), None, lambda: None))
            workspace.invalidate(topic_of(errand.slot))
    assert live(workspace, project) == ["T001 is done, but ShelfPlanner is nowhere in the code"]
    assert not errands.due


def test_a_part_of_what_was_built_may_be_inline_but_a_method_may_not(project):
    project.put(VENT, BUILT)
    project.put(TASKS, "- [x] T001 Create `FlapDriver`\n  - Create `HingeSensor`\n  - Implement `close_damper()`\n")
    assert messages(project) == ["T001 is done, but close_damper is nowhere in the code"]
