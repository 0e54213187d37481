"""JavaScript and TypeScript: relative paths, `tsconfig` paths, import maps and the packages of a workspace."""

from specloom.code.resolvers.javascript.resolver import JavaScriptResolver

__all__ = ["JavaScriptResolver"]
