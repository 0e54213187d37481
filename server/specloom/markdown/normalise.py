"""Maps look-alike characters to ASCII, one for one, so that columns do not move."""

import re
import unicodedata

from specloom.text import regex

# Full-width pipes and backticks stay: people use them precisely because they are not markup.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "｜｀"}
_SPACES = dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"), ord(" "))
_TABLE = _FULL_WIDTH | _SPACES | str.maketrans("、【】〜\u2010\u2011\u2212“”‘’", ",[]~---\"\"''")
_LOOK_ALIKE = regex(f"[{''.join(map(chr, _TABLE))}]")
# `__init__` and `a\_b` are names, and stay.
_RESPELT = regex(
    r"\\\\|(?P<opens>\\\[|(?<![\w\\/])\\_(?=[^\W_]))|\\\](?:\\\*(?= ))?|(?<=\d)\\[.)](?= )|(?<=[\d)])\\_(?![\w\\])"
    r"|(?P<bold>(?<![\w/.\\])__(?![a-z0-9_]{1,40}__|[\s_])[^_]{1,200}+(?<! )__(?![\w/]|\.\w))"
)


def normalise(line: str) -> str:
    if not line.isascii() and _LOOK_ALIKE.search(line):
        line = line.translate(_TABLE)
    return line.replace("\t", " ")


def without_escapes(line: str, prose: str) -> str:
    """`\\[P\\]` as `[P]` and `__bold__` as `**bold**`, padded with spaces. `prose` is the line without its code."""
    pieces, position = [], 0
    for match in _RESPELT.finditer(prose):
        written = line[match.start() : match.end()]
        bare = written.replace("\\", "")
        if written == "\\\\":
            continue
        if match["bold"]:
            bare = f"**{written[2:-2]}**"
        pieces += [line[position : match.start()], (bare.rjust if match["opens"] else bare.ljust)(len(written))]
        position = match.end()
    return "".join([*pieces, line[position:]])


def plain(text: str) -> str:
    """Lower case without accents."""
    text = text.lower()
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
