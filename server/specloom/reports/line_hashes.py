"""The fingerprint that GitHub's code scanning knows a line by. Its upload action warns of any other value."""

import struct
from collections import Counter
from collections.abc import Collection
from itertools import accumulate

from specloom.text import Source

_WINDOW = 100  # UTF-16 units from the line's start, without blanks.
_BASE = 37
_END_OF_FILE = "\uffff"
_NO_BLANKS = str.maketrans("", "", " \t")


def line_hashes(source: Source, wanted: Collection[int]) -> dict[int, str]:
    lines = [line.translate(_NO_BLANKS) + "\n" for line in source.lines]
    lines[0] = "\ufeff" * bool(source.bom) + lines[0]
    lines[-1] = lines[-1][:-1] + _END_OF_FILE
    encoded = [line.encode("utf-16-le", "surrogatepass") for line in lines]
    text = b"".join(encoded) + bytes(2 * _WINDOW)
    seen: Counter[bytes] = Counter()
    hashes = {}
    for number, start in enumerate(accumulate(map(len, encoded[:-1]), initial=0)):
        window = text[start : start + 2 * _WINDOW]
        seen[window] += 1
        if number in wanted:
            hashes[number] = f"{_hash(window):x}:{seen[window]}"
    return hashes


def _hash(window: bytes) -> int:
    value = 0
    for unit in struct.unpack(f"<{_WINDOW}H", window):
        value = (value * _BASE + unit) % 2**64
    return value
