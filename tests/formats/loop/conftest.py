import json

import pytest

from tests.formats.loop.plans import AGENTS


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home folder of our own, with the inventory in its documented place."""
    folder = tmp_path / "home"
    (folder / ".claude" / "plans").mkdir(parents=True)
    (folder / ".claude" / "tools-inventory.json").write_text(json.dumps({"version": 1, "agents": AGENTS}, indent=2))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder
