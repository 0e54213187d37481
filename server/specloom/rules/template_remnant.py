from collections.abc import Iterator

from specloom.model import Bundle, Pass, Related, Report, Role, Severity
from specloom.read.templates import sample_layouts
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt


@rule("template-remnant", Pass.AMBIGUITY, Severity.MEDIUM, when=is_unbuilt, lapses=True)
def template_remnant(bundle: Bundle) -> Iterator[Report]:
    """A plan still has several of its template's sample layouts, marked `[REMOVE IF UNUSED]`.

    ## Why it matters
    The tasks take their paths from this tree, and it shows folders that the project will never have.

    ## Fix
    Draw the real layout, and delete the samples.
    """
    # One label that is left says which layout was chosen.
    if (document := bundle.document(Role.DESIGN)) and len(left := document.outline.derive(sample_layouts)) > 1:
        yield Report(
            left[0],
            f"{document.name} still has {len(left)} sample layouts from its template",
            "Draw the real layout, and delete the samples",
            related=[Related(each, "This is a sample too") for each in left[1:]],
            explains=["unbuilt-file", "conflicting-path"],
        )
