"""Counts the checks that typing in a source file causes."""

from specloom.text.source import Source
from tests.formats.arch.specs import shop, spec


def test_typing_rechecks_only_when_imports_definitions_or_comments_change(project):
    workspace = shop(project, spec("`rules` must not import `store`."), rules__a="").workspace()
    path = project.path("src/shop/rules/a.py")

    def typed(text):
        workspace.checks_run.clear()
        workspace.set_buffer(Source(path, text))
        workspace.settle()
        return workspace.checks_run.total(), [each.span.line for each in workspace.findings_in(path)]

    assert typed("import shop.store\nrun(1)\n") == (1, [0])
    assert typed("import shop.store\nrun(12)\n") == (0, [0])
    assert typed("import shop.store\nrun(123)\n") == (0, [0])
    assert typed("\nimport shop.store\nrun(123)\n") == (1, [1])
    workspace.set_buffer(Source(path, "\nimport shop.rules\nrun(123)\n"))
    assert typed("\nimport shop.rules\nrun(1234)\n") == (1, [])


def test_a_slip_in_one_name_of_a_chain_does_not_make_its_imports_undeclared(project):
    shop(project, spec("store → web → rulez → rules"), web__a="import shop.rules", store__a="import shop.rules")
    assert not project.findings("undeclared-dependency")
    assert "not understood" in project.not_checked()["undeclared-dependency"]
    project.put("docs/arch/shop.arch.md", spec("store → web → rules"))
    assert len(project.findings("undeclared-dependency")) == 1
