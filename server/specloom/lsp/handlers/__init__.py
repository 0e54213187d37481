"""Which function answers which method, and the capabilities that say so."""

from collections.abc import Callable, Mapping
from typing import Any

from lsprotocol import types

from specloom.ide.completion import TRIGGERS
from specloom.lsp.client import Abilities
from specloom.lsp.handlers import actions, commands, reading, symbols, sync, writing
from specloom.lsp.session import Session

HANDLERS: Mapping[str, Callable[[Session, Any], object]] = {
    types.INITIALIZED: sync.initialized,
    types.TEXT_DOCUMENT_DID_OPEN: sync.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.did_change,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.did_close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.did_change_watched_files,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.did_change_folders,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: sync.did_change_configuration,
    types.WINDOW_WORK_DONE_PROGRESS_CANCEL: sync.cancel_progress,
    types.TEXT_DOCUMENT_HOVER: reading.hover,
    types.TEXT_DOCUMENT_DEFINITION: reading.definition,
    types.TEXT_DOCUMENT_REFERENCES: reading.references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: reading.highlights,
    types.TEXT_DOCUMENT_DOCUMENT_LINK: reading.document_links,
    types.TEXT_DOCUMENT_CODE_LENS: reading.code_lenses,
    types.TEXT_DOCUMENT_INLAY_HINT: reading.inlay_hints,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: symbols.document_symbols,
    types.WORKSPACE_SYMBOL: symbols.workspace_symbols,
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: symbols.prepare_hierarchy,
    types.CALL_HIERARCHY_INCOMING_CALLS: symbols.incoming,
    types.CALL_HIERARCHY_OUTGOING_CALLS: symbols.outgoing,
    types.TEXT_DOCUMENT_COMPLETION: writing.complete,
    types.TEXT_DOCUMENT_PREPARE_RENAME: writing.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: writing.rename_item,
    types.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
    types.CODE_ACTION_RESOLVE: actions.resolve_action,
    types.WORKSPACE_EXECUTE_COMMAND: commands.execute_command,
}


def capabilities(abilities: Abilities) -> dict[str, object]:
    """Plain JSON, as preparing the types of all capabilities would slow each start."""
    return {
        "positionEncoding": abilities.encoding.value,
        "textDocumentSync": {"openClose": True, "change": types.TextDocumentSyncKind.Incremental.value},
        "hoverProvider": True,
        "definitionProvider": True,
        "referencesProvider": True,
        "documentHighlightProvider": True,
        "documentLinkProvider": {},
        "codeLensProvider": {},
        "inlayHintProvider": True,
        "documentSymbolProvider": {"label": "specloom"},
        "workspaceSymbolProvider": True,
        "callHierarchyProvider": True,
        "completionProvider": {"triggerCharacters": list(TRIGGERS)},
        "renameProvider": {"prepareProvider": True} if abilities.prepares_rename else True,
        "codeActionProvider": {
            "codeActionKinds": list(actions.KINDS),
            "resolveProvider": True,
        },
        "executeCommandProvider": {"commands": list(commands.COMMANDS), "workDoneProgress": True},
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }
