"""A run that uses the cache gives what a fresh one does, and checks only what has changed."""

import os
import pickle
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specloom import service
from specloom.git import repository
from specloom.judge.folder import Own, write_own
from specloom.model import Options
from specloom.text import paths
from specloom.text.cache import cache_home
from specloom.workspace import analysis, result_cache, store, witness
from specloom.workspace.result_cache import ResultCache
from specloom.workspace.targets import select
from tests.support.fixtures import Project
from tests.workspace.test_properties import EXAMPLES, SEEDED, changes, example, spoilt

TWO_FEATURES = """
=== docs/specs/kiln/prd.md
- **FR-001**: The kiln MUST log its heat. See [the notes](../../notes.md).
=== docs/specs/kiln/tasks.md
- [x] T001 Log the heat in `src/kiln.py` (FR-001)
- [ ] T002 Cool down (FR-007)
=== docs/specs/glaze/prd.md
- **FR-001**: The glaze MUST be TBD.
=== src/kiln.py
HEAT = 900
"""


@pytest.fixture(autouse=True)
def as_in_a_new_process(monkeypatch):
    counts = Counter()
    monkeypatch.setattr(repository, "unrepeatable", counts)
    monkeypatch.setattr(witness, "unrepeatable", counts)


def run(project, *targets, cached=True):
    """The results, and the names of the bundles that were really checked."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.root)
        selection = select(targets, project.options)
        results = list(service.check(selection, cached=cached))
    return results, sorted(paths.name(each.path) for each in selection.workspace.checks_run)


def rechecked(project):
    results, names = run(project)
    assert results == run(project, cached=False)[0]
    return names


def kept_files():
    return sorted(Path(cache_home(), "results").glob("*"))


def git(project, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=project.root, capture_output=True, check=False)


@pytest.fixture
def warm(project):
    project.write(TWO_FEATURES).commit()
    assert rechecked(project) == ["glaze", "kiln"]
    return project


def test_a_second_run_checks_nothing(warm):
    assert rechecked(warm) == []


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("docs/specs/glaze/prd.md", "- **FR-001**: The glaze MUST be red.\n", ["glaze"]),
        ("docs/specs/glaze/tasks.md", "- [ ] T001 Mix (FR-001)\n", ["glaze"]),
        ("docs/notes.md", "# Notes\n", ["kiln"]),
        ("src/kiln.py", "", ["kiln"]),
        ("specloom.toml", '[rules]\nplaceholder = "off"\n', ["glaze", "kiln"]),
        (".specloom-baseline.json", "{", ["glaze", "kiln"]),
    ],
)
def test_a_change_checks_the_bundles_that_asked_about_it(warm, name, text, expected):
    warm.put(name, text)
    assert rechecked(warm) == expected
    assert rechecked(warm) == []


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(warm):
    file = warm.root / "docs/specs/glaze/prd.md"
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"TBD", b"red"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rechecked(warm) == ["glaze"]


def test_staging_keeps_the_results_and_commits_do_not(warm):
    warm.put("README.md", "Hello\n")
    rechecked(warm)
    git(warm, "add", "-A")
    assert rechecked(warm) == []
    before = run(warm)[0]
    warm.leave_behind()
    assert rechecked(warm) == ["glaze", "kiln"]
    assert run(warm)[0] != before


def test_earlier_text_that_a_partial_clone_has_fetched_since_is_read(project, tmp_path):
    project.put("docs/specs/ferry/tasks.md", "- [x] T001 Release seats after 24 hours (FR-001)\n")
    for hours in (24, 6):
        project.put("docs/specs/ferry/prd.md", f"- **FR-001**: A held seat MUST be released after {hours} hours.\n")
        project.commit()
    git(project, "config", "uploadpack.allowFilter", "true")
    git(project, "clone", "--filter=blob:none", project.root.as_uri(), tmp_path / "partial")
    partial = Project(tmp_path / "partial")
    assert "stale-link" in [each["rule"] for each in partial.json("check")["not_checked"]]
    git(partial, "log", "-p")
    assert "stale-link" in [each["rule"] for each in partial.json("check")["findings"]]


def test_a_review_that_was_kept_since_is_seen(warm):
    write_own(warm.path("docs/specs/kiln"), Own("{}", "", ""))
    assert rechecked(warm) == ["kiln"]


def test_other_options_have_results_of_their_own(warm):
    usual, warm.options = warm.options, Options(use_baseline=False)
    assert rechecked(warm) == ["glaze", "kiln"]
    warm.options = usual
    assert rechecked(warm) == []


def test_another_build_of_the_program_checks_afresh(warm, monkeypatch):
    monkeypatch.setattr(result_cache.specloom, "__version__", "99")
    assert rechecked(warm) == ["glaze", "kiln"]


def test_a_file_that_changes_between_two_readings_is_not_trusted(warm, monkeypatch):
    monkeypatch.setattr(store, "_RECENT_SOURCES", 1)
    files, path = store.FileStore(), warm.path("src/kiln.py")
    first = files.fingerprint(path)
    files.source(warm.path("docs/specs/kiln/prd.md"))
    warm.put("src/kiln.py", "HEAT = 901\n")
    files.source(path)
    assert files.fingerprint(path) not in (first, store.FileStore().fingerprint(path))


def test_a_check_that_crashed_is_not_kept(project, monkeypatch):
    project.write(TWO_FEATURES)
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "add_cited_links", lambda bundle: 1 / 0)
        run(project)
    assert rechecked(project) == ["glaze", "kiln"]


def test_a_check_for_which_git_failed_is_not_kept(project, monkeypatch):
    def fail(*arguments):
        raise repository.GitError("git did not finish")

    project.write(TWO_FEATURES).commit()
    with monkeypatch.context() as patch:
        patch.setattr(repository, "_execute", fail)
        run(project)
    assert kept_files() == []


def test_two_architecture_documents_both_follow_the_code_that_they_share(project):
    rule = "# Kiln\n\n## Rules\n\n- `app/ui` must not import `app/db`.\n"
    for name in ("one", "two"):
        project.put(f"docs/arch/{name}.arch.md", rule)
    project.write("=== app/ui/page.py\nimport os\n=== app/db/rows.py\nROWS = []")
    assert rechecked(project) == ["one.arch.md", "two.arch.md"]
    assert rechecked(project) == []
    project.put("app/ui/page.py", "import app.db.rows\n")
    assert rechecked(project) == ["one.arch.md", "two.arch.md"]
    assert all("forbidden-import" in {each.rule for each in result.findings} for result in run(project)[0])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"FR-007", b"FR-008"),
        lambda data: b"not a cache",
    ],
)
def test_a_damaged_cache_is_ignored_and_replaced(warm, spoil):
    (file,) = kept_files()
    file.write_bytes(spoil(file.read_bytes()))
    assert rechecked(warm) == ["glaze", "kiln"]
    assert rechecked(warm) == []


def test_a_cache_cannot_run_code(warm):
    class Remover:
        def __reduce__(self):
            return os.remove, (warm.path("src/kiln.py"),)

    cache = ResultCache(warm.workspace())
    cache.save(Remover())
    assert cache.load() == {}
    assert (warm.root / "src/kiln.py").exists()
    assert any(pickle.dumps(Remover()) in each.read_bytes() for each in kept_files())


def test_a_cache_folder_inside_the_repository_is_not_used(project, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", project.path(".cache"))
    rechecked(project.write(TWO_FEATURES))
    assert not (project.root / ".cache").exists()


def test_a_cache_folder_that_cannot_be_made_does_no_harm(project, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert rechecked(project.write(TWO_FEATURES)) == ["glaze", "kiln"]


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_BYTES"])
def test_the_files_that_were_used_longest_ago_go(warm, monkeypatch, limit):
    (oldest,) = kept_files()
    monkeypatch.setattr(result_cache, limit, 2 if limit == "MOST_FILES" else int(oldest.stat().st_size * 2.5))
    for number in range(3):
        for file in kept_files():
            os.utime(file, (0, file.stat().st_mtime - 10))
        warm.options = replace(warm.options, llm_model=str(number))
        run(warm)
    assert len(kept_files()) == 2
    assert not oldest.exists()
    assert rechecked(warm) == []


def test_the_command_keeps_results_unless_told_not_to(project):
    fresh = project.write(TWO_FEATURES).json("check", "--no-cache")
    assert kept_files() == []
    assert project.json("check") == fresh
    (file,) = kept_files()
    written = file.stat().st_ino
    assert project.json("check") == fresh
    assert file.stat().st_ino == written


def test_workers_keep_what_one_process_would(project):
    for number in range(30):
        project.put(f"docs/specs/f{number}/prd.md", f"- FR-001: TBD, see FR-{number:03}\n")
    project.json("check")
    project.put("docs/specs/f7/prd.md", "- FR-001: It MUST be red\n")
    assert rechecked(project) == ["f7"]


def test_after_a_fix_the_report_is_of_the_fixed_files(project):
    project.put("docs/specs/kiln/prd.md", "- **FR-001**: Log.\n\n<!-- specloom: ignore placeholder -->\nDone.\n")
    before = project.json("check")
    assert project.json("check", "--fix") == project.json("check", "--no-cache") != before
    assert project.json("check") == project.json("check", "--no-cache")


GIT_STEPS = [("commit", None, None), ("git", ("add", "-A"), None), ("git", ("reset", "--soft", "HEAD~1"), None)]
GIT_STEPS += [("git", ("checkout", "-b", "work"), None), ("git", ("stash", "-u"), None), ("age", None, None)]


def make_change(project, action, name, argument):
    if action in ("write", "type"):
        project.put(name, argument)
    elif action == "git":
        git(project, *name)
    elif action in ("commit", "age"):
        project.commit() if action == "commit" else project.leave_behind()
    elif action in ("delete", "close"):
        shutil.rmtree(path) if (path := project.root / name).is_dir() else path.unlink(missing_ok=True)
    elif (project.root / name).exists() and not (project.root / argument).exists():
        (project.root / argument).parent.mkdir(parents=True, exist_ok=True)
        (project.root / name).rename(project.root / argument)


def assert_cached_equals_fresh(files, sequence):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", f"{folder}/cache")
        project = Project(Path(folder, "project").resolve())
        for name, text in {"README.md": "", **files}.items():
            project.put(name, text)
        project.commit()
        rechecked(project)
        for change in sequence:
            make_change(project, *change)
            project.root.mkdir(exist_ok=True)
            rechecked(project)
        assert rechecked(project) == []


@settings(SEEDED, max_examples=40)
@given(st.lists(st.one_of(changes, changes, st.sampled_from(GIT_STEPS)), min_size=6, max_size=16))
def test_after_any_changes_a_cached_run_equals_a_fresh_one(sequence):
    assert_cached_equals_fresh({}, sequence)


@pytest.mark.parametrize("name", EXAMPLES)
@settings(SEEDED, max_examples=5)
@given(st.data())
def test_in_every_format_a_cached_run_equals_a_fresh_one(name, data):
    files, sequence = example(name), []
    for file in data.draw(st.lists(st.sampled_from(list(files)), min_size=3, max_size=6)):
        edits = [("write", file, data.draw(spoilt(files[file])))] * 3
        sequence.append(data.draw(st.sampled_from([*edits, ("delete", file, None), ("commit", None, None)])))
    assert_cached_equals_fresh(files, sequence)
