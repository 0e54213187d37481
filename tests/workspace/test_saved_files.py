"""Files as people save them give the result of the clean file."""

import codecs

import pytest

FILES = {
    "spec.md": "---\nowner: TBD\n---\n# Kiln\n\n- **FR-001**: The kiln MUST log heat\n- **FR-002**: It MUST "
    "cool in TBD\n",
    "tasks.md": "# Tasks\n\n- [x] T001 Cool (FR-002)\n  - Also log heat (FR-009)\n",
}
VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-le"),
    "tabs": lambda text: text.replace("  - ", "\t-\t").encode(),
    "no-break spaces": lambda text: text.replace("- ", "-\xa0").replace("] ", "]\xa0").replace("# ", "#\xa0").encode(),
    "full-width": lambda text: (
        text.replace("**: ", "**：").replace("(", "（").replace(")", "）").replace(", ", "，").encode()
    ),
    "stars": lambda text: text.replace("- ", "* ").encode(),
    "pluses": lambda text: text.replace("- ", "+ ").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def outcome(project):
    bundle = project.bundle()
    findings = [(each.rule, each.span.line, each.message) for each in project.findings()]
    return (
        findings,
        [(item.id, item.state) for item in bundle.items],
        [(each.source.id, each.target.id) for each in bundle.links],
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_the_same_and_a_fix_keeps_its_bytes(project, variant):
    for name, text in FILES.items():
        project.put(f"specs/kiln/{name}", text)
    clean = outcome(project)
    assert [rule for rule, _, _ in clean[0]] == ["placeholder", "unknown-reference"]
    for name, text in FILES.items():
        project.put(f"specs/kiln/{name}", VARIANTS[variant](text))
    assert outcome(project) == clean
    project.fix("unknown-reference", "Change to FR-001")
    assert (project.root / "specs/kiln/tasks.md").read_bytes() == VARIANTS[variant](
        FILES["tasks.md"].replace("009", "001")
    )


def test_an_undecodable_file_is_named_and_leaves_no_dangling_references(project):
    project.put("specs/kiln/spec.md", "# Kiln\n- **FR-001**: Grès\n".encode("latin-1"))
    project.put("specs/kiln/tasks.md", FILES["tasks.md"])
    assert [each.message for each in project.findings()] == ["spec.md is not valid UTF-8 (byte 0xE8 on line 2)"]
    assert project.not_checked()["unknown-reference"] == "spec.md could not be read"
