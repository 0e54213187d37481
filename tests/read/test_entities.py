import pytest

from specloom.read.entities import entities_of, entity_key, name_key
from specloom.read.entities.stated import stated_in

SPEC = "# Lending\n\n- **FR-001**: It MUST lend tools\n"


def read(project, name, text):
    project.put("specs/lending/spec.md", SPEC)
    project.put(f"specs/lending/{name}", text)
    entities = entities_of(project.bundle())
    lines = text.replace("\r\n", "\n").split("\n")
    for each in (part for entity in entities for part in (entity, *entity.fields)):
        assert lines[each.span.line][each.span.column : each.span.end_column] == each.name
    return entities


def shape(entities):
    return {each.name: list(each.values) or [field.name for field in each.fields] for each in entities}


def test_spellings_of_one_name_have_one_key():
    assert name_key("shelfId") == name_key("shelf_id") == name_key("Shelf ID") != name_key("shelf_ids")
    for one, many in [("LoanEntry", "loan_entries"), ("Box", "boxes"), ("Status", "statuses"), ("Tool", "tools")]:
        assert entity_key(one) == entity_key(many)


def test_key_entities(project):
    text = SPEC + (
        "\n### Key Entities *(include if feature involves data)*\n\n"
        "- **Tool Loan**: One tool that is out, with a state (open, late, lost)\n"
        "- **Shelf (Étagère)**: Where tools rest\n  - `height`: in hands\n"
        "- **[Entity 3]**: [What it represents]\n"
    )
    entities = read(project, "spec.md", text)
    assert shape(entities) == {"Tool Loan": ["state"], "Shelf": ["height"]}
    assert entities[0].summary.startswith("One tool that is out")


def test_tables_and_lists_below_headings(project):
    text = """# Model

### 1. Loan (new)

One tool that is out.

#### Fields

| Field | Type | Required | Notes |
|---|---|---|---|
| `dueDay` | int | Yes | 1-28 |

### Entity: `Shelf`

**Attributes**:
- `label` (string, optional): What is painted on it
- **height**: int

**Relationships**:
- `loans`: those that began here

## 货架

| 字段 | 类型 | 说明 |
|---|---|---|
| row | int | 行 |

## Query Parameters

| Parameter | Type |
|---|---|
| page | int |
"""
    entities = read(project, "data-model.md", text)
    assert shape(entities) == {"Loan": ["dueDay"], "Shelf": ["label", "height"], "货架": ["row"]}
    assert entities[0].summary == "One tool that is out."
    assert entities[0].fields[0].summary == "int · required: Yes · 1-28"
    assert [each.fields[0].stated.required for each in entities] == [True, False, None]


@pytest.mark.parametrize(
    "code",
    [
        "export interface Loan {\n  readonly tool: string;\n  days?: {\n    most: number;\n  };\n  renew(): void;\n}",
        'class Loan(Base):\n    """\n    note: no field\n    """\n    tool: str\n    days = Column(Integer)',
        "public class Loan\n{\n    public string tool { get; set; }\n    private int days;\n    public void Go() {}\n}",
        "type Loan struct {\n\ttool string\n\tdays *int\n}",
        "pub struct Loan {\n    /// Which\n    pub tool: String,\n    days: u32,\n}",
        "CREATE TABLE Loan (\n  tool TEXT\n    NOT NULL,\n  days INT,\n  PRIMARY KEY (tool)\n);",
        "const LoanSchema = z.object({\n  tool: z.string(),\n  days: z.number(),\n});",
    ],
)
def test_records_in_code(project, code):
    assert shape(read(project, "plan.md", f"# Plan\n\n```\n{code}\n```\n")) == {"Loan": ["tool", "days"]}


@pytest.mark.parametrize(
    "code",
    [
        "type State = 'open' | 'late';",
        "type State =\n  | 'open' // Out\n  | 'late';",
        "enum State { open, late }",
        'class State(str, Enum):\n    OUT = "open"\n    LATE = "late"',
        "public enum State\n{\n    open = 0,\n    late = 1\n}",
    ],
)
def test_enumerations_in_code(project, code):
    assert shape(read(project, "plan.md", f"# Plan\n\n```\n{code}\n```\n")) == {"State": ["open", "late"]}


def test_schemas_have_their_own_columns(project):
    text = 'info: "a\u2028😀"\r\ncomponents:\r\n  schemas:\r\n    Loan:\r\n      allOf:\r\n        - properties:\r\n'
    text += "            'properties': {type: string}\r\n            days: {type: integer}\r\n"
    assert shape(read(project, "contracts/api.yaml", text)) == {"Loan": ["properties", "days"]}


def test_json_schema_with_tabs(project):
    text = '{\n\t"title": "Loan",\n\t"properties": {"days": {}},\n\t"$defs": {"State": {"enum": ["open", null]}}\n}'
    assert shape(read(project, "contracts/loan.json", text)) == {"Loan": ["days"], "State": ["open"]}


@pytest.mark.parametrize(
    "text", ["a: &a\n  items: *a\n  enum: 3\n", "properties: [1]\n? [a]\n: b\n", "- enum\n", "enum: [", "# enum"]
)
def test_odd_schemas_define_nothing(project, text):
    assert not read(project, "contracts/api.yaml", text)


@pytest.mark.parametrize(
    ("written_type", "note", "part", "expected"),
    [
        ("int", "Days (default: 14, max 30)", "default", "14"),
        ("int", "Days (default: 14, max 30)", "most", "30"),
        ("int", "default 5 minutes", "default", ""),
        ("int", "Default: `DEFAULT_DAYS`", "default", ""),
        ("TEXT", "NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'late'))", "default", "open"),
        ("TEXT", "CHECK (state IN ('open', 'late'))", "values", ("open", "late")),
        ("string", "One of: open, late or lost", "values", ("open", "late", "lost")),
        ("string", "e.g. `saw`, `drill`", "values", ()),
        ("string", "`saw`, `drill`, etc.", "values", ()),
        ("'saw' | 'drill' | OtherTool", "", "values", ()),
        ("VARCHAR(40)", "", "longest", "40"),
        ("string", "1-1,000 characters", "longest", "1,000"),
    ],
)
def test_what_is_stated(written_type, note, part, expected):
    assert getattr(stated_in(written_type, (note,)), part) == expected
