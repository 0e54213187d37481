"""Whether the input could be read and understood. The engine itself raises the first two."""

from collections.abc import Iterator
from itertools import groupby

from specloom.markdown import Outline
from specloom.model import Bundle, Pass, Related, Report, Severity
from specloom.read.task_boxes import UnreadBoxes
from specloom.rules.registry import Rule, rule
from specloom.text import Span, count, paths, regex

# Prettier turns the first marker into a heading, and the last into nested quotes.
_OURS = regex(r"(?:# )?\\?<{7}(?: |$)")
_THEIRS = regex(r" *(?:>{7}|(?:> ){6}>)(?: |$)")
_RELATED_BOXES = 20

NO_ARTIFACTS = Rule(
    "no-artifacts",
    Pass.INPUT,
    Severity.CRITICAL,
    """The place that was named holds no spec.

## Why it matters
A run that checked nothing must not look like a clean one.

## Fix
Name the right folder, or list your own folders and file names under `bundles` and `[files]` in `specloom.toml`.""",
)

INVALID_CONFIG = Rule(
    "invalid-config",
    Pass.INPUT,
    Severity.HIGH,
    """A configuration or baseline file cannot be read, or has an unknown key or value.

## Why it matters
The checks would not be the ones that you asked for. The editor keeps the last good configuration, and the command
line stops with exit code 2.

## Fix
Correct the line that is named.""",
)


@rule("unreadable-file", Pass.INPUT, Severity.HIGH)
def unreadable_file(bundle: Bundle) -> Iterator[Report]:
    """A spec file cannot be decoded or opened, or is past a size limit.

    ## Why it matters
    Nothing in it was checked. Rules that need it are listed as not checked, and references into it are left alone.

    ## Fix
    Save it as UTF-8, or as UTF-16 with a BOM. Split a file that is past a limit.
    """
    for file in bundle.unreadable:
        advice = "Split or simplify it" if file.is_past_a_limit else "Correct it, and save it as a UTF-8 text file"
        yield Report(Span.point(file.path, file.line), f"{paths.name(file.path)} {file.cause}", advice)


@rule("unclosed-fence", Pass.INPUT, Severity.LOW)
def unclosed_fence(bundle: Bundle) -> Iterator[Report]:
    """A code fence is never closed, and hides the text after it.

    ## Why it matters
    What follows renders as code, and is not checked.

    ## Fix
    Close the fence. To show a fence inside a fence, give the outer one more backticks.
    """
    for document in bundle.documents:
        source = document.outline.source
        for fence in document.outline.fences:
            if not fence.closed and (hidden := sum(bool(source.lines[line].strip()) for line in fence.body)):
                message = f"This code fence is never closed, so it hides {count(hidden, 'line')} of {document.name}"
                yield Report(source.line_span(fence.line), message, "Close the fence where the code ends")


@rule("merge-conflict", Pass.INPUT, Severity.HIGH)
def merge_conflict(bundle: Bundle) -> Iterator[Report]:
    """A document still has the markers of a merge conflict.

    Markers that stand wholly inside a code block or a comment are taken for an example.

    ## Why it matters
    Both sides are read as the spec, by people and by agents. Other findings between the markers are part of this one.

    ## Fix
    Keep the side that is right, and delete the markers.
    """
    for document in bundle.documents:
        source = document.outline.source
        for first, last in document.outline.derive(_conflicts):
            yield Report(
                source.line_span(first),
                f"{document.name} has an unresolved merge conflict",
                "Keep the side that is right, and delete the markers",
                explains=[Span(document.path, first, 0, last, len(source.lines[last]))],
            )


def _conflicts(outline: Outline) -> list[tuple[int, int]]:
    """The first and last line of each. One whose end was deleted is only its first line."""
    found: list[tuple[int, int]] = []
    for number, line in enumerate(outline.source.lines if "<<<<<<<" in outline.source.text else ()):
        if _OURS.match(line):
            found.append((number, number))
        elif found and found[-1][0] == found[-1][1] and _THEIRS.match(line):
            found[-1] = found[-1][0], number
    return [ends for ends in found if any(outline.visible[line].strip() for line in ends)]


@rule("unread-checkbox", Pass.INPUT, Severity.LOW)
def unread_checkbox(boxes: UnreadBoxes) -> Iterator[Report]:
    """A task list has checkboxes that are neither a task nor a step of one.

    A box is a task where it opens a list item, a heading, a line or a table cell. A legend of the marks is left alone.

    ## Why it matters
    The work behind those boxes is not counted, traced or checked.

    ## Fix
    Start a list item with each box, outside any code block.
    """
    for _, (first, *others) in groupby(boxes.spans, key=lambda span: span.path):
        subject = (
            f"{len(others) + 1} checkboxes were not read as tasks" if others else "A checkbox was not read as a task"
        )
        yield Report(
            first,
            f"{subject} in {paths.name(first.path)}",
            "Start a list item with each box, outside any code block",
            related=[Related(span, "Not read as a task") for span in others[:_RELATED_BOXES]],
        )
