"""The Chromium on PATH, able to reach this machine only."""

import contextlib

from playwright.sync_api import expect, sync_playwright

from tests.editors.support import PATIENCE_SECONDS, require

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]


@contextlib.contextmanager
def chromium():
    program = require("chromium")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def new_page(browser, **options):
    with contextlib.closing(browser.new_context(**options)) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield context.new_page()
