"""The packages that a project declares, read from its manifests."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from specloom.code.facts import Place
from specloom.code.positions import Positions, with_plain_breaks
from specloom.text import UnreadableError, regex
from specloom.text.safe_toml import parse_toml


@dataclass(frozen=True, slots=True)
class Requirement:
    name: str
    """As its registry knows it: `PyYAML`, `@scope/name`, `github.com/lib/pq`, `group:artifact`."""
    place: Place
    development: bool


NPM_SECTIONS = {
    "peerDependencies": False,
    "dependencies": False,
    "optionalDependencies": False,
    "devDependencies": True,
}
"""Each with whether it is for development."""

_Entries = Iterator[tuple[str, bool]]
_PYTHON_NAME = regex(r"\s*([A-Za-z0-9][\w.-]*+)(?![:+/])")
_DEVELOPMENT = regex(r"dev|test|lint|docs?\b|typing|bench", re.IGNORECASE)
_JSON_EXTRAS = regex(r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_JSON_COMMAS = regex(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[\]}])')
_NPM_ALIAS = regex(r"npm:((?:@[\w.-]+/)?[A-Za-z][\w.-]*)")
_GRADLE_ARGUMENT = regex(r"""\b(\w++)[ \t]*+[:=][ \t]*+["']([^"'\n]*+)["']""")
_GRADLE_DEPENDENCY = regex(
    r"""^[ \t]*+(?!exclude)(?P<use>\w++)[ \t(]++(?:(?:platform|enforcedPlatform|testFixtures)[ \t(]++)?"""
    r"""(?:["'](?P<name>[\w.-]++:[\w.-]++)|\s*+(?P<named>(?:\w++[ \t]*+[:=][ \t]*+["'][^"'\n]*+["'](?:,\s*+)?)++))""",
    re.MULTILINE,
)
_JVM_TEST_TOOL = regex(r"test|junit|mock|assertj|hamcrest|espresso", re.IGNORECASE)
_XML_COMMENT = regex(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def is_manifest(path: str) -> bool:
    return _reader(path) is not None


def is_python_manifest(path: str) -> bool:
    return _reader(path) in (_pyproject, _setup_cfg, _setup_py, _pipfile, _requirements)


def read_manifest(path: str, text: str) -> tuple[Requirement, ...]:
    """The direct dependencies in a manifest. A broken one declares none."""
    reader = _reader(path)
    if reader is None:
        return ()
    text = with_plain_breaks(text)
    positions = Positions(text)
    whole_file = reader is _requirements and bool(_DEVELOPMENT.search(path.rpartition("/")[2]))
    development: dict[str, bool] = {}
    for name, is_development in reader(text):
        development[name] = development.get(name, True) and (is_development or whole_file)
    return tuple(Requirement(name, positions.place(*place_of(name, text)), only) for name, only in development.items())


def load_toml(text: str | None) -> dict[str, Any]:
    try:
        return parse_toml(text or "")
    except UnreadableError:
        return {}


def load_json(text: str | None) -> dict[str, Any]:
    """Accepts the comments and trailing commas that `tsconfig.json` allows."""
    plain = _JSON_COMMAS.sub(r"\1", _JSON_EXTRAS.sub(r"\1", text or ""))
    try:
        return table(json.loads(plain))
    except (ValueError, RecursionError):
        return {}


def table(value: object, *keys: str) -> dict[str, Any]:
    """The mapping at these keys, or an empty one where the file holds something else."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    return [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, str)]


def first_string(value: object) -> str:
    return next(iter(strings(value)), "")


def without_xml_comments(text: str) -> str:
    return _XML_COMMENT.sub("", text)


def place_of(name: str, text: str) -> tuple[int, int]:
    """Where a name is declared: at the start of a line or straight after a quote or tag, if it is anywhere."""
    for written in (each for each in (name, name.rpartition(":")[2]) if each in text):
        start = text.rfind("\n", 0, text.index(written)) + 1  # A plain search is far quicker than these patterns.
        for before in (r"""(?:^[ \t]*|["'>]|require )""", r"(?<![\w-])"):
            if match := re.compile(rf"(?m){before}({re.escape(written)})(?![\w/-])").search(text, start):
                return match.span(1)
    return 0, 0


def _python_names(specifiers: object, development: bool) -> _Entries:
    for specifier in strings(specifiers):
        if match := _PYTHON_NAME.match(specifier):
            yield match[1], development


def _pyproject(text: str) -> _Entries:
    data = load_toml(text)
    yield from _python_names(table(data, "project").get("dependencies"), False)
    for extra, specifiers in table(data, "project", "optional-dependencies").items():
        yield from _python_names(specifiers, bool(_DEVELOPMENT.search(extra)))
    for specifiers in table(data, "dependency-groups").values():
        yield from _python_names(specifiers, True)
    poetry = table(data, "tool", "poetry")
    yield from ((name, False) for name in table(poetry, "dependencies") if name != "python")
    yield from ((name, True) for name in table(poetry, "dev-dependencies"))
    for group in table(poetry, "group").values():
        yield from ((name, True) for name in table(group, "dependencies"))


def _requirements(text: str) -> _Entries:
    return _python_names(text.split("\n"), False)


def _setup_cfg(text: str) -> _Entries:
    import configparser  # Few projects have one, and every check loads this module.

    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return
    yield from _requirements(parser.get("options", "install_requires", fallback=""))


def _setup_py(text: str) -> _Entries:
    if match := re.search(r"install_requires\s*=\s*\[((?:[^\[\]]|\[[^\[\]]*+\])*+)", text):
        yield from _python_names([found[1] for found in re.findall(r"""(["'])([^\n]*?)\1""", match[1])], False)


def _pipfile(text: str) -> _Entries:
    data = load_toml(text)
    for section in ("packages", "dev-packages"):
        yield from ((name, section != "packages") for name in table(data, section))


def _package_json(text: str) -> _Entries:
    data = load_json(text)
    for section, is_development in NPM_SECTIONS.items():
        for name, wanted in table(data, section).items():
            alias = _NPM_ALIAS.match(wanted) if isinstance(wanted, str) else None
            yield alias[1] if alias else name, is_development


def cargo_dependencies(data: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any], bool]]:
    """The name that code uses for each, its settings, and whether it is for development."""
    for holder in (table(data, "workspace"), *table(data, "target").values(), data):
        for section in ("dependencies", "dev-dependencies", "build-dependencies"):
            for name, settings in table(holder, section).items():
                yield name, table(settings), section != "dependencies"


def _cargo(text: str) -> _Entries:
    for name, settings, is_development in cargo_dependencies(load_toml(text)):
        yield first_string(settings.get("package")) or name, is_development


def _go_mod(text: str) -> _Entries:
    block = ""
    for line in text.split("\n"):
        words = line.partition("//")[0].replace("(", " ( ").split()
        if words[-1:] in (["("], [")"]):
            block = words[0] if words[-1] == "(" else ""
        elif len(words) > 1 and "require" in (block, words[0]) and "// indirect" not in line:
            yield words[-2].strip('"'), False


def _pom(text: str) -> _Entries:
    for piece in without_xml_comments(text).split("<dependency>")[1:]:
        own = piece.partition("</dependency>")[0].partition("<exclusions>")[0]
        fields = dict(re.findall(r"<(groupId|artifactId|scope)>\s*+([^<\s]+)", own))
        if "artifactId" in fields:
            yield f"{fields.get('groupId', '')}:{fields['artifactId']}", fields.get("scope") == "test"


def _gradle(text: str) -> _Entries:
    for match in _GRADLE_DEPENDENCY.finditer(text):
        named = dict(_GRADLE_ARGUMENT.findall(match["named"] or ""))
        if name := match["name"] or ("group" in named and "name" in named and f"{named['group']}:{named['name']}"):
            yield name, match["use"].startswith(("test", "androidTest", "classpath"))


def _gradle_catalog(text: str) -> _Entries:
    """What a build file calls `libs.x`. Only the name tells whether it is for tests."""
    for alias, entry in table(load_toml(text), "libraries").items():
        fields = table(entry)
        named = f"{first_string(fields.get('group'))}:{first_string(fields.get('name'))}"
        name = ":".join((first_string(entry) or first_string(fields.get("module")) or named).split(":")[:2])
        if name != ":":
            yield name, bool(_JVM_TEST_TOOL.search(f"{alias} {name}"))


def _csproj(text: str) -> _Entries:
    is_test = "Microsoft.NET.Test.Sdk" in text
    for match in re.finditer(r'<(?:Global)?PackageReference\b[^<>]*?\bInclude="([^"]+)"', without_xml_comments(text)):
        yield match[1], is_test


_READERS: dict[str, Callable[[str], _Entries]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "setup.py": _setup_py,
    "Pipfile": _pipfile,
    "package.json": _package_json,
    "go.mod": _go_mod,
    "Cargo.toml": _cargo,
    "pom.xml": _pom,
    "build.gradle": _gradle,
    "build.gradle.kts": _gradle,
    "Directory.Build.props": _csproj,
    "Directory.Build.targets": _csproj,
    "Directory.Packages.props": _csproj,
}


def _reader(path: str) -> Callable[[str], _Entries] | None:
    folder, _, name = path.rpartition("/")
    if name.endswith(".csproj"):
        return _csproj
    if name.endswith(".versions.toml"):
        return _gradle_catalog
    if name.endswith((".txt", ".in")) and ("requirements" in name or folder.endswith("/requirements")):
        return _requirements
    return _READERS.get(name)
