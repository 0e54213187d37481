"""The trace as Markdown: each requirement and story with what serves it."""

from collections.abc import Iterator, Sequence

from specloom.markdown.writing import code_span
from specloom.model import Analysis, Bundle, Item, Kind, Link, Tag
from specloom.reports import summary
from specloom.reports.comment_text import plain
from specloom.reports.trace_text import TRACED, lacking_tasks
from specloom.text import paths, shorten


def trace_markdown(analyses: Sequence[Analysis], base: str) -> str:
    lines = ["# Trace", ""]
    for each in analyses:
        if (result := each.result(with_symbols=False)).is_listed:
            heading = f"## {code_span(paths.relative(result.path, base))} {plain(summary.describe(result))}"
            lines += [heading, "", *(list(_lines(each.bundle)) or ["It has no item to trace."]), ""]
    return "\n".join(lines).rstrip()


def _lines(bundle: Bundle) -> Iterator[str]:
    tasks, lacking = bundle.of_kind(Kind.TASK), lacking_tasks(bundle)
    for item in bundle.of_kind(*TRACED):
        yield f"- {titled(item)}" + " — **no task**" * (item in lacking)
        if links := sorted(bundle.links_to(item), key=lambda link: link.source.kind is Kind.TASK):
            yield f"  - ← {', '.join(map(_source, links))}"
    if loose := [task for task in tasks if not bundle.links_from(task)]:
        yield f"- Tasks with no link: {', '.join(map(named, loose))}"


def _source(link: Link) -> str:
    return named(link.source, link.basis.remark)


def named(item: Item, *remarks: str) -> str:
    said = ", ".join(filter(None, ["retired" if Tag.RETIRED in item.tags else item.state, *remarks]))
    return code_span(shorten(item.label, 80)) + (f" ({said})" if said else "")


def titled(item: Item) -> str:
    return named(item) + title_of(item.label, item.title)


def title_of(label: str, title: str) -> str:
    """Nothing for an item that is named by its words."""
    return (
        ""
        if (label.startswith('"') and title.startswith(label.strip('"…'))) or title in label
        else f" {plain(shorten(title, 80))}"
    )
