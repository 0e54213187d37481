"""The real program, driven by the SDK's own client over stdio."""

import os
import re
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

KILN = """
    === specs/001-kiln/spec.md
    ## Requirements
    - **FR-001**: The kiln MUST hold its peak heat for 20 minutes
    - **FR-004**: The kiln MUST lock its door while it is hot
    === specs/001-kiln/plan.md
    # Plan
    The peak heat is held for 45 minutes.

    ### Decision-1: Use a magnetic bolt
    **Decision-1 covers**: FR-004
    === specs/001-kiln/tasks.md
    - [x] T001 Hold the peak (FR-001)
    - [ ] T002 Drive the bolt in `src/bolt.py` (Decision-1)
    - [ ] T005 Sound the bell (FR-040), depends on T002
    === specs/001-kiln/checklists/door.md
    - [ ] Is FR-004 clear?
    === specs/002-glaze/spec.md
    ## Requirements
    - **FR-001**: The glaze MUST be [NEEDS CLARIFICATION: which colour?]
    === src/bolt.py
    # FR-004
    === src/heat.py
    # FR-001
"""
SPEC, PLAN, TASKS = (f"specs/001-kiln/{name}.md" for name in ("spec", "plan", "tasks"))


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        return await self._text(tool, arguments, is_error=False)

    async def refused(self, tool, **arguments):
        return await self._text(tool, arguments, is_error=True)

    async def pages(self, tool, **arguments):
        pages = [await self.call(tool, **arguments)]
        while cursor := cursor_of(pages[-1]):
            pages.append(await self.call("next_page", cursor=cursor))
        return pages

    async def _text(self, tool, arguments, is_error):
        result = await self.client.call_tool(tool, arguments)
        (content,) = result.content
        assert result.is_error is is_error, content.text
        return content.text


def cursor_of(page):
    found = re.search(r'Call next_page with cursor "(\S+)"\.\]\Z', page)
    return found and found[1]


def joined(pages):
    return "\n".join(page.rpartition("\n")[0] for page in pages)


def reply_to(request, *findings):
    return {"request": request.rpartition("Request: ")[2], "model": "scripted", "findings": list(findings)}


@asynccontextmanager
async def agent_in(project, *arguments, cwd=".", env=None, before="", mode="auto"):
    """`before` is Python that runs ahead of the program."""
    program = ["-c", f"{before}\nfrom specloom.cli.main import main; main()"] if before else ["-m", "specloom"]
    server = StdioServerParameters(
        command=sys.executable,
        args=[*program, "mcp", *arguments],
        cwd=project.root / cwd,
        env={**os.environ, **(env or {})},
    )
    noise = []

    async def note(message):
        noise.extend([message] if isinstance(message, Exception) else [])

    async with Client(server, read_timeout_seconds=120, message_handler=note, mode=mode) as client:
        yield Agent(client)
    assert not noise, "stdout held something else than the protocol"
