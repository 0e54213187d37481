import doctest
import re
import shlex
import shutil
import tomllib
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
PAGES += sorted((REPOSITORY / "examples").glob("*/README.md"))
FORMAT_PAGES = sorted((REPOSITORY / "docs/formats").glob("*.md"))
GATES = {"architecture": "arch", "audit": "audit", "loop-plan": "drift", "openspec": "review"}
# A block under a line that opens with a path and ends in a colon is that file. A `console` block is a session.
BLOCK = re.compile(
    r"(?:^`(?P<path>[\w./-]+\.[a-z]+)`[^\n]*:\n\n)?^(?P<fence>```+)(?P<language>\w*)\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)


def name(page):
    return page.relative_to(REPOSITORY).as_posix()


def test_the_rule_reference_is_current():
    written = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert written == rule_reference(all_rules()) + "\n", "Run: specloom explain --format markdown > docs/rules.md"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_of_the_manual_leads_somewhere(page):
    for link in relative_links(Outline(read_source(str(page)))):
        target = page.parent / link.path if link.path else page
        assert target.exists(), link
        assert not link.fragment or link.fragment in anchors(Outline(read_source(str(target)))), link


@pytest.mark.parametrize("page", [each for each in PAGES if "```console" in each.read_text(encoding="utf-8")], ids=name)
def test_each_session_prints_what_its_page_shows(project, page):
    """An example's README runs in a copy of its folder. `...` stands for output that the page leaves out."""
    if page.parent.parent.name == "examples":
        shutil.copytree(page.parent, project.root, dirs_exist_ok=True)
    for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
        if block["path"]:
            project.put(block["path"], block["text"])
        elif block["language"] == "console":
            for exchange in re.split(r"^\$ specloom ", block["text"], flags=re.MULTILINE)[1:]:
                command, _, shown = exchange.partition("\n")
                done = project.run(*shlex.split(command))
                printed = done.stdout + done.stderr
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                assert doctest.OutputChecker().check_output(shown, printed, flags), f"{command}\n{printed}"


@pytest.mark.parametrize("page", FORMAT_PAGES, ids=name)
def test_a_formats_page_starts_with_an_example(page):
    first = page.read_text(encoding="utf-8").split("\n## ", 1)[1]
    assert first.startswith("Example\n")
    assert BLOCK.search(first)["path"]
    assert f"\n$ specloom {GATES.get(page.stem, 'check')}" in first


def test_the_first_example_prints_what_the_readme_shows_even_in_an_old_clone(project):
    shutil.copytree(REPOSITORY / "examples", project.root / "examples")
    project.leave_behind()
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    target = re.search(r"specloom check (\S+)", readme)[1]
    assert readme.split("```text\n")[1].split("```")[0] in project.run("check", target).stdout
    assert {each["rule"]: each["severity"] for each in project.json("check", target)["findings"]} == {
        "needs-clarification": "CRITICAL",
        "out-of-scope": "CRITICAL",
        "uncovered-requirement": "HIGH",
        "unknown-reference": "HIGH",
        "missing-alternatives": "LOW",
    }
    (project.root / "examples/specloom.toml").unlink()
    assert {each["severity"] for each in project.json("check", target)["findings"]} == {"LOW"}


def test_the_sample_configuration_is_valid():
    sample = (REPOSITORY / "docs/configuration.md").read_text(encoding="utf-8").split("```toml\n")[1].split("```")[0]
    assert parse_config(Source("/project/specloom.toml", sample)).bundles == ("planning/*",)


def test_the_example_of_a_new_rule_runs_as_printed(project, tmp_path):
    page = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8")
    shutil.copytree(REPOSITORY / "server/specloom", tmp_path / "specloom")
    (tmp_path / "specloom/rules/shouting.py").write_text(page.split("```python\n")[1].split("```")[0], encoding="utf-8")
    project.put("specs/kiln/tasks.md", "- [ ] T001 LOG THE HEAT\n- [ ] T002 Lock the door\n")
    project.put("specs/glaze/spec.md", "- **FR-001**: It MUST shine\n")
    report = project.json("check", env={"PYTHONPATH": str(tmp_path)})
    ours = [each for each in (*report["findings"], *report["not_checked"]) if each["rule"] == "shouting-title"]
    assert [each.get("message") or each["reason"] for each in ours] == [
        "T001 is written in capitals",
        "the tasks document is not written yet",
    ]
    assert "It is hard to read." in project.run("explain", "shouting-title", env={"PYTHONPATH": str(tmp_path)}).stdout


def test_the_table_of_packages_gives_the_layers_that_are_enforced():
    contracts = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"]
    page = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8").partition("\n## ")[0]
    rows = [" | ".join(re.findall(r"`(\w+)`", row)) for row in re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)]
    assert rows == contracts["contracts"][0]["layers"][::-1]
