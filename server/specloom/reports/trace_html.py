"""The trace as one self-contained page. Its templates, style and script are in trace_page/."""

import base64
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from specloom.model import Analysis, Bundle, Kind, Result, State
from specloom.model.gaps import gap_findings
from specloom.reports import summary
from specloom.reports.bundle_labels import bundle_labels
from specloom.reports.check_json import shown_path
from specloom.reports.coverage import amount
from specloom.reports.trace_dependencies import Dependencies, trace_dependencies
from specloom.reports.trace_graph import Graph, Node, trace_graph
from specloom.text import count, listing, paths, printable, shorten
from specloom.text.words import plural

if TYPE_CHECKING:
    from jinja2 import Environment

_FILES = Path(__file__).with_name("trace_page")
_STYLES = ("page.css", "graph.css", "matrix.css", "architecture.css")
_SCRIPTS = ("layout.js", "bundle.js", "graph.js", "matrix.js", "page.js")


@dataclass(frozen=True)
class _Section:
    """One bundle's part of the page."""

    name: str
    result: Result
    graph: Graph
    dependencies: Dependencies | None

    @property
    def edges_json(self) -> str:
        edges = [(edge.left.key, edge.right.key, edge.score, edge.basis.value) for edge in self.graph.edges]
        return json.dumps(edges, separators=(",", ":"))

    def total(self, kind: str) -> int:
        return sum(node.item.kind == kind for node in self.graph.nodes)

    @property
    def tasks_done(self) -> int:
        return sum(node.item.kind is Kind.TASK and node.item.state is State.DONE for node in self.graph.nodes)

    @property
    def gaps(self) -> int:
        return sum(bool(node.gaps) for node in self.graph.nodes)


def trace_html(analyses: Sequence[Analysis], base: str | None) -> str:
    """Links to the source are relative to `base`, or absolute when that is None."""
    page = _templates().get_template("page.html.jinja")
    html = page.render(sections=list(_sections(analyses, base)), path=lambda path: shown_path(path, base))
    # In ASCII the page survives any terminal's encoding and any redirection.
    return printable(html).encode("ascii", "xmlcharrefreplace").decode()


def _sections(analyses: Sequence[Analysis], base: str | None) -> Iterator[_Section]:
    listed = [(each, result) for each in analyses if (result := each.result(with_symbols=False)).is_listed]
    # The page chooses a bundle by its name, which two projects of a workspace may share.
    labels = bundle_labels([result for _, result in listed], [_name(each.bundle, base) for each, _ in listed])
    for label, (each, result) in zip(labels, listed, strict=True):
        yield _Section(label, result, trace_graph(each), trace_dependencies(each))


def _name(bundle: Bundle, base: str | None) -> str:
    name = paths.relative(bundle.path, base or bundle.root)
    return bundle.name if name == "." else name


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(_FILES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style, script = _read(_STYLES), _read(_SCRIPTS)
    # Only these two may run, and nothing may be fetched, whatever a spec has managed to put in the page.
    policy = f"default-src 'none'; base-uri 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    environment.globals.update(style=style, script=script, policy=policy, summary=summary)
    environment.filters.update(
        amount=amount, count=count, shorten=shorten, href=_href, heading=_heading, file_name=paths.name
    )
    environment.tests.update(gap=lambda finding: any(gap_findings([finding])))
    return environment


def _read(names: Iterable[str]) -> str:
    return "\n".join((_FILES / name).read_text(encoding="ascii") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _href(path: str) -> str:
    # Quoting also keeps a file named `javascript:...` from being read as a URL.
    return Path(path).as_uri() if os.path.isabs(path) else quote(path, errors="surrogateescape")


def _heading(nodes: Sequence[Node]) -> str:
    kinds = dict.fromkeys(node.item.kind for node in nodes)
    words = listing("ADRs" if kind is Kind.ADR else plural(kind.replace("-", " ")) for kind in kinds)
    return words[0].upper() + words[1:]
