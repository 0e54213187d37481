"""Where the project starts when nothing marks it, and what features that share it report."""

import pytest

from tests.formats.arch.specs import shop, spec
from tests.formats.audit.feature import SPEC, built, micro_spec


@pytest.mark.parametrize("folder", ["rota", "rota/micro-specs"])
def test_an_audit_from_inside_the_feature_finds_the_code_beside_it(project, folder):
    report = built(project).json("audit", 1, cwd=folder)
    assert (report["verdict"], report["findings"]) == ("CLEAR", [])


def test_arch_from_inside_the_code_finds_the_spec(project):
    shop(project, spec("`rules` must not import `store`."), rules__a="import shop.store")
    assert [each["path"] for each in project.json("arch", cwd="src/shop/rules")["findings"]] == ["a.py"]


def test_a_ban_in_a_shared_constitution_is_shown_once_and_holds_both_audits(project):
    second = f"{SPEC}=== rota/design.md\n# Design\n{micro_spec('MS-01', 'Create src/web/page.py')}"
    built(project).write(second.replace("=== rota/", "=== wards/"))
    project.put("constitution.md", "## Forbidden Dependencies\n- yaml\n")
    project.put("src/core/shift.py", "import yaml\n")
    assert [each["rule"] for each in project.json("check")["findings"]].count("banned-dependency") == 1
    assert [project.json("audit", 1, name)["verdict"] for name in ("rota", "wards")] == ["OPEN", "OPEN"]
