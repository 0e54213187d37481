import os
from contextlib import suppress
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.fixtures import Project  # noqa: E402

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty scratch repository, with none of the user's own settings or caches."""
    for name in [name for name in os.environ if name.startswith("SPECLOOM_LLM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project")


@pytest.fixture(autouse=os.name == "nt")
def skip_without_links(tmp_path, monkeypatch):
    """Skips a test when it makes a symbolic link and gets none. Windows needs a privilege, and Wine only pretends."""

    def symlink_to(link, target):
        with suppress(OSError):
            os.symlink(target, link, (link.parent / target).is_dir())
        if link.is_relative_to(tmp_path) and not link.is_symlink():  # pytest makes links of its own beside it.
            pytest.skip("symbolic links cannot be made here")

    monkeypatch.setattr(Path, "symlink_to", symlink_to)


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("SPECLOOM_CORPUS") or REPOSITORY.parent / "shared" / "corpus")
    if not folder.is_dir():
        pytest.skip("the corpus is not at ../shared/corpus, and SPECLOOM_CORPUS is not set")
    return folder.resolve()
