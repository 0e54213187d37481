"""The fact of any document that forbids imports, be it an architecture spec or a feature's design."""

from typing import NamedTuple

from specloom.model.architecture import Architecture, CodeMap


class ImportRules(NamedTuple):
    architecture: Architecture
    code: CodeMap
