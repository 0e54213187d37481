"""Whether the input could be read and understood. The engine itself raises the first two."""

from collections.abc import Iterator

from specloom.model import Bundle, Pass, Report, Severity
from specloom.rules.registry import Rule, rule
from specloom.text import Span, count, paths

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
