"""Resolves mentions against what the bundle and its neighbours define."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

from specloom.model import DEFINED_IN, Bundle, Citation, Form, Item, Kind, Project
from specloom.read.definitions import Index
from specloom.read.documents import bundle_files
from specloom.read.ids import NUMBERED, Id, feature_number, kind_of
from specloom.read.mentions import Mention
from specloom.read.number_mentions import EVERYTHING
from specloom.read.requirements import read_requirements
from specloom.text import MAX_CITATIONS, LimitError, UnreadableError, paths

# A bare ID of an unknown series is sought in this many siblings, so that its cost does not grow with the workspace.
_SIBLINGS_SEARCHED = 12
# Families that mean nothing else, so that one is a reference even where the bundle defines none of it.
_UNMISTAKABLE = ("FR", "NFR", "US", "DECISION", NUMBERED)
# Records of decisions usually live outside the bundle, and `D1` or `R1` may be anything.
_LOOSE = ("ADR", "D", "R", "PROPERTY")
_PROJECT_FOLDERS = (".", "docs", "doc", "specs", "docs/specs", "docs/requirements", "docs/product", ".specify/memory")
_PROJECT_FILES = ("requirements.md", "REQUIREMENTS.md", "prd.md", "PRD.md", "srs.md", "SRS.md", "spec.md", "SPEC.md")


class Neighbours:
    def __init__(self, bundle: Bundle, project: Project) -> None:
        self._bundle = bundle
        self._project = project
        self._above = paths.parent(bundle.path)

    def named_by(self, mention: Mention, is_defined_here: bool) -> list[str] | None:
        """The folders of the feature that the text names, which may be none; None if it names no other feature."""
        if mention.feature:
            wanted = feature_number(mention.feature)
            if wanted == feature_number(self._bundle.name):
                return None
            return [folder for folder in self._siblings() if feature_number(paths.name(folder)) == wanted]
        name = unquote(mention.folder or "")
        # A plain word such as "login" is read as a folder only where the ID has no meaning here.
        if name and name != self._bundle.name and ("-" in name or not is_defined_here) and name.strip("."):
            folder = paths.join(self._above, name)
            return [folder] if self._project.is_dir(folder) and bundle_files(folder, self._project) else None
        return None

    def nearby(self) -> list[str]:
        siblings = self._siblings()
        earlier = [folder for folder in siblings if folder < self._bundle.path]
        return earlier[: _SIBLINGS_SEARCHED // 2] + earlier[_SIBLINGS_SEARCHED // 2 :][-_SIBLINGS_SEARCHED // 2 :]

    def index(self, folder: str) -> Index | None:
        """None where the feature cannot be read in full, so that nothing can be said to be missing from it."""
        first = next(iter(bundle_files(folder, self._project)), None)
        bundle = self._project.neighbour(first) if first else None
        return bundle.fact(Index) if bundle and not bundle.unreadable and bundle.items else None

    @cached_property
    def project_requirements(self) -> list[tuple[str, Index]]:
        project, found = self._project, []
        own = {document.path for document in self._bundle.documents}
        folders = [
            self._above,
            paths.parent(self._above),
            *(paths.join(project.root, each) for each in _PROJECT_FOLDERS),
        ]
        for path in dict.fromkeys(paths.join(folder, name) for folder in folders for name in _PROJECT_FILES):
            with suppress(UnreadableError):
                if path not in own and (outline := project.outline(path)):
                    found.append((path, Index(outline.derive(read_requirements, project.config.id_prefixes).found)))
        return found

    def owner_of(self, path: str) -> tuple[Index | None, str]:
        """With no index where the file is in no bundle: the citation is then no fault, but leads nowhere."""
        bundle = self._project.neighbour(path)
        return (bundle.fact(Index), bundle.path) if bundle and bundle.outline(path) else (None, path)

    def _siblings(self) -> list[str]:
        folders = [paths.join(self._above, name) for name in self._project.children(self._above)]
        return [folder for folder in folders if folder != self._bundle.path]


class Resolver:
    def __init__(self, bundle: Bundle, index: Index, project: Project) -> None:
        self._bundle = bundle
        self._index = index
        self._neighbours = Neighbours(bundle, project)
        self._defining = {(item.span.path, item.span.line, item.span.end_column) for item in index.definitions}
        requirements = [
            each.id for each in index.definitions.values() if each.item.kind is Kind.REQUIREMENT and each.id
        ]
        self._main_series = requirements[0].stem if requirements else NUMBERED

    def citations(self, mentions: Iterable[Mention], owners: Mapping[int, Item]) -> list[Citation]:
        """Raises UnreadableError where ranges expand past the limit."""
        found: list[Citation] = []
        previous = None
        for mention in mentions:
            path, line, _, _, end = mention.span
            if (path, line, end) not in self._defining:
                found += self._resolve(mention, previous, owners.get(line))
            previous = mention
            if len(found) > MAX_CITATIONS:
                raise LimitError(f"has more citations than the limit of {MAX_CITATIONS:,}, ranges included")
        return sorted(found, key=lambda citation: (citation.run or citation.span)[1:3])

    def _resolve(self, mention: Mention, previous: Mention | None, owner: Item | None) -> Iterator[Citation]:
        if mention.id == EVERYTHING:
            for item in self._bundle.live(Kind.REQUIREMENT):
                yield Citation(item.id, item.kind, mention.span, item, owner, Form.IMPLIED)
            return
        kind = self._kind(mention)
        if kind is None or self._is_look_alike(mention):
            return
        index, home = self._home(mention)
        if index is self._index and kind is Kind.REQUIREMENT and (shared := self._in_project(mention)):
            index, home = shared
        target = self._find(mention, index)
        source = (self._index.find(mention.subject) if mention.subject else None) or owner
        firm = mention.firm and index is not None and self._is_expected(mention, kind, index)
        manner = mention.form, mention.run, firm, home, mention.prerequisite
        citation = Citation(mention.shown, target.kind if target else kind, mention.span, target, source, *manner)
        inner = index.between(previous.id, mention.id) if mention.closes_range and index and previous else ()
        for item in inner:
            yield replace(
                citation, id=item.id, kind=item.kind, span=mention.run or mention.span, target=item, form=Form.IMPLIED
            )
        if home:
            self._bundle.borrowed |= {item: home for item in (*inner, target) if item}
        if target or firm or home or self._bundle.why_undefined(kind):
            yield citation

    def _kind(self, mention: Mention) -> Kind | None:
        return self._index.families.get(mention.id.root) or kind_of(mention.id, self._bundle.config.id_prefixes)

    def _in_project(self, mention: Mention) -> tuple[Index | None, str] | None:
        """The project may define an ID of a series that the feature lacks, or writes in another width."""
        stem = mention.id.stem
        if stem == NUMBERED or self._index.find(mention.id) or self._index.written_width(stem) == len(mention.shown):
            return None
        for path, index in self._neighbours.project_requirements:
            if (found := index.find(mention.id)) and (stem not in self._index.series or found.id == mention.shown):
                return self._neighbours.owner_of(path)
        return None

    def _find(self, mention: Mention, index: Index | None) -> Item | None:
        if index and mention.id.stem == NUMBERED and NUMBERED not in index.families:
            # `_Requirements: 2.1_` beside `### FR-2` headings.
            return index.find(Id(self._main_series, mention.id.number)) if mention.firm else None
        return index.find(mention.id) if index else None

    def _is_look_alike(self, mention: Mention) -> bool:
        """`T1` is a tier or a moment where the tasks are written `T001`, and `R1.2` is read as criterion 1.2."""
        if mention.id.stem == "R" and len(mention.id.number) > 1:
            return NUMBERED in self._index.families
        is_task = mention.id.stem == "T" and mention.form is Form.FULL
        return is_task and len(mention.shown) < min(self._index.written_width("T"), len("T001"))

    def _home(self, mention: Mention) -> tuple[Index | None, str | None]:
        """Where to look the ID up, and the other feature's path or name if that is not here."""
        is_named = mention.feature or mention.folder
        folders = self._neighbours.named_by(mention, self._index.find(mention.id) is not None) if is_named else None
        is_stranger = mention.id.stem not in self._index.series and "-" in mention.id.stem and mention.id.number
        if folders is None and not is_stranger:
            return self._index, None
        sought = self._neighbours.nearby() if folders is None else folders
        indexes = {folder: self._neighbours.index(folder) for folder in sought}
        if owner := next((folder for folder, index in indexes.items() if index and index.find(mention.id)), None):
            return indexes[owner], owner
        if folders is None:
            return self._index, None
        return (indexes[folders[0]], folders[0]) if len(folders) == 1 else (None, f"feature {mention.feature}")

    def _is_expected(self, mention: Mention, kind: Kind, index: Index) -> bool:
        """Whether an ID of this family has to be defined where it was looked up."""
        if index is not self._index:
            # Features get renumbered, so one without the series is probably not the one that was meant.
            return mention.id.stem in index.series
        root = mention.id.root
        if (
            kind not in DEFINED_IN
            or not mention.id.number
            or (root in _LOOSE and "-" not in mention.shown)
            or root == "ADR"
        ):
            return False
        if root in self._index.families:
            return mention.id.stem in self._index.series or kind is Kind.REQUIREMENT
        if root == NUMBERED and self._main_series != NUMBERED:
            return False
        return root in _UNMISTAKABLE and not self._index.has_unnamed(kind)
