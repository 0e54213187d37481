"""Valid pieces of OpenSpec files, for tests to vary."""

MAIN = "openspec/specs/kiln/spec.md"
CHANGE = "openspec/changes/fire"
DELTA = f"{CHANGE}/specs/kiln/spec.md"
TASKS = f"{CHANGE}/tasks.md"
ADVICE_ON = {"specloom.toml": "[rules]\nincomplete-proposal = true\nlong-requirement = true\n"}
PURPOSE = "## Purpose\nKeeps the firing of pots safe, repeatable and on record for every potter.\n"
PROPOSAL = "## Why\nPots crack when the kiln cools too fast, and nobody can tell why.\n## What Changes\n- Log heat\n"


def req(name, body="The kiln SHALL log heat.", scenarios=("Hot",)):
    steps = "".join(f"#### Scenario: {each}\n- **WHEN** fired\n- **THEN** heat is logged\n" for each in scenarios)
    return f"### Requirement: {name}\n{body}\n{steps}"


def main(*blocks):
    return f"# Kiln\n{PURPOSE}## Requirements\n" + "".join(blocks)


def section(operation, *blocks):
    return f"## {operation} Requirements\n" + "".join(blocks)


def rename(old, new):
    return f"- FROM: `### Requirement: {old}`\n- TO: `### Requirement: {new}`\n"


def put_all(project, files):
    for name, text in files.items():
        if text is not None:
            project.put(name, text)
    return project


def marked(project, finding):
    """The text that a finding underlines."""
    return project.workspace().view(finding.span.path).source(finding.span.path).slice(finding.span)
