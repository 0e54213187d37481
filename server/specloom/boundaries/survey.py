"""Maps a project's code onto the architecture that a document declares."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from specloom.boundaries.code_map import CodeMap, Module, Symbol, Use
from specloom.boundaries.components import BESIDE_THE_PRODUCT
from specloom.boundaries.conventions import mentions_product
from specloom.boundaries.facts import Architecture, LayoutEntry, Quality
from specloom.boundaries.placement import Placement
from specloom.code.classify import Role
from specloom.code.codebase import Codebase, Tree
from specloom.code.facts import Dependency, Origin, Snippet, SourceFile
from specloom.code.resolvers.layout import Layout
from specloom.markdown import Field
from specloom.text import Span, paths

_Written = tuple[tuple[str, tuple[str, ...]], ...]
_TEST_SUPPORT = re.compile(
    r"fixture|mock|fake|stub|cassette|pact|contract|compose[.-]test|test[.-]compose", re.IGNORECASE
)
_DEBT = re.compile(r"(?:^|(?<=[#/*;%-]))[ \t]*+@?((?:TODO|FIXME|HACK)\b(?!,)[^\r\n]*)", re.MULTILINE)
_IMPORT = re.compile(
    r"""from [\w.]+ import [\w*(][\w, ()]*|import (?:static )?\w+(?:\.[\w*]+)+;?|import .*["'][^"' ]+["'];?"""
    r"""|use \w+::[\w:{}, *]+;|using [A-Z][\w.]+;|(?:const|let|var) .{1,80} = require\(.*"""
)
_STATEMENT = re.compile(
    r"(?:return|await|raise|throw|import|let|const|var|def|func|fn|class|if|for|else|try)\b.*[:;{)]|[\w.\[\]]+ :?= \S.*"
    r"|(?:await )?[\w.:]+\(.*[(),;]|[})\]]+[;,]?|return \S+"
)
_BLOCK_LINES = 3


def survey(
    tree: Tree,
    root: str,
    architecture: Architecture,
    *,
    home: str | None = None,
    siblings: Sequence[Architecture] = (),
    excluded: Callable[[str], bool] = lambda path: False,
) -> CodeMap:
    """Reads the code under `root` that the document speaks of.

    `home` is the part of the project that the document is about, and `siblings` may document the rest of that.
    """
    if not architecture.components and not architecture.prohibitions:
        return CodeMap(root, home or root, {}, [])
    codebase = Codebase(tree, root)
    scope = architecture.fields.get("scope")
    is_system = scope is not None and scope.value.lower().startswith(("system", "sistema"))
    others = tuple(map(_written, siblings))
    divided = frozenset(name for rule in architecture.prohibitions if rule.apart for name in rule.subjects)
    plan = _plan(
        codebase.layout, _written(architecture), _other_names(architecture), divided, others, home or root, is_system
    )
    modules = {path: module for path in plan.files if not excluded(path) and (module := plan.module(codebase, path))}
    required = [entry for entries in codebase.manifests().values() for entry in entries]
    return CodeMap(
        root,
        home or root,
        plan.placement.places,
        list(modules.values()),
        {place: [modules[path] for path in files if path in modules] for place, files in plan.undocumented.items()},
        list(_absent(codebase.layout, plan.placement, architecture.layout)),
        frozenset(entry.name for entry in required),
        frozenset({entry.name for entry in required} - {entry.name for entry in required if not entry.development}),
        _tested(tree, codebase, architecture),
    )


def _written(architecture: Architecture) -> _Written:
    return tuple((name, component.written_places) for name, component in architecture.components.items())


def _other_names(architecture: Architecture) -> frozenset[str]:
    rules = architecture.prohibitions
    return frozenset(
        {name for rule in rules for name in (*rule.subjects, *rule.targets, *rule.allowed, *rule.exempt)}
        | {name for arrow in architecture.arrows for name in (arrow.source, arrow.target)}
    )


class _Plan:
    """Which files to read, and what was made of each. It lasts until a file comes or goes or a name changes."""

    def __init__(
        self,
        layout: Layout,
        components: _Written,
        names: frozenset[str],
        divided: frozenset[str],
        siblings: tuple[_Written, ...],
        home: str,
        is_system: bool,
    ) -> None:
        self.placement = Placement(layout, home, dict(components), sorted(names), divided)
        self._modules: dict[str, tuple[SourceFile, Module]] = {}
        own = [place for name, _ in components for place in self.placement.places[name]]
        elsewhere = [Placement(layout, home, dict(written), ()) for written in siblings]
        documented = [*own, *(place for each in elsewhere for places in each.places.values() for place in places)]
        holders = {folder for place in documented for folder in layout.upwards(paths.parent(place))}
        scope = posixpath.commonpath([paths.parent(place) for place in own]) if own and not is_system else home
        holders.add(layout.root)
        self.files = self.placement.claimed_sources()
        self.undocumented: dict[str, list[str]] = defaultdict(list)
        for path in layout.sources:
            spot = self.placement.spot(path)
            if spot.names:
                self.files.append(path)
            elif (own or not components) and paths.is_within(path, scope):
                top = next(each for each in layout.upwards(path) if paths.parent(each) in holders)
                if paths.name(top) not in BESIDE_THE_PRODUCT and not any(each.spot(path).names for each in elsewhere):
                    self.files.append(path)
                    self.undocumented[top].append(path)

    def module(self, codebase: Codebase, path: str) -> Module | None:
        file = codebase.source(path)
        if file.generated:
            return None
        known = self._modules.get(path)
        if known is None or known[0] is not file:
            known = self._modules[path] = file, self._read(path, file, codebase.dependencies(path))
        return known[1]

    def _read(self, path: str, file: SourceFile, dependencies: Sequence[Dependency]) -> Module:
        unresolved = (each.statement for each in dependencies if each.origin is Origin.UNRESOLVED)
        return Module(
            path,
            self.placement.spot(path),
            file.lines,
            tuple(self._uses(path, dependencies)),
            tuple(Symbol(d.name, d.kind, Span(path, *d.place), d.exported, d.abstract) for d in file.definitions),
            frozenset(name for each in file.imports for name in (*each.names, re.split("[.:]", each.module)[-1])),
            tuple(debts(path, file.comments)),
            tuple(disabled_code(path, file.comments)),
            tuple(Field(Span(path, *statement.place), statement.module) for statement in unresolved),
            file.unread,
        )

    def _uses(self, path: str, dependencies: Sequence[Dependency]) -> Iterator[Use]:
        source = self.placement.spot(path)
        for dependency in dependencies:
            statement, origin = dependency.statement, dependency.origin
            target = self.placement.spot(dependency.target) if origin is Origin.PROJECT else None
            if origin is not Origin.UNRESOLVED and target != source:
                span, is_standard = Span(path, *statement.place), origin is Origin.STANDARD
                yield Use(
                    span,
                    statement.module,
                    source,
                    target,
                    dependency.target,
                    statement.names,
                    is_standard,
                    statement.type_only,
                )


_plan = lru_cache(maxsize=16)(_Plan)


def _absent(layout: Layout, placement: Placement, entries: Sequence[LayoutEntry]) -> Iterator[LayoutEntry]:
    """The entries of the tree that the code lacks. What lies in a missing folder is not listed again."""
    missing: set[tuple[str, str]] = set()
    for entry in entries:
        folders = [place for place in placement.places.get(entry.component, ()) if place in layout.folders]
        if folders and not any(_exists(layout, f"{folder}/{entry.path}") for folder in folders):
            missing.add((entry.component, entry.path))
            if (entry.component, entry.path.rpartition("/")[0]) not in missing:
                yield entry


def _exists(layout: Layout, path: str) -> bool:
    if "*" not in path and "." in paths.name(path):
        return path in layout.files or path in layout.folders
    pattern = path.replace("[", "[[]")
    return path in layout.folders or any(fnmatchcase(file, f"{pattern}*") for file in layout.files)


def _tested(tree: Tree, codebase: Codebase, architecture: Architecture) -> frozenset[str]:
    subjects = {claim.subject for claim in architecture.claims if claim.quality is Quality.INTEGRATION_TESTED}
    if not subjects:
        return frozenset()
    start = len(codebase.root)
    support = [path for path in codebase.files(Role.PRODUCT) if _TEST_SUPPORT.search(path[start:])]
    files = [*codebase.files(Role.TEST), *support]
    adapters = {each.name: each.adapters for each in architecture.integrations}

    def is_tested(subject: str) -> bool:
        names = [name.rpartition("/")[2] for name in (subject, *adapters.get(subject, ()))]
        words = [word for word in re.findall(r"[a-z0-9]+", names[0].lower()) if mentions_product(word, names[0])]
        by_path = any(mentions_product(path[start:], name) for path in files for name in names)
        texts = ((tree.text(path) or "").lower() for path in files)
        return by_path or any(word.removesuffix("ql") in text for text in texts for word in words)

    return frozenset(filter(is_tested, subjects))


def debts(path: str, comments: Sequence[Snippet]) -> Iterator[Field]:
    for comment in comments:
        for match in _DEBT.finditer(comment.text):
            text = match[1].removesuffix("*/").rstrip()
            yield Field(Span(path, *comment.place_of(match.start(1), match.start(1) + len(text))), text)


def disabled_code(path: str, comments: Sequence[Snippet]) -> Iterator[Field]:
    """Runs of comments that are mostly statements, or that are only imports."""
    for run in _runs(comments):
        lines = [line.strip("#/* \t\r") for comment in run for line in comment.text.split("\n")]
        lines = [line for line in lines if line]
        code = [line for line in lines if len(line) < 200 and (_STATEMENT.fullmatch(line) or _IMPORT.fullmatch(line))]
        is_imports = len(code) == len(lines) and all(map(_IMPORT.fullmatch, code))
        if code and (is_imports or (len(code) >= _BLOCK_LINES and len(code) >= 0.75 * len(lines))):
            yield Field(Span(path, *run[0].place[:2], *run[-1].place[2:]), code[0])


def _runs(comments: Sequence[Snippet]) -> list[list[Snippet]]:
    runs: list[list[Snippet]] = []
    for comment in comments:
        # Documentation shows code on purpose.
        if comment.text.startswith(("///", "//!", "/**", "/*!", "//\t")) or not comment.text.startswith(
            ("#", "/", "--")
        ):
            continue
        last = runs[-1][-1].place if runs else None
        if last and (last.end_line + 1, last.column) == comment.place[:2]:
            runs[-1].append(comment)
        else:
            runs.append([comment])
    return runs
