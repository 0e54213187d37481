import json
import subprocess

import pytest

from specloom.agents.vendors import VENDORS

SETTINGS = ".claude/settings.json"
EVERYTHING = [*(part for name in VENDORS for part in ("--agent", name)), "--mcp", "--ci", "github"]


def files(folder):
    return {each: each.read_bytes() for each in folder.rglob("*") if each.is_file() and ".git" not in each.parts}


def test_it_writes_at_the_top_of_the_project_and_a_second_run_changes_nothing(project, tmp_path):
    project.put("src/a.py", "")
    project.commit()
    first = project.json("init", *EVERYTHING, cwd="src")["files"]
    assert {each["action"] for each in first} == {"created"}
    assert {each["path"] for each in first} >= {f"../{SETTINGS}", "../.mcp.json", "../.github/workflows/specloom.yml"}
    written = files(tmp_path)
    assert len(written) == len(first) + 1
    assert {each["action"] for each in project.json("init", *EVERYTHING)["files"]} == {"unchanged"}
    assert project.run("init", *EVERYTHING, "--diff").stdout == ""
    assert files(tmp_path) == written
    assert json.loads(project.read(".cursor/hooks.json"))["version"] == 1
    assert json.loads(project.read(".mcp.json")) == {
        "mcpServers": {"specloom": {"command": "specloom", "args": ["mcp"]}}
    }


@pytest.mark.parametrize(("indent", "newline"), [(4, "\r\n"), ("\t", "\n"), (None, "\n")])
def test_it_only_adds_to_settings_and_keeps_their_layout(project, indent, newline):
    own = {"matcher": "Bash", "hooks": [{"type": "command", "command": "make lint"}]}
    data = {"env": {"CITY": "Århus"}, "hooks": {"PostToolUse": [own], "Stop": []}, "model": "any"}

    def written(value):
        return "\ufeff" + (json.dumps(value, indent=indent, ensure_ascii=False) + "\n").replace("\n", newline)

    project.put(SETTINGS, written(data))
    assert project.run("init", "--agent", "claude").stdout.startswith(f"Updated {SETTINGS}")
    merged = json.loads(project.read(SETTINGS)[1:])
    assert project.read(SETTINGS) == written(merged)
    assert [len(each) for each in merged["hooks"].values()] == [2, 1, 1]
    assert merged["hooks"]["PostToolUse"][0] == own
    assert {**merged, "hooks": data["hooks"]} == data


def test_the_diff_writes_nothing_and_applies(project):
    project.put(SETTINGS, '{\n  "model": "any"\n}')
    project.commit()
    before = files(project.root)
    patch = project.run("init", *EVERYTHING, "--diff").stdout
    assert files(project.root) == before
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=project.root, check=True)
    assert {each["action"] for each in project.json("init", *EVERYTHING)["files"]} == {"unchanged"}


def test_what_the_user_has_adapted_is_left(project):
    project.run("init", *EVERYTHING)
    for file in files(project.root):
        file.write_text(file.read_text().replace("specloom hook", "uv run specloom hook"))
    project.put(".mcp.json", '{"mcpServers": {"specs": {"command": "uv", "args": ["run", "specloom", "mcp"]}}}')
    (project.root / ".github/workflows/specloom.yml").rename(project.root / ".github/workflows/all.yaml")
    before = files(project.root)
    assert "all.yaml is set up already" in project.run("init", *EVERYTHING).stdout
    assert files(project.root) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (SETTINGS, '{\n  // mine\n  "model": "any"\n}', "is not valid JSON at line 2"),
        (SETTINGS, "[]", "does not hold a JSON object"),
        (SETTINGS, '{"hooks": []}', "does not have an object under hooks"),
        (SETTINGS, '{"hooks": {"Stop": "make"}}', "does not have a list under hooks.Stop"),
        (SETTINGS, b"\xff\x00\xfe", "is not valid"),
        (".github/workflows/specloom.yml", "# specloom check\nname: Mine\n", "does not run `specloom check`"),
    ],
)
def test_a_file_that_it_cannot_add_to_stops_it_all(project, name, content, cause):
    project.put(name, content)
    before = files(project.root)
    done = project.run("init", *EVERYTHING)
    assert done.returncode == 2
    assert name in done.stderr
    assert cause in done.stderr
    assert files(project.root) == before


@pytest.mark.parametrize("flags", [[], ["--diff"]])
def test_a_link_out_of_the_project_is_neither_read_nor_written(project, tmp_path, flags):
    project.put("../elsewhere/settings.json", '{"secret": 1}')
    (project.root / ".claude").symlink_to(tmp_path / "elsewhere")
    before = files(tmp_path)
    done = project.run("init", "--agent", "claude", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert "leaves the project" in done.stderr
    assert files(tmp_path) == before


def test_a_home_folder_is_no_project(project):
    done = project.run("init", "--agent", "claude", env={"HOME": str(project.root), "USERPROFILE": str(project.root)})
    assert done.returncode == 2
    assert not files(project.root)


@pytest.mark.parametrize("flags", [[], ["--mcp"], ["--ci", "github", "--mcp"], ["--agent", "nobody"]])
def test_it_must_be_told_what_to_set_up(project, flags):
    done = project.run("init", *flags)
    assert done.returncode == 2
    assert "--agent" in done.stderr
