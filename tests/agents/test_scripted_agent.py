"""An agent with no wits: it knows only what the hooks and the command line tell it."""

import os
import re

import pytest

from specloom.agents.vendors import VENDORS
from tests.agents.stand_in import LINE, Agent, rules_in
from tests.conftest import REPOSITORY

EXAMPLE = "docs/specs/table-booking"
USERS_ANSWER = "90 days"


def errors_in(text):
    lines = filter(None, map(LINE.fullmatch, text.splitlines()))
    return [each for each in lines if each["severity"] in ("HIGH", "CRITICAL") and "(approximate)" not in each[0]]


def mend(agent, error):
    """Returns what the hook says of the edit."""
    project = agent.project
    line = project.read(error["file"]).splitlines()[int(error["line"]) - 1]
    before, rest = line[: int(error["column"]) - 1], line[int(error["column"]) - 1 :]
    if meant := re.match(r"Change it to (\S+)\.", error["fix"]):
        return agent.edit(error["file"], line, before + re.sub(r"^[\w-]+", meant[1], rest))
    if error["fix"].startswith("Replace the marker with the answer"):
        return agent.edit(error["file"], line, before + USERS_ANSWER + rest.partition("]")[2])
    wanted = re.match(r"Add a task for ([\w-]+)", error["fix"])[1]
    card = project.run("show", wanted).stdout
    decision, work = re.search(r"Decision-\d+", card)[0], re.search(r"SHALL ([^.]+)", card)[1]
    tasks = project.read(file := f"{EXAMPLE}/tasks.md")
    number = len(re.findall("Task #", tasks)) + 1
    return agent.write(file, f"{tasks}- [ ] Task #{number} implements: {decision} ({wanted}) — {work.capitalize()}\n")


@pytest.mark.skipif(os.name == "nt", reason="the stand-in runs hooks in a POSIX shell")
@pytest.mark.parametrize("name", VENDORS)
def test_it_takes_the_faulty_example_to_no_errors(project, name):
    project.commit()
    agent = Agent(name, project)
    agent.prompt()
    for file in ("prd.md", "design.md", "tasks.md"):
        agent.write(f"{EXAMPLE}/{file}", (REPOSITORY / "examples" / EXAMPLE / file).read_text(encoding="utf-8"))
    assert project.run("check", "--fail-on", "HIGH").returncode == 1

    reason = agent.stop()
    assert sorted(rules_in(reason)) == ["uncovered-requirement", "unknown-reference"]
    for error in errors_in(reason):
        assert not errors_in(mend(agent, error))
    assert agent.stop() == ""

    agent.prompt()
    (question,) = errors_in(project.run("check", "--format", "concise").stdout)
    assert not errors_in(mend(agent, question))
    assert agent.stop() == ""
    assert project.run("check", "--fail-on", "HIGH").returncode == 0
    assert project.json("check")["bundles"][0]["coverage"] == 1
