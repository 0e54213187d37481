"""A delta that is sound to a person, and not to OpenSpec."""

from collections.abc import Iterator

from specloom.formats.openspec.facts import Change, Delta
from specloom.formats.openspec.rules.deltas import is_invalid
from specloom.formats.openspec.rules.habits import fading, habit
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity
from specloom.rules.registry import rule
from specloom.text import Edit, paths


@rule("misread-delta", Pass.STRUCTURE, Severity.HIGH)
def misread_delta(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A delta looks right, but OpenSpec reads it otherwise and rejects it.

    ## Why it matters
    OpenSpec reads only `spec.md`, in UTF-8. It reads headings inside HTML comments, and none that is indented or has a
    full-width colon. `openspec validate` and `openspec archive` both fail.

    ## Fix
    Write each heading plainly at the start of its line, and delete those that are commented out.
    """
    for delta in change.deltas:
        source = delta.file.source
        if (name := paths.name(source.path)) != "spec.md":
            message = f"OpenSpec does not read the delta of {delta.capability}, as it is named {name}"
            yield from fading([Report(source.line_span(0), message, "Rename it to spec.md")], bundle)
        elif source.encoding.startswith("utf-16") and not is_invalid(delta):
            message = f"OpenSpec cannot read the delta of {delta.capability}, as it is in UTF-16"
            yield from fading([Report(source.line_span(0), message, "Save it as UTF-8")], bundle)
        elif (literal := delta.literal()) and is_invalid(literal) and not is_invalid(delta):
            reports = habit(("misread", source.path), misreadings(delta, "validate"), "Write each heading plainly")
            yield from fading(reports, bundle)


def misreadings(delta: Delta, command: str) -> Iterator[Report]:
    """The lines to blame for a command's failure."""
    failure = f"so openspec {command} fails"
    for span, _, plain in delta.file.misread:
        if plain is None:
            message = f"OpenSpec reads this heading although it is in a comment, {failure}"
            yield Report(span, message, "Delete it, or put it in a code block")
        else:
            fix = Fix.of("Write it plainly", Edit(span, plain))
            yield Report(span, f"OpenSpec does not read this line as it is spelt, {failure}", f"Write {plain}", [fix])
    if delta.base and not delta.file.misread:
        message = f"OpenSpec reads the main spec of {delta.capability} otherwise than it looks, {failure}"
        related = [Related(each.span, "OpenSpec reads this line otherwise") for each in delta.base.misread]
        advice = "In the main spec, write each heading plainly, and delete those in comments"
        yield Report(delta.file.delta_sections[0].span, message, advice, related=related)
