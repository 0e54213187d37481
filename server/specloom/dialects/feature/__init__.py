"""A feature's requirements, design and tasks: PRD bundles, Spec Kit and Kiro.

They share one reader because real folders mix their ID schemes, so the scheme is chosen from the content.
"""

from specloom.dialects.base import Dialect
from specloom.dialects.feature.layout import locate
from specloom.dialects.feature.reader import read

DIALECT = Dialect("feature", 50, locate, read)
