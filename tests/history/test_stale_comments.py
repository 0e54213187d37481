import pytest

from specloom.model.findings import Basis
from specloom.text.source import Source
from tests.history.specs import CRITERIA, PRD, edit, reword

RULE = "stale-comment"
CODE, EMAIL = "src/notify.py", "- **FR-002**: The system shall email the owner.\n"
LOGGING = "- **FR-002**: The system shall log each attempt.\n"


def found(project):
    return [(each.span.path.removeprefix(f"{project.root}/"), each.message) for each in project.findings(RULE)]


@pytest.fixture
def built(login):
    login.put(CODE, "# Sends the notice (FR-002).\ndef notify(): ...\n")
    login.commit()
    return login


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("new", "fate"),
    [
        ("", "has been deleted"),
        ("- ~~**FR-002**: The system shall email the owner.~~\n", "is retired"),
        (LOGGING + EMAIL.replace("002", "003"), "is now FR-003"),
    ],
)
def test_a_comment_is_reported_in_its_file(built, new, fate, is_committed):
    assert not found(built)
    edit(built, PRD, EMAIL, new)
    if is_committed:
        built.commit()
    ((path, message),) = found(built)
    assert path == CODE
    assert message.startswith('This comment cites FR-002 ("The system shall email')
    assert message.endswith(fate)


def test_a_test_name_follows_with_the_fix(login):
    login.put("tests/test_notify.py", "def test_fr_002_sends(): ...\n")
    login.commit()
    reword(login, EMAIL, LOGGING + EMAIL.replace("002", "003"))
    login.fix(RULE, "Change to")
    assert login.read("tests/test_notify.py") == "def test_fr_003_sends(): ...\n"


def test_a_comment_written_after_the_renumbering_is_right(login):
    reword(login, EMAIL, LOGGING + EMAIL.replace("002", "003"))
    login.put(CODE, "# See FR-002.\n")
    assert not found(login)
    login.commit()
    assert not found(login)


def test_a_shifted_criterion(kiosk):
    kiosk.put("src/paper.ts", "// Requirements: 1.2\nexport const call = 1;\n")
    kiosk.commit()
    edit(kiosk, CRITERIA, "3. WHEN", "4. WHEN")
    reword(kiosk, "2. WHEN", "2. WHEN a coin jams THEN the kiosk SHALL return it\n3. WHEN", CRITERIA)
    kiosk.fix(RULE, "Change to 1.3")
    assert "Requirements: 1.3" in kiosk.read("src/paper.ts")


@pytest.mark.parametrize(
    ("comment", "basis"),
    [
        ("See FR-002.", None),
        ("specs/signup FR-002", None),
        ("specs/login FR-002", Basis.EXACT),
        ("Emails the owner (FR-002).", Basis.APPROXIMATE),
        ("specs/login FR-002 was removed.", None),
    ],
)
def test_where_two_features_have_the_id_it_takes_evidence(login, comment, basis):
    login.put("docs/specs/signup/prd.md", "- **FR-001**: Ask for a name.\n- **FR-002**: Ask for a password.\n")
    login.commit()
    login.put(CODE, f"# {comment}\n")
    login.commit()
    reword(login, EMAIL, "")
    assert [each.basis for each in login.findings(RULE)] == [basis] * bool(basis)


def test_a_retired_requirement_needs_no_git(project):
    project.put(PRD, "- **FR-001**: Lock it.\n- ~~**FR-002**: Email the owner.~~\n")
    project.put(CODE, "# FR-002\n")
    assert [path for path, _ in found(project)] == [CODE]


def test_it_follows_typing_in_the_source_file(built):
    reword(built, EMAIL, "")
    workspace, path = built.workspace(), built.path(CODE)
    for text, lines in (("\n\n" + built.read(CODE), [2]), (built.read(CODE).replace("FR-002", "FR-001"), [])):
        workspace.set_buffer(Source(path, text))
        workspace.settle()
        assert [each.span.line for each in workspace.findings_in(path)] == lines


def test_it_can_be_accepted(built):
    reword(built, EMAIL, "")
    assert "src/notify.py:1" in built.run("accept", "FR-002").stdout
    assert not found(built)


@pytest.fixture
def shifted(kiosk):
    kiosk.put("src/paper.ts", "// Requirements: 1.2, 1.3\nexport const call = 1;\n// Requirement 1.2\n")
    kiosk.commit()
    edit(kiosk, CRITERIA, "3. WHEN", "4. WHEN")
    reword(kiosk, "2. WHEN", "2. WHEN a coin jams THEN the kiosk SHALL return it\n3. WHEN", CRITERIA)
    return kiosk


def test_fix_moves_all_the_ids_of_a_comment_and_accept_leaves_them(shifted):
    shifted.run("accept")
    shifted.run("check", "--fix")
    assert shifted.read("src/paper.ts") == "// Requirements: 1.3, 1.4\nexport const call = 1;\n// Requirement 1.3\n"
    assert not found(shifted)


def test_a_rename_lists_a_comment_that_meant_another_item(shifted):
    edit(shifted, ".kiro/specs/kiosk/tasks.md", "1.2, 1.3", "1.3, 1.4")
    before = shifted.read("src/paper.ts")
    left = shifted.json("rename", "1.2", "1.9")["left"]
    assert [each["reason"] for each in left] == ["was written when the ID meant another item"] * 2
    assert shifted.read("src/paper.ts") == before


def test_a_rename_leaves_a_quantity_and_a_test_that_is_called(kiosk, login):
    kiosk.put(".kiro/specs/kiosk/design.md", design := "# Design\n\nThe power requirement 1.2 kW is met.\n")
    kiosk.put(CODE, code := "# memory requirement: 1.2 GB\n")
    kiosk.put("tests/test_mail.py", test := "def test_fr_002_sends(): ...\n\n\ntest_fr_002_sends()\n")
    assert kiosk.run("rename", "1.2", "1.7").returncode == 0
    assert [each["file"] for each in login.json("rename", "FR-002", "FR-009")["left"]] == ["tests/test_mail.py"]
    assert [kiosk.read(each) for each in (".kiro/specs/kiosk/design.md", CODE, "tests/test_mail.py")] == [
        design,
        code,
        test,
    ]
