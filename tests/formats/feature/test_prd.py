import pytest

PRD = "docs/specs/login/prd.md"
DESIGN = "docs/specs/login/design.md"
TASKS = "docs/specs/login/tasks.md"
THREE = "# PRD\n\n- FR-001: Sign in.\n- FR-002: Sign out.\n- FR-012: Lock the account.\n"


def ids(items):
    return [item.id for item in items]


def cited(project):
    return [link.target.id for link in project.bundle().links if link.basis == "cited"]


@pytest.mark.parametrize(
    "line",
    [
        "### FR-001: Sign in",
        "- **FR-001**: Sign in",
        "* **FR-001:** Sign in",
        "+ FR-001 — Sign in",
        "3. **[Unwanted]** FR-001: Sign in",
        "3. **[Unwanted] FR-001**: Sign in",
        "- [ ] FR-001 Sign in",
        "**FR-001**: Sign in",
        "FR-001: Sign in",
        "- **FR-001**：Sign in",
        "-\xa0FR-001:\tSign in",
        "| ID | Text |\n|---|---|\n| **FR-001** | Sign in |",
    ],
)
def test_a_requirement_is_defined_in_any_shape(project, line):
    project.put(PRD, f"# PRD\n\n{line}\n")
    assert [(item.id, item.title) for item in project.bundle().items] == [("FR-001", "Sign in")]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("FR-001, FR-012", ["FR-001", "FR-012"]),
        ("FR-001/012", ["FR-001", "FR-012"]),
        ("FR-001/FR-012", ["FR-001", "FR-012"]),
        ("FR 002", ["FR-002"]),
        ("FR-2", ["FR-002"]),
        ("`FR-002`", ["FR-002"]),
        ("见FR-002的说明", ["FR-002"]),
        ("FR-001 - 5 retries", ["FR-001"]),
        *[
            (f"FR-001{joint}", ["FR-001", "FR-002", "FR-012"])
            for joint in ["..FR-012", "..012", " ~ 012", "~FR-012", " through FR-012", "–FR-012", "-FR-012", "-012"]
        ],
    ],
)
def test_lists_and_ranges_cite_each_member(project, written, expected):
    project.put(PRD, THREE)
    project.put(TASKS, f"- [ ] Task #1 implements: {written}\n")
    assert cited(project) == expected
    assert not project.findings("unknown-reference")


def test_the_highest_version_counts_and_current_state_is_not_read(project):
    for name, text in {
        "prd": "- FR-001: a",
        "prd.v2": "- FR-002: b",
        "prd.v10": "- FR-010: c",
        "current-state": "TBD",
    }.items():
        project.put(f"docs/specs/login/{name}.md", text)
    assert ids(project.bundle().items) == ["FR-010"]
    assert not project.findings("placeholder")


def test_a_mistyped_id_is_reported_and_swapped_digits_come_first(project):
    project.check(
        "unknown-reference",
        """
        === docs/specs/login/prd.md
        - FR-001: Sign in.
        - FR-012: Lock the account.
        === docs/specs/login/tasks.md
        - [ ] Task #1 implements: FR-021
        %%                        ^^^^^^ FR-021 is not defined in prd.md
        """,
    )
    titles = [fix.title for fix in project.fixes("unknown-reference")]
    assert titles[:2] == ["Change to FR-012", "Define FR-021 in prd.md"]
    project.fix("unknown-reference")
    assert project.read(TASKS) == "- [ ] Task #1 implements: FR-012\n"


def test_a_short_form_is_corrected_in_place(project):
    project.put(PRD, THREE)
    project.put(TASKS, "- [ ] Task #1 implements: FR-002/021\n")
    project.fix("unknown-reference", "FR-012")
    assert "FR-002/012" in project.read(TASKS)


@pytest.mark.parametrize(
    "text",
    [
        "<!-- was FR-099 -->",
        "see `FR-099`",
        'write "FR-099, FR-098" there',
        "number them, e.g. FR-099",
        "use FR-NNN or FR-XXX",
        "read notes/FR-099.md",
        "\n  ```\n  FR-099\n  ```",
        "in UTF-8 with SHA-256 and ISO-8601",
    ],
)
def test_an_illustration_is_no_reference(project, text):
    project.put(PRD, THREE)
    project.put(TASKS, f"- [ ] Task #1 implements: FR-001 {text}\n")
    assert not project.findings("unknown-reference")


def test_defining_a_missing_item_follows_its_neighbours_and_leaves_a_placeholder(project):
    project.put(PRD, "# PRD\r\n\r\n1. **[Optional] FR-001**: Sign in.\r\n\r\n## Risks\r\n")
    project.put(TASKS, "- [ ] Task #1 implements: FR-001, FR-040\n")
    project.fix("unknown-reference", "Define")
    assert "Sign in.\r\n2. **FR-040**: TODO describe the requirement\r\n\r\n## Risks" in project.read(PRD)
    assert len(project.findings("placeholder")) == 1


def test_references_into_a_document_not_yet_written_are_not_checked(project):
    project.put(TASKS, "- [ ] Task #1 implements: Decision-1 (FR-001)\n")
    assert not project.findings("unknown-reference")
    assert "not written yet" in project.not_checked()["unknown-reference"]


def test_a_second_definition_is_a_duplicate_but_a_summary_is_not(project):
    project.check(
        "duplicate-id",
        """
        === docs/specs/login/prd.md
        # PRD
        ## Requirements
        - **FR-001**: Sign in, which also
          FR-002: relies on.
        - **FR-002**: Sign out.
        - **FR-002**: Lock.
        %%  ^^^^^^ FR-002 is already defined on line 5
        ## Priorities
        - **FR-001**: must
        - **FR-002**: should
        ## Traceability
        | ID | Test |
        |---|---|
        | FR-001 | a |
        === docs/specs/login/design.md
        ### Decision-1: Sessions
        **Decision-1 covers**: FR-001
        """,
    )
    project.fix("duplicate-id", "Renumber to FR-003")


def test_an_unknown_id_in_a_summary_is_a_dangling_reference(project):
    project.put(PRD, THREE + "\n## Traceability\n\n| ID | Test |\n|---|---|\n| FR-001 | a |\n| FR-009 | b |\n")
    assert [each.message for each in project.findings("unknown-reference")] == ["FR-009 is not defined in prd.md"]


def test_a_section_named_for_dependencies_may_define_requirements(project):
    project.put(PRD, THREE + "\n## Dependency checks\n\n- FR-020: Verify the lock file.\n")
    assert "FR-020" in ids(project.bundle().items)


@pytest.mark.parametrize(
    ("body", "missing"),
    [
        ("We use Redis.", ["missing-alternatives", "missing-rationale"]),
        ("**Rationale**:", ["missing-alternatives", "missing-rationale"]),
        ("We use Redis because it is there.", ["missing-alternatives"]),
        ("**Option A**: Redis\n\n**Option B**: files", ["missing-rationale"]),
        ("**Option A**: Redis", ["missing-alternatives", "missing-rationale"]),
        ("| Option | Cost |\n|---|---|\n| Redis | 1 |\n| Files | 2 |", ["missing-rationale"]),
        ("| Option | Cost |\n|---|---|\n| Redis | 1 |", ["missing-alternatives", "missing-rationale"]),
        ("#### Alternatives\n\n- Files\n- Memory\n\n#### Rationale\n\nIt is there.", []),
        ("#### Alternatives\n\n- Files\n\n#### Rationale\n\nIt is there.", ["missing-alternatives"]),
        ("**Alternatives considered**: files; memory", ["missing-rationale"]),
        ("See [the record](https://example.invalid/adr/0004.md).", ["missing-rationale"]),
    ],
)
@pytest.mark.parametrize("heading", ["### Decision-1: Store", "### Decision: Store"])
def test_a_decision_needs_a_rationale_and_alternatives(project, heading, body, missing):
    project.put(PRD, "# Login\n")
    project.put(DESIGN, f"# Design\n\n{heading}\n\n{body}\n")
    assert [each.rule for each in project.findings() if each.pass_ == "Underspec"] == missing
    for rule in missing:
        project.fix(rule, "Add")
        assert project.findings("placeholder")


def test_without_ids_list_items_are_the_requirements(project):
    project.write(
        """
        === docs/specs/login/prd.md
        # Login
        ## Requirements
        - A member signs in with a password
        - A member signs out
        ## Out of scope
        - Signing in with a passkey
        ## Risks
        - Members forget passwords
        === docs/specs/login/tasks.md
        - Build the sign-in form
        """
    )
    bundle = project.bundle()
    assert [item.title for item in bundle.items] == [
        "A member signs in with a password",
        "A member signs out",
        "Build the sign-in form",
    ]
    assert not bundle.has_linkage


@pytest.mark.parametrize(
    "text",
    [
        "## Out of Scope\n\n- Passkeys\n- Single sign-on\n\n## Next\n\n- Other",
        "**Out of scope**:\n\n- Passkeys\n- Single sign-on\n\nMore text.\n\n- Other",
        "- **Non-goals:** Passkeys; Single sign-on\n- Other",
        "## Scope\n\n### In scope\n\n- Other\n\n### Out of scope\n\n1. Passkeys\n2. Single sign-on",
        '<!-- SUMMARY\nscope_in: "Other"\nscope_out: "Passkeys, Single sign-on"\nEND -->',
        "```yaml\nscope_out:\n  - Passkeys\n  - Single sign-on\nrisks:\n  - Other\n```",
        "scope_out: [Passkeys, Single sign-on]",
    ],
)
def test_exclusions_are_read_from_headings_labels_and_yaml(project, text):
    project.put(PRD, f"# PRD\n\n{text}\n")
    assert [entry.value for entry in project.bundle().scope_out] == ["Passkeys", "Single sign-on"]


def test_a_folder_for_each_kind_is_one_bundle(project):
    project.check(
        "unknown-reference",
        """
        === store/specs/pay-requirements.md
        ### REQ-PAY-001: Take a payment
        === store/design/pay-design.md
        It serves REQ-PAY-001.
        === store/tasks/pay-tasks.md
        ### TASK-PAY-001: Call the gateway
        **Requirement**: REQ-PAY-001, REQ-PAY-002
        %%                            ^^^^^^^^^^^ REQ-PAY-002
        ### Task 2.1: Refund
        **ID**: TASK-PAY-002
        ### Task 2.2: Report
        **Dependencies**: TASK-PAY-002
        """,
    )
    assert cited(project) == ["REQ-PAY-001", "Task 2.1"]


@pytest.mark.parametrize(
    "text",
    [
        "# Tasks\n\n#### Task #1 implements: Decision-1 (FR-001)\n\nText.\n",
        "- [x] **Task #1** implements: Decision-1 (FR-001)\n",
        "1. [x] T001 Sign in (FR-001)",
        "| Task | What | Notes |\n|---|---|---|\n| Task #1 | Sign in (FR-001) | |\n",
    ],
)
def test_a_new_task_is_styled_like_the_last_and_cites_its_requirement(project, text):
    project.put(PRD, "- FR-001: Sign in.\n- FR-002: Sign out.\n")
    project.put(TASKS, text)
    project.fix("uncovered-requirement", "Add")
    first, second = project.bundle().of_kind("task")
    assert (second.id, second.state) == (first.id[:-1] + "2", "pending")
    assert "it does not cover FR-002" in project.findings("uncovered-requirement")[0].message


@pytest.mark.parametrize(
    ("line", "expected"),
    [("It keeps to FR-001. Write `Decision-2 covers: FR-002`.", 0), ("Decision-1 covers: FR-001", 1)],
)
def test_a_design_that_names_a_requirement_in_passing_is_not_tracing(project, line, expected):
    project.put(PRD, "".join(f"- FR-{number:03}: Rule {number}\n" for number in range(1, 13)))
    project.put(DESIGN, f"### Decision-1: Files\n\n{line}\n")
    assert sum(each.basis == "exact" for each in project.findings("undesigned-requirement")) == expected
    assert project.bundle().has_linkage


def test_definitions_may_follow_each_other_as_plain_lines(project):
    project.put(PRD, "Requirements:\nFR-001: Sign in, which\nwraps\nFR-002: Sign out\n")
    project.put(TASKS, "Task #1 implements: FR-001\nTask #2 implements: FR-002\n")
    assert ids(project.bundle().items) == ["FR-001", "FR-002", "Task #1", "Task #2"]
    assert project.bundle().items[0].text == "Sign in, which wraps"


def test_a_covers_line_with_the_wrong_number_defines_nothing(project):
    project.put(PRD, THREE)
    project.put(DESIGN, "### Decision-1: Files\n\n**Decision-7 covers**: FR-001\n")
    assert [each.message for each in project.findings("unknown-reference")] == [
        "Decision-7 is not defined in design.md"
    ]
