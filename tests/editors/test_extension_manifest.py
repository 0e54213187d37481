"""What the VS Code extension declares must agree with the server, its own code and the docs."""

import json
import re
import tomllib

import jsonschema
import pytest

from specloom import __version__
from specloom.text.source import Source
from specloom.workspace import config
from tests.editors.support import REPOSITORY

EXTENSION = REPOSITORY / "vscode-extension"
SCHEMA = json.loads((EXTENSION / "schemas/specloom.schema.json").read_text(encoding="utf-8"))
MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
SETTINGS = MANIFEST["contributes"]["configuration"]["properties"]
COMMANDS = MANIFEST["contributes"]["commands"]


def test_the_schema_has_the_keys_and_choices_of_the_code():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    keys = SCHEMA["properties"]
    assert set(keys) == set(config.TOP_KEYS)
    assert keys["version"]["const"] == config.CONFIG_VERSION
    assert set(keys["files"]["properties"]) == set(config.FILE_ROLES)
    assert set(keys["ids"]["properties"]) == set(config.ID_KINDS)
    assert set(keys["conventions"]["properties"]) == set(config.CONVENTIONS)
    assert set(keys["audit"]["properties"]["mode"]["enum"]) == set(config.AUDIT_MODES)
    assert set(keys["rules"]["additionalProperties"]["enum"]) >= set(config.RULE_LEVELS)


def dotted_keys(schema, prefix=""):
    for name, value in schema.get("properties", {}).items():
        assert value["description"]
        yield prefix + name
        yield from dotted_keys(value, f"{prefix}{name}.")


@pytest.mark.parametrize("key", [*dotted_keys(SCHEMA), "rules.unreadable-file", "unknown", "audit.unknown"])
def test_the_schema_accepts_what_the_code_accepts(key):
    for value in ["1", "2", "false", '"off"', '"low"', '"brownfield"', '["BR-NNN"]', '["a b"]', "[1]", "{}"]:
        text = f"{key} = {value}\n"
        try:
            accepted = bool(config.parse_config(Source("/project/specloom.toml", text)))
        except config.ConfigError:
            accepted = False
        assert jsonschema.Draft7Validator(SCHEMA).is_valid(tomllib.loads(text)) == accepted, text


def test_the_extension_has_the_version_of_the_server_that_it_carries():
    assert MANIFEST["version"] == __version__


def test_a_repository_cannot_set_a_program_a_path_or_an_address():
    for name, setting in SETTINGS.items():
        assert (setting["scope"] == "machine") == bool(re.match(r"specloom\.(path|plan|llm)", name)), name


def test_a_setting_of_the_users_is_never_read_with_the_workspaces_merged_in():
    sources = "".join(path.read_text(encoding="utf-8") for path in (EXTENSION / "src").rglob("*.ts"))
    merged = {f"specloom.{name}" for name in re.findall(r"""\.get(?:<\w+>)?\(["`]([\w.]+)""", sources)}
    assert merged == {name for name, setting in SETTINGS.items() if setting["scope"] != "machine"}


def test_the_declared_commands_are_those_that_have_a_handler():
    handlers = re.findall(r"^    (\w+): \(", (EXTENSION / "src/commands.ts").read_text(encoding="utf-8"), re.MULTILINE)
    assert {f"specloom.{name}" for name in handlers} == {command["command"] for command in COMMANDS}


def test_the_docs_name_every_setting_and_command():
    docs = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
    assert [name for name in [*SETTINGS, *(command["title"] for command in COMMANDS)] if name not in docs] == []


def test_the_lock_file_holds_no_download_address():
    packages = json.loads((EXTENSION / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []


def test_a_project_with_no_spec_starts_the_extension_and_is_told_how_to_begin():
    assert "onLanguage:markdown" in MANIFEST["activationEvents"]
    [welcome] = [each["contents"] for each in MANIFEST["contributes"]["viewsWelcome"] if "noSpecs" in each["when"]]
    assert "light bulb" in welcome
    assert "specloom new SLUG" in welcome
