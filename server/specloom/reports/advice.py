"""The last line of a report: what to do next, at the stage that the work has reached."""

from collections.abc import Sequence

from specloom.model import Cause, Result, Severity, Stage

_HIGH_TO_REVISE = 3


def advice(results: Sequence[Result]) -> str:
    causes = {each.cause for result in results for each in result.not_checked}
    if Cause.FAILURE in causes:
        return "none, as specloom failed on a part of this. Please report it."
    if troubled := [each for each in results if any(found.severity >= Severity.HIGH for found in each.findings)]:
        return _mending(troubled)
    listed = [each for each in results if each.is_listed]
    causes = {each.cause for result in listed for each in result.not_checked}
    if Cause.UNSUPPORTED in causes:
        read = [each for each in results if all(entry.cause is not Cause.UNSUPPORTED for entry in each.not_checked)]
        if not any(each.is_listed for each in read):
            return "none, as this layout is not supported and nothing was checked."
        return f"for the layouts that are supported, {advice(read)}"
    limit = ", as far as it was checked" if causes - {Cause.UNJUDGED} else ""
    what = "Some of the meaning" if any(each.review for each in listed) else "Meaning"
    meaning = f" {what} was not reviewed: `specloom judge` does that." if Cause.UNJUDGED in causes else ""
    # The old findings may be grave, so nothing can be said of the work as a whole.
    step = "this change adds nothing serious" if any(each.since for each in results) else _next_step(listed)
    return f"{step}{limit}.{meaning}"


def _mending(results: Sequence[Result]) -> str:
    severities = [finding.severity for result in results for finding in result.findings]
    is_grave = Severity.CRITICAL in severities or severities.count(Severity.HIGH) >= _HIGH_TO_REVISE
    step = "go back and revise" if is_grave else "look at the HIGH findings"
    if not any(result.has_stage for result in results) and not is_grave:  # Nothing is built from it alone.
        return f"{step}."
    stages = {result.stage for result in results}
    if stages == {Stage.DONE}:
        return f"{step}, though the work is finished."
    return f"{step} before building." if stages == {Stage.DRAFTING} else f"{step} before building more."


def _next_step(results: Sequence[Result]) -> str:
    staged = [result for result in results if result.has_stage and not result.left_behind]
    drafts = [result for result in staged if result.stage is Stage.DRAFTING]
    if any(result.lacks_tasks for result in drafts):
        return "write the tasks that are missing. Nothing else is in the way"
    if any(result.stage is Stage.BUILDING for result in staged):
        return "carry on building"
    if drafts:
        return "ready to build"
    # Such a finding may be that ticked work is not there.
    if any(found.severity is Severity.MEDIUM for result in results if result.has_stage for found in result.findings):
        return "look at the MEDIUM findings. Nothing else is pressing"
    if any(result.left_behind for result in results):
        return "nothing is pressing, as the project has moved on from what is left"
    return "the work is finished, and nothing serious is left" if staged else "nothing serious to mend"
