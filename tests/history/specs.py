"""What the tests of history share."""

import subprocess

PRD, TASKS = "docs/specs/login/prd.md", "docs/specs/login/tasks.md"
CRITERIA, PLAN = ".kiro/specs/kiosk/requirements.md", ".kiro/specs/kiosk/tasks.md"


def edit(project, name, old, new):
    text = project.read(name)
    assert old in text
    project.put(name, text.replace(old, new))


def git(project, *arguments, cwd="."):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    done = subprocess.run(["git", *settings, *arguments], cwd=project.root / cwd, check=True, capture_output=True)
    return done.stdout.decode().strip()


def reword(project, old, new, name=PRD):
    edit(project, name, old, new)
    project.commit()
