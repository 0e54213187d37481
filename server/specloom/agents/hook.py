"""The reply to one call of a hook."""

import logging
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from specloom.agents.payloads import Event, Moment
from specloom.agents.vendors import VENDORS
from specloom.model import Finding, UserError, failure
from specloom.text import count, one_line, paths, shorten

_ROOM = 9000  # Bytes. Agents cut at about 10,000 characters, and Copilot at 10 KB.
_LONGEST_LINE = 700
_BUNDLES_NAMED = 3


class Reply(NamedTuple):
    output: str
    trouble: str = ""  # Why nothing could be checked.


def answer(agent: str, event: Event) -> Reply:
    """It never raises, and never blocks for a fault of its own."""
    vendor = VENDORS[agent]
    if not event.moment or (event.moment is Moment.EDIT and not event.files):
        return Reply(vendor.silence)
    try:
        text = _text(agent, event)
    except Exception as error:
        trouble = shorten(one_line(_cause(error)), _LONGEST_LINE)
        unchecked = vendor.remark(f"specloom did not check this edit. {trouble}")
        return Reply(unchecked if event.moment is Moment.EDIT else vendor.silence, trouble)
    return Reply((vendor.block if event.moment is Moment.STOP else vendor.remark)(text) if text else vendor.silence)


def _text(agent: str, event: Event) -> str:
    from specloom.agents import turns
    from specloom.agents.session import Session

    session, base = Session(agent, event.session or event.folders[0]), event.folders[0]
    if event.moment is Moment.PROMPT:
        turns.begin(event, session)
    elif event.moment is Moment.EDIT and (findings := turns.after_edit(event, session)):
        errors = sum(each.is_error for each in findings)
        opening = f"specloom: this edit brought {count(len(findings), 'finding')}, with {count(errors, 'error')}."
        advice = " LOW, MEDIUM and approximate findings are advice, and may be wrong." * (errors < len(findings))
        return _listed(opening + advice, findings, base)
    elif event.moment is Moment.STOP and (findings := turns.at_stop(event, session)):
        opening = (
            f"specloom: this turn left {count(len(findings), 'new error')} in the specs. Mend each. Where one is "
            "wrong, needs the user's decision or is beyond what was asked, leave it and say so. Do not silence it."
        )
        return _listed(opening, findings, base)
    return ""


def _listed(opening: str, findings: Sequence[Finding], base: str) -> str:
    """Errors first, and as many whole lines as fit."""
    from specloom.reports.check_concise import concise_line

    ranked = sorted(findings, key=lambda each: (not each.is_error, -each.severity, each.order))
    bundles = sorted({paths.relative(each.bundle, base) for each in findings})
    named = bundles if len(bundles) <= _BUNDLES_NAMED else []
    command = one_line(shlex.join(["specloom", "check", *(f"./{each}" for each in named), "--format", "concise"]))
    lines = [opening]
    room = _ROOM - len(f"{opening}{command}".encode())
    for line in (shorten(concise_line(each, base), _LONGEST_LINE) for each in ranked):
        if (room := room - len(line.encode()) - 1) < 0:
            return "\n".join(
                [*lines, f"+{len(ranked) - len(lines) + 1} more. `{command}` lists them, with the old ones."]
            )
        lines.append(line)
    return "\n".join(lines)


def _cause(error: Exception) -> str:
    from specloom.git.repository import GitError

    if isinstance(error, UserError | GitError | OSError):
        return str(error)
    logging.getLogger(__name__).exception("the hook failed")
    return f"{failure(error).reason}. Please report it."
