"""Each way to write an import. A `?` marks one of types only."""

import pytest

from specloom.code.read import read_source


def written(path, text):
    return " ".join(each.module + "?" * each.type_only for each in read_source(path, text).imports)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import type A from 'a'; import type {B} from 'b'; import type * as C from 'c'", "a? b? c?"),
        ("import {type A, type B as C} from 'a'; export {type D} from 'b'", "a? b?"),
        ("import {type A, b} from 'a'; import C, {type D} from 'b'; import {} from 'c'; import 'd'", "a b c d"),
        ("import type from 'a'; import type, {b} from 'b'; import {type as c} from 'c'", "a b c"),
        ("export type {A} from 'a'\nexport type * from 'b'\nexport type * as C from 'c'", "a? b? c?"),
        ("export * as a from 'a'\nexport {b} from 'b' with {type: 'json'}", "a b"),
        ("import a = require('a')\nimport type B = require('b')\nexport import c = require('c')", "a b? c"),
        ("let a: import('a').A\nlet b: import('b').B<string>\ntype C = keyof import('c').C", "a? b? c?"),
        ("type A = typeof import('a'); load<typeof import('b')>('x')", "a? b?"),
        ("import('a').then(f); (await import('b')).x; import('c') as Promise<C>", "a b c"),
        ("import(/* webpackChunkName: 'x' */ 'a'); import(/* @vite-ignore */ name); require([name])", "a"),
        ("require.resolve('a'); import.meta.resolve('b'); path.resolve('c')", "a b"),
        ("new Worker(new URL('a.ts', import.meta.url)); new URL('../b.js', import.meta.url)", "./a.ts ../b.js"),
        ("new URL('./src', import.meta.url); new URL('./a.js', location.href)", ""),
        ("import.meta.glob(['./a/*.ts', '!./a/b.ts']); import.meta.glob<A>('./c/*.ts')", "./a/*.ts ./c/*.ts"),
        ('/// <reference path="a.d.ts" />\n/// <reference types="b" />\n/// <reference lib="dom" />', "./a.d.ts? b?"),
        ("declare module './a' { interface A {} }\ndeclare module 'b' {}", "./a?"),
        ("/** @type {import('a').A} */", ""),
    ],
)
def test_typescript(text, expected):
    assert written("a.ts", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/** @import {A} from 'a' */\n/**\n * @import {\n *  B\n * } from '@s/b'\n */", "a? @s/b?"),
        ("/** @param {{a: import('@s/a').A, b: typeof import('b')}} x as import('c') gives */", "@s/a? b?"),
        ("/** @example\n * await import('a')\n * @see {@link import('b').B} */ /* @type {import('c')} */", ""),
    ],
)
def test_jsdoc(text, expected):
    assert written("a.js", text) == expected


def test_an_import_in_a_comment_has_its_own_place():
    [found] = read_source("a.js", "/**\n * é @type {import('a').A}\n */").imports
    assert found.place == (1, 12, 1, 23)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import a\nif TYPE_CHECKING:\n  import b\n  from c import C\nelse:\n  import d", "a b? c? d"),
        ("if t.TYPE_CHECKING:\n  if new:\n    import a\n  else:\n    import b\nelif old:\n  import c", "a? b? c"),
        ("if not TYPE_CHECKING:\n  import a\nelse:\n  import b", "a b?"),
        ("if old:\n  import a\nelif TYPE_CHECKING and new:\n  import b", "a b?"),
        ("if TYPE_CHECKING or docs:\n  import a", "a"),
    ],
)
def test_python(text, expected):
    assert written("a.py", text) == expected


def test_a_file_of_declarations_imports_only_types():
    assert written("a.d.ts", "import {A} from 'a'") == written("a.pyi", "import a") == "a?"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.ts", "import {A, type B, C as D} from 'a'; let x: A<D.E>; // new A(); ABC", "a?"),
        ("a.ts", "import {A} from 'a'; let x: A = new A()", "a"),
        ("a.tsx", "import A from 'a'; let x: A = <A />", "a"),
        ("a.ts", "import {A, B} from 'a'; let x: A", "a"),
        ("a.py", "from a import A, b as B\ndef f(x: list[A]) -> B: ...", "a?"),
        ("a.py", "from a import A\ndef f(x: A): return A()", "a"),
    ],
)
def test_names_that_are_used_only_as_types(path, text, expected):
    assert written(path, text) == expected
