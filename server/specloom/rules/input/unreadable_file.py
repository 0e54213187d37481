from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Report, Severity
from specloom.rules.registry import rule
from specloom.text import paths
from specloom.text.span import Span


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
