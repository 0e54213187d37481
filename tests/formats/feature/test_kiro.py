import pytest

REQUIREMENTS = ".kiro/specs/kiln/requirements.md"
TASKS = ".kiro/specs/kiln/tasks.md"
KILN = """# Requirements Document

### Requirement 1: Heat

**User Story:** As a potter, I want heat.

#### Acceptance Criteria

1. WHEN fired THEN the kiln SHALL heat
2. WHEN hot THEN the kiln SHALL hold
3. WHEN the door opens THEN the kiln SHALL stop

### Requirement 2

#### Acceptance Criteria

1. WHEN done THEN the kiln SHALL cool
2. WHEN cool THEN the kiln SHALL beep
"""
EVERY = ["1.1", "1.2", "1.3", "2.1", "2.2"]


def cited(project):
    return [link.target.id for link in project.bundle().links if link.basis == "cited"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("_Requirements: 1.1, 2.2_", ["1.1", "2.2"]),
        ("_Requirements: 1.1,1.3 (in part), 2.1_", ["1.1", "1.3", "2.1"]),
        ("_Requirements: 1.1-1.3_", EVERY[:3]),
        ("_Requirements: 1.2 - 2.1_", EVERY[1:4]),
        ("_Requirements: R1.1-R1.3_", EVERY[:3]),
        ("_Requirements: 2_", EVERY[3:]),
        ("_Requirements: Requirement 1, 2_", EVERY),
        ("_Requirements: All_", EVERY),
        ("_需求：所有需求_", EVERY),
        ("_需求：1.1、2.1_", ["1.1", "2.1"]),
        ("_Requisitos: 1.2_", ["1.2"]),
        ("**Validates: Requirements 2.1, 2.2**", EVERY[3:]),
        ("_Requirements: 1.1,\n    2.2_", ["1.1", "2.2"]),
        ("Upgrade to version 1.2, as in section 2.1", []),
        ("Hardware requirements: 2 cores", []),
    ],
)
def test_reference_lines(project, line, expected):
    project.put(REQUIREMENTS, KILN)
    project.put(TASKS, f"- [ ] 1.1 Fire\n  - {line}\n")
    assert cited(project) == expected
    assert project.bundle().dialect == "kiro"


def test_a_dangling_criterion_is_fixed_without_touching_other_bytes(project):
    project.put(REQUIREMENTS, KILN)
    project.put(TASKS, "- [ ] 2. Cool when done\r\n  - _Requirements: 2.9_\r\n")
    (finding,) = project.findings("unknown-reference")
    assert (finding.message, finding.span[1:]) == ("Requirement 2.9 is not defined in requirements.md", (1, 19, 1, 22))
    project.fix("unknown-reference", "Change to 2.1")
    assert project.read(TASKS) == "- [ ] 2. Cool when done\r\n  - _Requirements: 2.1_\r\n"


@pytest.mark.parametrize("missing", ["1.4", "3.1", "9.9", "3"])
def test_a_missing_criterion_or_requirement_can_be_defined(project, missing):
    project.put(REQUIREMENTS, KILN)
    project.put(TASKS, f"- [ ] 2. Dry\n  - _Requirements: {missing}_\n")
    project.fix("unknown-reference", "Define")
    assert project.findings("placeholder")


def test_task_numbers_do_not_cover_criteria_and_a_whole_requirement_is_one_finding(project):
    project.put(REQUIREMENTS, KILN)
    project.put(
        TASKS, "- [x] 2. Fire\n  - [-] 2.1 Heat\n    - _Requirements: 1_\n- [ ]* 2.2 Test\n  - _Requirements: 1.1_\n"
    )
    assert [each.span.line for each in project.findings("uncovered-requirement")] == [12]
    assert [task.state for task in project.bundle().of_kind("task")] == ["done", "in-progress", "pending"]


def test_a_design_cites_from_properties_and_requirement_columns(project):
    project.put(REQUIREMENTS, KILN)
    project.check(
        "unknown-reference",
        """
        === .kiro/specs/kiln/design.md
        **Property 1: Heat holds**
        *For any* firing, the heat holds.

        **Validates: Requirements 1.2**

        ## Traceability

        | Requirement | Version |
        |---|---|
        | 2.1, 2.7 | 4.5 |
        %%     ^^^ Requirement 2.7
        """,
    )
    assert cited(project) == ["1.2"]
    assert not project.findings("undesigned-requirement")


@pytest.mark.parametrize(
    "text",
    [
        "# 需求文档\n## 需求\n### 需求 3\n1. 当窑门打开时，系统应停止加热",
        "### 要件3: 停止\n#### 受入基準\n1．扉が開いたら停止する",
        "### 요구사항 3\n1. 문이 열리면 멈춘다",
        "### Requisito 3\n#### Critérios de Aceitação\n1) O forno DEVE parar",
        "#### Requirement 3: Stop\n#### Acceptance Criteria\n1. It SHALL stop\n#### Notes\n2. Not a criterion",
        "### Requirement 3\n**Acceptance Criteria:**\n- It SHALL stop",
        "### Requirement 3\n#### Acceptance Criteria\n3.1 It SHALL stop",
        "## Requirements\n### 3. Stop\n#### Acceptance Criteria\n1. It SHALL stop",
    ],
)
def test_criteria_in_other_languages_and_shapes(project, text):
    project.put(REQUIREMENTS, text)
    project.put(TASKS, "- [ ] 1. Stop\n  - _Requirements: 3.1_\n")
    assert [item.id for item in project.bundle().of_kind("requirement")] == cited(project) == ["3.1"]


def test_a_repeated_number_is_a_duplicate_unless_all_are_the_same(project):
    project.put(REQUIREMENTS, KILN.replace("3. WHEN", "2. WHEN").replace("2. WHEN cool", "1. WHEN cool"))
    assert [each.message for each in project.findings("duplicate-id")] == [
        "Requirement 1.2 is already defined on line 10"
    ]
    project.fix("duplicate-id", "Renumber")
    assert [item.id for item in project.bundle().of_kind("requirement")] == EVERY


@pytest.mark.parametrize(
    ("heading", "cite"), [("### FR-1: Heat", "FR-1.4"), ("## REQ-K1：Heat", "REQ-K1"), ("### AC1: Heat", "AC1")]
)
def test_the_scheme_comes_from_the_content(project, heading, cite):
    project.put(REQUIREMENTS, f"# Kiln\n\n{heading}\n")
    project.put(TASKS, f"- [ ] 1. Fire\n  - _Requirements: {cite}_\n")
    assert project.bundle().tallies()[0].share == 1.0


def test_phases_may_each_count_from_one_and_a_version_is_no_criterion(project):
    project.put(REQUIREMENTS, KILN)
    phases = "## Heat\n- [ ] 1. Fire\n  - _Requirements: 1_\n## Cool\n- [ ] 1. Vent\n  - _Requirements: 2_\n"
    project.put(TASKS, phases + "\n**Requirements:** 4.0 GB of memory\n")
    assert (project.findings(), project.bundle().tallies()[0].share) == ([], 1.0)
