from specloom.formats.loop.facts import LoopPlan
from specloom.formats.loop.rules.base import offender, ready
from specloom.markdown.masking import Fence
from specloom.model import Pass, Report, Severity
from specloom.rules.registry import Results, rule
from specloom.text import Span, regex, shorten

_MARKER = regex(
    r"(?<![\w.])(?:TODO|FIXME)\b|(?<![\w.-])XXX(?![\w-])|(?://|#) ?(?i:implement)\b|<(?i:your-|fill-in)"
    r"|<(?:todo\b(?!-(?:list|item|app))|placeholder|PLACEHOLDER)"
)
_STRING = regex(r"""("(?:[^"\\]|\\.){0,500}+"|'(?:[^'\\]|\\.){0,500}+'|`[^`]{0,500}+`)""")
_DOTS = r"(?P<dots>\.\.\.|…)"
_OMISSIONS = [
    regex(pattern)
    for pattern in (
        rf"^\s*+{_DOTS}(?:[,;]?\s*+$| +[\w(#/])",
        rf"(?://|#|/\*|<!--|^\s*--) ?{_DOTS}",
        rf"(?://|#|/\*)[^.…]{{0,80}}\b(?:rest|remaining|existing|more|other|same|unchanged|etc)\b[^.…]{{0,80}}{_DOTS}",
        rf"(?:\{{|[{{;,] |>|(?:=|=>|\breturn) ){_DOTS} ?(?:\}}|</|;|$)",
    )
]
_IN_BRACKETS = regex(rf"(?:\(|, |(?<![\w\]])\[){_DOTS}(?:\)|(?<=\[\.\.\.)\](?![\w*\[]))")
_AS_BODY = regex(rf": {_DOTS}\s*+(?:#.*)?$")
# Where the dots are the language's own.
_DECLARES_ONLY = regex(r"\bProtocol\b|@(?:\w+\.)?(?:overload|abstractmethod)")
_TAKES_DOTS = regex(r"\b(?:Field|Query|Path|Body|Header|Form|File|Cookie|Option|Argument|catch) ?\(")
_VARIADIC = frozenset({"c", "h", "cpp", "c++", "objc", "lua", "r"})
_NOT_CODE = frozenset({"console", "output", "log", "pycon", "dot", "graphviz", "mermaid", "pyi", "diff"})


@rule("placeholder-code", Pass.PLAN, Severity.HIGH, supersedes=("placeholder",), when=ready(needs_tasks=False))
def placeholder_code(plan: LoopPlan) -> Results:
    """A code block of a loop plan holds a placeholder.

    ## Why it matters
    Whoever runs the task copies the gap, or fills it by guessing. The marks are `TODO`, `XXX`, `FIXME`, `// implement`,
    `# implement`, `<your-`, `<todo`, `<placeholder`, `<fill-in`, and `...` where it stands for omitted code.

    ## Fix
    Write the code out.
    """
    outline = plan.outline
    drawings = set(plan.pipeline.drawings)
    for fence in outline.fences:
        lines = outline.source.lines[fence.body.start : fence.body.stop]
        is_code = fence.body not in drawings and _language(fence) not in _NOT_CODE
        declares_only = any(map(_DECLARES_ONLY.search, lines))
        for number, line in zip(fence.body, lines, strict=True):
            marker = _MARKER.search(line)
            found = marker.span() if marker else _omission(line, fence, declares_only) if is_code else None
            if found:
                message = f"This code holds a placeholder: {shorten(line, 80)}"
                span = Span.on_line(outline.path, number, *found)
                yield Report(span, message, "Write the code out", details=offender(line))


def _language(fence: Fence) -> str:
    return fence.info.lower().partition(" ")[0]


def _omission(line: str, fence: Fence, declares_only: bool) -> tuple[int, int] | None:
    if ("..." not in line and "…" not in line) or (declares_only and line.rstrip().endswith((" ...", "\t..."))):
        return None
    code = _STRING.sub(lambda string: "_" * len(string[0]), line)
    takes_dots = _language(fence) in _VARIADIC or _TAKES_DOTS.search(code)
    patterns = [*_OMISSIONS, _AS_BODY, *([] if takes_dots else [_IN_BRACKETS])]
    return next((match.span("dots") for pattern in patterns if (match := pattern.search(code))), None)
