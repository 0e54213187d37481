import json

import pytest
from click.testing import CliRunner

from specloom.cli.main import specloom
from tests.judge.samples import KEY, LOGIN, by_model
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

    def run(*arguments, given=None):
        done = CliRunner().invoke(specloom, arguments, given, catch_exceptions=False)
        done.json = json.loads(done.stdout) if "json" in arguments and done.stdout else None
        return done

    return run


class Carrier:
    """Someone who takes requests to a model of their own, and brings back its replies."""

    def __init__(self, project, cli):
        self.project, self.cli = project, cli

    def requests(self, *arguments):
        return self.cli("judge", *arguments, "--request", "--format", "json").json["requests"]

    def reply(self, request, *findings, flags=(), **more):
        reply = {"request": request["id"], "model": "sage", "findings": findings, **more}
        return self.cli("judge", "--answer", "-", "--format", "json", *flags, given=json.dumps(reply))

    def answer(self, *findings, **more):
        (request,) = self.requests()
        done = self.reply(request, *findings, **more)
        assert done.exit_code == 0, done.stderr
        return done.json

    def check(self):
        return self.cli("check", "--format", "json").json

    def rules(self):
        return sorted(each["rule"] for each in by_model(self.check()))

    def changed(self):
        (bundle,) = self.check()["bundles"]
        return bundle["review"]["changed_passages"]

    def edit(self, name, old, new):
        assert old in self.project.read(name)
        self.project.put(name, self.project.read(name).replace(old, new))


@pytest.fixture
def carrier(project, cli):
    return Carrier(project.write(LOGIN), cli)
