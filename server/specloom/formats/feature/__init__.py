"""A feature's requirements, design and tasks: PRD bundles, Spec Kit and Kiro.

They share one reader because real folders mix their ID schemes, so the scheme is chosen from the content.
"""

from specloom.formats.feature.layout import constitutions, locate
from specloom.model.formats import Format
from specloom.read.constitution import PRINCIPLES

FORMAT = Format(
    "feature",
    locate,
    reader=f"{__name__}.reader:read",
    starter=f"{__name__}.skeletons:SKELETONS",
    markers=(".kiro", ".specify"),
    slug_folders=("docs/specs", "specs", ".kiro/specs"),
    exports={PRINCIPLES: constitutions},
)
