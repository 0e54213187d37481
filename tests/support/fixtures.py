"""Multi-file fixtures in one string.

    === docs/specs/login/prd.md
    - **FR-012**: Lock the account.
    === docs/specs/login/tasks.md
    - [ ] T001 Add lockout (FR-021)
    %%                      ^^^^^^ FR-021 is not defined

A `%%` line marks a finding on the line above: carets give its exact columns, and the text is part of its message.
With no carets, only the line and the text are compared.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from specloom.model.config import Options
from specloom.model.findings import Cause
from specloom.rules.stubs import is_at_stub
from specloom.text import paths
from specloom.text.disk import read_source
from specloom.workspace.fixes import offered_fixes
from specloom.workspace.workspace import Workspace


def parse_fixture(fixture):
    files, marks, lines, name = {}, [], [], None
    for line in textwrap.dedent(fixture).strip("\n").split("\n"):
        if line.startswith("=== "):
            name = line[4:].strip()
            lines = files[name] = []
        elif line.startswith("%%"):
            carets = re.search(r"\^+", line)
            # `%%^` reaches back to the line's start, which the marker itself covers.
            columns = carets and (0 if carets.start() == 2 else carets.start(), carets.end())
            marks.append((name, len(lines) - 1, columns, line[carets.end() if carets else 2 :].strip()))
        else:
            lines.append(line)
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}, marks


class Project:
    """A scratch repository, checked by the real engine."""

    def __init__(self, root):
        self.root = Path(paths.normal(root))
        self.options = Options()

    def write(self, fixture):
        files, self.marks = parse_fixture(fixture)
        for name, text in files.items():
            self.put(name, text)
        return self

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def path(self, name):
        return paths.normal(self.root / name)

    def workspace(self):
        workspace = Workspace([self.path(".")], self.options)
        workspace.discover()
        workspace.settle()
        return workspace

    def analyses(self):
        workspace = self.workspace()
        analyses = [workspace.analysis(location) for location in workspace.locations()]
        crashes = [each for one in analyses for each in one.not_checked if each.cause is Cause.FAILURE]
        assert not crashes
        return analyses

    def bundle(self):
        (only,) = [each.bundle for each in self.analyses() if not each.bundle.is_auxiliary]
        return only

    def findings(self, rule=None):
        return [finding for each in self.analyses() for finding in each.findings if rule in (None, finding.rule)]

    def not_checked(self):
        return {entry.rule: entry.reason for each in self.analyses() for entry in each.not_checked}

    def check(self, rule, fixture):
        """Requires exactly the marked findings of a rule, and returns them."""
        findings = sorted(self.write(fixture).findings(rule), key=lambda finding: finding.span)
        marks = sorted(self.marks, key=lambda mark: (self.path(mark[0]), mark[1], mark[2] or (0, 0)))
        shown = [(each.span.path, each.span.line, each.message) for each in findings]
        assert [row[:2] for row in shown] == [(self.path(name), line) for name, line, _, _ in marks], shown
        for finding, (_, _, columns, text) in zip(findings, marks, strict=True):
            assert text in finding.message
            assert columns in (None, (finding.span.column, finding.span.end_column))
        return findings

    def fixes(self, rule, index=0):
        found = [(finding, each) for each in self.analyses() for finding in each.findings if finding.rule == rule]
        return offered_fixes(*found[index])

    def fix(self, rule, title="", index=0):
        """Applies the first fix whose title has this text, and requires that it clears its finding or leaves a stub."""
        before = len(self.findings(rule))
        fixes = self.fixes(rule, index)
        chosen = [fix for fix in fixes if title in fix.title]
        assert chosen, [fix.title for fix in fixes]
        self.apply(chosen[0])
        assert sum(not is_at_stub(each) for each in self.findings(rule)) < before
        return chosen[0]

    def apply(self, fix):
        for path in fix.creates:
            assert not os.path.exists(path)
            self.put(path, "")
        for path in {edit.span.path for edit in fix.edits}:
            self.put(path, read_source(path).edited(edit for edit in fix.edits if edit.span.path == path).to_bytes())

    def run(self, *arguments, cwd=".", env=None):
        """Runs the real program."""
        return subprocess.run(
            [sys.executable, "-m", "specloom", *map(str, arguments)],
            cwd=self.root / cwd,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def json(self, *arguments, **keywords):
        done = self.run(*arguments, "--format", "json", **keywords)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def leave_behind(self):
        """Commits all that there is, and lets ten commits pass it by a year later."""
        for year, times in ((2040, 1), (2041, 10)):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T00:00:00Z")
                for _ in range(times):
                    self.commit()

    def commit(self):
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        for arguments in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-q", "--allow-empty", "-m", "Save"]):
            subprocess.run([*git, *arguments], cwd=self.root, check=True, capture_output=True)
