"""Notifications that something changed: a buffer, the disk, the folders or the settings."""

from collections.abc import Sequence
from functools import partial

from lsprotocol import types

from specloom.lsp.buffer import Buffer
from specloom.lsp.client import holds_settings
from specloom.lsp.session import Session
from specloom.text.uris import path_of


def initialized(session: Session, _params: types.InitializedParams) -> None:
    session.scheduler.start_soon()


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if not (path := path_of(document.uri)):
        session.publisher.send(document.uri, [])  # With no folder, it is part of no bundle.
        return
    buffer = Buffer(document.uri, path, document.text, document.version, session.abilities.encoding)
    session.documents.add(buffer)
    session.workspace.set_buffer(buffer.source)
    session.publisher.resend(path)
    session.scheduler.wake(path)


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    if buffer := session.documents.open.get(session.documents.path(params.text_document.uri) or ""):
        for change in params.content_changes:
            buffer.apply(change)
        buffer.version = params.text_document.version
        session.workspace.set_buffer(buffer.source)
        session.scheduler.give_way()
        session.scheduler.wake(buffer.as_sent.path)


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if path := session.documents.remove(params.text_document.uri):
        session.workspace.close_buffer(path)
        session.scheduler.wake()


def did_change_watched_files(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    session.scheduler.changed_on_disk(path for change in params.changes if (path := path_of(change.uri)))


def did_change_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    added, removed = ({path_of(each.uri) for each in side} for side in (params.event.added, params.event.removed))
    session.workspace.set_roots([root for root in set(session.workspace.disk.roots) - removed | added if root])
    session.scheduler.wake()


def did_change_configuration(session: Session, params: types.DidChangeConfigurationParams) -> None:
    if holds_settings(params.settings):
        _configure(session, params.settings)
    elif session.abilities.tells_settings:
        question = types.ConfigurationParams([types.ConfigurationItem(section="specloom")])
        session.connection.send_request(types.WORKSPACE_CONFIGURATION, question, partial(_take_answer, session))
    elif params.settings is not None:
        _configure(session, session.first_settings)


def _take_answer(session: Session, answer: Sequence[object]) -> None:
    _configure(session, next(filter(holds_settings, answer), session.first_settings))


def _configure(session: Session, settings: object) -> None:
    before = session.settings
    session.configure(settings)
    if session.settings != before:
        session.status.redraw()
        session.scheduler.wake()


def cancel_progress(session: Session, params: types.WorkDoneProgressCancelParams) -> None:
    if (progress := session.cancellable.get(params.token)) and progress.cancel:
        progress.cancel()
