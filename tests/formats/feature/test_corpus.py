"""The known defects of the corpus are found, and its look-alikes are quiet."""

from functools import cache

import pytest

from benchmarks.corpus import unfolded, written_bundles

HABIT = "prd/pitimon__8-habit-ai-dev/docs/specs"
MUSUBI = "prd/nahisaho__MUSUBI/storage"
TRADER = "speckit/ma-pony__cryptotrader-ai"
PROMPTS = f"{TRADER}/specs/017-agent-prompt-externalization"
CLAW = "kiro/yeemio__owlclaw/.kiro/specs"
SCOPE = "kiro/ccrraaiigg__mlx-engine-neuroscope/.kiro/specs"
DEFECTS = [
    (f"{CLAW}/security-hardening/tasks.md", "unknown-reference", [46]),
    (f"{PROMPTS}/tasks.md", "unknown-reference", [83]),
    (f"{PROMPTS}/tasks.md", "retired-reference", [71, 81, 94, 95, 98, 104, 110, 112, 124]),
    (f"{TRADER}/specs/005-analysis-loss-prevention-live-steering/tasks.md", "unknown-reference", [298, 399]),
    (f"{CLAW}/triggers-signal/requirements.md", "broken-link", [143, 144]),
    (f"{MUSUBI}/design/github-actions-design.md", "broken-link", [7]),
    (f"{MUSUBI}/tasks/github-actions-tasks.md", "broken-link", [7, 8]),
    (f"{MUSUBI}/tasks/phase4-5-tasks.md", "broken-link", [7, 8]),
    ("speckit/rshade__finfocus-action/specs/001-add-actual-costs/spec.md", "unfilled-template", [1]),
    ("speckit/rshade__finfocus-action/specs/001-add-actual-costs/plan.md", "unfilled-template", [1]),
    ("speckit/StuartF303__Sorcha/specs/master/plan.md", "unfilled-template", [1]),
    (f"{TRADER}/.specify/memory/constitution.md", "unfilled-template", [1]),
    ("speckit/jeongsk__obsidian-note-sage/.specify/memory/constitution.md", "unfilled-template", [1]),
    (f"{HABIT}/save-spec/prd.md", "undesigned-requirement", [97]),
]
UNCOVERED = {
    f"{HABIT}/save-spec/prd.md": "FR-017",
    f"{HABIT}/consistency-check/prd.md": "FR-014",
    f"{SCOPE}/mcp-server/requirements.md": "10",
    f"{SCOPE}/visualization/requirements.md": "1.4 2.4 3.4 5.4",
    "kiro/Keshraf__grimoire/.kiro/specs/arcana-example/requirements.md": "5.1",
    "kiro/VitaliAndrushkevich__pulse/.kiro/specs/secrets-and-auth-rework/requirements.md": "1.5 1.6 4.2 10.3 10.6",
    f"{CLAW}/cli-scan/requirements.md": "1.4 2.6 3.6 4.6 8.5 13.3",
    "kiro/3CBolt__promptpractice-kiro/.kiro/specs/prompt-practice-refinement/requirements.md": "3.5 8",
}
QUIET = [
    (f"{TRADER}/specs/024-pattern-cold-start/spec.md", "unknown-reference"),
    ("speckit/wallfacers__engram/specs/023-local-trained-evidence-compiler/tasks.md", "unknown-reference"),
    ("speckit/rshade__finfocus-action/specs/001-fix-release-dist/spec.md", "uncovered-story"),
    *[
        (f"{HABIT}/{slug}/{name}.md", rule)
        for slug in ("save-spec", "consistency-check")
        for name in ("prd", "design", "tasks")
        for rule in ("unknown-reference", "placeholder", "needs-clarification", "duplicate-id")
    ],
]


@cache
def analyses(root):
    return written_bundles(root)


def lookup(corpus, name):
    path = (corpus / name).as_posix()
    (analysis,) = [each for each in analyses(corpus.joinpath(*name.split("/")[:2])) if each.bundle.outline(path)]
    return analysis.bundle, [each for each in unfolded(analysis.findings) if each.span.path == path]


@pytest.mark.parametrize(("name", "rule", "lines"), DEFECTS)
def test_a_known_defect_is_found(corpus, name, rule, lines):
    assert set(lines) <= {each.span.line + 1 for each in lookup(corpus, name)[1] if each.rule == rule}


@pytest.mark.parametrize("name", UNCOVERED)
def test_exactly_the_known_requirements_are_uncovered(corpus, name):
    bundle, findings = lookup(corpus, name)
    spans = {each.span for each in findings if each.rule == "uncovered-requirement"}
    assert [item.id for item in bundle.items if item.span in spans] == UNCOVERED[name].split()


@pytest.mark.parametrize(("name", "rule"), QUIET)
def test_a_look_alike_is_quiet(corpus, name, rule):
    assert [each for each in lookup(corpus, name)[1] if each.rule == rule] == []
