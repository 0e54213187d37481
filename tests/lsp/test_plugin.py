"""The server as the Claude Code plugin starts it."""

import json

from lsprotocol import types

from tests.conftest import REPOSITORY


async def test_an_agent_hears_only_of_the_bundle_that_it_has_opened(project, launch):
    (server,) = json.loads((REPOSITORY / "editors/claude-code/specloom/.lsp.json").read_text()).values()
    assert [server["command"], *server["args"], *server["extensionToLanguage"]] == ["specloom", "serve", ".md"]
    for name in ("kiln", "glaze"):
        project.put(f"specs/{name}/spec.md", "- **FR-001**: It MUST log the heat.\n")
        project.put(f"specs/{name}/tasks.md", "- [ ] T001 Log the heat (FR-001, FR-070)\n")
    editor = await launch(settings=server["initializationOptions"])
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(server["settings"]))
    editor.open("specs/kiln/spec.md")
    await editor.settle()
    assert {editor.name(each.uri) for each in editor.published if each.diagnostics} == {"specs/kiln/tasks.md"}
