"""Whether the code of implemented micro specs does what they say, no more, and with allowed means."""

from specloom.boundaries.sampling import held_to, pools_of, sendable
from specloom.code.manifests import is_manifest, read_manifest
from specloom.code.read import parse
from specloom.formats.audit.facts import Audit, MicroSpec, Mode, files_of
from specloom.judge.model_rule import Entries, judged
from specloom.judge.passages import Passage, Piece, batches
from specloom.judge.question import SIDE_SIZE, Brief
from specloom.judge.shelf import Shelf
from specloom.model import Item, Pass, Role, Severity, Unchecked
from specloom.text import Source, paths

_QUESTIONS_A_FILE = 10


def _has_claims(audit: Audit) -> bool:
    return any(spec.claims for spec in audit.built_specs)


def _has_files(audit: Audit) -> bool:
    return bool(files_of(audit.built_specs))


def _describes_bans(audit: Audit) -> bool:
    return audit.mode is not Mode.LOWFIELD and bool(audit.built_specs) and any(not ban.name for ban in audit.bans)


_UNBUILT_BEHAVIOUR = Brief(
    "B is a requirement, and A is from the code that is said to meet it. Does the code show that it is not met: "
    "a stub, a condition left out of the function that should hold it, or other behaviour? Quote the code that "
    "falls short, and the part of the requirement.",
    "{a} does not build {subject}: {b}",
    "Build the behaviour, or correct the requirement",
)


@judged("unbuilt-behaviour", Pass.AUDIT, Severity.HIGH, _UNBUILT_BEHAVIOUR, when=_has_claims)
def unbuilt_behaviour(audit: Audit, shelf: Shelf) -> Entries:
    """An implemented micro spec claims a requirement that its code does not meet, in a language model's opinion.

    ## Why it matters
    The ID is traced and the files exist, so nothing else shows that the behaviour is missing.

    ## Fix
    Build the behaviour, or correct the requirement or the claim.
    """
    # A requirement may be shared out, so it is held to the files of all the micro specs that claim it.
    claimants: dict[Item, list[MicroSpec]] = {}
    for spec in audit.built_specs:
        for item in spec.claims:
            claimants.setdefault(item, []).append(spec)
    for item, specs in claimants.items():
        stated, root = shelf.within(item.extent), audit.root
        yield from held_to(shelf, item.id, stated, files_of(specs), root, requirement=item.id)


_UNSPECIFIED_BEHAVIOUR = Brief(
    "A is code, and B is from the specs that it was written for. Does A add behaviour that a user or another "
    "system would notice, and that B neither asks for nor implies? Helpers, validation, logging and error "
    'handling are not additions. Quote the code. quote_b is "" unless B excludes the behaviour.',
    "{a} does what the spec excludes: {b}",
    "Remove the behaviour, or specify it",
    alone="{a} does something that no spec asks for",
)


@judged("unspecified-behaviour", Pass.AUDIT, Severity.MEDIUM, _UNSPECIFIED_BEHAVIOUR, when=_has_files)
def unspecified_behaviour(audit: Audit, shelf: Shelf) -> Entries:
    """A file that a micro spec lists does something that no spec asks for, in a language model's opinion.

    ## Why it matters
    Nobody has agreed to the behaviour, and no criterion tests it.

    ## Fix
    Remove it, or specify it.
    """
    for path in sendable(files_of(audit.built_specs)):
        specs = [spec for spec in audit.specs if path in files_of([spec])]
        specified = shelf.within(*(item.extent for spec in specs for item in spec.claims))
        specified += [each for spec in specs if (pool := shelf.pool(spec.path)) for each in pool.passages]
        name = paths.relative(path, audit.root)
        is_old = audit.mode is Mode.BROWNFIELD
        note = "The file may hold older code. Report only what belongs to the feature in B." if is_old else ""
        parts = [part for pool in pools_of(shelf, [path]) for part in batches(pool.passages, SIDE_SIZE)]
        for part in parts[:_QUESTIONS_A_FILE]:
            wider = shelf.nearest(shelf.pools(Role.REQUIREMENTS, Role.DESIGN), part, 3)
            yield from shelf.ask(name, part, [*specified, *wider], audit.root, note)
        if len(parts) > _QUESTIONS_A_FILE:
            yield Unchecked(f"{name} is too long to be read from line {parts[_QUESTIONS_A_FILE][0].line + 1} on")


_BANNED_DEPENDENCY_MEANING = Brief(
    "A holds a project's dependencies and imports, and B bans some dependencies. Is one in A of a kind that B "
    "bans? Leave out any that B bans by its own name. Quote the dependency's line, and the ban.",
    "{a} falls under the ban {b}",
    "Remove the dependency, or lift the ban",
)


@judged("banned-dependency-meaning", Pass.AUDIT, Severity.CRITICAL, _BANNED_DEPENDENCY_MEANING, when=_describes_bans)
def banned_dependency_meaning(audit: Audit, shelf: Shelf) -> Entries:
    """The code uses a dependency of a kind that is banned ("no ORMs"), in a language model's opinion.

    ## Why it matters
    A ban that names no package is invisible to a comparison of names.

    ## Fix
    Remove the dependency, or lift the ban.
    """
    project = shelf.project
    files = files_of(audit.built_specs)
    near = [] if audit.mode is Mode.BROWNFIELD else [f"{audit.root}/{name}" for name in project.children(audit.root)]
    uses = [each for path in filter(is_manifest, (*files, *near)) for each in project.derived(path, _required) or ()]
    uses += [each for path in sendable(files) for each in project.derived(path, _imported) or ()]
    bans = shelf.within(*(ban.span for ban in audit.bans if not ban.name))
    return shelf.ask("", uses, bans, audit.root)


def _required(source: Source) -> list[Passage]:
    """Only the names, as a manifest may hold the credentials of a registry."""
    places = (each.place for each in read_manifest(source.path, source.text))
    pieces = (Piece(each.line, each.column, source.lines[each.line][each.column : each.end_column]) for each in places)
    return [Passage(source.path, (piece,)) for piece in pieces if piece.text.strip()]


def _imported(source: Source) -> list[Passage]:
    lines = sorted({each.place.line for each in parse(source).imports})
    return [Passage(source.path, (Piece(line, 0, source.lines[line][: SIDE_SIZE // 20]),)) for line in lines]
