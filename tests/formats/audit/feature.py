"""A small feature whose group 1 is built as specified. Each test breaks one thing."""

import subprocess

SPEC = """
=== rota/spec.md
# Rota
- **FR-001:** A shift has a nurse.
- **FR-002:** A week can be exported.
- **FR-003:** A week can be printed.
- [ ] **AC-001:** An empty week exports a header.
"""
PLAN = """
## Micro-Spec Plan
| Spec | Group | Requirements |
|---|---|---|
""".lstrip()
BOUNDARIES = """
=== rota/design.md
# Design
## Components
| Component | Responsibility |
|---|---|
| `core` | Shifts |
| `web` | Pages |
## Dependency Direction
`core` must not import `web`.
"""
REPORT = "rota/audits/group-1-a1.md"


def micro_spec(name, *rows, group=1, status="implemented", claims="FR-001"):
    """Each row is `Action path`, or a `%%` line."""
    table = [row if row.startswith("%%") else "| {} | `{}` | Work |".format(*row.split(" ", 1)) for row in rows]
    head = f"---\nid: {name}\ngroup: {group}\nstatus: {status}\nrequirements: [{claims}]\n---\n# Work\n"
    columns = "## File Operations\n| Action | Path | Description |\n|---|---|---|\n"
    return f"=== rota/micro-specs/{name}.md\n{head}{columns}" + "".join(f"{row}\n" for row in table)


def built(project):
    return project.write(
        f"{SPEC}=== rota/design.md\n# Design\n=== src/core/shift.py\nNURSE = 1\n=== src/web/page.py\nPAGE = 1\n"
        + micro_spec("MS-01", "Create src/core/shift.py")
    )


def start_branch(project):
    project.commit()
    subprocess.run(["git", "checkout", "-q", "-b", "work"], cwd=project.root, check=True)


def replace_in(project, name, old, new):
    text = project.read(name)
    assert old in text
    project.put(name, text.replace(old, new, 1))
