"""Chooses a rendering of the trace."""

from collections.abc import Sequence

from specloom.model import Analysis
from specloom.reports.trace_html import trace_html
from specloom.reports.trace_markdown import trace_markdown
from specloom.reports.trace_mermaid import trace_mermaid
from specloom.reports.trace_text import trace_text

TRACE_FORMATS = ("text", "html", "mermaid", "markdown")


def render_trace(analyses: Sequence[Analysis], output_format: str, base: str, *, absolute_links: bool = False) -> str:
    """An editor asks for `absolute_links`, since it shows the page from somewhere else."""
    if output_format == "html":
        return trace_html(analyses, None if absolute_links else base)
    return {"text": trace_text, "mermaid": trace_mermaid, "markdown": trace_markdown}[output_format](analyses, base)
