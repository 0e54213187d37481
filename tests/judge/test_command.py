"""A program of the user's as the model."""

import json
import shlex
import sys
import time

import pytest

from tests.judge.samples import ON_DOCUMENTS, TIMEOUT, awaiting

REPLY = json.dumps({"model": "piped", "findings": [TIMEOUT]})


@pytest.fixture
def program(tmp_path_factory, monkeypatch):
    """Sets a script as the command, and returns the file that its `note` writes to."""
    folder = tmp_path_factory.mktemp("my model")

    def use(code):
        notes, script = folder / "notes", folder / "model.py"
        start = f"import os, sys, time\nprompt = sys.stdin.read()\nnote = open({str(notes)!r}, 'a', 1).write\n"
        script.write_text(start + code)
        monkeypatch.setenv("SPECLOOM_LLM_COMMAND", shlex.join([sys.executable, str(script)]))
        return notes

    return use


def test_it_gets_the_request_away_from_the_project_and_only_when_asked(project, carrier, cli, program):
    notes = program(f"note(prompt + str(os.listdir())); print({REPLY!r})")
    (request,) = carrier.requests()
    carrier.check()
    assert "python" in cli("judge", "--dry-run").stdout.splitlines()[-1]
    assert not notes.exists()
    assert "according to piped" in cli("judge").stdout
    assert notes.read_text() == request["prompt"] + "[]"


def test_a_bad_reply_is_corrected_once(carrier, cli, program):
    notes = program(f"note('.'); print({REPLY!r} if 'was refused' in prompt and 'it is empty' in prompt else '')")
    assert (cli("judge").exit_code, carrier.rules(), notes.read_text()) == (0, ["contradiction"], "..")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sys.exit('Please log in')", "exited with status 1 (Please log in)"),
        ("print('All good!')", "gave two bad replies"),
        ("while True: print('x' * 9999)", "The reply is larger than"),
    ],
)
def test_a_failing_program_gives_its_cause(carrier, cli, program, code, message):
    program(code)
    done = cli("judge")
    assert (done.exit_code, awaiting(carrier.check())) == (2, ON_DOCUMENTS)
    assert message in done.stderr


def test_a_program_that_takes_too_long_is_ended(carrier, cli, program):
    notes = program("while True: note('.'); time.sleep(0.01)")
    assert "timed out after 1.5 s" in cli("judge", "--timeout", "1.5").stderr
    written = notes.read_text()
    time.sleep(0.2)
    assert notes.read_text() == written


@pytest.mark.parametrize(
    ("command", "message"),
    [("no-such-model", "Could not find the program"), ("./model", "or a full path"), ("ask 'a", "Correct its quotes")],
)
def test_a_command_that_cannot_be_used(project, carrier, cli, monkeypatch, command, message):
    project.put("model", "#!/bin/sh\necho '{\"findings\": []}'\n")
    (project.root / "model").chmod(0o755)
    monkeypatch.setenv("SPECLOOM_LLM_COMMAND", command)
    done = cli("judge")
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_the_repository_cannot_give_the_command(project, carrier, cli, program, monkeypatch):
    notes = program("note('ran')")
    command = shlex.join([sys.executable, str(notes.with_name("model.py"))])
    monkeypatch.delenv("SPECLOOM_LLM_COMMAND")
    project.put(".env", f"SPECLOOM_LLM_COMMAND={command}\n")
    project.put("specloom.toml", f"[llm]\ncommand = {json.dumps(command)}\n")
    assert (cli("judge").exit_code, notes.exists()) == (2, False)
