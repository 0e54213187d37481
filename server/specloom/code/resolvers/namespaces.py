"""Java and C#: an import names a type or a namespace, and files say which of those they declare."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from specloom.code.classify import Role
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.resolvers.layout import Layout, Target


class _NamespaceResolver:
    extension: str
    standard: tuple[str, ...]

    def __init__(self, layout: Layout) -> None:
        self._types: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path in (*layout.by_role[Role.PRODUCT], *layout.by_role[Role.GENERATED]):
            if path.endswith(self.extension):
                for namespace, name in layout.declares(path):
                    self._types[namespace][name].append(path)
        self._own_prefixes = {".".join(namespace.split(".")[: self._depth(namespace)]) for namespace in self._types}

    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterator[Target]:
        module = statement.module.removesuffix(".*")
        scope = statement.scope.split(".") if statement.scope else []
        # A name is looked up in each enclosing namespace, from the innermost outwards.
        for end in range(len(scope), -1, -1):
            parts = [*scope[:end], *module.split(".")]
            targets = self._type(parts, after=end) or ([] if statement.inline else self._namespace(parts, file))
            if targets:
                yield from ((Origin.PROJECT, target) for target in _nearest(targets, path))
                return
        if f"{module}.".startswith(self.standard):
            yield Origin.STANDARD, module
        elif not statement.inline:
            package = ".".join(module.split(".")[: self._depth(module)])
            yield (Origin.UNRESOLVED, module) if package in self._own_prefixes else self._foreign(module)

    def _type(self, parts: list[str], after: int) -> list[list[str]]:
        for end in range(len(parts) - 1, after, -1):
            if files := self._types.get(".".join(parts[:end]), {}).get(parts[end]):
                return [files]
        return []

    def _namespace(self, parts: list[str], file: SourceFile) -> list[list[str]]:
        """The files of the types that are used, or the namespace's folder while none is."""
        name = ".".join(parts)
        types = self._types.get(name)
        if not types:
            return []
        used = [files for type_name, files in types.items() if type_name in file.mentions]
        if used or f"{name}.".startswith(self.standard):  # Projects add extension methods to standard namespaces.
            return used
        return [[posixpath.commonpath([posixpath.dirname(path) for files in types.values() for path in files])]]

    def _depth(self, name: str) -> int:
        """How many leading parts of a name tell whose it is."""
        return 1

    def _foreign(self, module: str) -> Target:
        return Origin.THIRD_PARTY, ".".join(module.split(".")[:2])


def _nearest(targets: list[list[str]], path: str) -> list[str]:
    """Where several projects declare one name, the importer means the one closest to it."""
    return [max(files, key=lambda file: len(posixpath.commonprefix([file, path]))) for files in targets]


class JavaResolver(_NamespaceResolver):
    extension = ".java"
    standard = (
        *("java.", "jdk.", "sun.", "com.sun.", "org.w3c.dom.", "org.xml.sax.", "org.ietf.jgss."),
        *(f"javax.{name}." for name in ("accessibility", "annotation.processing", "crypto", "imageio", "lang")),
        *(f"javax.{name}." for name in ("management", "naming", "net", "print", "rmi", "script", "security")),
        *(f"javax.{name}." for name in ("smartcardio", "sound", "sql", "swing", "tools", "xml")),
    )

    def _depth(self, name: str) -> int:
        return 3 if name.startswith(("com.", "org.", "io.", "net.", "br.", "de.", "uk.")) else 2

    def _foreign(self, module: str) -> Target:
        packages = [part for part in module.split(".") if not part[:1].isupper()]
        return Origin.THIRD_PARTY, ".".join(packages[:3]) or module


class CSharpResolver(_NamespaceResolver):
    extension = ".cs"
    standard = ("System.", "Microsoft.Win32.", "Microsoft.CSharp.", "Microsoft.VisualBasic.")

    def _depth(self, name: str) -> int:
        return 99 if name.startswith("Microsoft.") else 1
