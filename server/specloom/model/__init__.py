"""What readers produce and rules consume. Nothing here knows a format, a disk or a protocol."""

from specloom.model.analysis import Analysis, Location, Result, Symbol
from specloom.model.bundle import Bundle, Conventions
from specloom.model.config import Config, Options
from specloom.model.coverage import StatedCoverage
from specloom.model.documents import (
    DEFINED_IN,
    Constitution,
    Document,
    FileLink,
    Intent,
    PathMention,
    Role,
    UnreadableFile,
)
from specloom.model.findings import (
    CONVINCED,
    Basis,
    Cause,
    Family,
    Finding,
    Fix,
    NotChecked,
    Pass,
    Related,
    Report,
    Severity,
    Subject,
    Unchecked,
    UserError,
    failure,
)
from specloom.model.items import Citation, Form, Item, Kind, Link, LinkBasis, Naming, Note, State, Suggestion, Tag
from specloom.model.project import Project
from specloom.model.stage import Stage
from specloom.model.tasks import Task

__all__ = [
    "CONVINCED",
    "DEFINED_IN", "Analysis", "Basis", "Bundle", "Cause", "Citation", "Config", "Constitution", "Conventions",
    "Document", "Family", "FileLink", "Finding", "Fix", "Form", "Intent", "Item", "Kind", "Link", "LinkBasis",
    "Location", "Naming", "NotChecked", "Note", "Options", "Pass", "PathMention", "Project", "Related", "Report",
    "Result", "Role", "Severity", "Stage", "State", "StatedCoverage", "Subject", "Suggestion", "Symbol", "Tag",
    "Task", "Unchecked", "UnreadableFile", "UserError", "failure",
]  # fmt: skip
