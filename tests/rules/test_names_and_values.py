import pytest

FOLDER = "specs/lending"
CONTRACT = """\
components:
  schemas:
    Loan:
      properties:
        state:
          enum: [open, late, lost]
          default: {default}
        days: {{type: integer, default: 14, maximum: 30}}
        note: {{type: string, maxLength: 200}}
"""


def feature(project, *, spec="", model="", default="open", tasks="- [ ] T001 Lend a tool"):
    project.put(f"{FOLDER}/spec.md", f"# Lending\n\n- **FR-001**: It MUST lend tools\n\n### Key Entities\n\n{spec}\n")
    project.put(f"{FOLDER}/data-model.md", f"# Model\n\n{model}\n")
    project.put(f"{FOLDER}/tasks.md", f"# Tasks\n\n{tasks}\n")
    project.put(f"{FOLDER}/contracts/api.yaml", CONTRACT.format(default=default))
    return project


def table(*rows, title="Loan"):
    return f"## {title}\n\n| Field | Type | Notes |\n|---|---|---|\n" + "".join(f"| {row} |\n" for row in rows) + "\n"


def messages(project, rule):
    return [each.message for each in project.findings(rule)]


def test_a_list_that_lacks_a_value_of_the_contract(project):
    (finding,) = feature(project, model=table("state | string | `Open`, `Late`")).findings("differing-values")
    assert finding.message == 'Loan.state lacks "lost", which api.yaml has'
    assert finding.related[0].span == (project.path(f"{FOLDER}/contracts/api.yaml"), 4, 8, 4, 13)


def test_an_enumeration_is_one_finding_for_all_the_fields_that_use_it(project):
    code = "```ts\ntype Phase = 'open' | 'late';\ninterface Loan {\n  state: Phase;\n}\n```\n\n"
    feature(project, model=code + table("state | Phase | Where it is"))
    assert messages(project, "differing-values") == ['Phase lacks "lost", which api.yaml has']


def test_a_design_may_add_to_the_states_of_a_spec_but_not_drop_one(project):
    assert not feature(project, spec="- **Loan**: Out, with a state (open, late)").findings("differing-values")
    feature(project, spec="- **Loan**: Out, with a lifecycle state (open, late, paid)")
    assert messages(project, "differing-values") == [
        'Loan.state lacks "paid", which spec.md has, and has "lost" instead'
    ]


@pytest.mark.parametrize(
    "model",
    [
        table("state | string | `OPEN`, `LATE` or `LOST`"),
        table("state | string | e.g. `open`, `late`"),
        table("state | string | `open`, `shut`, `ajar`"),
        table("state | string | `open`, `late`", title="Fine"),
        table("state | string | `open`, `late`", title="Loan (existing)"),
        "```ts\n// Before\ntype Size = 's' | 'm';\n// After\ntype Size = 's' | 'm' | 'l';\n```",
        "```ts\ntype Size = 's' | 'm' | 'l';\nenum Size {\n  S,\n  M,\n  // ...\n}\n```",
    ],
)
def test_lists_that_do_not_differ(project, model):
    assert not feature(project, model=model).findings("differing-values")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("days | int | Default: 7", "Loan.days has the default 14 here, but 7 in data-model.md"),
        ("days | int | 1-60", "Loan.days has a maximum of 30 here, but 60 in data-model.md"),
        ("note | string | Max 500 chars", "Loan.note has a longest length of 200 here, but 500 in data-model.md"),
        ("days | string | How long", "Loan.days is integer here, but string in data-model.md"),
    ],
)
def test_a_field_that_differs(project, row, message):
    assert messages(feature(project, model=table(row)), "differing-field") == [message]


@pytest.mark.parametrize(
    ("file", "text"), [("contracts/api.yaml", "default: 7, max"), ("data-model.md", "| Default: 14 |")]
)
def test_either_default_can_be_changed(project, file, text):
    feature(project, model=table("days | int | Default: 7")).fix("differing-field", file.rpartition("/")[2])
    assert text in project.read(f"{FOLDER}/{file}")


@pytest.mark.parametrize(
    "model",
    [
        table("days | float | Default: 14.0"),
        table("days | int | Default: 2 weeks"),
        table("days | int | Default: 7", title="Fine"),
        table("days | int | Default: 7", "colour | string | Paint", "size | int | Hands"),
        table("shelf_id | UUID | Where") + table("shelf_id | VARCHAR(36) | Where", title="Fine"),
        table("shelf_id | UUID | Where") + table("shelfId | string | Where"),
    ],
)
def test_fields_that_do_not_differ(project, model):
    assert not feature(project, model=model).findings("differing-field")


def test_an_environment_variable_is_one_setting_in_every_table(project):
    model = table("LOAN_DAYS | int | Default: 7", title="Desk") + table("LOAN_DAYS | int | Default: 9", title="Van")
    assert len(feature(project, model=model).findings("differing-field")) == 1


@pytest.mark.parametrize(
    "other", ["All tables have `shelf_id VARCHAR(8)`.", table("shelf_id | BIGINT | A", title="Bin")]
)
def test_a_key_has_one_type_in_all_tables(project, other):
    model = table("shelf_id | UUID | Where") + table("shelfId | Guid | Where", title="Fine") + other
    (finding,) = feature(project, model=model).findings("differing-field")
    assert finding.message.startswith("shelf_id is UUID here")
    assert len(finding.related) == 2


def test_a_default_outside_the_values_of_a_contract(project):
    (finding,) = feature(project, default='"shut"').findings("default-not-allowed")
    assert finding.message == "The default of state, shut, is not among its values: open, late and lost"
    assert finding.basis == "exact"
    report = project.run("check").stdout
    assert "contracts/api.yaml:7:21: MEDIUM default-not-allowed" in report
    assert 'default: "shut"' in report
    project.fix("default-not-allowed", "late")
    assert 'default: "late"' in project.read(f"{FOLDER}/contracts/api.yaml")


@pytest.mark.parametrize(
    ("model", "found"),
    [
        ('```python\nclass Saw:\n    size: Literal["s", "m"] = "l"\n```', 1),
        ("```sql\nCREATE TABLE saws (\n  size TEXT DEFAULT 'l'\n    CHECK (size IN ('s', 'm'))\n);\n```", 1),
        ('```python\nclass Size(Enum):\n    A = "s"\n    B = "m"\nclass Saw:\n    size: Size = Size.A\n```', 0),
        (table('size | string | Default: "l". Set to "s" or "m" for children', title="Saw"), 0),
        (table("size | string | One of `s`, `m`; default: `all`", title="Saw"), 0),
    ],
)
def test_a_default_in_markdown_needs_a_whole_list(project, model, found):
    assert len(feature(project, model=model).findings("default-not-allowed")) == found


def test_a_contract_that_does_not_parse_is_not_called_clean(project):
    feature(project, default="[")
    reasons = [each.reason for analysis in project.analyses() for each in analysis.not_checked]
    assert any(each.startswith("api.yaml is not valid YAML") for each in reasons)


SAW = table(
    *(f"{name} | string | Its own" for name in ("id", "make", "blade", "teeth", "grip", "oil_level", "created_at")),
    title="Saw",
)


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        ("`make`, `blade` (steel, or not), `teeth`, `grip`", "`grip`, `oil_level`"),
        ("make, blade, teeth and grip", "teeth, oil_level and grip"),
    ],
)
def test_a_task_that_omits_a_field(project, written, mended):
    feature(project, model=SAW, tasks=f"- [ ] T001 Create Saw with {written}")
    assert messages(project, "omitted-field") == ["T001 lists the fields of Saw without oil_level, which no task names"]
    project.fix("omitted-field")
    assert mended in project.read(f"{FOLDER}/tasks.md")


def test_a_group_with_no_name_is_known_by_its_fields_in_code_marks(project):
    model = SAW.replace("## Saw", "## Page\n\n**Context variables**:")
    assert feature(project, model=model, tasks="- [ ] T001 Pass `make`, `blade`, `teeth`, `grip`").findings(
        "omitted-field"
    )
    assert not feature(project, model=model, tasks="- [ ] T001 Pass make, blade, teeth, grip").findings("omitted-field")


@pytest.mark.parametrize(
    "tasks",
    [
        "- [ ] T001 Create Saw with make, blade, teeth, grip, oilLevel",
        "- [ ] T001 Create Saw with make, blade, teeth, grip\n- [ ] T002 Show the oil level",
        "- [ ] T001 Create Saw with make, blade, teeth, grip per data-model.md",
        "- [ ] T001 Create Saw with make, blade, teeth, grip, etc.",
        "- [ ] T001 Create Saw with fields such as make, blade, teeth, grip",
        "- [ ] T001 Create Saw with make, blade, teeth, grip, price",
        "- [ ] T001 Create a label with make, blade, teeth, grip",
        "- [x] T001 Create Saw with make, blade, teeth, grip\n- [ ] T002 Lend it",
    ],
)
def test_tasks_that_omit_nothing(project, tasks):
    assert not feature(project, model=SAW, tasks=tasks).findings("omitted-field")


KEYS = "- **Loan**: Out\n- **Saw**: Cuts\n- **{}**: Where a saw goes back"


def test_a_key_entity_that_became_a_field(project):
    feature(project, spec=KEYS.format("ShelfHome"), model=table("home_shelf_code | string | Where", title="Saw"))
    assert messages(project, "renamed-entity") == [
        "Key entity ShelfHome is in no other document, and data-model.md has the field Saw.home_shelf_code instead"
    ]


def test_a_key_entity_under_a_longer_name(project):
    feature(project, spec=KEYS.format("ShelfHome"), model=SAW + table("row | int | A", title="ShelfRowHome"))
    project.fix("renamed-entity")
    assert "**ShelfRowHome**" in project.read(f"{FOLDER}/spec.md")


@pytest.mark.parametrize(
    ("name", "owner", "task"),
    [
        ("Shelf Home", "Saw", "it"),
        ("BinPlace", "Saw", "it"),
        ("ShelfHome", "Axe", "it"),
        ("ShelfHome", "Saw", "ShelfHome"),
    ],
)
def test_a_concept_or_a_name_in_use_is_not_renamed(project, name, owner, task):
    model = table("home_shelf_code | string | Where", title=owner)
    feature(project, spec=KEYS.format(name), model=model, tasks=f"- [ ] T001 Build {task}")
    assert not project.findings("renamed-entity")


def test_a_default_is_spelt_as_its_own_values_are(project):
    feature(project, model=table("state | enum | Default: `LATE`"))
    project.fix("differing-field", "api.yaml")
    assert "default: late" in project.read(f"{FOLDER}/contracts/api.yaml")
    assert feature(project, default="Open").findings("default-not-allowed")


def test_a_union_goes_on_in_the_next_line(project):
    code = "```ts\ninterface Loan {\n  state: 'open' | 'late' // Still out\n  | 'lost';\n}\n```"
    assert not feature(project, model=code).findings("differing-values")


def test_the_columns_of_a_view_are_a_selection(project):
    tasks = "- [ ] T001 Create a Saw list showing columns make, blade, teeth, grip"
    assert not feature(project, model=SAW, tasks=tasks).findings("omitted-field")
