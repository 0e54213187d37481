"""What a hover shows for a ticked task: its files, the symbols that it names, and the tests of its requirements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from specloom.code.classify import Role, role_in
from specloom.code.names import Sought, definitions_in, may_define, squeezed, stem_of, word_in
from specloom.code.whereabouts import by_stem, may_hold_code
from specloom.git.past_files import past_files
from specloom.git.recent_work import last_change, renames_by
from specloom.git.repository import GitError, repository_at
from specloom.ide.in_code import is_nearly_indexed
from specloom.ide.relations import GOALS, members
from specloom.model import Analysis, Intent, Item, LinkBasis, Note, PathMention
from specloom.model.evidence import Lack, UnbuiltWork
from specloom.read.similar_paths import is_common_name, ranked
from specloom.read.task_symbols import Treatment
from specloom.read.ticked import symbols_of
from specloom.text import Span, paths, place_label
from specloom.workspace.code_citations import citations_of
from specloom.workspace.workspace import Workspace

_MOST_FILES = 1_000  # In a larger project, an editor's hover reads only the files near the task's own.
_MOST_NEAR = 200
_MOST_TESTS = 30
_MOST_PARSED = 8  # For one symbol.
_MOST_MOVES = 3
_DEFINED = "Symbols"
_TEST_NAMES = ("{}", "{}test", "{}tests", "test{}", "{}spec", "{}propertytest")


def evidence_notes(workspace: Workspace, home: Analysis, item: Item) -> list[Note]:
    evidence = _Evidence(workspace, home, item)
    return [*evidence.files(), *evidence.symbols(), *evidence.tests()]


def _notes(found: Sequence[tuple[str, str, Span | None]]) -> Iterator[Note]:
    """From a label, an entry and its place. An entry with no place is a line of text."""
    by_label = defaultdict(list)
    for title, entry, place in dict.fromkeys(found):
        by_label[title].append((entry, place))
    for title, entries in by_label.items():
        text = "\n".join(f"- `{entry}`" for entry, place in entries if not place)
        yield Note(title, text, places=tuple((entry, place) for entry, place in entries if place))


class _Evidence:
    def __init__(self, workspace: Workspace, home: Analysis, item: Item) -> None:
        self._workspace, self._home, self._item = workspace, home, item
        self._bundle = bundle = home.bundle
        self._view = workspace.view(bundle.path)
        tasks = [each for each in bundle.tasks if each.item is item]
        # A format's own reading of a path comes first.
        mentions = [*(each for each in bundle.path_mentions if each.item is item), *(p for t in tasks for p in t.paths)]
        self._mentions = list({each.span.start: each for each in mentions}.values())
        named = (symbol for task in tasks for _, symbol in symbols_of(task, bundle))
        self._symbols = [each for each in named if each.treatment is not Treatment.UNDONE]
        self._names = list(dict.fromkeys(each.name for each in self._symbols))
        work = bundle.fact(UnbuiltWork)
        self._lacks = {claim.name: gap.lack for claim, gap in work.gaps} if work else {}
        every = self._view.files_under(bundle.root)
        self._is_editor = workspace.disk.store.errands.are_put_off
        self._is_partial = self._is_editor and len(every) > _MOST_FILES
        self._near = self._near_files(every)
        self._searched = self._near if self._is_partial else list(filter(may_hold_code, every))

    def files(self) -> Iterator[Note]:
        return _notes([self._file(each) for each in self._mentions])

    def symbols(self) -> Iterator[Note]:
        """A name that may be a product's is shown only if the project defines it."""
        code = {each.name for each in self._symbols if each.is_code}
        found = ((name, self._symbol(name, is_code=name in code)) for name in self._names)
        return _notes([entry for name, entry in found if name in code or entry[0] == _DEFINED])

    def tests(self) -> Iterator[Note]:
        bundle = self._bundle
        goals = [each.target for each in bundle.links_from(self._item) if each.basis is LinkBasis.CITED]
        goals = [each for goal in goals if goal.kind in GOALS for each in members(bundle, goal)]
        if not goals or not is_nearly_indexed(self._workspace):
            return
        files, is_all = self._files_with_tests()
        cited = citations_of(self._workspace, self._home.location, goals, files)
        cited = [each for each in cited if each.is_test or self._is_test(each.span.path)]
        places = {f"{place_label(each.span, bundle.root)} ({each.target.id})": each.span for each in cited}
        title = f"Tests {'' if is_all else 'near its work '}that cite its requirements"
        yield Note(title, "" if places else "None.", places=tuple(places.items()))

    def _files_with_tests(self) -> tuple[Sequence[str], bool]:
        """And whether those are all. Each may have to be parsed, so an editor takes the likeliest."""
        if not self._is_editor:
            return self._searched, True
        tests = [each for each in self._searched if self._is_test(each) or each.endswith(".rs")]
        if len(tests) <= _MOST_TESTS:
            return tests, not self._is_partial
        feature = Sought(frozenset([self._bundle.name]))
        naming = (each for each in tests if (glimpse := self._view.derived(each, feature)) and glimpse.counts)
        return list(dict.fromkeys([*filter(set(tests).__contains__, self._near), *naming]))[:_MOST_TESTS], False

    def _is_test(self, path: str) -> bool:
        return role_in(self._bundle.root, path) is Role.TEST

    def _near_files(self, every: Sequence[str]) -> list[str]:
        view = self._view
        homes = [each.resolved for each in self._mentions if each.resolved]
        # The list is kept with them, or a later one could get its `id`.
        _, stems = view.remembered("stems", id(every), lambda: (every, by_stem(every)), 2)
        wanted = [*map(squeezed, self._names), *map(stem_of, homes)]
        own = [*homes, *(path for stem in wanted for form in _TEST_NAMES for path in stems.get(form.format(stem), ()))]
        folders = dict.fromkeys(map(paths.parent, own[:_MOST_NEAR]))
        beside = (f"{folder}/{name}" for folder in folders for name in view.children(folder))
        return list(filter(may_hold_code, dict.fromkeys([*own, *beside])))[:_MOST_NEAR]

    def _file(self, mention: PathMention) -> tuple[str, str, Span | None]:
        view, root = self._view, self._bundle.root
        if mention.resolved:
            glimpse = view.derived(mention.resolved, Sought(frozenset()))
            place = None if view.is_dir(mention.resolved) else Span.point(mention.resolved)
            return "Empty files" if glimpse and glimpse.is_empty else "Files", mention.written, place
        if mention.intent is Intent.REMOVE:
            return "Removed, as it says", mention.written, None
        path = paths.join(root, mention.path.lstrip("/"))
        if moved := self._renamed(path):
            return "Moved files", f"{mention.written} → {paths.relative(moved, root)}", Span.point(moved)
        namesakes = [paths.join(root, each) for each in mention.namesakes if not is_common_name(paths.name(each))]
        if namesakes and self._lacks.get(mention.written) is not Lack.DELETED:
            moved = ranked(path, namesakes)[0]
            return "Files that may have moved", f"{mention.written} → {paths.relative(moved, root)}", Span.point(moved)
        was_held = past_files(view, self._bundle.path).held(path)
        return "Missing files that git once held" if was_held else "Missing files", mention.written, None

    def _renamed(self, path: str) -> str | None:
        """Where recent commits took a file."""
        repository = repository_at(self._view.boundary, self._bundle.path)
        with suppress(GitError):
            for _ in range(_MOST_MOVES):
                if not repository or not (head := repository.commit("HEAD")):
                    break
                commit = last_change(repository, head, path)
                if not commit or not (path := renames_by(repository, commit).get(path, "")):
                    break
                if self._view.exists(path):
                    return path
        return None

    def _symbol(self, name: str, *, is_code: bool) -> tuple[str, str, Span | None]:
        used = None
        for files in (self._near, self._searched) if is_code else [self._near]:
            holders = [source for source in map(self._view.readable, self._holders(name, files)) if source]
            for source in sorted(holders, key=lambda each: not may_define(each, name))[:_MOST_PARSED]:
                if place := definitions_in(source).get(name):
                    return _DEFINED, f"{name} in {place_label(place, self._bundle.root)}", place
            loosely = (Span.point(each.path) for each in holders)
            used = used or next(filter(None, (word_in(each, name) for each in holders)), None) or next(loosely, None)
        if used:
            return "Symbols with no definition found", f"{name}, named in {place_label(used, self._bundle.root)}", used
        is_sure = not self._is_partial or self._lacks.get(name) is Lack.UNWRITTEN
        return "Symbols that are nowhere in the code" if is_sure else "Symbols that are not near its files", name, None

    def _holders(self, name: str, files: Sequence[str]) -> Iterator[str]:
        sought = Sought(frozenset(self._names))
        return (path for path in files if (glimpse := self._view.derived(path, sought)) and name in glimpse.counts)
