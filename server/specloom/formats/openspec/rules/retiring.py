"""A delta after which its capability has no requirement."""

from collections.abc import Iterator

from specloom.formats.openspec.facts import Delta, Metadata, Operation
from specloom.formats.openspec.leftovers import leftovers
from specloom.formats.openspec.rules.mending import flag_fixes
from specloom.model import Related, Report, Severity

_SHOWN_AT_MOST = 5


def emptying(delta: Delta, metadata: Metadata) -> Iterator[Report]:
    """OpenSpec writes no spec without a requirement. It deletes one only on request, and if no other text is lost."""
    base, capability, removed = delta.base, delta.capability, delta.file.under(Operation.REMOVED)
    # A heading above the first `Requirement:` counts as a requirement, and no delta can remove it.
    if not removed or (base and not (base.requirements and base.requirements[0].is_labelled)):
        return
    span, kept = removed[-1].span, list(leftovers(base))[:_SHOWN_AT_MOST] if base else []
    if metadata.retires and not (metadata.problem or kept):
        return
    if base is None:
        message = f"The delta of {capability} only removes requirements, and {capability} has no main spec"
    else:
        message = f"The delta of {capability} removes its last requirement, which stops the archiving"
    related = [Related(each.span, "In the main spec") for each in base.requirements[-1:]] if base else []
    if rival := next((each for each in delta.rivals if each.file.under(Operation.ADDED)), None):
        if base:
            advice = f"Archive {rival.change} first, which adds to {capability}"
            yield Report(span, message, advice, related=related, severity=Severity.LOW)
        else:
            yield Report(span, message, f"Archive {rival.change} first, which creates it", severity=Severity.LOW)
    elif base is None:
        yield Report(span, message, "Archiving fails on it. Correct the folder's name, or delete this delta")
    elif kept:
        flag = "" if metadata.retires else ", and set retire_capabilities: true in .openspec.yaml"
        advice = f"Move the main spec's other text elsewhere or under Purpose{flag}"
        related = [Related(each, "OpenSpec does not delete a spec that has this text") for each in kept]
        yield Report(span, message, advice, related=related)
    elif metadata.problem:
        advice = f"It needs retire_capabilities: true in a valid .openspec.yaml, and that file {metadata.problem}"
        yield Report(span, message, advice, related=related)
    else:
        advice = "Set retire_capabilities: true in .openspec.yaml, so that archiving deletes the main spec"
        yield Report(span, message, advice, list(flag_fixes(metadata, "retire_capabilities")), related)
