import pytest

from tests.lsp.editor import Editor
from tests.lsp.profiles import EDITORS


@pytest.fixture
async def launch(project):
    """Starts the real server on the scratch project, and stops it after the test."""
    started = []

    async def start(profile=EDITORS["vscode"], **keywords):
        started.append(Editor(project))
        return await started[-1].start(profile, **keywords)

    yield start
    for editor in started:
        await editor.stop()


@pytest.fixture(params=EDITORS)
def profile(request):
    return EDITORS[request.param]
