"""editors/helix/languages.toml in real Helix."""

import shutil
from pathlib import Path

import pytest

from tests.editors import terminal
from tests.editors.project import SOURCE, TASKS
from tests.editors.support import REPOSITORY, require, wait_for


@pytest.fixture
def helix(project, env):
    config = Path(env["HOME"], ".config/helix")
    config.mkdir(parents=True)
    shutil.copy(REPOSITORY / "editors/helix/languages.toml", config)
    with terminal.start([require("hx"), TASKS], project, env) as screen:
        screen.wait_text("● 1")
        yield screen


def test_a_mistyped_id_is_underlined_and_a_quick_fix_mends_it(helix):
    helix.keys("/FR-102", "Enter")
    helix.wait_text("unknown-reference")
    helix.keys("Space", "a")
    helix.wait_text("Change to FR-012")
    helix.keys("Enter")
    helix.wait_text("Decision-1 (FR-012)")
    wait_for(lambda: "●" not in helix.screen(), helix.screen)


def test_hover_shows_the_requirement(helix):
    helix.keys("/FR-011", "Enter", "Space", "k")
    helix.wait_text("borrow a book for three weeks")


def test_a_forbidden_import_is_underlined_before_it_is_saved(helix):
    helix.keys(f":open {SOURCE}", "Enter", "O", "from library.web import routes", "Escape")
    helix.wait_text("from library.web import routes")
    helix.keys("/web", "Enter")
    helix.wait_text("forbidden-import")
