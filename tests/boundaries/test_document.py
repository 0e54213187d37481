import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.model.items import Tag
from tests.formats.arch.specs import ARROWS, arrows, bans, read, spec


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("**Forbidden:** `shop/rules` must never import from `web`, `store`, or `redis`.", "rules!web,store,redis"),
        ("rules must not import store.", "rules!store"),
        ("The rules layer cannot depend directly on the web or store packages.", "rules!web,store"),
        ("`rules` is not allowed to import or reference `shop.store`.", "rules!store"),
        ("To stay pure, `rules` doesn't use `store`, because that is slow.", "rules!store"),
        ("`rules` must not import from any other internal package.", "rules!*"),
        ("`rules` depends on nothing.", "rules!*"),
        ("`rules` has no dependencies on other components.", "rules!*"),
        ("`web` may depend on `rules` only.", "web!*-rules"),
        ("`web` may only depend on `rules` and `store`.", "web!*-rules,store"),
        ("`web` imports `rules` and nothing else.", "web!*-rules"),
        ("`web` must not import anything except `rules`.", "web!*-rules"),
        ("`web` must not know `store` directly — only `rules`.", "web!store-rules"),
        ("`rules` has zero external imports.", "rules!ext"),
        ("`rules` must not import third-party libraries other than `attrs`.", "rules!ext-attrs"),
        ("`rules` must be free of external dependencies.", "rules!ext"),
        ("`rules` may import only the standard library.", "rules!*,ext"),
        ("Only `store` may import `sqlalchemy`.", "*-store!sqlalchemy"),
        ("`sqlalchemy` may only be imported by `store`.", "*-store!sqlalchemy"),
        ("No component may import `web`.", "*!web"),
        ("Nothing outside `store` imports `redis`.", "*-store!redis"),
        ("Nothing in `rules` may import `web`.", "rules!web"),
        ("`web` must never be imported by `rules` or `store`.", "rules,store!web"),
        ("Neither `rules` nor `store` may import `web`.", "rules,store!web"),
        ("Imports from `rules` to `store` are forbidden.", "rules!store"),
        ("`web` and `store` must not import each other.", "web!store store!web"),
        ("`web` may import `rules`, but must not import `store`.", "web!store"),
        ("`web` may import `rules` but never `store`.", "web!store"),
        ("`rules` must not import `web`, and `store` must not import `web`.", "rules!web store!web"),
        ("`store` depends on `rules`, never the other way round.", "rules!store"),
        ("`rules` must not import `web`. It must not import\n`store` either.", "rules!web rules!store"),
        ("Forbidden:\n- `rules` → `store`\n- `store` importing `web`", "rules!store store!web"),
        ("- ❌ `rules -> web`", "rules!web"),
        ("`web` must not call `store`.", "web!store?"),
        ("`web` must not import `store` unless it is a report.", "web!store?"),
        ("**Proibido:** `rules` nunca deve importar de `web` ou `store`.", "rules!web,store"),
        ("O pacote `web` só pode depender de `rules`.", "web!*-rules"),
        ("`rules` não deve importar de nenhum outro pacote interno.", "rules!*"),
        ("`rules` no debe importar `web` ni `store`.", "rules!web,store"),
        ("La capa `rules` no tiene dependencias externas.", "rules!ext"),
        ("| Component | May depend on | Must not depend on |\n|-|-|-|\n| `web` | `rules` | `store` |", "web!store"),
        (
            "```mermaid\ngraph LR\n  web --> rules\n  rules -. never .-> web\n  rules --x store\n```",
            "rules!web rules!store",
        ),
        ("1. `rules` is a leaf. It can use `store`, nothing else.", "rules!*-store"),
        ("`rules` is self-contained and imports no other package.", "rules!*"),
        ("**rules** must never reach up into `web`.", "rules!web"),
        ("Don't import `subprocess` outside `store`.", "*-store!subprocess"),
        ("Never import `web` from `store`.", "store!web"),
        ("`store` is only used by `web`.", "*-web!store"),
        ("`rules` must stay free of any import from `web` or `store`.", "rules!web,store"),
        ("`rules` has no knowledge of `web`.", "rules!web"),
        ("There must be no dependency from `store` to `web`.", "store!web"),
        ("`rules` MUST NOT import: `web`, `store`", "rules!web,store"),
        ("`web` → `rules` (allowed), `rules` → `web` (not allowed)", "rules!web"),
        ("Avoid: `rules` imports `web`.", "rules!web"),
        ("`rules` must not import from:\n- `web`\n- `store`", "rules!web rules!store"),
        ("- **rules**: must not import `web`\n- `store`: never imports `web`", "rules!web store!web"),
        ("#### `web`\n- **May import:** `rules`\n- **Forbidden:** `store`", "web!store"),
        (ARROWS + "\nDependencies flow downwards only. Lower layers never import higher ones.", ""),
        ("**Forbidden:** `rules` must never import `web`. `store` depends on `rules`.", "rules!web"),
        ("`rules` must never import `web` or any of its submodules, not even for types.", "rules!web"),
        ("`rules` may not depend on `web`, either directly or transitively.", "rules!web"),
        ("`rules` must not import from any other `shop` package.", "rules!*"),
        ("Under no circumstances may `rules` import `web`.", "rules!web"),
        ("It is forbidden for `rules` to import `web`.", "rules!web"),
        ("É proibido que `rules` importe `web`.", "rules!web"),
        ("`rules` não pode ter dependências externas.", "rules!ext"),
        ("`rules` nunca debe importar desde `web`.", "rules!web"),
        ("`rules` must not depend on UI code (web).", "rules!web"),
        ("No imports between `web` and `store`.", "web!store store!web"),
        ("`store` is the only package that imports `redis`.", "*-store!redis"),
        ("`web` may import only types from `store`.", "web!store-types"),
        ("`web` may only import types from `store` and `rules`.", "web!store,rules-types"),
        ("`web` may import `store` for types only.", "web!store-types"),
        ("`web` may depend on `rules` and `store` (types only).", "web!store-types"),
        ("`web` may import `store`, but only its types.", "web!store-types"),
        ("`web` may import `store` only via `import type`.", "web!store-types"),
        ("`web` may import types from `store`, but no runtime code.", "web!store-types"),
        ("`web` may import only `rules` and types from `store`.", "web!store-types web!*-rules,store"),
        ("`web` must not import `store`, except for types.", "web!store-types"),
        ("`web` must not import values from `store`.", "web!store-types"),
        ("`web` must not import `store` (type-only imports are fine).", "web!store-types"),
        ("`web` must not import `store`; `import type` is allowed.", "web!store-types"),
        (
            "`rules` must not import `web` or `store`.\n\nType imports from `store` are fine.",
            "rules!store-types rules!web",
        ),
        ("`web` may depend only on `rules` interfaces.", "web!*-rules"),
        ("`web` may only import `store`. Everything may use `rules`.", "web!*-store,rules"),
        ("`rules` can be imported from anywhere. `web` may only import `store`.", "web!*-store,rules"),
        ("Keep the rules clean (checked as: `rules` must not import `web`).", "rules!web"),
        ("`rules` may import anything except `web`.", "rules!web"),
        ("Everything may use `rules`, except `store`.", "store!rules"),
        ("Everything except `store` may use `rules`.", "store!rules"),
        ("`web` must not import `store`, except in `web/wiring.py`.", "web-wiring.py!store"),
        ("`web` must not import `store`. The one exception is `web/wiring.py`.", "web!store?"),
        (
            "- `rules` must not import `web`\n- `web` must not import `store`\n  - Exception: type imports.",
            "rules!web web!store-types",
        ),
        ("`rules` should avoid importing `web`.", "rules!web"),
        ("`rules` -/-> `web`", "rules!web"),
        ("> [!IMPORTANT]\n> `rules` must not import `web`.", "rules!web"),
        ("~~`rules` must not import `web`.~~", ""),
        ("Circular dependencies are forbidden.", ""),
    ],
)
def test_prohibitions(sentence, expected):
    architecture = read(spec(sentence))
    assert " ".join(bans(architecture)) == expected
    assert architecture.unverified == []


@pytest.mark.parametrize(
    "sentence",
    [
        "Inner layers must not know outer ones.",
        "`web` must not import concrete classes from `store`.",
        "`web` must not import `store` except in its start-up wiring for development.",
        "Dependencies always point inwards.",
        "Nothing except `web` should import them.",
        "`web` must not import anything that imports `store`.",
    ],
)
def test_a_rule_that_cannot_be_read_is_unverified_and_not_enforced(sentence):
    architecture = read(spec(sentence))
    assert [each.statement.text for each in architecture.unverified] == [sentence]
    assert bans(architecture) == []


@pytest.mark.parametrize(
    "direction",
    [
        ARROWS,
        '```mermaid\ngraph LR; a["shop/web<br/>Routes"] & Store:::x ==>|uses| Rules(Rules layer) %% note\n```',
        "```mermaid\nflowchart\n subgraph Outer\n web\n store --> DB[(Orders)]\n end\n Outer -- uses --> rules\n```",
        "```\nweb -> rules <- store\n```",
        "```\nweb\n ↓\nrules\n\nstore ──> rules\n```",
        "`web` and `store` depend on `rules`.",
        "web → rules, store → rules",
        "All components may depend on `rules`.",
        "- `web → rules`\n- `store` may import `rules`",
        "| Layer | Allowed dependencies |\n|-|-|\n| web | rules |\n| store | `rules` |\n| rules | none |",
    ],
)
def test_arrows(direction):
    architecture = read(spec(direction))
    assert arrows(architecture) == ["store>rules", "web>rules"]
    assert len(architecture.components) == 3
    assert architecture.unverified == []


def test_arrows_and_not_the_table_give_the_order_of_a_specs_layers():
    text = spec("A layer may import any layer below it.\n\nweb → store → rules").replace("| Component", "| Layer")
    assert (read(text).allowed("shop/web"), bans(read(text))) == (["shop/store", "shop/rules"], [])


def test_runtime_diagrams_and_calls_give_no_rules():
    more = "### 6.3 Communication Style\n- `web → store`: imports via a port\n## 7. Data Flow\n" + ARROWS
    assert read(spec("", f"### 4.1 Component Diagram\n{ARROWS}\n{more}")).arrows == []


@pytest.mark.parametrize(
    ("status", "expected"), [("Accepted", ["web!store"]), ("Proposed", ["web!store?"]), ("Deprecated", [])]
)
def test_a_decision_gives_rules_while_it_is_in_force(status, expected):
    decision = f"""## 5. Key Design Decisions
### Decision 1: Layers
- **Status**: {status}
- **Context**: `rules` must not import `web` was the old rule.
- **Decision**: `web` must not import `store`.
"""
    assert bans(read(spec("", decision))) == expected


def test_a_rule_remembers_its_sentence():
    text = spec("**Forbidden:** `web` must not import `store`. `rules` must\nnot import `web`.")
    statement = read(text).prohibitions[1].statement
    assert statement.span[1:] == (11, 46, 12, 17)
    assert statement.section == "6.2 Dependency Direction"


def test_components_are_the_union_of_table_tree_and_diagram():
    tree = "### 6.1 Component Structure\n```\nsrc/shop/\n├── web/\n│   └── forms/  # input\n├── jobs/\n└── tests/\n```"
    architecture = read(spec("```mermaid\ngraph TD\nweb --> M[shop/mail] --> PostgreSQL\n```", tree))
    assert list(architecture.components) == ["shop/web", "shop/rules", "shop/store", "shop/jobs", "shop/mail"]
    assert [entry[:2] for entry in architecture.layout] == [("shop/web", "forms")]


def test_an_ellipsis_in_a_tree_is_no_folder():
    tree = "### 6.1 Component Structure\n```\nsrc/shop/\n├── web/\n│   └── forms/.../cart.py\n├── @/\n└── .../\n```"
    architecture = read(spec(ARROWS, tree))
    assert list(architecture.components) == ["shop/web", "shop/rules", "shop/store"]
    assert [entry[:2] for entry in architecture.layout] == [("shop/web", "forms/*/cart.py")]


def test_headings_in_an_unknown_language_fall_back_on_their_numbers():
    text = spec().replace("Component Boundaries", "Bausteine").replace("Dependency Direction", "Richtung")
    architecture = read(text.replace("Component | Responsibility | Public Interface", "Baustein | Aufgabe | Zugang"))
    assert arrows(architecture) == ["store>rules", "web>rules"]
    assert architecture.components["shop/store"].interface == "Rows"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Classes in `store` must be named `*Store`.", [(("class",), ("shop/store",), ("*Store",))]),
        ("Every class in the `store` package ends with `Store`.", [(("class",), ("shop/store",), ("*Store",))]),
        (
            "Files under `web/` follow `<name>_view.py` (e.g. `cart_view.py`).",
            [(("file",), ("shop/web",), ("*_view.py",))],
        ),
        ("Store classes carry the `Store` suffix.", [(("class",), ("shop/store",), ("*Store",))]),
        ("- Functions in `web`: `show_*`", [(("function",), ("shop/web",), ("show_*",))]),
        ("As classes em `store` devem terminar com `Store`.", [(("class",), ("shop/store",), ("*Store",))]),
        ("Component names are kebab-case.", [(("component",), (), ("kebab-case",))]),
        (
            "Files use `snake_case` and classes use PascalCase.",
            [(("file",), (), ("snake_case",)), (("class",), (), ("PascalCase",))],
        ),
        ("Repository classes are named `*Repository`.", []),
        ("Classes in `store` that hold a connection are named `*Store`.", []),
    ],
)
def test_naming_conventions(sentence, expected):
    architecture = read(spec("", f"### 6.1 Component Structure\n{sentence}"))
    assert [rule[1:4] for rule in architecture.naming] == expected
    assert len(architecture.unverified) == (not expected)


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("The shop is split in three so that the rules are easy to test.", "en-US"),
        ("A loja é dividida em três partes para que as regras não dependam do banco.", "pt-BR"),
        ("La tienda se divide en tres partes para que las reglas no dependan de la base.", "es-ES"),
        ("The shop is split in three parts. A loja é dividida em três partes.", None),
    ],
)
def test_language_of_the_prose(prose, expected):
    assert read(spec("", f"## 2. Context\n{prose} {prose}")).language == expected


def test_the_language_field_wins():
    assert read(spec("The rules are pure.", status="Approved\n**Language:** pt-BR")).language == "pt-BR"


WORDS = "`web` `store` rules must not only import , and or → ← ( ) — : . no each other except | \n ``` ** ~~ [ ] - `` é"


@settings(max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *WORDS.split(" "),
                "```mermaid\n",
                "-->",
                "subgraph",
                "`*`",
                "named",
                "Files",
                "types",
                "layers below",
                "\n1. ",
                "\n## ",
            ]
        ),
        max_size=14,
    )
)
@pytest.mark.parametrize("name", ["a.arch.md", "ARCHITECTURE.md"])
def test_any_wording_is_read_without_failing(name, words):
    architecture = read(spec(" ".join(words)).replace("Public Interface", "Notes"), name)
    assert all(
        rule.targets or rule.all_internal or rule.all_third_party or rule.apart for rule in architecture.prohibitions
    )


@pytest.mark.parametrize(
    "head",
    [
        "**Status: Draft**",
        "- _Status_: Draft",
        "Status:Draft",
        "**Status** | Draft",
        "| Status | Draft | note |\n|---|---|---|",
        "---\nmeta:\n  status: Draft\n---",
        "> **Situação:** 🚧 Draft *(for now)*",
    ],
)
def test_a_status_is_read_however_it_is_dressed(head):
    assert read(f"{head}\n\n# Shop\n").fields["status"].value == "Draft"


@pytest.mark.parametrize(
    ("title", "line", "tags"),
    [
        ("`ADR-001`: Layers", "- **Status**: Superseded", {Tag.RETIRED}),
        ("Decision 1: Layers", "1. **Status**: Superseded", {Tag.RETIRED}),
        ("Decision 1: Layers", "Status codes that are deprecated map to errors.", set()),
        ("Decisão 1: Camadas", "**Motivação**: menos acoplamento", {Tag.HAS_RATIONALE}),
    ],
)
def test_a_decision_is_withdrawn_or_argued_by_its_labels(title, line, tags):
    (decision,) = read(f"# Shop\n\n## Decisions\n\n### {title}\n\n{line}\n").decisions
    assert decision.tags - {Tag.HAS_ALTERNATIVES} == tags
