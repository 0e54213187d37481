from collections.abc import Iterator

from specloom.model import Bundle, Pass, Related, Report, Severity
from specloom.read.feature_numbers import SharedNumber
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt
from specloom.text import Span, listing, paths


@rule("duplicate-feature-number", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unbuilt, lapses=True)
def duplicate_feature_number(bundle: Bundle, shared: SharedNumber) -> Iterator[Report]:
    """Two unfinished features' folders start with the same number.

    ## Why it matters
    Spec Kit's scripts find a feature by its branch's number, and people cite features by it. Two branches that each
    took the next number are the usual cause. The newer feature has the finding, unless the project repeats its
    numbers as a habit, or has gone on to higher ones.

    ## Fix
    Give the newer feature the next free number.
    """
    names = listing(paths.name(paths.parent(each)) for each in shared.older)
    yield Report(
        bundle.documents[0].outline.title_span(),
        f"{bundle.name} shares the number {shared.number} with {names}",
        f"Rename this folder, and its branch, to start with {shared.free}",
        related=[Related(Span.point(each), "This feature has the number too") for each in shared.older],
    )
