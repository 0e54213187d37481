"""Lists that open by themselves, and starting a bundle, through the protocol."""

from lsprotocol import types

from tests.ide.specs import KILN, KIRO, PLAN, PRD
from tests.lsp.profiles import PLAIN

SPEC = "specs/004-fan/spec.md"


async def type_at_end(editor, name, text):
    """The list that is open after the last key, in a client that asks as the protocol says."""
    listed = None
    for key in text:
        editor.set_text(name, editor.text(name) + key)
        if key in editor.offers.completion_provider.trigger_characters:
            context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, key)
        elif listed and listed.is_incomplete:
            context = types.CompletionContext(types.CompletionTriggerKind.TriggerForIncompleteCompletions)
        else:
            continue
        end = editor.position(name, len(editor.text(name)))
        listed = await editor.ask("completion", name, position=end, context=context)
    return listed.items


async def test_a_list_is_open_in_a_field_and_shut_where_the_line_may_end(project, launch):
    project.write(KIRO)
    editor = await launch()
    editor.open(PLAN)
    assert not await type_at_end(editor, PLAN, "- [ ] 3. Meet these requirements:")
    assert (await type_at_end(editor, PLAN, "\n  - Requirements: "))[0].label == "2.2"
    assert not await type_at_end(editor, PLAN, "1.1, 2")
    assert not await type_at_end(editor, PLAN, ".")


async def test_the_next_free_id_comes_first_and_says_what_it_is(project, launch):
    project.write(KILN)
    editor = await launch()
    editor.open(PRD)
    first, *others = await type_at_end(editor, PRD, "- **FR-")
    assert (first.label, first.detail, editor.slice(PRD, first.text_edit.range)) == ("FR-004", "Next free ID", "FR-")
    assert all(first.sort_text < each.sort_text for each in others)


async def test_a_file_that_was_never_saved_starts_its_bundle(project, launch, profile):
    editor = await launch(profile)
    editor.open(SPEC, "")
    await editor.act(SPEC, "", "create plan.md and tasks.md")
    assert editor.text(SPEC).startswith("# Feature Specification: Fan\n")
    assert editor.text("specs/004-fan/tasks.md").startswith("# Tasks: Fan\n")
    await editor.settle()
    assert not any(editor.shown(name) for name in editor.texts)
    assert not await editor.actions(SPEC, "")


async def test_a_client_that_cannot_create_files_gets_the_file_filled(project, launch):
    project.put(SPEC, "\r\n")
    editor = await launch(PLAIN)
    editor.open(SPEC)
    (action,) = await editor.actions(SPEC, "")
    assert not action.edit.document_changes
    editor.apply(action.edit)
    assert editor.text(SPEC).startswith("# Feature Specification: Fan\r\n")


async def test_a_client_that_has_not_asked_gets_a_stub_as_a_plain_edit(project, launch):
    project.put(SPEC, "- **FR-001**: It MUST spin.\n- **FR-002**: It MUST beep when hot.\n")
    project.put(tasks := "specs/004-fan/tasks.md", "- [ ] Task #1 implements: FR-001 — Spin\n")
    editor = await launch()
    editor.open(SPEC)
    await editor.act(SPEC, "FR-002", "Add a task")
    assert editor.text(tasks).endswith("- [ ] Task #2 implements: FR-002 — TODO describe the task\n")


async def test_a_decision_is_neither_offered_nor_explained_within_itself(project, launch):
    project.put(SPEC, "- **FR-001**: It MUST spin.\n")
    project.put(design := "specs/004-fan/design.md", "### Decision-1: A brushless motor\n\n**Decision-1 covers**:")
    editor = await launch()
    editor.open(design)
    assert [each.label for each in await type_at_end(editor, design, " ")] == ["FR-001"]
    await type_at_end(editor, design, "FR-001\n")
    hints = await editor.ask("inlayHint", design, range=types.Range(types.Position(0, 0), types.Position(3, 0)))
    assert [each.label for each in hints] == ["“spin.”"]
