import gc
import weakref

import pytest

from specloom.code.read import read_source
from tests.code.trees import ROOT, resolvers_of, targets

PYTHON = {
    "pyproject.toml": '[project]\ndependencies = ["stripe"]',
    "src/shop/__init__.py": "",
    "src/shop/store/__init__.py": "",
    "src/shop/store/sql.py": "",
    "src/shop/web/types.py": "",
    "src/shop/web/forms.py": "",
    "src/loose/stripe.py": "",
    "libs/kit/src/kit/__init__.py": "",
    "deploy/redis/redis.conf": "",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("import shop.store.sql as s", ["src/shop/store/sql.py"]),
        ("from shop.store import sql, Row, Other", ["src/shop/store/sql.py", "src/shop/store/__init__.py"]),
        ("from ..store.sql import *", ["src/shop/store/sql.py"]),
        ("from . import forms", ["src/shop/web/forms.py"]),
        ("import shop.store.unwritten", ["src/shop/store/__init__.py", "unresolved:shop.store.unwritten"]),
        ("def f():\n    import kit", ["libs/kit/src/kit/__init__.py"]),
        ("import types, os.path", ["standard:types", "standard:os"]),
        ("import redis.asyncio", ["third-party:redis"]),
        ("from loose import stripe", ["src/loose/stripe.py"]),
        ("# import shop.store\nx = 'import shop.store'", []),
        ("def broken(:\n    pass\nimport shop.store", ["src/shop/store/__init__.py"]),
    ],
)
def test_python(line, expected):
    assert targets({**PYTHON, "src/shop/web/views.py": line}, "src/shop/web/views.py") == expected


def test_python_file_named_after_a_library_does_not_hide_it():
    assert targets({**PYTHON, "src/loose/pay.py": "import stripe"}, "src/loose/pay.py") == ["third-party:stripe"]


def test_python_package_comes_before_the_folder_of_its_project():
    assert targets({**PYTHON, "libs/app/a.py": "from kit import Tool"}, "libs/app/a.py") == [
        "libs/kit/src/kit/__init__.py"
    ]


NAMESPACE = {
    "board/pyproject.toml": '[project]\nname = "harbour-board"\ndependencies = ["harbour-store", "google-auth"]',
    "board/src/harbour/board/__init__.py": "",
    "board/src/google/own/__init__.py": "",
    "store/pyproject.toml": '[project]\nname = "harbour-store"',
    "store/src/harbour/store/__init__.py": "",
    "flat/pyproject.toml": "",
    "flat/harbour/flat/__init__.py": "",
    "stated/pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["lib"]',
    "stated/lib/harbour/tides.py": "",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("from harbour.store import rows", ["store/src/harbour/store/__init__.py"]),
        ("from harbour import flat, tides", ["flat/harbour/flat/__init__.py", "stated/lib/harbour/tides.py"]),
        ("import harbour.gone", ["board/src/harbour", "unresolved:harbour.gone"]),
        ("import google.oauth2, google.own", ["third-party:google", "board/src/google/own/__init__.py"]),
    ],
)
def test_python_namespace_over_several_roots(line, expected):
    assert targets({**NAMESPACE, "board/src/harbour/board/a.py": line}, "board/src/harbour/board/a.py") == expected


@pytest.mark.parametrize(
    ("init", "expected"),
    [
        ("__path__ = pkgutil.extend_path(__path__, __name__)", ["two/app/rows.py"]),
        ("", ["one/app/__init__.py", "unresolved:app.rows"]),
    ],
)
def test_python_package_takes_in_its_namesake_only_if_it_extends_its_path(init, expected):
    files = {"one/app/__init__.py": init, "two/app/__init__.py": init, "two/app/rows.py": ""}
    assert targets({**files, "one/app/a.py": "import app.rows"}, "one/app/a.py") == expected


@pytest.mark.parametrize(
    ("line", "is_unresolved"),
    [
        ("from .gone import a", True),
        ("from helpers.dates import today", True),
        ("import dates", True),
        ("from telegram import Bot", False),
        ("from shop import anything", False),
        ("import shop.store.sql.moves", False),
        ("import shop._version, shop.rows_pb2, shop.fast, shop.local_settings, shop.generated.api", False),
    ],
)
def test_python_that_looks_like_our_own_and_is_not_there(line, is_unresolved):
    files = {
        **PYTHON,
        ".gitignore": "local_settings.py",
        "requirements.in": "python-telegram-bot",
        "src/shop/fast.pyx": "",
        "tools/helpers/dates.py": "",
        "tools/helpers/telegram.py": "",
        "src/shop/a.py": line,
    }
    assert any(each.startswith("unresolved:") for each in targets(files, "src/shop/a.py")) == is_unresolved


TYPESCRIPT = {
    "package.json": '{"imports": {"#db/*": {"default": "./src/store/*.js"}}}',
    "config/base.json": '{"compilerOptions": {"baseUrl": "../src", /* note */ "paths": {"@store/*": ["store/*"],}}}',
    "tsconfig.json": '// comment\n{"extends": "./config/base"}',
    "src/store/index.ts": "",
    "src/store/sql.ts": "",
    "packages/kit/package.json": '{"name": "@acme/kit", "main": "dist/index.js"}',
    "packages/kit/src/index.ts": "",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("import {a} from '../store'", ["src/store/index.ts"]),
        ("import type {A} from '../store/sql.js'", ["src/store/sql.ts"]),
        ("export * from '@store/sql'", ["src/store/sql.ts"]),
        ("import x = require('store')", ["src/store/index.ts"]),
        ("const x = await import(`#db/sql`)", ["src/store/sql.ts"]),
        ("const x = require('@/store/sql')", ["src/store/sql.ts"]),
        ("import '@acme/kit'", ["packages/kit/src/index.ts"]),
        ("import '../store/unwritten'", ["src/store", "unresolved:../store/unwritten"]),
        ("import 'node:fs/promises'; import 'path'", ["standard:fs", "standard:path"]),
        ("import '@aws-sdk/client-sqs/x'; import 'pg'", ["third-party:@aws-sdk/client-sqs", "third-party:pg"]),
        ("import '~/nowhere'", ["unresolved:~/nowhere"]),
        ("// import 'pg'\nconst s = `require('pg')`; import(`./${s}`)", []),
    ],
)
def test_typescript(line, expected):
    assert targets({**TYPESCRIPT, "src/web/page.tsx": line}, "src/web/page.tsx") == expected


def test_configurations_that_extend_each_other_end():
    files = {"tsconfig.json": '{"extends": "./tsconfig.json"}', "a.js": "require('b')"}
    assert targets(files, "a.js") == ["third-party:b"]


def test_go():
    files = {
        "go.mod": "module example.com/shop\nrequire (\n\tgithub.com/jackc/pgx/v5 v5.1.0\n)",
        "tools/go.mod": "module example.com/shop/tools/v2",
        "web/a.go": """
            package web
            import (
                "net/http"
                s "example.com/shop/internal/store"
                _ "github.com/jackc/pgx/v5/pgxpool"
                "example.com/shop/tools/v2/gen"
                "example.com/shopping"
            )
        """,
    }
    assert targets(files, "web/a.go") == [
        "standard:net/http",
        "internal/store",
        "third-party:github.com/jackc/pgx/v5",
        "tools/gen",
        "third-party:example.com/shopping",
    ]


RUST = {
    "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nserde-json = "1"\nmy-kit = {path = "../kit"}',
    "app/src/lib.rs": "",
    "app/src/store/mod.rs": "",
    "app/src/store/sql.rs": "",
    "app/src/web.rs": "",
    "app/src/web/forms.rs": "",
    "app/src/web/page/part.rs": "",
    "kit/Cargo.toml": '[package]\nname = "my-kit"',
    "kit/src/lib.rs": "",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("use crate::store::{self, sql::Row as R};", ["app/src/store/mod.rs", "app/src/store/sql.rs"]),
        ("use super::forms::*;", ["app/src/web/forms.rs"]),
        ("use super::super::store::Store;", ["app/src/store/mod.rs"]),
        ("mod part; use part::Part;", ["app/src/web/page/part.rs"]),
        ("mod inner { use super::super::forms::Form; use super::Own; }", ["app/src/web/forms.rs"]),
        ("fn f() { crate::store::sql::open::<u8>(); }", ["app/src/store/sql.rs"]),
        ('fn f() { println!("{}", crate::store::NAME); }', ["app/src/store/mod.rs"]),
        ("use my_kit::Tool; use std::fmt;", ["kit/src/lib.rs", "standard:std"]),
        ("fn f() { serde_json::to_string(1); u8::max(1, 2); Kind::A; }", ["third-party:serde_json"]),
        ("use reqwest::Client; use Kind::*;", []),
        ("use reqwest::Client;", ["third-party:reqwest"]),
        ("#[cfg(test)]\nmod tests { use crate::store::Store; }", []),
        ("gated! { mod imp; } use imp::Thing;", []),
        ("pub(in crate::store) fn f() {}", []),
    ],
)
def test_rust(line, expected):
    assert targets({**RUST, "app/src/web/page.rs": line}, "app/src/web/page.rs") == expected


@pytest.mark.parametrize(
    ("dependency", "expected"),
    [
        ('dep = {package = "kit", path = "../kit"}', "kit/src/lib.rs"),
        ("dep.workspace = true", "kit/src/lib.rs"),
        ('dep = {package = "kit", version = "1"}', "third-party:kit"),
        ('dep = {package = "forked", version = "1"}', "forked/src/lib.rs"),
    ],
)
def test_rust_crate_under_another_name(dependency, expected):
    files = {
        "Cargo.toml": """
            [workspace.dependencies]
            dep = {package = "kit", path = "kit"}
            [patch.crates-io]
            forked.path = "forked"
        """,
        "app/Cargo.toml": f"[dependencies]\n{dependency}",
        "app/src/main.rs": "use dep::Tool;",
        **{f"{name}/Cargo.toml": f'[package]\nname = "{name}"' for name in ("kit", "forked")},
        **{f"{name}/src/lib.rs": "" for name in ("kit", "forked")},
    }
    assert targets(files, "app/src/main.rs") == [expected]


def test_rust_example_means_its_own_library_where_others_take_the_published_one():
    files = {
        "Cargo.toml": '[workspace.dependencies]\nkit = "1"',
        "app/Cargo.toml": "[dependencies]\nkit.workspace = true",
        "kit/Cargo.toml": '[package]\nname = "kit"',
        "kit/src/lib.rs": "",
        **dict.fromkeys(["app/src/main.rs", "kit/examples/a.rs"], "use kit::Tool;"),
    }
    assert targets(files, "app/src/main.rs") == ["third-party:kit"]
    assert targets(files, "kit/examples/a.rs") == ["kit/src/lib.rs"]


JAVA = {
    "src/store/Rows.java": "package com.acme.shop.store; public class Rows {}",
    "src/store/Sql.java": "package com.acme.shop.store; public class Sql {}",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("import com.acme.shop.store.Rows.Inner;", ["src/store/Rows.java"]),
        ("import static com.acme.shop.store.Sql.*;", ["src/store/Sql.java"]),
        ("import com.acme.shop.store.*; class A { Sql s; }", ["src/store/Sql.java"]),
        ("import com.acme.shop.store.*;", ["src/store"]),
        ("class A { void f() { com.acme.shop.store.Sql.open(); config.LIMIT.get(); } }", ["src/store/Sql.java"]),
        ("import java.sql.Date; import com.stripe.Stripe;", ["standard:java.sql.Date", "third-party:com.stripe"]),
        ("import com.acme.shop.built.Thing;", ["unresolved:com.acme.shop.built.Thing"]),
    ],
)
def test_java(line, expected):
    assert targets({**JAVA, "src/web/A.java": f"package com.acme.shop.web;\n{line}"}, "src/web/A.java") == expected


CSHARP = {
    "Store/Rows.cs": "namespace Shop.Store;\npublic class Rows {}",
    "Store/Sql.cs": "namespace Shop { namespace Store { public class Sql {} } }",
    "Store/Wiring.cs": "namespace System.Linq; public static class Wiring {}",
}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("using Shop.Store; class A { Sql s; }", ["Store/Sql.cs"]),
        ("global using Shop.Store;", ["Store"]),
        ("using R = Shop.Store.Rows; using static Shop.Store.Sql;", ["Store/Rows.cs", "Store/Sql.cs"]),
        ("namespace Shop.Web { using Store; class A : Rows {} }", ["Store/Rows.cs"]),
        ("namespace Shop.Web; class A { void F() { Store.Sql.Open(); Console.Write(1); } }", ["Store/Sql.cs"]),
        ("using System.Linq; using Npgsql;", ["standard:System.Linq", "third-party:Npgsql"]),
    ],
)
def test_csharp(line, expected):
    assert targets({**CSHARP, "Web/A.cs": line}, "Web/A.cs") == expected


@pytest.mark.parametrize(
    ("files", "change"),
    [
        ({"a.py": "import b"}, {"b.py": ""}),
        ({"a.go": 'package a\nimport "x.io/m/b"', "go.mod": "module x.io/n"}, {"go.mod": "module x.io/m"}),
        ({"A.cs": "using B;", "B.cs": "namespace C; class K {}"}, {"B.cs": "namespace B; class K {}"}),
    ],
)
def test_another_file_changes_what_an_import_means(files, change):
    importer = next(iter(files))
    assert targets(files, importer)[0].startswith("third-party:")
    assert ":" not in targets(files | change, importer)[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "import b"),
        ("a.ts", 'import "b"'),
        ("a.go", 'package a\nimport "b"'),
        ("a.rs", "use b::c;"),
        ("A.java", "import b.C;"),
        ("A.cs", "using B;"),
    ],
)
def test_a_resolver_is_freed_without_the_collector(name, text):
    path = f"{ROOT}/{name}"
    resolvers = resolvers_of(ROOT, {path: text, f"{ROOT}/package.json": "{}", f"{ROOT}/tsconfig.json": "{}"})
    assert resolvers.dependencies(path, read_source(path, text))
    (made,) = map(weakref.ref, resolvers.made.values())
    gc.disable()
    try:
        del resolvers
        assert made() is None
    finally:
        gc.enable()
