"""Workspaces, `tsconfig` and import maps, and the names that lead nowhere."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.code.trees import targets

IMPORTER = "apps/web/src/ui/page.ts"
WORKSPACE = {
    "package.json": {"workspaces": ["apps/*", "packages/*"]},
    "apps/web/package.json": {"name": "@acme/web"},
    "apps/web/src/db/rows.ts": "",
}


def resolved(module, files, code="import '{}'"):
    texts = {path: text if isinstance(text, str) else json.dumps(text) for path, text in (WORKSPACE | files).items()}
    return targets({**texts, IMPORTER: code.format(module)}, IMPORTER)


def options(**values):
    return {"compilerOptions": values}


@pytest.mark.parametrize(
    ("extends", "manifest", "path"),
    [
        ("@acme/config/base.json", {}, "base.json"),
        ("@acme/config/base", {}, "base.json"),
        ("@acme/config", {}, "tsconfig.json"),
        ("@acme/config", {"tsconfig": "base.json"}, "base.json"),
        ("@acme/config/web", {"exports": {"./*": {"default": "./sets/*.json"}}}, "sets/web.json"),
        ("./node_modules/@acme/config/base.json", {}, "base.json"),
        (["./weaker.json", "@acme/config/base.json", "not-installed"], {}, "base.json"),
    ],
)
def test_tsconfig_extends_a_package_of_the_workspace(extends, manifest, path):
    files = {
        "packages/config/package.json": {"name": "@acme/config", **manifest},
        f"packages/config/{path}": options(paths={"@app/*": ["${configDir}/src/*"]}),
        "apps/web/weaker.json": options(paths={"@app/*": ["./other/*"]}),
        "apps/web/tsconfig.json": {"extends": extends},
    }
    assert resolved("@app/db/rows", files) == ["apps/web/src/db/rows.ts"]


def test_the_configuration_that_compiles_a_file_gives_its_paths():
    files = {
        "apps/web/tsconfig.json": {"files": [], "references": [{"path": "./config/ui.json"}]},
        "apps/web/tsconfig.db.json": {"include": ["src/db"], **options(paths={"own/*": ["./src/db/*"]})},
        "apps/web/config/ui.json": {"include": ["../src/ui/**/*.ts"], **options(paths={"own/*": ["../src/ui/*"]})},
        "apps/web/src/ui/rows.ts": "",
    }
    assert resolved("own/rows", files) == ["apps/web/src/ui/rows.ts"]


def test_an_outer_configuration_takes_neither_an_inner_alias_nor_a_package():
    files = {
        "tsconfig.json": options(baseUrl=".", paths={"@/*": ["src/*"]}),
        "src/only.ts": "",
        "redis/index.ts": "",
        "apps/web/package.json": {"dependencies": {"redis": "4"}},
        "apps/web/tsconfig.json": options(paths={"@/*": ["./src/*"]}),
    }
    assert resolved("@/only", files) == ["unresolved:@/only"]
    assert resolved("redis", files) == ["third-party:redis"]


def test_root_dirs_are_one_folder():
    files = {"apps/web/tsconfig.json": options(rootDirs=["src", "extra"]), "apps/web/extra/ui/words.ts": ""}
    assert resolved("./words", files) == ["apps/web/extra/ui/words.ts"]


def test_a_folder_of_sources_named_lib_is_not_taken_for_output():
    files = {
        "apps/web/tsconfig.json": options(paths={"@/*": ["./*"]}),
        "apps/web/lib/db/index.ts": "",
        "apps/web/src/db/index.ts": "",
    }
    assert resolved("@/lib/db", files) == ["apps/web/lib/db/index.ts"]


@pytest.mark.parametrize(
    ("folder", "wanted", "workspace", "is_local"),
    [
        ("examples/stripe", "^14", {}, False),
        ("examples/stripe", None, {}, False),
        ("tools/stripe", "^1", {}, False),
        ("packages/stripe", "^14", {}, False),
        ("packages/stripe", "^1", {}, True),
        ("packages/stripe", "*", {}, True),
        ("packages/stripe", None, {}, True),
        ("packages/stripe/inner", "*", {}, False),
        ("packages/e2e", "workspace:^", {}, True),
        ("tools/stripe", "file:../../tools/stripe", {}, True),
        ("tools/stripe", "link:../../tools/stripe/", {}, True),
        ("tools/stripe", "^1", {"pnpm-workspace.yaml": "packages:\n  - './{tools,libs}/**'"}, True),
        ("tools/stripe", "^1", {"pnpm-workspace.yaml": "packages: [tools/*, '!tools/stripe']"}, False),
        ("tools/stripe", "^1", {"package.json": {"workspaces": {"packages": ["tools/*"]}}}, True),
        ("tools/stripe", "^1", {"lerna.json": {"packages": ["tools/*"]}}, True),
    ],
)
def test_a_package_of_the_project_is_meant_only_where_it_would_be_linked(folder, wanted, workspace, is_local):
    files = {
        **workspace,
        f"{folder}/package.json": {"name": "stripe", "version": "1.2.0"},
        f"{folder}/index.js": "",
        "apps/web/package.json": {"dependencies": {"stripe": wanted}},
    }
    assert resolved("stripe", files) == [f"{folder}/index.js" if is_local else "third-party:stripe"]


def test_a_package_named_after_its_dependency_does_not_get_itself():
    files = {"apps/web/package.json": {"name": "stripe", "dependencies": {"stripe": "latest"}}}
    assert resolved("stripe", files) == ["third-party:stripe"]


@pytest.mark.parametrize(
    ("wanted", "expected"), [("workspace:@acme/kit@*", "packages/kit/index.js"), ("npm:pg@8", "third-party:pg")]
)
def test_a_package_under_another_name(wanted, expected):
    files = {
        "packages/kit/package.json": {"name": "@acme/kit"},
        "packages/kit/index.js": "",
        "apps/web/package.json": {"dependencies": {"other": wanted}},
    }
    assert resolved("other", files) == [expected]


@pytest.mark.parametrize(
    ("subpath", "manifest", "expected"),
    [
        ("", {"exports": "./src/a.ts"}, "/src/a.ts"),
        ("", {"exports": {"browser": "./src/b.ts", "node": {"import": "./src/a.ts"}}}, "/src/a.ts"),
        ("", {"exports": {".": [{"source": "./src/a.ts", "default": "./bundle.js"}]}}, "/src/a.ts"),
        ("/x/a", {"exports": {"./*": "./none/*", "./x/*": {"import": {"types": "./dist/*.d.ts"}}}}, "/src/a.ts"),
        ("/x", {"exports": {"./x": "./compiled/c.mjs"}}, "/code/c.mts"),
        ("", {"module": "lib/esm/a.js"}, "/src/a.ts"),
        ("/dist/b", {}, "/src/b.ts"),
        ("/b", {}, "/src/b.ts"),
        ("/x", {"exports": {"./x": "./dist/bundled.js"}}, ""),
    ],
)
def test_exports_lead_to_the_source(subpath, manifest, expected):
    files = {
        "packages/kit/package.json": {"name": "@acme/kit", **manifest},
        "packages/kit/tsconfig.build.json": options(outDir="compiled", rootDir="code"),
        **dict.fromkeys(["packages/kit/src/a.ts", "packages/kit/src/b.ts", "packages/kit/code/c.mts"], ""),
        "packages/kit/dist/b.js": "",
    }
    assert resolved(f"@acme/kit{subpath}", files) == [f"packages/kit{expected}"]


@pytest.mark.parametrize(("module", "expected"), [("#db/rows", "apps/web/src/db/rows.ts"), ("#pg", "third-party:pg")])
def test_subpath_imports(module, expected):
    files = {
        "apps/web/package.json": {"imports": {"#db/*": {"node": {"import": "./js/db/*.js"}}, "#pg": {"node": "pg"}}},
        "apps/web/tsconfig.json": {"include": ["src"], **options(outDir="js")},
    }
    assert resolved(module, files) == [expected]


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("db/rows.ts", "apps/web/src/db/rows.ts"),
        ("web/router", "third-party:@oak/oak"),
        ("@acme/kit", "libs/kit/mod.ts"),
        ("npm:pg@8/lib", "third-party:pg"),
        ("https://cdn.example/@scope/client@2?bundle", "third-party:@scope/client"),
    ],
)
@pytest.mark.parametrize("is_inline", [True, False])
def test_deno(module, expected, is_inline):
    mapped = {"imports": {"db/": "./src/db/", "web": "jsr:@oak/oak@^17"}}
    files = {
        "package.json": {},
        "deno.jsonc": {"workspace": ["./libs/kit"]},
        "libs/kit/deno.json": {"name": "@acme/kit", "exports": "./mod.ts"},
        "libs/kit/mod.ts": "",
        "apps/web/deno.json": mapped if is_inline else {"importMap": "map.json"},
        "apps/web/map.json": mapped,
    }
    assert resolved(module, files) == [expected]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import.meta.glob('../db/*')", ["apps/web/src/db/rows.ts"]),
        ("import.meta.glob('@/db/**/*.{{ts,js}}')", ["apps/web/src/db/old/rows.js", "apps/web/src/db/rows.ts"]),
        ("new URL('../db/rows.js', import.meta.url)", ["apps/web/src/db/rows.ts"]),
        ("new URL('../db/to-write.js', import.meta.url)", []),
        ("import 'raw-loader!../db/rows?inline'", ["apps/web/src/db/rows.ts"]),
    ],
)
def test_what_a_bundler_follows(code, expected):
    assert resolved("", dict.fromkeys(["apps/web/src/db/old/rows.js", "apps/web/src/db/a.png"], ""), code) == expected


APP = {
    "apps/web/package.json": {
        "name": "@acme/web",
        "dependencies": {"@acme/published": "1", "@acme/gone": "workspace:*", "@db/client": "1", "ui": "1"},
        "imports": {"#db/*": "./src/db/*.js"},
    },
    "apps/web/tsconfig.json": options(
        paths={"@app/*": ["./src/*"], "*": ["./types/*"], "pinned": ["./node_modules/pg"]}
    ),
    "apps/web/.gitignore": "/src/client/\n*.local.ts",
    "apps/web/src/env.d.ts": "declare module '@app/made-up' {}\ndeclare module '*.vue' {}",
    "apps/web/src/parts/index.ts": "",
    "apps/web/src/theme/index.ts": "",
}


@pytest.mark.parametrize(
    "module",
    [
        "@app/gone",
        "@app/Gone.vue",
        "#db/gone",
        "#other",
        "@acme/gone",
        "@acme/unknown",
        "@parts/button",
        "src/db/rows",
        "parts",
        "~/gone",
        "$db/rows",
        "../../../../../outside",
    ],
)
def test_a_name_of_our_own_that_leads_nowhere_is_unresolved(module):
    assert [each for each in resolved(module, APP) if ":" in each] == [f"unresolved:{module}"]


def test_a_missing_file_still_reaches_into_its_folder():
    assert resolved("@app/db/gone", APP) == ["apps/web/src/db", "unresolved:@app/db/gone"]
    assert resolved("@app/db/generated/client", APP) == ["apps/web/src/db/generated/client"]


@pytest.mark.parametrize(
    "module",
    [
        "./gone.css",
        "@app/logo.svg?url",
        "~bootstrap/a.scss",
        "./$types",
        "./+types/home",
        "@app/generated/client",
        "./routeTree.gen",
        "@app/client",
        "./keys.local",
        "@app/made-up",
        "../../.next/types",
        "$app/stores",
        "astro:content",
        "virtual:pwa",
        "#app",
        "~icons/a/b",
        "@theme/Layout",
        "@acme/published",
        "@db/engines",
        "ui/button",
        "pinned",
        "undeclared",
    ],
)
def test_assets_packages_and_what_a_build_makes_are_not_unresolved(module):
    assert not [each for each in resolved(module, APP) if each.startswith("unresolved:")]


_WORDS = "name exports imports workspaces main dependencies extends references path include compilerOptions paths "
_WORDS += "baseUrl outDir rootDirs packages importMap kit . ./* * ../../../.. / ./ ${configDir} workspace: file:.. [ !"
_TEXT = st.sampled_from([*_WORDS.split(), ""])
_JSON = st.recursive(
    st.none() | st.integers() | _TEXT, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXT, inner)
)
_STEERING = ["package.json", "apps/web/package.json", "apps/web/tsconfig.json", "deno.json", "pnpm-workspace.yaml"]


@settings(max_examples=150, deadline=None)
@given(st.dictionaries(st.sampled_from(_STEERING), st.dictionaries(_TEXT, _JSON)), _TEXT)
def test_no_configuration_keeps_a_relative_import_from_its_file(files, other):
    found = resolved(other, files, "import '../db/rows'; import '{}'; import 'kit/a'")
    assert found[0] == "apps/web/src/db/rows.ts"
