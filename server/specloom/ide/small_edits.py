"""Turns a new version of a file into edits."""

import difflib
from itertools import accumulate

from specloom.text import Edit, Source


def edits_between(before: Source, after: Source) -> list[Edit]:
    """Small edits, so that cursors, marks and folds in the rest of the file stay where they are."""
    from rapidfuzz.distance import Prefix

    old, new = _lines_with_ends(before), _lines_with_ends(after)
    starts = [0, *accumulate(map(len, old))]
    edits = []
    for tag, first, last, new_first, new_last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            removed, added = "".join(old[first:last]), "".join(new[new_first:new_last])
            kept = len(removed[: Prefix.similarity(removed, added)].removesuffix("\r"))
            edits.append(Edit(before.span_of(starts[first] + kept, starts[last]), added[kept:]))
    return edits


def _lines_with_ends(source: Source) -> list[str]:
    starts = [source.offset(line, 0) for line in range(len(source.lines) + 1)]
    return [source.text[starts[line] : starts[line + 1]] for line in range(len(source.lines))]
