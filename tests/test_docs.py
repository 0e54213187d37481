from pathlib import Path

import pytest

from specloom.formats import all_rules
from specloom.markdown.links import anchors, relative_links
from specloom.markdown.outline import Outline
from specloom.reports.rule_docs import rule_reference
from specloom.text.disk import read_source
from specloom.text.source import Source
from specloom.workspace.config import parse_config

REPOSITORY = Path(__file__).parent.parent
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


def test_the_rule_reference_is_current():
    written = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert written == rule_reference(all_rules()) + "\n", "Run: specloom explain --format markdown > docs/rules.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_of_the_manual_leads_somewhere(page):
    for link in relative_links(Outline(read_source(str(page)))):
        target = page.parent / link.path if link.path else page
        assert target.exists(), link
        assert not link.fragment or link.fragment in anchors(Outline(read_source(str(target)))), link


def test_the_sample_configuration_is_valid():
    sample = (REPOSITORY / "docs/configuration.md").read_text(encoding="utf-8").split("```toml\n")[1].split("```")[0]
    assert parse_config(Source("/project/specloom.toml", sample)).bundles == ("planning/*",)
