"""Whether the code of implemented micro specs does what they say, no more, and with allowed means."""

from collections.abc import Iterator

from specloom.code.manifests import is_manifest, read_manifest
from specloom.code.read import parse
from specloom.judge.passages import Passage, Piece, batches
from specloom.judge.question import SIDE_SIZE, Question, questions
from specloom.judge.questions.code import Entries, held_to
from specloom.judge.questions.sample import pools_of, sendable
from specloom.judge.questions.shelf import Shelf
from specloom.model.audit import Audit, MicroSpec, Mode, files_of
from specloom.model.documents import Role
from specloom.model.findings import Unchecked
from specloom.model.items import Item
from specloom.rules.judgement.code import built_specs, described_bans
from specloom.text import paths
from specloom.text.source import Source

_QUESTIONS_A_FILE = 10


def _audit(shelf: Shelf) -> Audit:
    audit = shelf.bundle.fact(Audit)
    assert audit
    return audit


def unbuilt_behaviours(shelf: Shelf) -> Entries:
    """A requirement may be shared out, so it is held to the files of all the micro specs that claim it."""
    claimants: dict[Item, list[MicroSpec]] = {}
    for spec in built_specs(shelf.bundle):
        for item in spec.claims:
            claimants.setdefault(item, []).append(spec)
    for item, specs in claimants.items():
        stated, root = shelf.within(item.extent), _audit(shelf).root
        yield from held_to(shelf, "unbuilt-behaviour", item.id, stated, files_of(specs), root, requirement=item.id)


def unspecified_behaviours(shelf: Shelf) -> Entries:
    audit = _audit(shelf)
    for path in sendable(files_of(built_specs(shelf.bundle))):
        specs = [spec for spec in audit.specs if path in files_of([spec])]
        specified = shelf.within(*(item.extent for spec in specs for item in spec.claims))
        specified += [each for spec in specs if (pool := shelf.pool(spec.path)) for each in pool.passages]
        name = paths.relative(path, audit.root)
        is_old = audit.mode is Mode.BROWNFIELD
        note = "The file may hold older code. Report only what belongs to the feature in B." if is_old else ""
        parts = [part for pool in pools_of(shelf, [path]) for part in batches(pool.passages, SIDE_SIZE)]
        for part in parts[:_QUESTIONS_A_FILE]:
            wider = shelf.nearest(shelf.pools(Role.REQUIREMENTS, Role.DESIGN), part, 3)
            yield from questions("unspecified-behaviour", name, part, [*specified, *wider], audit.root, note)
        if len(parts) > _QUESTIONS_A_FILE:
            yield Unchecked(f"{name} is too long to be read from line {parts[_QUESTIONS_A_FILE][0].line + 1} on")


def banned_dependencies(shelf: Shelf) -> Iterator[Question]:
    audit, project = _audit(shelf), shelf.project
    files = files_of(built_specs(shelf.bundle))
    near = [] if audit.mode is Mode.BROWNFIELD else [f"{audit.root}/{name}" for name in project.children(audit.root)]
    uses = [each for path in filter(is_manifest, (*files, *near)) for each in project.derived(path, _required) or ()]
    uses += [each for path in sendable(files) for each in project.derived(path, _imported) or ()]
    bans = shelf.within(*(ban.span for ban in described_bans(audit)))
    return questions("banned-dependency-meaning", "", uses, bans, audit.root)


def _required(source: Source) -> list[Passage]:
    """Only the names, as a manifest may hold the credentials of a registry."""
    places = (each.place for each in read_manifest(source.path, source.text))
    pieces = (Piece(each.line, each.column, source.lines[each.line][each.column : each.end_column]) for each in places)
    return [Passage(source.path, (piece,)) for piece in pieces if piece.text.strip()]


def _imported(source: Source) -> list[Passage]:
    lines = sorted({each.place.line for each in parse(source).imports})
    return [Passage(source.path, (Piece(line, 0, source.lines[line][: SIDE_SIZE // 20]),)) for line in lines]
