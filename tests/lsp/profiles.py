"""The capabilities in which VS Code, Neovim and Helix differ, as each announces them by default."""

_ACTIONS = {
    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["", "quickfix", "refactor", "source"]}},
    "dataSupport": True,
    "resolveSupport": {"properties": ["edit", "command"]},
}


def _profile(encodings, *, versioned, watches, refreshes):
    return {
        "general": {"positionEncodings": encodings},
        "window": {"workDoneProgress": True, "showDocument": {"support": refreshes}},
        "workspace": {
            "applyEdit": True,
            "workspaceEdit": {"documentChanges": versioned, "resourceOperations": ["create", "rename", "delete"]},
            "didChangeWatchedFiles": {"dynamicRegistration": watches},
            "codeLens": {"refreshSupport": refreshes},
            "inlayHint": {"refreshSupport": refreshes},
        },
        "textDocument": {
            "codeAction": _ACTIONS,
            "completion": {"completionItem": {"documentationFormat": ["markdown", "plaintext"]}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": refreshes},
            "hover": {"contentFormat": ["markdown"]},
            "rename": {"prepareSupport": True},
        },
    }


EDITORS = {
    "vscode": _profile(["utf-16"], versioned=True, watches=True, refreshes=True),
    "neovim": _profile(["utf-8", "utf-16", "utf-32"], versioned=False, watches=False, refreshes=True),
    "helix": _profile(["utf-8", "utf-32", "utf-16"], versioned=True, watches=True, refreshes=False),
}
# One that counts code points, as Emacs does, and can do nothing optional.
PLAIN = {"general": {"positionEncodings": ["utf-32"]}, "textDocument": {"hover": {"contentFormat": ["plaintext"]}}}
