import pytest

from tests.editors import project as sample
from tests.editors import slow_model, vscode
from tests.editors.browser import chromium
from tests.editors.support import environment, require


# Playwright keeps an event loop running, which must be gone before any asyncio test starts. So not for the session.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    require("code-server")
    return vscode.package(tmp_path_factory.mktemp("vsix"))


@pytest.fixture
def project(tmp_path):
    return sample.write(tmp_path / "library")


@pytest.fixture
def model():
    with slow_model.start() as running:
        yield running


@pytest.fixture
def env(tmp_path):
    return environment(tmp_path / "home")
