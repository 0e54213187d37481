"""All that the server knows of one editor."""

from lsprotocol import types

from specloom.lsp.client import Abilities, dig, read_settings
from specloom.lsp.connection import Connection
from specloom.lsp.diagnostics import Publisher
from specloom.lsp.documents import Documents
from specloom.lsp.progress import Progress
from specloom.lsp.rejections import Rejections
from specloom.lsp.scheduler import Scheduler
from specloom.lsp.status import Status
from specloom.model import Options
from specloom.text import paths
from specloom.text.uris import path_of
from specloom.workspace.workspace import Workspace


class Session:
    def __init__(self, connection: Connection, initialize: object, defaults: Options) -> None:
        self.connection = connection
        self.abilities = Abilities.of(dig(initialize, "capabilities"))
        self._defaults = defaults
        self.workspace = Workspace(_roots(initialize))
        self.documents = Documents(self.workspace, self.abilities)
        self.publisher = Publisher(connection, self.workspace, self.documents)
        self.status = Status(connection, self.workspace, self.abilities)
        self.scheduler = Scheduler(self.workspace, self.publisher, self.status)
        self.rejections = Rejections(self.workspace, self.publisher, self.scheduler.wake)
        self.cancellable: dict[types.ProgressToken, Progress] = {}
        self.first_settings = dig(initialize, "initializationOptions")
        self.configure(self.first_settings)

    def configure(self, data: object) -> None:
        self.settings, complaints = read_settings(data, self._defaults)
        self.workspace.set_options(self.settings.options)
        self.publisher.only_open = self.settings.only_open
        for complaint in complaints:
            self.connection.show(complaint)


def _roots(initialize: object) -> list[str]:
    folders = dig(initialize, "workspaceFolders")
    uris = [dig(each, "uri") for each in folders] if isinstance(folders, list) else []
    roots = [path for uri in uris or [dig(initialize, "rootUri")] if isinstance(uri, str) and (path := path_of(uri))]
    legacy = dig(initialize, "rootPath")
    return roots or ([paths.as_stored(legacy)] if legacy and isinstance(legacy, str) else [])
