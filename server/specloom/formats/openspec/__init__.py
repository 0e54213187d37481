"""OpenSpec: each main spec and each change is a bundle."""

from specloom.formats.openspec.layout import locate
from specloom.model.formats import Format

FORMAT = Format(
    "openspec",
    locate,
    reader=f"{__name__}.reader:read",
    rules=(f"{__name__}.rules", f"{__name__}.review.rules"),
    gate=("review", f"{__name__}.review.gate:ReviewGate"),
    completer=f"{__name__}.completion:names",
    starter=f"{__name__}.skeletons:SKELETONS",
    suffixes=(".md", ".yaml", ".yml"),
    markers=("openspec",),
    slug_folders=("openspec/changes", "openspec/specs"),
)
