"""A generated Python project with an architecture spec and a feature spec. No two of its files are alike."""

import random
from pathlib import Path

LAYERS = "cli web jobs reports billing orders search accounts catalogue store rules kernel".split()  # noqa: SIM905
ARCHITECTURE, FEATURE, TASKS = "docs/arch/shop.arch.md", "specs/001-export/spec.md", "specs/001-export/tasks.md"
TYPED_IN = "src/shop/rules/typed_in.py"
VIOLATIONS = 24
_FILES_A_FOLDER = 20
_WORDS = """account address amount basket batch budget carrier channel charge coupon credit customer delivery discount
entry invoice item ledger limit member notice offer parcel payment period price quota rate receipt refund region report
route schedule seller session shipment stock supplier tariff tax ticket total vendor voucher wallet""".split()  # noqa: SIM905
_VERBS = "add apply build check close count find load merge open parse publish render save settle split sum".split()  # noqa: SIM905
_LIBRARIES = {
    "typing": ["Any", "Protocol", "TypeVar", "NamedTuple", "Literal"],
    "collections": ["Counter", "defaultdict", "deque"],
    "dataclasses": ["dataclass", "field", "replace"],
    "datetime": ["date", "datetime", "timedelta"],
    "functools": ["cache", "partial", "reduce"],
    "itertools": ["chain", "groupby", "islice", "pairwise"],
    "pydantic": ["BaseModel", "Field", "ValidationError"],
    "structlog": ["get_logger"],
}


def write_project(root: Path, size: int) -> None:
    chance = random.Random(size)
    modules: dict[str, list[str]] = {layer: [] for layer in LAYERS}
    for number in range(size):
        layer = LAYERS[number % len(LAYERS)]
        folder = len(modules[layer]) // _FILES_A_FOLDER
        package = f"shop.{layer}.{_WORDS[folder % len(_WORDS)]}{folder}"
        modules[layer].append(f"{package}.{chance.choice(_WORDS)}_{chance.choice(_WORDS)}{number}")
    breaking = set(chance.sample(modules["rules"], VIOLATIONS))
    _write(root, {ARCHITECTURE: _architecture(), **_feature(chance, modules["orders"]), **_around()})
    for depth, layer in enumerate(LAYERS):
        _write(root, {f"src/shop/{layer}/__init__.py": f"class {layer.title()}Api: ...\n"})
        reachable = [modules[each] for each in LAYERS[depth:]]
        for module in modules[layer]:
            own = [chance.choice(chance.choice([modules[layer], *reachable])) for _ in range(chance.randint(3, 10))]
            own += [chance.choice(modules["store"])] * (module in breaking)
            _write(root, {_path(module): _source(chance, own)})
    _write(root, {TYPED_IN: _source(random.Random(0), modules["kernel"][:6])})


def _write(root: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def _path(module: str) -> str:
    return f"src/{module.replace('.', '/')}.py"


def _around() -> dict[str, str]:
    return {
        ".gitignore": "*.pyc\n.venv/\nbuild/\n*.log\n",
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["pydantic", "structlog"]\n',
        "src/shop/__init__.py": "",
        "tests/test_stripe.py": "def test_charge(): ...\n",
    }


def _source(chance: random.Random, own: list[str]) -> str:
    """About 170 lines, with 11 imports, 20 definitions and 25 comments."""

    def words(number: int) -> list[str]:
        return chance.sample(_WORDS, number)

    def function(indent: str, first: str) -> str:
        a, b, c = words(3)
        lines = [
            f"def {chance.choice(_VERBS)}_{'_'.join(words(2))}({first}{a}, {b}):",
            f'    """Gives the {" ".join(words(5))}."""',
            *[f"    # The {' '.join(words(6))} comes first."] * (chance.random() < 0.4),
            f"    {c} = [each for each in {a} if each.{chance.choice(_WORDS)} > {chance.randrange(1000)}]",
            f"    if not {c}:",
            f'        raise ValueError("no {c}")',
            f"    return {b}.{chance.choice(_VERBS)}({c})",
        ]
        return "".join(f"{indent}{line}\n" for line in lines)

    parts = [f'"""The {" ".join(words(4))}."""\n']
    for library in chance.sample(sorted(_LIBRARIES), chance.randint(2, 6)):
        names = chance.sample(_LIBRARIES[library], min(len(_LIBRARIES[library]), chance.randint(1, 2)))
        parts.append(f"from {library} import {', '.join(sorted(names))}")
    parts += [f"from {module} import {chance.choice(_VERBS)}_{chance.choice(_WORDS)}" for module in own]
    for _ in range(chance.randint(1, 3)):
        parts.append(f"\n\nclass {''.join(word.title() for word in words(2))}:")
        parts += [function("    ", "self, ") for _ in range(chance.randint(2, 8))]
    return "\n".join([*parts, *("\n" + function("", "") for _ in range(chance.randint(4, 12)))])


def _architecture() -> str:
    rows = "\n".join(f"| `shop/{layer}` | All that concerns {layer} | `{layer.title()}Api` |" for layer in LAYERS)
    return f"""# Shop

## Overview

- **Name**: Shop
- **Scope**: system
- **Status**: Approved

## Context & Motivation

Several teams work on one product.

## Goals & Constraints

**Architectural Goals:**
- The `rules` component is unit-testable without a database.

**Constraints:**
- Only `store` may import `sqlalchemy`.
- `kernel` must not import `requests` or `httpx`.

## Component Boundaries

| Component | Responsibility | Public Interface |
|---|---|---|
{rows}

## Component Structure

File names use snake_case. Classes use PascalCase.

## Dependency Direction

{" → ".join(LAYERS)}

A layer may import any layer below it.

`rules` must not import `store`. `search` must not import `billing`.

## External Integrations & Dependencies

| Dependency | Type | Purpose | Owned by |
|---|---|---|---|
| Stripe | Service | Payments, through the `billing` adapter | Stripe |
| `pydantic` | Library | Validation | Upstream |

## Non-Functional Requirements

- Stripe has contract tests.
"""


def _feature(chance: random.Random, modules: list[str]) -> dict[str, str]:
    """Thirty requirements and ninety tasks. The files of the open tasks do not exist yet."""
    duties = [f"{chance.choice(_VERBS)} the {' '.join(chance.sample(_WORDS, 4))}" for _ in range(30)]
    requirements = "".join(f"- **FR-{n:03}**: The system MUST {duty}.\n" for n, duty in enumerate(duties, 1))
    tasks = ""
    for n in range(90):
        mark, path = ("x", _path(modules[n])) if n < len(duties) else (" ", f"src/shop/orders/export/step{n}.py")
        tasks += f"\n## Phase {n // 15 + 1}\n\n" * (n % 15 == 0)
        tasks += f"- [{mark}] T{n + 1:03} {duties[n % 30].capitalize()} in `{path}` (FR-{n % 30 + 1:03})\n"
    return {FEATURE: f"# Export\n\n## Requirements\n\n{requirements}", TASKS: f"# Tasks\n{tasks}"}
