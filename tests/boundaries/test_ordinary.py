"""What is read from a document that follows no template."""

import pytest

from tests.formats.arch.specs import bans, read

PARTS = "## Code map\n- `src/web` (transport) - pages\n- `src/rules` - prices\n- `src/db` - repositories\n\n"
TOP_DOWN = "rules!web db!web,rules"


def ordinary(text):
    return read(f"# Architecture\n\n{text}\n", "ARCHITECTURE.md")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("### `src/web`, `src/cli`\n### `cmd`", {"src/web": (), "src/cli": (), "cmd": ()}),
        (
            "### 1. Domain Layer\n**Location:** `src/models/`, `src/rules.py`",
            {"Domain": ("src/models", "src/rules.py")},
        ),
        ("- **Domain** (`models/`) holds prices\n### Domain (`src/models`)", {"Domain": ("src/models",)}),
        (
            "## Packages\n- Cart: `packages/cart`\n- `@shop/till` takes money",
            {"Cart": ("packages/cart",), "@shop/till": ()},
        ),
        ("**1. Web layer** (`src/web`)\n- Pages", {"Web": ("src/web",)}),
        ("| Folder | What |\n|-|-|\n| `src/web/` | Pages |", {"src/web": ()}),
        ("## Settings\n- `PORT` - where\n- `/api/users` - lists\n- `docs/a.md` - more\n- **See**: `src/web`", {}),
    ],
)
def test_components(text, expected):
    assert {name: each.locations for name, each in ordinary(text).components.items()} == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`rules` must not import `web`.", "rules!web"),
        ("## Overview\n`rules` never imports `web`.", "rules!web"),
        ("`rules` does not import `web`.", "rules!web?"),
        ("## Rules\n`rules` does not import `web`.", "rules!web"),
        ("### `src/rules`\nPrices. It never imports `web`.", "rules!web?"),
        ("### `src/rules`\nThis package must not import `web`.", "rules!web"),
        ("### `src/rules`\n#### Rules\n- ✅ Can import: db\n- ❌ Cannot import: web", "rules!web"),
        ("### `src/rules`\n- No imports from other layers", "rules!*?"),
        ("### `src/rules`\n- **Dependencies:** none", "rules!*?"),
        ("### `src/rules`\n- Standard library only", "rules!*,ext?"),
        ("Transport never reaches the database.", "web!db,database?"),
        ("Transport never touches the database directly and holds no state.", "web!database?"),
        ("Handlers must not import repositories.", "handlers!repositories?"),
        ("Components must not import `db`.", "!db?"),
        ("Features must not import other features.", "features!siblings?"),
        ("## Import rules\n```\nApps Layer:\n  Cannot depend on: Other Apps\n```", "apps!siblings?"),
        ("| Package | May import |\n|-|-|\n| `src/web` | `rules` |\n| `src/rules` | — |", "web!*-rules rules!*"),
        ("| Package | Depends on |\n|-|-|\n| `src/web` | `rules` |", "web!*-rules?"),
        ("## Roadmap\n`rules` must not import `web`.", ""),
        ("`web` does not use sessions. Users cannot access the admin pages.", ""),
        ("## Flow\n```mermaid\ngraph TD\nweb --> rules\n```", ""),
    ],
)
def test_rules(text, expected):
    architecture = ordinary(PARTS + text)
    assert " ".join(bans(architecture)) == expected
    assert architecture.unverified == []
    assert bool(architecture.rules) == bool(expected)


def test_a_path_is_not_taken_for_a_component_that_it_only_ends_like():
    (rule,) = ordinary("## Modules\n- `utils` - helpers\n\n`admin/utils` must not import `utils`.").prohibitions
    assert (rule.subjects, rule.targets) == (("admin/utils",), ("utils",))


def layered(sentence, order=("web", "rules", "db")):
    return ordinary(f"## Layers\n\n{sentence}\n\n" + "\n".join(f"1. `src/{name}` - a layer" for name in order))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A layer may only import from the layers below it.", TOP_DOWN),
        ("Lower layers never import higher ones.", TOP_DOWN),
        ("Dependencies flow downwards.", TOP_DOWN),
        ("No layer imports from one above it.", TOP_DOWN),
        ("From outermost to innermost. Dependencies point inward.", TOP_DOWN),
        ("Each layer may use only the one directly below it.", "web!db " + TOP_DOWN),
        ("Imports point down. A layer must not skip another.", f"{TOP_DOWN} web!db {TOP_DOWN}"),
    ],
)
def test_a_list_of_layers(sentence, expected):
    architecture = layered(sentence)
    assert " ".join(bans(architecture)) == expected
    assert architecture.unverified == []


@pytest.mark.parametrize(
    "sentence",
    [
        "From lowest to highest. A layer may only import those below it.",
        "A layer may import only those above it in this list.",
        "Lower layers never import higher ones.",
    ],
)
def test_a_list_of_layers_from_the_bottom_up(sentence):
    assert " ".join(bans(layered(sentence, ("db", "rules", "web")))) == TOP_DOWN


@pytest.mark.parametrize(
    ("sentence", "order"),
    [
        ("Dependencies point inward.", ("web", "rules", "db")),
        ("A layer may only import those below it.", ("db", "rules", "web")),
        ("Lower layers never import higher ones.", ("rules", "db")),
        ("A layer imports only those below it, except for events.", ("web", "rules", "db")),
    ],
)
def test_a_list_that_may_be_either_way_up_is_unverified(sentence, order):
    architecture = layered(sentence, order)
    (doubt,) = architecture.unverified
    assert (doubt.statement.text, bans(architecture), len(doubt.wordings)) == (sentence, [], 2)


@pytest.mark.parametrize(
    ("sentence", "wordings"),
    [
        (
            "`web` must not import concrete classes from `db`.",
            ("`src/web` may import only types from `src/db`", "`src/web` must not import `src/db`"),
        ),
        ("No circular dependencies.", ("the components must not form an import cycle",)),
        ("`rules` is independent of the rest.", ()),
        ("Inner layers must not know outer ones.", ()),
        (
            "- `app/db` - tables\n\n`web` must not import `db`.",
            ("`src/web` must not import `src/db`", "`src/web` must not import `app/db`"),
        ),
    ],
)
def test_a_sentence_with_no_reading_or_two_is_unverified(sentence, wordings):
    architecture = ordinary(PARTS + sentence)
    assert ([each.wordings for each in architecture.unverified], bans(architecture)) == ([wordings], [])
