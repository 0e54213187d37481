from collections.abc import Iterator, Sequence

from specloom.code.plan_versions import Difference, VersionDifferences
from specloom.code.rejected_libraries import RejectedLibraries
from specloom.code.version_ranges import Version
from specloom.model import Basis, Bundle, Fix, Pass, Related, Report, Severity
from specloom.read.technologies import StatedVersion
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Edit, abridged, paths

_SHOWN = 3


@rule("version-mismatch", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def version_mismatch(bundle: Bundle, differences: VersionDifferences) -> Iterator[Report]:
    """The design states a version of a language or library that the project does not use.

    ## Why it matters
    Whoever builds the feature writes for the version in the design. Its technology list is held against the
    manifests, and against the lock file where a manifest sets no upper bound. Only the first number counts, or the
    first two for Python, Go, Rust, Dart and PHP. It is enough that one manifest of a monorepo agrees, or that the
    feature plans the upgrade. Test runners and linters are left out.

    ## Fix
    Write the version that the project has, or add a task that changes it.
    """
    alike: dict[tuple[str, tuple[int, ...]], list[Difference]] = {}
    for each in differences.found:
        alike.setdefault((each.stated.name.lower(), each.stated.numbers), []).append(each)
    for group in alike.values():
        in_use = group[0].in_use
        has = abridged(
            (f"{paths.relative(each.span.path, bundle.root)} has {each.constraint}" for each in in_use), _SHOWN
        )
        versions = list(dict.fromkeys(each.version for each in in_use if each.version))[:_SHOWN]
        places = [each.stated for each in group]
        fixes = {fix.title: fix for fix in (_corrected(places, each) for each in versions)}
        for stated in places:
            yield Report(
                stated.span,
                f"{paths.name(stated.span.path)} says {stated.name} {stated.written}{'+' * stated.is_floor}, but {has}",
                "Write the version that the project has, or add a task that changes it",
                list(fixes.values()),
                [Related(each.span, f"The project has {each.constraint}") for each in in_use[:_SHOWN]],
                cause=("version-mismatch", stated.span.path),
            )


def _corrected(places: Sequence[StatedVersion], version: Version) -> Fix:
    """Each keeps its precision, and its `.x`."""
    edits = []
    for stated in places:
        size = len(stated.numbers)
        edits.append(
            Edit(stated.version, ".".join([*map(str, (*version, 0, 0, 0)[:size]), *stated.written.split(".")[size:]]))
        )
    return Fix.of(f"Change to {places[0].name} {edits[0].text}", *edits)


@rule("rejected-dependency", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def rejected_dependency(rejected: RejectedLibraries) -> Iterator[Report]:
    """The design lists a dependency that the research rejects, or a requirement demands what it rejects or puts off.

    ## Why it matters
    The list is often written before the research, and whoever builds the feature installs what it names. A library
    that another decision chooses, or that the project has already, is not reported.

    ## Fix
    Take it off the list, or change the decision.
    """
    for listed, span, requirement in rejected.found:
        claim = f"{requirement} demands {listed.name}" if requirement else f"{listed.name} is listed as a dependency"
        yield Report(
            listed.span,
            f"{claim}, but {paths.name(span.path)} {'turns it down' if requirement else 'rejects it'}",
            f"Take it {'out of the requirement' if requirement else 'off the list'}, or change the decision",
            related=[Related(span, "It is rejected here")],
            cause=("rejected", listed.key),
        )
