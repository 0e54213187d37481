"""What is fuzzed through the command line: each kind of saved file, settings, replies and payloads."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner, Result

from benchmarks.checkouts import commit_all
from specloom.cli.main import specloom

EXAMPLES = Path(__file__).parents[1] / "examples"
KEPT = "5eed5eed"  # A word that a person put in the file. No command may lose it.
_LOCKER = "specs/001-locker-pickup"
_SAVED_REVIEW = ".specloom/reviews/specs--001-locker-pickup.json"
_PLAN_REVIEW = "openspec/changes/renew-loans/plan-review.md"
_DRIFT = "drift plans/night-service.md --inventory tools-inventory.json"
_CONFIG = """
version = 1
exclude = ["old/"]
bundles = ["specs/*"]
architecture = ["docs/layers.md"]
baseline = "known.json"
review = true
rules = {broken-link = "LOW"}
files = {tasks = ["todo.md"]}
ids = {requirement = ["BR-NNN"]}
conventions = {tasks-cite-requirements = true}
audit = {features = ["specs/*"], mode = "lowfield"}
"""
_MANIFESTS = {
    "pyproject.toml": """
        project = {name = "library", requires-python = ">=3.11", dependencies = ["httpx>=0.27"]}
        tool.setuptools = {package-dir = {"" = "src"}}
        tool.poetry.dependencies = {rich = "^13.7"}
    """,
    "package.json": """{"name": "web", "workspaces": ["web"], "exports": {".": "./web/page.ts"},
        "imports": {"#a": "./web/page.ts"}, "scripts": {"build": "tsc"}, "dependencies": {"react": "^18.2.0"}}""",
    "package-lock.json": '{"packages": {"node_modules/react": {"version": "18.2.0"}}}',
    "tsconfig.json": '{"extends": "./base.json", "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}}',
    "pnpm-workspace.yaml": "packages: [web]",
    "Cargo.toml": 'package = {name = "till"}\nlib = {path = "src/lib.rs"}\ndependencies.tokio = {version = "1.35"}',
}
_CODE = {
    "src/library/desk/page.ts": 'import "@/library/loans/fee"; import "#a"; import "web"; import "react";',
    "src/library/desk/till.rs": "use tokio::net; use till::fee;",
    "specs/001-desk/spec.md": "- **FR-001**: The desk MUST lend.\n",
    "specs/001-desk/plan.md": "## Technical Context\n\n**Primary Dependencies**: React 17, Python 3.9, tokio 0.2\n",
    "specs/001-desk/tasks.md": "- [x] T001 Lend (FR-001)\n- [ ] T002 Run `npm run lint`\n",
}

_PACKAGES = {
    "specs/001-desk/spec.md": "- **FR-001**: The desk MUST lend.\n",
    "specs/001-desk/tasks.md": "## Work Package WP01: Lend (Priority: P1)\n\n- [x] T001 Lend (FR-001)\n\n"
    "## Work Package WP02: Renew\n\nDepends on WP01.\n\n- [ ] T002 Renew\n",
    "specs/001-desk/tasks/WP02-renew.md": "---\nwork_package_id: WP02\nlane: doing\ndependencies: [WP01]\n"
    "subtasks: [T002]\nrequirement_refs: [FR-001]\n---\n# WP02: Renew\n",
}
_LAYERS = """# Architecture

## 2. Layers

From top to bottom. A layer may only import those below it.

1. `src/library/desk` - the pages
2. `src/library/loans` - the rules

`loans` never imports `httpx`, except in 1 adapter.
"""


class Target(NamedTuple):
    example: str
    files: Sequence[str]  # Patterns. `../cache` is the user's cache folder.
    commands: Sequence[str]  # `<` gives the file on stdin.
    prepare: Callable[[], object] = lambda: None


def run(command: str, given: bytes = b"") -> Result:
    return CliRunner().invoke(specloom, shlex.split(command), input=given)


def _write(files: Mapping[str, str]) -> None:
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def _edit(name: str, old: str, new: str) -> None:
    text = Path(name).read_text(encoding="utf-8")
    assert old in text, name
    _write({name: text.replace(old, new, 1)})


def _config() -> None:
    _write({"specloom.toml": _CONFIG})
    run("check --write-baseline")


def _reply() -> None:
    os.remove(_SAVED_REVIEW)
    request = json.loads(run("judge --request --format json").stdout)["requests"][0]["id"]
    place = {"file": "spec.md", "line": 9, "quote": "a six-digit code", "replacement": "a code"}
    finding = {"rule": "missing-detail", "conviction": 90, "message": "No sender is named", "places": [place]}
    links = [{"requirement": "FR-001", "tasks": ["T002"]}]
    reply = {"request": request, "model": "m", "findings": [finding], "links": links, "settled": ["0a1b2c3d"]}
    _write({"reply.json": json.dumps(reply)})


def _judge_cache() -> None:
    _reply()
    run("judge --answer reply.json")


def _saved_review() -> None:
    """With a review of the user's own, so that there is something to save over it."""
    saved = json.loads(Path(_SAVED_REVIEW).read_bytes())
    _judge_cache()
    short = {"dismissed": [KEPT], "links": dict([*saved["links"].items()][:1]), "findings": saved["findings"][:1]}
    _write({_SAVED_REVIEW: json.dumps(saved | short)})


def _accepted() -> None:
    commit_all(Path())
    _edit("specs/table-booking/prd.md", "for 10 minutes", "for 25 minutes")
    run("accept")


def _hook() -> None:
    commit_all(Path())
    old, new = "(FR-001)", "(FR-091)"
    _edit(name := "specs/table-booking/tasks.md", old, new)
    edit = {"file_path": name, "edits": [{"old_string": old, "new_string": new}]}
    common = {"session_id": "s1", "cwd": os.getcwd()}
    after_edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edit}
    _write(
        {
            "../edit.json": json.dumps(common | after_edit | {"tool_response": {"originalFile": "- [ ] T1"}}),
            "../stop.json": json.dumps(common | {"hook_event_name": "Stop", "stop_hook_active": False}),
        }
    )


def _audit_report() -> None:
    run("audit 1 --save")
    own = f"## Findings\n\n### A1-090: {KEPT}\n\n- **Status:** Open\n"
    _edit("specs/rota-export/audits/group-1-a1.md", "## Findings\n", own)


def _plan_review() -> None:
    run(f"review renew-loans --override {KEPT}")
    head, start, report = Path(_PLAN_REVIEW).read_text(encoding="utf-8").partition("<!-- review: start -->")
    _write({_PLAN_REVIEW: head + start + report.replace(KEPT, "why")})  # The report is ours to write again.


def _openspec_settings() -> None:
    _write(
        {
            "openspec/changes/renew-loans/.openspec.yaml": "schema: own\nskip_specs: false\naffected_areas: [desk]",
            "openspec/schemas/own/schema.yaml": "apply: {tracks: tasks.md}",
            "openspec/config.yaml": "schema: own\nrules: {constitution: {path: a.md, enforce_check: true}}",
        }
    )


TARGETS = {
    "reply": Target("review", ["reply.json"], ["judge --answer reply.json --save", "check"], _reply),
    "saved-review": Target("review", [_SAVED_REVIEW], ["check --format sarif", "judge --save"], _saved_review),
    "judge-cache": Target("review", ["../cache/*/judge/*/*.json"], ["judge --answer reply.json"], _judge_cache),
    "result-cache": Target("docs", ["../cache/*/results/*"], ["check"], lambda: run("check")),
    "config": Target("docs", ["specloom.toml"], ["check"], _config),
    "baseline": Target("docs", [".specloom-baseline.json"], ["check"], lambda: run("check --write-baseline")),
    "accepted": Target("docs", [".specloom/accepted/*/*"], ["check", "accept"], _accepted),
    "hook": Target("docs", ["../edit.json", "../stop.json"], ["hook --agent claude <"], _hook),
    "plan-review": Target(
        "openspec-plans",
        [_PLAN_REVIEW],
        ["review renew-loans --verify", "review renew-loans --save"],
        _plan_review,
    ),
    "openspec-settings": Target("openspec-plans", ["openspec/**/*.yaml"], ["review renew-loans"], _openspec_settings),
    "drift-state": Target(
        "loop-plan",
        ["plans/night-service.state.json"],
        [f"{_DRIFT} --save"],
        lambda: run(f"{_DRIFT} --override {KEPT}"),
    ),
    "inventory": Target("loop-plan", ["tools-inventory.json"], [f"{_DRIFT} --save"]),
    "audit-report": Target("audit", ["specs/*/audits/*.md"], ["audit 1 --save"], _audit_report),
    "manifests": Target("architecture", [*_MANIFESTS], ["check"], lambda: _write(_MANIFESTS | _CODE)),
    "imports": Target("architecture", ["src/library/desk/*.*"], ["arch"], lambda: _write(_MANIFESTS | _CODE)),
    "contract": Target("review", [f"{_LOCKER}/contracts/*.yaml"], ["check"]),
    "gsd": Target("gsd", [".planning/*.md", ".planning/phases/01*/*.md"], ["check", "trace"]),
    "bmad": Target("bmad", ["_bmad-output/*/*"], ["check", "trace"]),
    "srs": Target("srs", ["docs/*.md"], ["check", "trace"]),
    "decisions": Target("decisions", ["docs/adr/*.md"], ["check", "trace"]),
    "work-packages": Target("docs", ["specs/001-desk/**/*.md"], ["check", "trace"], lambda: _write(_PACKAGES)),
    "layers": Target("architecture", ["ARCHITECTURE.md"], ["arch"], lambda: _write({"ARCHITECTURE.md": _LAYERS})),
    "architecture": Target("architecture", ["docs/arch/*.md"], ["arch"]),
}


def set_up(target: Target, scratch: Path) -> list[Path]:
    """Enters a copy of the target's example, and returns the files to damage."""
    os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
    for name in [name for name in os.environ if name.startswith("SPECLOOM_")]:  # No model is ever asked.
        del os.environ[name]
    os.chdir(shutil.copytree(EXAMPLES / target.example, scratch / "project"))
    subprocess.run(["git", "init", "-q"], check=True)
    target.prepare()
    files = [sorted(Path().glob(pattern)) for pattern in target.files]
    assert all(files), target.files
    return [each.resolve() for found in files for each in found]
