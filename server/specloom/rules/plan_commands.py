from collections.abc import Iterator, Sequence
from functools import partial

from specloom.code.package_managers import OtherManagers
from specloom.code.plan_commands import WrongFolders
from specloom.code.undefined_scripts import UndefinedScript, UndefinedScripts
from specloom.model import Basis, Bundle, Fix, Pass, Related, Report, Severity
from specloom.rules.registry import rule
from specloom.rules.stages import is_unfinished
from specloom.text import Edit, listing, paths

_SHOWN = 3
_ALIKE = 85
_command_rule = partial(
    rule, pass_=Pass.INCONSISTENCY, severity=Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unfinished, lapses=True
)


@_command_rule("wrong-package-manager")
def wrong_package_manager(bundle: Bundle, managers: OtherManagers) -> Iterator[Report]:
    """A command uses another package manager than the project does.

    ## Why it matters
    It ignores the locked versions and leaves a second lock file. The commands of open tasks and of the quickstart are
    held against the lock files and `packageManager`. Global installs do not count, nor does `npm run`, which works
    whatever installed the packages.

    ## Fix
    Use the project's package manager.
    """
    edits: dict[str, list[Edit]] = {each.used: [] for each in managers.found}
    for each in managers.found:
        edits[each.used] += [Edit(each.span, each.rewritten)] if each.rewritten else []
    for each in managers.found:
        shown_by = paths.relative(each.evidence.path, bundle.root)
        yield Report(
            each.span,
            f"This command uses {each.used}, but {shown_by} shows that the project uses {each.expected}",
            f"Write the command for {each.expected}",
            [Fix.of(f"Use {each.expected}", *edits[each.used])] if each.rewritten else [],
            [Related(each.evidence, f"The project uses {each.expected}")],
            cause=("package manager", each.used),
        )


@_command_rule("undefined-script")
def undefined_script(scripts: UndefinedScripts) -> Iterator[Report]:
    """A command runs a package script or a `make` target that nothing defines and no task adds.

    ## Why it matters
    The step fails, and it is often the one that proves the feature. A definition in any `package.json` or Makefile of
    the project will do. Nothing is reported where a task sets up scripts without naming them, or where a Makefile
    includes others.

    ## Fix
    Use a name that the project has, or add a task that defines this one.
    """
    for each in scripts.found:
        yield Report(
            each.span,
            f"No {paths.name(each.defined[0].span.path)} has the {each.kind} {each.name}, and no task adds it",
            f"Use a {each.kind} that the project has, or add a task that defines this one",
            partial(_near_names, each, scripts.found),
            [Related(one.span, f"The {each.kind}s that are defined") for one in each.defined[:_SHOWN]],
            cause=("script", each.kind, each.name),
        )


def _near_names(script: UndefinedScript, found: Sequence[UndefinedScript]) -> Iterator[Fix]:
    from rapidfuzz import fuzz, process

    names = sorted({name for each in script.defined for name in each.names})
    places = [each.span for each in found if (each.kind, each.name) == (script.kind, script.name)]
    for name, _, _ in process.extract(script.name, names, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=_SHOWN):
        yield Fix.of(f"Change to {name}", *(Edit(span, name) for span in places))


@_command_rule("wrong-folder")
def wrong_folder(folders: WrongFolders) -> Iterator[Report]:
    """A command changes into a folder that the project has somewhere else.

    ## Why it matters
    The `cd` fails, and what follows it does not run or runs in the wrong place. A folder counts as there if it can be
    reached from the top of the project, or from a folder that the document changed into before.

    ## Fix
    Write the path from the top of the project.
    """
    edits: dict[str, list[Edit]] = {}  # By the folder that was left out, which is the one cause.
    for each in folders.found:
        edits.setdefault(each.places[0].removesuffix(each.written), []).append(Edit(each.span, each.places[0]))
    for each in folders.found:
        above = each.places[0].removesuffix(each.written)
        others = (Fix.of(f"Change to {place}", Edit(each.span, place)) for place in each.places[1:])
        yield Report(
            each.span,
            f"There is no folder {each.written} at the top of the project, which has {listing(each.places)}",
            "Write the path from the top of the project",
            [Fix.of(f"Change to {each.places[0]}", *edits[above]), *others],
            cause=("folder", above),
        )
