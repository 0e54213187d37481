"""A change that passes review, for tests to vary."""

from tests.formats.openspec.samples import CHANGE, DELTA, TASKS, put_all, req, section

CONFIG = "openspec/config.yaml"
CONSTITUTION = "openspec/memory/constitution.md"
DESIGN, PLAN, SAVED = (f"{CHANGE}/{name}.md" for name in ("design", "proposal", "plan-review"))
CHECKLIST = f"{CHANGE}/checklists/requirements.md"
INTENT = "## Intent\nPots crack when the kiln cools too fast, and nobody can tell why.\n"
SCOPE = INTENT + "## Scope\n### In Scope\n- Record the heat of each firing\n"
PRINCIPLES = "## Principles\n### P1 — Safety first\nNo open flame.\n### P2 — Plain records\nUse CSV.\n"
HEAT_LOG = req("Heat log")
FLUE = req("Flue damper", "The chimney SHALL close overnight.", ["Dusk"])
VERIFICATION = "  **Verification**:\n  - Run: `pytest`\n  - Expected: all pass\n"


def task(line="1.1 Update `src/kiln.py` to log heat", spec="`kiln/Heat log`", box=" ", rest=VERIFICATION):
    return f"- [{box}] {line}\n" + (f"  **Spec:** {spec}\n" if spec else "") + rest


def plan(project, files=None):
    passing = {"src/kiln.py": "", PLAN: SCOPE, DELTA: section("ADDED", HEAT_LOG), TASKS: task()}
    return put_all(project, passing | (files or {}))


def tasks(*blocks):
    return {TASKS: "".join(blocks)}


def config(section_name, key, value):
    return {CONFIG: f"rules:\n  {section_name}:\n    guidance: [Be brief]\n    {key}: {value}\n"}


def markers(number):
    return {
        DELTA: section("ADDED", req("Heat log", "The kiln SHALL log heat." + " [NEEDS CLARIFICATION: why]" * number))
    }


def design(check):
    return {CONSTITUTION: PRINCIPLES, DESIGN: f"# Design\nThe kiln appends to a heat log.\n{check}"}
