import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specloom.mcp.pages import PAGE_BYTES, Pages
from tests.mcp.agent import agent_in, cursor_of, joined, reply_to

SPEC, TASKS = "specs/001-pots/spec.md", "specs/001-pots/tasks.md"
FOOTER_BYTES = 200


@pytest.fixture
def pots(project):
    rows = (f"- **FR-{2 * n:03}**: Pot {n} MUST be {'very ' * 20}round\n" for n in range(1, 200))
    project.put(SPEC, f"## Requirements\n{''.join(rows)}")
    project.put(TASKS, "".join(f"- [ ] T{n:03} Throw pot {n} (FR-{2 * n:03})\n" for n in range(1, 200)))
    project.commit()


def are_several_and_short(pages):
    return len(pages) > 1 and all(len(page.encode()) <= PAGE_BYTES + FOOTER_BYTES for page in pages)


@given(st.lists(st.tuples(st.sampled_from(["a", "窯", "🔥", "\n", "b\n"]), st.integers(1, PAGE_BYTES)), max_size=5))
def test_pages_are_short_and_lose_nothing(runs):
    text = "c" * (PAGE_BYTES + 1) + "".join(piece * times for piece, times in runs)
    book = Pages()
    pages = [book.first(text, lambda: text)]
    while cursor := cursor_of(pages[-1]):
        pages.append(book.at(cursor))
    parts = [page.rpartition("\n") for page in pages]
    assert are_several_and_short(pages)
    assert "".join(body + "\n" * ("goes on" not in footer) for body, _, footer in parts) == f"{text}\n"


async def test_findings_start_again_when_they_change_between_pages(project):
    for number in range(1, 21):
        rows = (f"- **FR-{n:03}**: It MUST [NEEDS CLARIFICATION: pot {number} side {n}?]\n\n" for n in range(1, 3))
        project.put(f"specs/{number:03}-{'long-' * 40}name/spec.md", "".join(rows))
        project.put(f"specs/{number:03}-{'long-' * 40}name/tasks.md", "- [ ] T001 Throw it (FR-001, FR-002, FR-030)\n")
    async with agent_in(project) as agent:
        pages = await agent.pages("findings")
        assert are_several_and_short(pages) and "Not checked" in pages[0]
        assert joined(pages).count("Fix:") == int(pages[0].split()[0])

        project.put("notes.txt", "No part of any spec.\n")
        assert await agent.call("next_page", cursor=cursor_of(pages[0])) == pages[1]
        project.put(f"specs/001-{'long-' * 40}name/tasks.md", "- [ ] T001 Throw it (FR-001, FR-002)\n")
        notice, _, again = (await agent.call("next_page", cursor=cursor_of(pages[0]))).partition("\n")
        assert "starts again" in notice and again == await agent.call("findings") != pages[0]


async def test_a_long_request_and_a_long_diff_come_whole(project, pots):
    (handed,) = project.json("judge", "--request")["requests"]
    async with agent_in(project) as agent:
        request, diff = await agent.pages("judge_request"), await agent.pages("renumber")
        assert "up to date" in await agent.call("judge_answer", reply=reply_to(joined(request)))
    assert are_several_and_short(request) and joined(request).endswith(handed["prompt"])
    assert are_several_and_short(diff) and len(re.findall(r"^\+- ", joined(diff), re.MULTILINE)) == 2 * 199


async def test_the_next_page_of_a_write_does_not_write_again(project, pots):
    project.put("specs/002-lids/spec.md", "## Requirements\n- **FR-002**: A lid MUST fit\n")
    project.put(f"src/{'long_' * 20}name.py", "# FR-002\n" * 200)
    before = project.read(SPEC)
    async with agent_in(project) as agent:
        first = await agent.call("rename", old="FR-002", new="FR-001", path="001-pots", write=True)
        assert project.read(SPEC) != before and f"Wrote {SPEC}" in first
        project.commit()
        project.put(SPEC, before)
        assert "may be of 002-lids" in await agent.call("next_page", cursor=cursor_of(first))
    assert project.read(SPEC) == before
