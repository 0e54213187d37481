"""Where a file's imports lead, by the resolver of its language."""

from collections.abc import Callable

from specloom.code.facts import Dependency, Origin, SourceFile
from specloom.code.languages import language_of
from specloom.code.resolvers.go import GoResolver
from specloom.code.resolvers.javascript import JavaScriptResolver
from specloom.code.resolvers.layout import Layout, Resolver
from specloom.code.resolvers.namespaces import CSharpResolver, JavaResolver
from specloom.code.resolvers.python import PythonResolver
from specloom.code.resolvers.rust import RustResolver

_RESOLVERS: dict[str, Callable[[Layout], Resolver]] = {
    "python": PythonResolver,
    "javascript": JavaScriptResolver,
    "go": GoResolver,
    "rust": RustResolver,
    "java": JavaResolver,
    "csharp": CSharpResolver,
}


class Resolvers:
    """Resolves imports against one layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.made: dict[str, Resolver] = {}

    def of(self, family: str) -> Resolver:
        """Making one takes a pass over all files."""
        if family not in self.made:
            self.made[family] = _RESOLVERS[family](self._layout)
        return self.made[family]

    def dependencies(self, path: str, file: SourceFile) -> tuple[Dependency, ...]:
        """What a file imports. Code that is compiled only for tests is left out."""
        language = language_of(path)
        if language is None or not file.imports:
            return ()
        resolver = self.of(language.family)
        return tuple(
            Dependency(statement, origin, target)
            for statement in file.imports
            if statement.module and not statement.test_only
            for origin, target in dict.fromkeys(resolver.resolve(path, file, statement))
            if (origin, target) != (Origin.PROJECT, path)
        )
