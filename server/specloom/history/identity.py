"""What a finding is known by from one run to the next. Saved files hold these, so no algorithm may change."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence

from specloom.model.findings import Finding
from specloom.text import paths
from specloom.text.source import Read

# What changes when a line is moved, renumbered or ticked.
_LINE_NUMBERS = re.compile(r"(?<=\bline )\d+|(?<=\.md:)\d+")
_LINE_MARKERS = re.compile(r"^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.\])?")
_DIGEST_LENGTH = 16


def fingerprints(findings: Sequence[Finding], folder: str, read: Read) -> list[str]:
    """One for each finding, from its rule, file, message and the text of its line. Repeats are numbered."""
    seen: Counter[str] = Counter()
    prints = []
    for finding in findings:
        source, span = read(finding.span.path), finding.span
        line = source.lines[span.line] if source and span.line < len(source.lines) else ""
        text = " ".join(_LINE_MARKERS.sub("", line).split())
        parts = [finding.rule, paths.relative(span.path, folder), _LINE_NUMBERS.sub("", finding.message), text]
        digest = hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:_DIGEST_LENGTH]
        seen[digest] += 1
        prints.append(f"{digest}:{seen[digest]}")
    return prints
