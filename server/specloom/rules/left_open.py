"""What a spec or a plan has left for later."""

from collections.abc import Iterator

from specloom.model import Bundle, Pass, Related, Report, Role, Severity
from specloom.read.leftovers import bare_edge_cases, remnants
from specloom.rules.guesses import is_unfinished
from specloom.rules.registry import rule
from specloom.text import count


@rule("unanswered-edge-cases", Pass.UNDERSPEC, Severity.MEDIUM, when=is_unfinished, lapses=True)
def unanswered_edge_cases(bundle: Bundle) -> Iterator[Report]:
    """An Edge Cases section is still only questions.

    ## Why it matters
    Each is a decision that the builder will take alone, and that no test will check.

    ## Fix
    Write the answer after each question.
    """
    if document := bundle.document(Role.REQUIREMENTS):
        for heading, asked in document.outline.derive(bare_edge_cases):
            yield Report(
                heading,
                f"The edge cases are {count(len(asked), 'question')}, and none has an answer",
                "Say what happens in each case",
                related=[Related(each, "This has no answer") for each in asked],
                cause="unanswered-edge-cases",
            )


@rule("template-remnant", Pass.AMBIGUITY, Severity.MEDIUM, when=is_unfinished, lapses=True)
def template_remnant(bundle: Bundle) -> Iterator[Report]:
    """A plan still has several of its template's sample layouts, such as those marked `[REMOVE IF UNUSED]`.

    ## Why it matters
    The tasks take their paths from this tree, and it shows folders that the project will never have.

    ## Fix
    Draw the real layout, and delete the samples.
    """
    if (document := bundle.document(Role.DESIGN)) and (left := document.outline.derive(remnants)):
        yield Report(
            left[0],
            f"{document.name} still has {len(left)} sample layouts from its template",
            "Draw the real layout, and delete the samples",
            related=[Related(each, "So is this") for each in left[1:]],
            explains=["unbuilt-file", "conflicting-path"],
        )
