"""What is read from a document that follows no template."""

import pytest

from specloom.boundaries.rewording import ban_wording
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
        ("### `src/rules`\n- No imports from other layers", "rules!*"),
        ("### `src/rules`\n- **Dependencies:** none", "rules!*?"),
        ("### `src/rules`\n- Standard library only", "rules!*,ext?"),
        ("Transport never reaches the database.", "web!db,database?"),
        ("Transport never touches the database directly and holds no state.", "web!database?"),
        ("Handlers must not import repositories.", "handlers!repositories?"),
        ("Components must not import `db`.", "components!db?"),
        ("Features must not import other features.", "features!siblings?"),
        ("## Import rules\n```\nApps Layer:\n  Cannot depend on: Other Apps\n```", "apps!siblings?"),
        ("| Package | May import |\n|-|-|\n| `src/web` | `rules` |\n| `src/rules` | — |", "web!*-rules rules!*"),
        ("| Package | Depends on |\n|-|-|\n| `src/web` | `rules` |", "web!*-rules?"),
        ("## History service\n`rules` must not import `web`.", "rules!web"),
        ("### `rules` must not import `web`", "rules!web"),
        ("| Package | May import |\n|-|-|\n| `src/rules` | everything except `web` |", "rules!web"),
        ("Everything may use `rules`, but it must not import anything.", "rules!*-rules?"),
        ("Imports from `db` in `web` must be type-only.", "web!db-types?"),
        ("Only types may be imported from `db` by `web`.", "web!db-types?"),
        ("`web` may import types, but not values, from `db`.", "web!db-types?"),
        ("## Roadmap\n`rules` must not import `web`.", ""),
        ("Users cannot access the admin pages.", ""),
        ("## Flow\n```mermaid\ngraph TD\nweb --> rules\n```", ""),
    ],
)
def test_rules(text, expected):
    architecture = ordinary(PARTS + text)
    assert " ".join(bans(architecture)) == expected
    assert architecture.unverified == []
    assert bool(architecture.rules) == bool(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Speed matters here, so `rules` must never pull in `web` or anything under `db`.", "rules!web,db"),
        ("`axios` is reserved for `src/web`.", "*-web!axios"),
        ("Keep `sqlite3` inside `db`; no other package gets to import it.", "*-db!sqlite3"),
        ("All access to `redis` goes through `src/db/cache.py`.", "*-cache.py!redis"),
        ("Don't import `redis` anywhere but `db`.", "*-db!redis"),
        ("Outside `src/db`, use the cache and do not import `redis` directly.", "*-db!redis"),
        ("### `src/db`\nDon't import `redis` anywhere in `src` except this package.", "src-db!redis"),
        ("### `src/web`\nDon't import anything from `db` here other than `db/rows.py`.", "web!db-rows.py"),
        ("### `src/db`\nWithin the app, may depend on `rules` only.", "db!*-rules"),
        ("`redis`: `db` only.", "*-db!redis"),
        ("### `src/db`\nRows live here: no other directory imports `redis`.", "*-db!redis"),
        ("### `src/db`\nOnly this module loads `redis` at run time.", "*-db!redis-types"),
        ("## Backend (`server`)\nLeave `zod` to `server/forms`.", "Backend-forms!zod"),
        ("`src/web/admin` is private to `src/web/app.py`.", "*-app.py!admin"),
        ("### `src/web`\nMust not be imported by any other package.", "*!web"),
        ("No React in `db` or `rules`.", "db,rules!react"),
        ("## Don't\n- Call up into `web` from `db`.", "db!web"),
        ("`src/db` holds the rows. That is why we never import it from `web`.", "web!db"),
        (
            "### `src/rules`\nForms are checked first. They may borrow types from `db`, but never a value from it.",
            "rules!db-types",
        ),
        ("`rules` runs in the browser too. It takes no npm dependencies at all.", "rules!ext"),
        ("Limit what `web` imports to `rules`.", "web!*-rules"),
        ("### `src/web`\nOf our own packages, may use `rules`, and no others.", "web!*-rules"),
        ("### `src/rules`\nAny module may use it, and in return it depends on none of them.", "rules!*-rules"),
        ("`web` and `db` are peers; neither shall reference the other.", "web!db db!web"),
        ("Each file in `src/web` is a page. One page module may not import another.", "web!siblings"),
        ("`web` builds on `rules` and `rules` builds on `db`. Never the reverse.", "rules!web db!web,rules"),
    ],
)
def test_the_gist_of_loose_prose_is_approximate(text, expected):
    architecture = ordinary(PARTS + text)
    assert " ".join(bans(architecture)) == " ".join(f"{each}?" for each in expected.split())
    assert architecture.unverified == []


@pytest.mark.parametrize(
    "text",
    [
        "`web` may import the pool (`src/db/pool.ts`) with a good reason only.",
        "When it runs on the edge, keep `redis` out of `web` unless it is cached.",
        "`redis` is `db`'s business and nobody else's.",
        "You will not find an import of `redis` among the pages, and should not add one.",
        "Importing `web` from `rules` is an error.",
        "| From / To | web | db |\n|-|-|-|\n| web | - | yes |\n| db | no | - |",
        "## Layers\nA layer may import only those below it.\n\n"
        "| Level | Path |\n|-|-|\n| 0 | `src/db` |\n| 1 | `src/web` |",
        "Imports run down the page, in the order `web`, `rules`, `db`.",
    ],
)
def test_a_rule_whose_gist_is_not_plain_is_listed(text):
    architecture = ordinary(PARTS + text)
    assert (bans(architecture), len(architecture.unverified)) == ([], 1)


def test_a_name_means_the_folder_in_the_part_that_its_section_is_about():
    tree = "```\nback/src/\n  api/\n  services/\nfront/src/\n  pages/\n  services/\n```\n"
    (rule,) = ordinary(f"{tree}## Backend (`back/src`)\n`services` must not import `api`.").prohibitions
    assert rule.subjects == ("back/src/services",)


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


@pytest.mark.parametrize(
    "sentence",
    [
        "`web` must not import `db` or `redis`.",
        "`web` must not import `db` except `db/rows`.",
        "`web` may import only types from `db`.",
        "`web` may import only `rules` and `db`.",
        "`web` may import only `rules` and the standard library.",
        "`web` may import only the standard library.",
        "`web` has no third-party imports.",
        "`web` must not import each other.",
        "Nothing may import `web`.",
        "Only `db` may import `redis`.",
        "Nothing in `web` except `web/app.py` may import `db`.",
    ],
)
def test_a_rule_is_offered_in_words_that_are_read_back_as_it(sentence):
    first = ordinary(PARTS + sentence)
    again = ordinary(f"{PARTS}Keep it tidy (checked as: {ban_wording(*first.prohibitions)}).")
    assert (bans(again), again.unverified) == ([bans(first)[0].rstrip("?")], [])


def test_a_layer_that_names_no_folder_leaves_the_rule_partly_unverified():
    architecture = ordinary("## Layers\nImports point down.\n\n1. `src/web`\n2. All the business rules\n3. `src/db`")
    assert (bans(architecture), len(architecture.unverified)) == (["db!web"], 1)
