"""What a number measures, and under which condition. A cache's lifetime is no load time, though both are times."""

from specloom.text import regex

_ASPECTS = {
    "lifetime": r"\b(?:cach(?:e[sd]?|ing)|ttl|expir\w+|lifetime|valid for|retain\w*|retention|stale|caduc\w+)\b"
    r"|缓存|过期|有效期|保留|失効|有効期限|キャッシュ|만료|캐시",
    "speed": r"\b(?:load(?:s|ed|ing)?|respon[ds]\w*|latency|render\w*|complete[sd]?|finish\w*|respo?u?sta|latencia)\b"
    r"|响应|加载|応答|응답",
    "timeout": r"\btime[sd]?[ -]?outs?\b|超时|タイムアウト|타임아웃",
    "interval": r"\b(?:every|poll\w*|interval\w*|heartbeat|cada)\b|间隔|轮询|間隔|ごと|간격|마다",
    "delay": r"\b(?:debounc\w+|throttl\w+|back-?off|delay\w*|cooldown)\b|防抖|遅延",
    "animation": r"\b(?:animat\w+|transitions?|fade\w*)\b|动画|アニメーション",
    "coverage": r"\b(?:coverage|cobertura)\b|覆盖率|カバレッジ|커버리지",
    "processor": r"\bcpu\b",
    "memory": r"\b(?:memory|ram|heap|mem[oó]ria)\b|内存|メモリ|메모리",
    "disk": r"\b(?:disk|storage)\b|磁盘|ディスク",
    "uptime": r"\b(?:uptime|availability)\b|可用性",
    "width": r"\b(?:width|wide)\b|宽|幅",
    "height": r"\b(?:height|tall)\b|高度|高さ",
}
_ASPECT = regex("|".join(f"(?P<{name}>{words})" for name, words in _ASPECTS.items()))
_CONDITION = regex(
    r"\b(?:p\d\d|average|median|idle|peak|cold|warm|cached|uncached|initial|total|overhead|mobile|tablet|desktop"
    r"|warning|critical|per [a-z]{2,20}|unit|integration|branch|production|staging)\b|平均|峰值|空闲"
)


def aspects(sentence: str) -> frozenset[str]:
    return frozenset(found.lastgroup or "" for found in _ASPECT.finditer(sentence.lower()))


def conditions(sentence: str) -> frozenset[str]:
    return frozenset(_CONDITION.findall(sentence.lower()))
