"""The server on bare pipes: bad messages, bursts and the ways that it ends."""

import json
import subprocess
import sys
import time

import pytest

from specloom.lsp.transport import read_message
from tests.ide.specs import KILN, PRD, TASKS

SERVE = ["-m", "specloom", "serve"]
# The real server, with a hover that throws and prints.
FAULTY = """
from specloom.ide import hover
def fail(*_):
    print("noise")
    raise KeyError("oops")
hover.card_of = fail
from specloom.cli.main import main
main()
"""


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Wire:
    def __init__(self, arguments):
        self.process = subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.notifications = []

    def send(self, *messages):
        self.process.stdin.write(b"".join(map(framed, messages)))
        self.process.stdin.flush()

    def answer(self):
        while "method" in (message := json.loads(read_message(self.process.stdout))):
            self.notifications.append(message)
        return message

    def ask(self, method, params=None):
        self.send({"id": 1, "method": method, "params": params})
        return self.answer()

    def initialize(self, project, **more):
        self.ask("initialize", {"rootUri": project.root.as_uri(), "capabilities": {}, **more})
        self.send({"method": "initialized", "params": {}})
        return self

    def settle(self):
        return self.ask("workspace/executeCommand", {"command": "specloom.check"})


@pytest.fixture
def start():
    wires = []
    yield lambda arguments=SERVE: wires.append(Wire(arguments)) or wires[-1]
    for wire in wires:
        with wire.process:
            wire.process.kill()


def at(project, line, character):
    return {
        "textDocument": {"uri": (project.root / TASKS).as_uri()},
        "position": {"line": line, "character": character},
    }


def test_every_bad_request_gets_an_error_and_the_next_one_works(project, start):
    wire = start(["-c", FAULTY, "serve"])
    assert wire.ask("textDocument/hover", at(project, 0, 0))["error"]["code"] == -32002
    wire.initialize(project.write(KILN))
    column = project.read(TASKS).split("\n")[2].index("FR-001")
    assert "KeyError" in wire.ask("textDocument/hover", at(project, 2, column))["error"]["message"]
    assert wire.ask("textDocument/hover", at(project, -1, 0))["error"]["code"] == -32602
    assert wire.ask("no/suchMethod", {"a-b": 1})["error"]["code"] == -32601
    assert wire.ask("workspace/executeCommand", {"command": "specloom.nope"})["error"]["code"] == -32602
    for junk, code in [(b"{nope", -32700), (b"[1]", -32600)]:
        wire.send(junk)
        assert wire.answer()["error"]["code"] == code
    wire.send({"method": "textDocument/didChange", "params": {}}, {"method": "$/unknown"})
    assert wire.ask("textDocument/hover", at(project, 9999, 9999))["result"] is None
    assert len(wire.ask("textDocument/definition", at(project, 2, column))["result"]) == 1
    assert not [each for each in wire.notifications if each["method"] == "window/showMessage"]


def test_the_open_file_comes_first_and_a_burst_of_edits_is_checked_together(project, start):
    broken = KILN.replace("(FR-002)", "(FR-020)")
    for name in ("a", "b", "kiln"):
        project.write(broken.replace("specs/kiln", f"specs/{name}"))
    uri, text = (project.root / TASKS).as_uri(), "- [ ] Task #1 implements: FR-{}\n"
    wire = start()
    wire.send(
        {"id": 0, "method": "initialize", "params": {"rootUri": project.root.as_uri(), "capabilities": {}}},
        {"method": "initialized", "params": {}},
        {
            "method": "textDocument/didOpen",
            "params": {"textDocument": {"uri": uri, "languageId": "markdown", "version": 0, "text": ""}},
        },
        *(
            {
                "method": "textDocument/didChange",
                "params": {
                    "textDocument": {"uri": uri, "version": n},
                    "contentChanges": [{"text": text.format(100 + n)}],
                },
            }
            for n in range(1, 101)
        ),
    )
    wire.answer()
    wire.settle()
    published = [each["params"] for each in wire.notifications if each["method"] == "textDocument/publishDiagnostics"]
    ours = [each for each in published if each["uri"] == uri]
    assert published[0]["uri"] == uri
    assert len(ours) < 20
    assert "FR-200" in str(ours[-1])


def test_exit_after_shutdown_is_clean(project, start):
    wire = start().initialize(project)
    assert wire.ask("shutdown")["result"] is None
    assert wire.settle()["error"]["code"] == -32600
    wire.send({"method": "exit"})
    assert wire.process.wait(30) == 0


def test_nothing_is_published_after_shutdown(project, start):
    wire = start().initialize(project.write(KILN))
    wire.settle()
    wire.ask("shutdown")
    wire.notifications.clear()
    project.put(TASKS, "- [ ] Task #1 implements: FR-404\n")
    time.sleep(1.5)  # Time for the watcher to see it.
    wire.settle()
    assert wire.notifications == []


def test_a_value_from_a_later_protocol_is_tolerated(project, start):
    wire = start().initialize(project.write(KILN.replace("(FR-001)", "(FR-010)")))
    line = {"start": {"line": 2, "character": 0}, "end": {"line": 3, "character": 0}}

    def actions(**context):
        return wire.ask("textDocument/codeAction", {**at(project, 0, 0), "range": line, "context": context})["result"]

    theirs = {"range": line, "message": "Another server's", "tags": [3], "severity": 5}
    assert actions(diagnostics=[theirs], triggerKind=9) == actions(diagnostics=[]) != []


def has_lenses(wire, project):
    return bool(wire.ask("textDocument/codeLens", {"textDocument": {"uri": (project.root / PRD).as_uri()}})["result"])


def configuration(settings):
    return {"method": "workspace/didChangeConfiguration", "params": {"settings": settings}}


@pytest.mark.parametrize("settings", [{}, None, {"yaml": {"format": True}}])
def test_settings_that_say_nothing_of_ours_keep_those_of_the_start(project, start, settings):
    wire = start().initialize(project.write(KILN), initializationOptions={"codeLens": False})
    wire.send(configuration(settings))
    assert not has_lenses(wire, project)
    wire.send(configuration({"specloom": {}}))
    assert has_lenses(wire, project)


def test_an_editor_that_only_says_that_settings_changed_is_asked_for_them(project, start):
    wire = start().initialize(project.write(KILN), capabilities={"workspace": {"configuration": True}})
    for answer, expected in [({"codeLens": False}, False), (None, True)]:
        wire.send(configuration(None))
        wire.settle()
        question = [each for each in wire.notifications if each["method"] == "workspace/configuration"][-1]
        assert question["params"] == {"items": [{"section": "specloom"}]}
        wire.send({"id": question["id"], "result": [answer]})
        assert has_lenses(wire, project) == expected


def test_it_ends_when_stdin_closes(project, start):
    wire = start().initialize(project.write(KILN))
    wire.settle()
    wire.process.stdin.close()
    assert wire.process.wait(30) == 1


def test_it_ends_when_the_editor_dies_and_stdin_stays_open(project, start):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        wire = start().initialize(project, processId=editor.pid)
        assert "result" in wire.settle()
        editor.kill()
    assert wire.process.wait(30) == 1
