import json

import pytest
from click.testing import CliRunner

from specloom.cli.main import specloom
from tests.judge.samples import KEY
from tests.judge.server import ChatServer


@pytest.fixture
def server(project, monkeypatch):
    """A server that finds nothing, set up as the user's own."""
    chat = ChatServer()
    monkeypatch.setenv("SPECLOOM_LLM_URL", chat.url)
    monkeypatch.setenv("SPECLOOM_LLM_MODEL", "tiny")
    monkeypatch.setenv("SPECLOOM_LLM_API_KEY", KEY)
    monkeypatch.setattr("specloom.judge.client._FIRST_PAUSE", 0.01)
    yield chat
    chat.close()


@pytest.fixture
def cli(project, monkeypatch):
    """Runs a command in this process. With `--format json`, the result has `.json`."""
    monkeypatch.chdir(project.root)

    def run(*arguments):
        done = CliRunner().invoke(specloom, arguments, catch_exceptions=False)
        done.json = json.loads(done.stdout) if "json" in arguments and done.stdout else None
        return done

    return run
