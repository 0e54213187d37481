"""TOML from a repository: bounded, and with one kind of error."""

import re
import tomllib
from typing import Any

from specloom.text.limits import MAX_TOML_KEY_PARTS, UnreadableError
from specloom.text.regexes import regex

_KEY = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
# The memory that tomllib takes grows with the square of a key's parts.
_LONG_KEY = regex(rf"(?:\.[ \t]*+(?:{_KEY})[ \t]*+){{{MAX_TOML_KEY_PARTS}}}[=\]]")
_LONG_NUMBER = regex(r"[\dA-Fa-f_]{600}")  # Python can be set to convert as few as 640 digits.
_ERROR_PLACE = regex(r" \(at (?:line (\d+), column \d+|end of document)\)")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises UnreadableError with the line."""
    if key := _LONG_KEY.search(text):
        raise UnreadableError(f"has a key of more than {MAX_TOML_KEY_PARTS} parts", _line_of(key))
    try:
        table = tomllib.loads(text)
        repr(table)  # A hexadecimal number of any length parses, and would fail only when it is shown.
    except tomllib.TOMLDecodeError as error:
        place = _ERROR_PLACE.search(str(error))
        line = int(place[1]) - 1 if place and place[1] else text.rstrip().count("\n")
        raise UnreadableError(f"is not valid TOML: {_ERROR_PLACE.sub('', str(error))}", line) from error
    except ValueError as error:
        raise UnreadableError("has a number that is too long to read", _line_of(_LONG_NUMBER.search(text))) from error
    except RecursionError as error:
        raise UnreadableError("nests arrays or tables too deeply to read") from error
    return table


def _line_of(match: re.Match[str] | None) -> int:
    return match.string.count("\n", 0, match.start()) if match else 0
