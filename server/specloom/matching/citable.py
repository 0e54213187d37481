"""Whether a task or a decision does a requirement's work plainly enough to offer the citation.

A wrong citation hides a gap for good, so this asks for more than an inferred link does.
"""

import re
from collections.abc import Sequence

from specloom.matching.candidates import LEAST_SCORE, Candidates, is_too_large
from specloom.matching.doing import Doers
from specloom.model import Bundle, Item, Kind, LinkBasis, State
from specloom.read.task_work import is_test
from specloom.text import regex

_SURE_SCORE = 0.85
# Shares of the requirement's words: enough with a link's score, and enough by itself.
_SOME_WORDS = 0.25
_MOST_WORDS = 0.5
_CHECKS = regex(r"(?:verify|confirm|run|(?:final )?checkpoint)\b|验证|驗證|.{0,40}(?:を確認|の検証|검증)$", re.I)
_ASKS_FOR_TESTS = regex(r"\btest|测试|測試|テスト|테스트", re.I)


def plausibly_does(source: Item, requirements: Sequence[Item], bundle: Bundle, doers: Doers, score: float = 0) -> bool:
    """`score` is that of an inferred link between them."""
    least = 0.0 if score >= _SURE_SCORE else _SOME_WORDS if score >= LEAST_SCORE else _MOST_WORDS
    if doers.share(source, requirements) < least or _only_checks(source, requirements):
        return False
    # Words that it has for the sake of what it cites already are no sign of more work.
    cited = [link.target for link in bundle.links_from(source) if link.basis is LinkBasis.CITED]
    return doers.has_more_than(source, requirements, [each for each in cited if each.kind is Kind.REQUIREMENT])


def likeliest_doer(bundle: Bundle, kind: Kind, requirements: Sequence[Item]) -> Item | None:
    """Only one, as the second best is seldom right."""
    scores = {} if is_too_large(bundle, kind) else Candidates(bundle, kind).scores_for(requirements)
    doers = Doers(bundle, kind)
    sources = (each for each in bundle.live(kind) if each.state is not State.SKIPPED)
    fitting = [each for each in sources if plausibly_does(each, requirements, bundle, doers, scores.get(each, 0))]
    return max(fitting, key=lambda each: doers.share(each, requirements) + scores.get(each, 0), default=None)


def _only_checks(source: Item, requirements: Sequence[Item]) -> bool:
    is_check = source.kind is Kind.TASK and (is_test(source.title, 0) or _CHECKS.match(source.title))
    return bool(is_check) and not any(_ASKS_FOR_TESTS.search(each.title) for each in requirements)
