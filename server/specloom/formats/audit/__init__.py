"""A feature that is built from micro specs: `spec.md`, `design.md`, `micro-specs/` and `audits/`."""

from specloom.formats.audit.layout import locate
from specloom.model.formats import Format

FORMAT = Format(
    "audit",
    locate,
    reader=f"{__name__}.reader:read",
    rules=(f"{__name__}.rules", "specloom.boundaries.rules"),
    gate=("audit", f"{__name__}.gate:AuditGate"),
    markers=(".genesis",),
)
