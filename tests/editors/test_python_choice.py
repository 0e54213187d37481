"""How the VS Code extension goes from Python to Python, and names what pip really prints. It runs in plain Node.js."""

import io
import json
import os
import shlex
import socket
import subprocess
import sys
import tarfile

import pytest

from tests.editors.support import REPOSITORY, require, require_posix

DRIVER = """
import { described, tryEachPython } from "./src/server/attempts";
import { run } from "./src/server/programs";

const tried = [];
const install = (python) => {
  tried.push(python.version);
  return run(python.path, ["-m", "pip", "install", "--isolated", "--dry-run", ...process.argv.slice(2)]);
};
tryEachPython(install, new AbortController().signal).then((failures) =>
  console.log(JSON.stringify({ tried, message: failures ? described(failures) : null })),
);
"""
REAL = f'exec {shlex.quote(sys.executable)} "$@"'


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    require_posix()
    source, bundle = REPOSITORY / "vscode-extension", tmp_path_factory.mktemp("driver") / "driver.js"
    if not (source / "node_modules").exists():
        subprocess.run([require("npm"), "ci"], cwd=source, check=True)
    build = [source / "node_modules/.bin/esbuild", "--bundle", "--platform=node", f"--outfile={bundle}"]
    subprocess.run(build, input=DRIVER.encode(), cwd=source, check=True)
    return bundle


@pytest.fixture
def attempt(driver, tmp_path):
    """Installs with a PATH of Pythons, each a name, a version and the line of shell that stands for its pip."""

    def run(pythons, *arguments):
        for name, version, pip in pythons:
            answer = json.dumps([str(tmp_path / name), str(tmp_path / name), version])
            (tmp_path / name).write_text(f"#!/bin/sh\n[ \"$2\" = -c ] && {{ echo '{answer}'; exit; }}\n{pip}\n")
            (tmp_path / name).chmod(0o755)
        env = {"PATH": str(tmp_path), "HOME": str(tmp_path), "PIP_CONFIG_FILE": os.devnull}
        done = subprocess.run([require("node"), driver, *arguments], env=env, capture_output=True, check=True)
        return json.loads(done.stdout)

    return run


def test_the_default_comes_first_and_then_the_newest_until_one_works(attempt):
    pythons = [("python3", "3.13", "exit 1"), ("python3.11", "3.11", "true"), ("python3.12", "3.12", "true")]
    assert attempt([*pythons, ("python3.20", "3.20", "exit 1")]) == {"tried": ["3.13", "3.20", "3.12"], "message": None}


def test_a_python_with_two_names_is_tried_once(attempt, tmp_path):
    for name in ("python3", "python"):
        (tmp_path / name).symlink_to(sys.executable)
    assert attempt([], "--no-such-flag")["tried"] == ["{}.{}".format(*sys.version_info)]


def test_a_library_that_cannot_be_built_is_named_and_the_index_is_not_blamed(attempt, tmp_path):
    files = {"pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "needs_c"\nbackend-path = ["."]\n'}
    files["needs_c.py"] = "def get_requires_for_build_wheel(*_, **__):\n    raise SystemExit('no C compiler')\n"
    with tarfile.open(tmp_path / "kiln_core-1.0.tar.gz", "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(f"kiln_core-1.0/{name}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    pythons = [("python3", "3.20", REAL), ("python3.11", "3.11", "echo 'ensurepip is not available'; exit 1")]
    message = attempt(pythons, "--no-index", "--find-links", str(tmp_path), "kiln_core")["message"]
    assert message.replace("kiln-core", "kiln_core").startswith("Python 3.20: The library kiln_core has no wheel")
    assert "Python 3.11: It cannot create environments" in message
    assert "index" not in message


def test_a_cause_that_several_meet_is_given_once(attempt):
    message = attempt([("python3", "3.13", REAL), ("python3.12", "3.12", REAL)], "--no-index", "kiln")["message"]
    assert message == "Python 3.13, 3.12: Your Python package index has no release of kiln that suits it."


def test_an_index_that_cannot_be_reached_ends_the_trying(attempt):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = ["--retries", "1", "--index-url", f"http://127.0.0.1:{deaf.getsockname()[1]}"]
        result = attempt([("python3", "3.13", REAL), ("python3.12", "3.12", REAL)], *index, "kiln")
    assert result["tried"] == ["3.13"]
    assert result["message"].startswith("Your Python package index could not be reached")


def test_an_unknown_cause_is_quoted(attempt):
    pip = "echo 'ERROR: The moon is in the way' >&2; echo 'Goodbye' >&2; exit 1"
    message = attempt([("python", "3.12", pip)])["message"]
    assert message == 'Python 3.12: It stopped with "ERROR: The moon is in the way".'
