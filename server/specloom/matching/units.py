"""Units of measure, as specs in six languages write them."""

import re
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float  # In the dimension's base unit.
    slack: float = 0  # How loosely it converts: a month is about 30 days, and a megabyte 1,000 or 1,024 kilobytes.


_DAY = 86_400
_NAMES = {
    Unit("time", 1e-6): "µs μs microsecond microseconds",
    Unit("time", 1e-3): "ms msec millisecond milliseconds milissegundos milisegundos 毫秒 ミリ秒 밀리초",
    Unit("time", 1): "s sec secs second seconds segundo segundos 秒 秒钟 秒間 초",
    Unit("time", 60): "min mins minute minutes minuto minutos 分钟 分間 分 분",
    Unit("time", 3600): "h hr hrs hour hours hora horas 小时 个小时 時間 시간",
    Unit("time", _DAY): "day days dia dias día días 天 日間 日 일",
    Unit("time", 7 * _DAY): "week weeks semana semanas 周 週間 주",
    Unit("time", 30 * _DAY, 0.04): "month months mes mês meses 个月 か月 ヶ月 개월",
    Unit("time", 365 * _DAY, 0.02): "year years ano anos año años",
    Unit("size", 1): "byte bytes 字节 バイト 바이트",
    Unit("size", 1024, 0.03): "kb kib kilobyte kilobytes",
    Unit("size", 1024**2, 0.05): "mb mib megabyte megabytes",
    Unit("size", 1024**3, 0.07): "gb gib gigabyte gigabytes",
    Unit("size", 1024**4, 0.1): "tb tib terabyte terabytes",
    Unit("share", 1): "% percent",
    Unit("pixels", 1): "px pixel pixels",
    Unit("characters", 1): "char chars character characters caracteres 字符 个字符 文字 자",
    Unit("times", 1): "times vezes veces 次 回 회 번",
    Unit("frames", 1): "fps",
    Unit("bits", 1): "bit bits",
    **{Unit(sign, 1): sign for sign in "$€£¥"},
}
_UNITS = {name: unit for unit, names in _NAMES.items() for name in names.split()}
_NAMES_LONGEST_FIRST = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
# A name in Latin letters must end its word.
UNIT_PATTERN = rf"(?:{_NAMES_LONGEST_FIRST})(?!(?<=[a-z])[a-zà-ÿ])"
# "One" is left out, as it is mostly an article.
_WORDS = "two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: value for value, word in enumerate(_WORDS.split(), 2)} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "sixty": 60,
    "ninety": 90,
}


def unit_named(name: str) -> Unit | None:
    return _UNITS.get(name.lower())
