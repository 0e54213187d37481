"""Comments that mark debt, and code that is commented out."""

import re
from collections.abc import Iterator, Sequence

from specloom.code.facts import Place, Snippet
from specloom.text import regex

_DEBT = regex(r"(?:^|(?<=[#/*;%-]))[ \t]*+@?((?:TODO|FIXME|HACK)\b(?!,)[^\r\n]*)", re.MULTILINE)
_IMPORT = regex(
    r"""from [\w.]+ import [\w*(][\w, ()]*|import (?:static )?\w+(?:\.[\w*]+)+;?|import .*["'][^"' ]+["'];?"""
    r"""|use \w+::[\w:{}, *]+;|using [A-Z][\w.]+;|(?:const|let|var) .{1,80} = require\(.*"""
)
_STATEMENT = regex(
    r"(?:return|await|raise|throw|import|let|const|var|def|func|fn|class|if|for|else|try)\b.*[:;{)]|[\w.\[\]]+ :?= \S.*"
    r"|(?:await )?[\w.:]+\(.*[(),;]|[})\]]+[;,]?|return \S+"
)
_BLOCK_LINES = 3


def debts(comments: Sequence[Snippet]) -> Iterator[Snippet]:
    for comment in comments:
        for match in _DEBT.finditer(comment.text):
            text = match[1].removesuffix("*/").rstrip()
            yield Snippet(text, comment.place_of(match.start(1), match.start(1) + len(text)))


def disabled_code(comments: Sequence[Snippet]) -> Iterator[Snippet]:
    """Runs of comments that are mostly statements, or that are only imports."""
    for run in _runs(comments):
        lines = [line.strip("#/* \t\r") for comment in run for line in comment.text.split("\n")]
        lines = [line for line in lines if line]
        code = [line for line in lines if len(line) < 200 and (_STATEMENT.fullmatch(line) or _IMPORT.fullmatch(line))]
        is_imports = len(code) == len(lines) and all(map(_IMPORT.fullmatch, code))
        if code and (is_imports or (len(code) >= _BLOCK_LINES and len(code) >= 0.75 * len(lines))):
            yield Snippet(code[0], Place(*run[0].place[:2], *run[-1].place[2:]))


def _runs(comments: Sequence[Snippet]) -> list[list[Snippet]]:
    runs: list[list[Snippet]] = []
    for comment in comments:
        # Documentation shows code on purpose.
        if comment.text.startswith(("///", "//!", "/**", "/*!", "//\t")) or not comment.text.startswith(
            ("#", "/", "--")
        ):
            continue
        last = runs[-1][-1].place if runs else None
        if last and (last.end_line + 1, last.column) == comment.place[:2]:
            runs[-1].append(comment)
        else:
            runs.append([comment])
    return runs
