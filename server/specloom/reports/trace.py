"""Chooses a rendering of the trace."""

from collections.abc import Sequence

from specloom.reports.trace_text import trace_text
from specloom.workspace.analysis import Analysis

TRACE_FORMATS = ("text",)


def render_trace(analyses: Sequence[Analysis], output_format: str, base: str) -> str:
    return {"text": trace_text}[output_format](analyses, base)
