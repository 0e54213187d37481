"""The versions of languages and libraries that one manifest or lock file declares."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from specloom.code.manifests import first_string, load_json, load_toml, place_of, strings, table, without_xml_comments
from specloom.read.technologies import name_key
from specloom.text import Source, Span, paths, regex

_Entries = Iterator[tuple[str, str, str]]  # A name, its constraint, and the words to find its line by.
_SPECIFIER = regex(r"\s*([A-Za-z0-9][\w.-]*+)\s*(?:\[[^\]]*\])?\s*\(?([^;#)\\]*)")
_GO_LINE = regex(r"^(?:require)?[ \t]*+([\w./-]++) v(\d[\d.]*+)(?![^\n]*// indirect)", re.MULTILINE)
_PUB_LINE = regex(r"""^  (\w++):[ \t]*+["']?([\^<>=\d][^"'#\r\n]*)""", re.MULTILINE)
_NUGET = regex(r'<Package(?:Reference|Version)\s++Include="([^"]++)"\s++Version="(\d[^"]*)"')
_JAVA = regex(
    r"(?:<(?:java\.version|maven\.compiler\.(?:release|source))>|JavaLanguageVersion\.of\(|jvmToolchain\()(?:1\.)?(\d+)"
)
_BOOT = regex(r"""(?:spring-boot-starter-parent</artifactId>\s*+<version>|boot["']\)? version ["'])(\d[\d.]*)""")
_LOCKED = regex(
    r'^(?:name = |\s{4}(?="node_modules/))"(?:node_modules/)?([^"\n]++)"(?:: \{)?\s++"?version"? ?[=:] "(\d[^"\n]*)"',
    re.MULTILINE,
)
_OTHER_NAMES = {
    "tailwindcss": ("tailwind",),
    "reactrouterdom": ("reactrouter",),
    "tanstackreactquery": ("reactquery", "tanstackquery"),
    "muimaterial": ("mui", "materialui"),
    "dotnet": ("net", "netcore", "aspnet", "aspnetcore"),
    "microsoftentityframeworkcore": ("entityframeworkcore", "efcore"),
}


@dataclass(eq=False)
class Declared:
    name: str
    constraint: str
    source: Source
    words: str

    @cached_property
    def span(self) -> Span:
        return self.source.line_span(self.source.span_of(*place_of(self.words, self.source.text)).line)


def declared_versions(source: Source) -> dict[str, list[Declared]]:
    """By each key that a document may know them by. A broken file declares none."""
    name = paths.name(source.path)
    found: dict[str, list[Declared]] = {}
    for package, constraint, words in READERS.get(name, _dotnet)(source.text):
        for key in _keys(package):
            found.setdefault(key, []).append(Declared(package, constraint.strip(), source, words))
    return found


def locked_versions(source: Source) -> dict[str, list[tuple[str, int]]]:
    """The versions of each package in a lock file, with their lines."""
    found: dict[str, list[tuple[str, int]]] = {}
    line = position = 0
    for entry in _LOCKED.finditer(source.text):
        line, position = line + source.text.count("\n", position, entry.start(2)), entry.start(2)
        found.setdefault(name_key(entry[1]), []).append((entry[2], line))
    return found


def _keys(package: str) -> set[str]:
    keys = {name_key(package)}
    parts = re.sub(r"/v\d+$", "", package).split("/")
    if len(parts) > 2:  # A Go module goes by its last name or two.
        keys |= {name_key(parts[-1]), name_key("".join(parts[-2:]))}
    elif len(parts) == 2 and parts[1] in ("core", "framework", "client", "test"):
        keys.add(name_key(parts[0]))
    return keys.union(*(_OTHER_NAMES.get(key, ()) for key in keys))


def _tables(data: object, *sections: str, bare: str = "") -> _Entries:
    """`bare` is the sign that a version with none stands for."""
    for section in sections:
        for name, value in table(data, section).items():
            constraint = first_string(table(value).get("version", value))
            yield name, bare + constraint if constraint[:1].isdigit() else constraint, name


def _package_json(text: str) -> _Entries:
    return _tables(load_json(text), "dependencies", "devDependencies", "peerDependencies", "engines")


def _composer(text: str) -> _Entries:
    return _tables(load_json(text), "require", "require-dev")


def _specifiers(lines: object) -> _Entries:
    return ((found[1], found[2], found[0].strip()) for each in strings(lines) if (found := _SPECIFIER.match(each)))


def _pyproject(text: str) -> _Entries:
    data = load_toml(text)
    project = table(data, "project")
    yield from (("python", each, "requires-python") for each in strings(project.get("requires-python")))
    groups = (*table(project, "optional-dependencies").values(), *table(data, "dependency-groups").values())
    for group in (project.get("dependencies"), *groups):
        yield from _specifiers(group)
    poetry = table(data, "tool", "poetry")
    for holder in (poetry, *table(poetry, "group").values()):
        yield from _tables(holder, "dependencies", "dev-dependencies")


def _cargo(text: str) -> _Entries:
    data = load_toml(text)
    for holder in (data, table(data, "workspace")):
        yield from (
            ("rust", f">={each}", "rust-version") for each in strings(table(holder, "package").get("rust-version"))
        )
        yield from _tables(holder, "dependencies", "dev-dependencies", "build-dependencies", bare="^")


def _go_mod(text: str) -> _Entries:
    if go := re.search(r"^go (\d[\d.]*)", text, re.MULTILINE):
        yield "go", f">={go[1]}", go[0]
    yield from ((each[1], each[2], each[1]) for each in _GO_LINE.finditer(text))


def _pubspec(text: str) -> _Entries:
    return (("dart" if each[1] == "sdk" else each[1], each[2], each[1]) for each in _PUB_LINE.finditer(text))


def _dotnet(text: str) -> _Entries:
    text = without_xml_comments(text)
    for targets in re.finditer(r"<TargetFrameworks?>([^<]*)", text):
        yield from (("dotnet", each, targets[0]) for each in re.findall(r"\bnet(\d+\.\d)", targets[1]))
    yield from ((each[1], each[2], each[1]) for each in _NUGET.finditer(text))


def _jvm(text: str) -> _Entries:
    text = without_xml_comments(text)
    yield from (("java", each[1], each[0]) for each in _JAVA.finditer(text))
    yield from (("spring-boot", each[1], each[1]) for each in _BOOT.finditer(text))


def _pin(runtime: str) -> Callable[[str], _Entries]:
    return lambda text: ((runtime, each, each) for each in re.findall(r"^v?\d[\d.]*", text, re.MULTILINE))


READERS: dict[str, Callable[[str], _Entries]] = {
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "requirements.txt": lambda text: _specifiers(text.splitlines()),
    "go.mod": _go_mod,
    "Cargo.toml": _cargo,
    "pubspec.yaml": _pubspec,
    "composer.json": _composer,
    "pom.xml": _jvm,
    "build.gradle": _jvm,
    "build.gradle.kts": _jvm,
    "Directory.Build.props": _dotnet,
    "Directory.Packages.props": _dotnet,
    ".nvmrc": _pin("node"),
    ".node-version": _pin("node"),
    ".python-version": _pin("python"),
}
