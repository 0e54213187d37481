"""Scripts in Vue, Svelte and Astro."""

import pytest

from specloom.code.read import read_source
from tests.code.trees import targets

VUE = """<template>
  <!-- FR-001 <script>import "old"</script> -->
  <input accept="image/*"> it's at http://host/a 😀
</template>
<i>é</i><script setup lang="ts" generic="T extends List<U>">import type {A} from "./a"
// FR-002
</script>
<script type="application/ld+json">import "data"</script>
<script src="./b.ts" />
<script>export function go() { return import("./c") }</script>
<style>/* FR-003 */</style>
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("path", ["A.vue", "A.svelte"])
def test_scripts_and_comments_keep_their_places(path, ending):
    file = read_source(path, VUE.replace("\n", ending))
    lines = VUE.split("\n")

    def at(found):
        return [lines[each.place.line][each.place.column : each.place.end_column] for each in found]

    assert at(file.imports) == ['import type {A} from "./a"', "./b.ts", 'import("./c")']
    assert [each.type_only for each in file.imports] == [True, False, False]
    assert at(file.comments) == ['<!-- FR-001 <script>import "old"</script> -->', "// FR-002", "/* FR-003 */"]
    assert at(file.definitions) == ["go"]
    assert not file.unread


def test_astro_has_front_matter_and_scripts():
    text = "---\nimport A from './A.astro'\nconst s = '<script>'\n---\n<A />\n<script>import './b'</script>"
    found = read_source("P.astro", text).imports
    assert [(each.module, each.place.line) for each in found] == [("./A.astro", 1), ("./b", 5)]


@pytest.mark.parametrize("text", ["<script>import 'a'", "<p>/* <script>import 'a'</script>"])
def test_what_is_left_open_hides_no_script(text):
    assert [each.module for each in read_source("A.vue", text).imports] == ["a"]


def test_components_import_each_other():
    files = {
        "package.json": "{}",
        "src/lib/A.svelte": "",
        "src/lib/state.svelte.ts": "",
        "src/routes/+page.svelte": "<script>import A from '$lib/A.svelte'; import '../lib/state.svelte'</script>",
    }
    assert targets(files, "src/routes/+page.svelte") == ["src/lib/A.svelte", "src/lib/state.svelte.ts"]
