"""However a server's work on the code is cut up and interrupted, it ends where a fresh run does."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specloom.model import Cause
from specloom.model.project import STILL_READING
from specloom.workspace.workspace import Workspace
from tests.boundaries.serving import Server, treat_as_large
from tests.support.fixtures import Project
from tests.workspace.test_properties import SEEDED, make_change

SPEC, DESIGN = "docs/arch/shop.arch.md", "specs/001-pay/design.md"
ROWS = [
    "| `shop/web` | Routes | HTTP |",
    "| `shop/rules` | Prices | `Rates` |",
    "| `shop/store` | Persistence | `Rows`, `Pool` |",
    "| `shop/store/sql` | Queries | None |",
    "| `shop/webb` | A slip | None |",
    "| `shop/features` | Features | None |",
    "| `ui` | Screens | None |",
    "| `core` | Java | None |",
    "| `api` | Java | None |",
]
SENTENCES = [
    "`rules` must not import `store`.",
    "`rules` must not import `store/sql`.",
    "`rules` has no third-party imports.",
    "`web` may only import `rules`.",
    "`ui` must not import `lodash`.",
    "`core` must not import `api`.",
    "Only `store` may import `sqlite3`.",
    "Modules in `features` must not import each other.",
    "**Exception:** `rules` may depend on `store`.",
    "web → rules → store",
    "Classes in `store` are named `*Rows`.",
    "The `rules` component is unit-testable. `store` is mocked in tests. Stripe has contract tests.",
    "Several teams work here.",
]
INTEGRATIONS = "## External Integrations\n| Dependency | Type | Purpose |\n|-|-|-|\n| Stripe | API | `store` adapter |"
PYTHON = [
    "import shop.store",
    "from shop.store.pool import Pool",
    "from shop.store.sql import _query",
    "from shop.web import a",
    "from shop.rules.a import Rates",
    "import shop.features.cart.a",
    "import shop.features.pay.a",
    "from .gone import thing",
    "from .rows import Rows",
    "import sqlite3, stripe",
    "import redis",
    "class Rows: ...",
    "class Pool(Protocol): ...",
    "# HACK: bypasses the layers",
    "# @generated",
    "\n" * 210,
]
FOLDERS = ["web", "rules", "store", "store/sql", "features/cart", "features/pay", "extra"]
MODULES = [f"src/shop/{folder}/{name}.py" for folder in FOLDERS for name in ("a", "__init__")]
MODULES += ["src/shop/store/pool.py", "src/shop/store/rows.py", "src/shop/redis.py"]
OTHERS = {
    "pyproject.toml": ['[project]\ndependencies = ["redis"]', '[dependency-groups]\ndev = ["redis"]', ""],
    "package.json": ['{"imports": {"#rules": "./src/shop/rules/b.ts"}}', '{"name": "lodash"}', "{}"],
    "ui/a.ts": ["import '#rules'\nimport 'lodash'", "import type {A} from 'lodash'", ""],
    "src/shop/rules/b.ts": ["import '../../../ui/a'", ""],
    "java/core/A.java": ["package shop.core; import shop.api.B; class A {}", "package shop.core; class A {}"],
    "java/api/B.java": ["package shop.api; class B {}", "package shop.other; class B {}"],
    "java/api/C.java": ["package shop.api; class C {}"],
    "java/api/D.java": ["package shop.api; class D {}"],
    "tests/test_pay.py": ["import stripe", ""],
    ".gitignore": ["", "sql/\n", "*.log\n"],
    "run.log": [""],
    "specloom.toml": ["", 'exclude = ["src/shop/rules"]\n'],
    "specs/001-pay/micro-specs/a.md": ["status: implemented\n"],
    DESIGN: ["## Forbidden Dependencies\n- `redis`\n", "## Forbidden Dependencies\n- `stripe`\n- `lodash`\n"],
}


def architecture(rows, sentences):
    table = "\n".join(["| Component | Responsibility | Public Interface |", "|-|-|-|", *rows])
    rules = "\n\n".join(sentences)
    return f"# Shop\n## Component Boundaries\n{table}\n## Dependency Direction\n{rules}\n{INTEGRATIONS}\n"


def any_spec(chance):
    return architecture(chance.sample(ROWS, chance.randint(5, 9)), chance.sample(SENTENCES, chance.randint(3, 12)))


def any_source(chance):
    return "\n".join(chance.sample(PYTHON, chance.randint(0, 5)))


def any_change(chance):
    edit, module, other = chance.choice(["write", "type"]), chance.choice(MODULES), chance.choice(list(OTHERS))
    place = chance.choice([module, other, f"src/shop/{chance.choice(FOLDERS)}"])
    return chance.choice(
        [
            *[(edit, SPEC, any_spec(chance)), (edit, module, any_source(chance))] * 2,
            *[(edit, other, chance.choice(OTHERS[other]))] * 2,
            (chance.choice(["delete", "close"]), place, None),
            (chance.choice(["delete", "close", "close"]), SPEC, None),
            ("rename", module, chance.choice(MODULES)),
        ]
    )


def work(server, chance):
    """Some of what a server may get done between two changes."""
    jobs = [server.check_open_files, server.send_errands, server.receive_errands, server.settle, server.step]
    for job in chance.choices(jobs, k=chance.randint(0, 8)):
        for _ in range(chance.randint(1, 20) if job == server.step else 1):
            job()


def assert_as_fresh_or_says_so(server, project):
    fresh = Workspace([project.path(".")])
    for buffer in server.disk.store.buffers.values():
        fresh.set_buffer(buffer)
    fresh.discover()
    assert server.locations() == fresh.locations()
    for location in fresh.locations():
        live, expected = server.analysis(location), fresh.analysis(location)
        assert not [each for each in (*live.not_checked, *expected.not_checked) if each.cause is Cause.FAILURE]
        if location in server.unfinished:
            assert STILL_READING in [each.reason for each in live.not_checked]
        else:
            assert live.result() == expected.result()
            assert list(live.bundle.notes.values()) == list(expected.bundle.notes.values())


@pytest.mark.parametrize("at_once", [2, 1000])
@settings(SEEDED, max_examples=25)
@given(st.randoms(use_true_random=True))
def test_live_results_equal_a_fresh_run_or_say_that_they_are_not_checked(at_once, chance):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        treat_as_large(patch, at_once)
        project = Project(Path(folder).resolve())
        project.put(SPEC, any_spec(chance))
        for name in chance.sample(MODULES, 14):
            project.put(name, any_source(chance))
        for name, texts in OTHERS.items():
            project.put(name, texts[0])
        server = Server(project)
        for _ in range(14):
            work(server, chance)
            if chance.random() < 0.3:
                assert_as_fresh_or_says_so(server.idle() if chance.random() < 0.7 else server, project)
            make_change(project, server, *any_change(chance))
        assert_as_fresh_or_says_so(server.idle(), project)
