"""A small project with one old fault, on a branch that has just left `main`."""

import subprocess

PRD, TASKS = "docs/specs/kiln/prd.md", "docs/specs/kiln/tasks.md"
KILN = """
    === docs/specs/kiln/prd.md
    # Kiln

    - FR-001: The kiln logs its heat every 24 hours.
    - FR-002: The door locks while the kiln is hot. Who may open it is TBD.

    See [the wiring](../../wiring.md).
    === docs/specs/kiln/tasks.md
    - [x] Task #1 Log the heat (FR-001)
    - [ ] Task #2 Lock the door (FR-002)
    - [ ] Task #3 Test the lock on the door (FR-002)
    === docs/wiring.md
    Two wires.
"""


def git(project, *arguments):
    line = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *map(str, arguments)]
    return subprocess.run(line, cwd=project.root, check=True, capture_output=True, text=True).stdout.strip()


def branch(project, fixture=KILN):
    project.write(fixture).commit()
    git(project, "switch", "-qc", "work")
    return project


def edit(project, name, old, new):
    assert old in project.read(name)
    project.put(name, project.read(name).replace(old, new))


def on_main(project, name, old, new):
    git(project, "switch", "-q", "main")
    edit(project, name, old, new)
    project.commit()
    git(project, "switch", "-q", "work")
