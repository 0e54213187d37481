import re
from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Family, Pass, Report, Severity
from specloom.model.items import Kind
from specloom.read import words
from specloom.rules.registry import rule
from specloom.text.span import Span

VAGUE_WORD = re.compile(rf"{words.VAGUE}|(?<=be )(?:secure|reliable|responsive)\b", re.IGNORECASE)
_MEASURE = re.compile(r"(?<![A-Za-z\d.-])\d|\b(?:one|two|three|five|ten)\b|\b(?:SC|NFR)-\d", re.IGNORECASE)


@rule("vague-requirement", Pass.AMBIGUITY, Severity.LOW, family=Family.VAGUE, basis=Basis.APPROXIMATE)
def vague_requirement(bundle: Bundle) -> Iterator[Report]:
    """A requirement uses a word such as "fast" or "intuitive" and gives no number.

    ## Why it matters
    Nobody can tell when it is met.

    ## Fix
    Give the measure, or cite the success criterion that does.
    """
    for item in bundle.live(Kind.REQUIREMENT) if bundle.conventions.requirements_are_measurable else ():
        outline = bundle.outline(item.span.path)
        if not outline or not VAGUE_WORD.search(item.text) or _MEASURE.search(item.text):
            continue
        lines = range(item.extent.line, item.extent.end_line + 1)
        for line, word in [(n, word) for n in lines if (word := VAGUE_WORD.search(outline.prose[n]))][:1]:
            span = Span.on_line(outline.path, line, *word.span())
            yield Report(span, f'{item.label} says "{word[0]}" and gives no measure', "Say how much, in numbers")
