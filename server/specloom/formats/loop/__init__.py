"""Loop plans: one Markdown file, with a state file beside it."""

from specloom.formats.loop.layout import locate
from specloom.model.formats import Format

FORMAT = Format(
    "loop-plan",
    locate,
    reader=f"{__name__}.reader:read",
    rules=(f"{__name__}.rules",),
    gate=("drift", f"{__name__}.gate:DriftGate"),
)
