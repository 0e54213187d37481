"""What the commands share: their arguments, and running away from the event loop."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lsprotocol import types

from specloom.lsp.progress import Progress
from specloom.lsp.session import Session
from specloom.model import Location, UserError
from specloom.text import paths
from specloom.text.uris import path_of


@dataclass(frozen=True)
class Request:
    arguments: Mapping[str, Any]
    token: types.ProgressToken | None

    @property
    def path(self) -> str | None:
        if not (uri := self.arguments.get("uri")):
            return None
        if not (path := path_of(str(uri))):
            raise UserError(f"{uri} is not a file on disk. Save it in a spec's folder first.")
        return path


async def chosen_bundles(session: Session, path: str | None) -> list[Location]:
    """The bundle of a file, those in or around a folder, or all of them."""
    workspace = session.workspace
    if path and (location := workspace.location_of(path)):
        await session.scheduler.caught_up_on(location)
        return [location]
    await session.scheduler.settled(with_code=True)
    known = workspace.locations()
    if not path:
        return known
    around = [each for each in known if paths.is_within(path, each.path) and workspace.view(path).is_dir(path)]
    inside = [each for each in known if paths.is_within(each.path, path)]
    if (
        found := [each for each in inside if each.path == path]
        or inside
        or around[-1:]
        or workspace.locations_using(path)
    ):
        return found
    raise UserError(f"{paths.name(path)} is not part of a spec. Open one of a spec's documents and try again.")


@contextmanager
def progress_bar(session: Session, request: Request, title: str) -> Iterator[Progress]:
    """Its cancel button cancels the request."""
    task = asyncio.current_task()
    progress = Progress(session.connection, title, task.cancel if task else None)
    if session.abilities.progress or request.token is not None:
        progress.begin(request.token)
    session.cancellable[progress.token] = progress
    try:
        yield progress
    finally:
        session.cancellable.pop(progress.token, None)
        progress.end()
