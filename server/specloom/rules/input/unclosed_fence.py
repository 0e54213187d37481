from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Report, Severity
from specloom.rules.registry import rule
from specloom.text.words import count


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
