"""`specloom trace --format html` in Chromium."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.editors import project as sample
from tests.editors.browser import new_page
from tests.editors.project import PRD, SOURCE, TASKS, position
from tests.support.fixtures import Project

LOANS = "docs/specs/loans"
CONTRAST = """(element) => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  let behind = element;
  while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
  return luminance(getComputedStyle(element).color) / luminance(getComputedStyle(behind).backgroundColor);
}"""

# The state of VS Code's webview, which outlives a reload.
EDITOR = """globalThis.acquireVsCodeApi = () => ({
  getState: () => JSON.parse(window.name || "null"),
  setState: (state) => { window.name = JSON.stringify(state); },
});"""
SCROLL = """(element, [x, y]) => new Promise((done) => {
  addEventListener("scrollend", () => setTimeout(done), { capture: true, once: true });
  element.scrollTo(x, y);
})"""
OFFSETS = "(element) => [element.scrollLeft, element.scrollTop]"
BESIDE_A_FILE = {"width": 480, "height": 900}


@pytest.fixture
def repository(project):
    return Project(project)


@pytest.fixture
def show(browser, repository):
    """Opens the page of some bundles. Every test also requires that it fetches nothing and logs no error."""
    with new_page(browser, viewport={"width": 1280, "height": 900}) as page:
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.on("request", lambda request: requests.append(request.url))

        def open_page(*targets):
            done = repository.run("trace", *targets, "--format", "html", "--output", "trace.html")
            assert done.returncode == 0, done.stderr
            page.goto((repository.root / "trace.html").as_uri())
            return page

        yield open_page
        assert errors == []
        assert set(requests) == {(repository.root / "trace.html").as_uri()}


@pytest.fixture
def in_editor(show):
    """Opens the page as VS Code does, anew after each edit."""
    show(LOANS).add_init_script(EDITOR)
    return show


def shown(page):
    return page.locator(".node:visible > div > a")


def node(page, label):
    return page.locator(".node:visible").filter(has=page.get_by_role("link", name=label, exact=True))


def view(page, name):
    page.locator(".views").get_by_text(name).click()


def assert_no_overlap(page):
    for column in page.locator(".graph ol").all():
        boxes = column.locator(".node").evaluate_all("nodes => nodes.map(n => n.getBoundingClientRect().toJSON())")
        assert all(upper["bottom"] <= lower["top"] for upper, lower in pairwise(boxes))


def is_cut_off(locator):
    return locator.evaluate_all(
        "all => all.some(each => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight + 1)"
    )


def write_rules(repository, count):
    numbers = range(1, count + 1)
    repository.put(PRD, "\n".join(f"- **FR-{n:03}**: Keep rule {n}." for n in numbers))
    repository.put(TASKS, "\n".join(f"- [ ] Task #{n} implements: FR-{n:03}" for n in numbers))


def test_it_shows_coverage_the_graph_and_its_gap(show):
    page = show(LOANS)
    expect(page.locator("#coverage tbody tr > *")).to_have_text(
        [LOANS, "prd", "2 of 3 requirements", "3", "1 of 2", "1", "2"]
    )
    expect(shown(page)).to_have_text(["FR-011", "FR-012", "FR-013", "Decision-1", "Task #1", "Task #2"])
    expect(page.locator(".node.gap > div:first-child")).to_have_text(["FR-013 no task"])
    expect(page.locator(".graph path.cited")).to_have_count(5)
    link = node(page, "FR-013").get_by_role("link")
    expect(link).to_have_attribute("data-path", PRD)
    expect(link).to_have_attribute("data-line", str(position(PRD, "FR-013")[0]))


def test_the_matrix_puts_each_mark_under_its_task(show):
    page = show(LOANS)
    view(page, "Matrix")
    for task, how in [("Task #1", "cited"), ("Task #2", "through Decision-1")]:
        mark = page.get_by_label(f"{task} and FR-011: {how}")
        assert mark.bounding_box()["x"] == page.get_by_role("columnheader", name=task).bounding_box()["x"]
    expect(page.get_by_label("Task #1 and FR-013")).to_have_count(0)


def test_filters_narrow_the_graph_and_the_findings(show):
    page = show(LOANS)
    page.get_by_label("Search").fill("BORROW")
    expect(shown(page)).to_have_text(["FR-011", "Decision-1", "Task #1", "Task #2"])
    page.get_by_label("Gaps only").check()
    expect(page.get_by_role("status")).to_have_text("Nothing here passes the filters.")
    page.get_by_label("Search").fill("")
    view(page, "Findings")
    expect(page.locator("[data-view=findings] tbody tr:visible")).to_contain_text(["uncovered-requirement"])
    page.get_by_label("Gaps only").uncheck()
    expect(page.locator("[data-view=findings] tbody tr:visible")).to_have_count(2)


def test_a_bundle_is_chosen_in_the_coverage_table(show):
    page = show()
    page.get_by_role("button", name="add-reminders").click()
    expect(shown(page)).to_contain_text(["1.1", "1.2"])
    page.get_by_role("button", name=LOANS).click()
    expect(page.locator("h2:visible")).to_have_text(LOANS)


def test_it_works_by_keyboard_alone(show):
    page = show(LOANS)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", "Tab", "Tab", "Tab")
    expect(node(page, "FR-011").get_by_role("link")).to_be_focused()
    press("ArrowDown", "ArrowRight")
    expect(node(page, "Decision-1").get_by_role("button")).to_be_focused()
    press("ArrowLeft", "End", "Enter")
    expect(page.locator(".details")).to_contain_text("A librarian can waive a late fee.")
    expect(shown(page)).to_have_text(["FR-013", "Decision-1", "Task #1", "Task #2"])
    press("Escape")
    expect(shown(page)).to_have_count(6)
    expect(node(page, "FR-013").get_by_role("button")).to_be_focused()
    press("/", "Shift+Tab", "ArrowRight")
    expect(page.locator(".matrix table")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(show, scheme):
    page = show(LOANS)
    page.emulate_media(color_scheme=scheme)
    for element in page.locator(":is(h1, h3, a, button, label, .badge, .muted):visible").all():
        ratio = element.evaluate(CONTRAST)
        assert max(ratio, 1 / ratio) >= 4.5, element.inner_text()
    assert (page.locator("h1").evaluate(CONTRAST) > 1) == (scheme == "dark")


def test_inferred_links_look_different_and_can_be_hidden(show, repository):
    repository.write("""
        === docs/specs/fees/prd.md
        ## Requirements
        - A librarian can waive a late fee for a member.
        - The catalogue exports every title as a spreadsheet.
        === docs/specs/fees/tasks.md
        - [ ] Let a librarian waive the late fee of a member
        - [ ] Export the catalogue titles to a spreadsheet
    """)
    page = show("fees")
    expect(page.locator(".graph path")).to_have_class(["inferred", "inferred"])
    expect(page.locator(".graph path").first).not_to_have_css("stroke-dasharray", "none")
    view(page, "Matrix")
    expect(page.get_by_label(re.compile(r"inferred, score"))).to_have_text(["○", "○"])
    page.get_by_label("Inferred links").uncheck()
    expect(page.locator(".matrix td.inferred")).to_have_count(0)


def test_200_requirements_are_laid_out_without_overlap(show, repository):
    numbers = range(1, 201)
    decisions = (f"### Decision-{n}: Part {n}\n\nCovers FR-{n * 10 - 9:03}..FR-{n * 10:03}\n" for n in range(1, 21))
    tasks = (f"- [ ] Task #{n} implements: Decision-{(n + 9) // 10} (FR-{n:03})" for n in numbers if n != 150)
    repository.put(PRD, "\n".join(f"- **FR-{n:03}**: Keep rule {n}." for n in numbers))
    repository.put(sample.DESIGN, "\n".join(decisions))
    repository.put(TASKS, "\n".join(tasks))
    page = show(LOANS)
    expect(shown(page)).to_have_count(200 + 20 + 199)
    assert_no_overlap(page)
    assert abs(node(page, "FR-100").bounding_box()["y"] - node(page, "Task #100").bounding_box()["y"]) < 100

    view(page, "Matrix")
    page.get_by_label("Task #200 and FR-200").scroll_into_view_if_needed()
    expect(page.get_by_role("rowheader", name="FR-200")).to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="Task #200")).to_be_in_viewport()
    page.get_by_label("Gaps only").check()
    expect(page.locator(".matrix tbody th a")).to_have_text(["FR-150"])


def test_hostile_text_stays_text(show, repository):
    hostile = "\"'></script></button><img src=x onerror=alert(1)> {{ 7 * 7 }}"
    folder = "javascript:alert(1)'\"><b>"
    repository.put(f"{folder}/prd.md", f"- **FR-001**: Show `{hostile}` \x1b[31m.\n- **FR-002**: More.\n")
    repository.put(f"{folder}/tasks.md", f"- [ ] Task #1 implements: FR-001 `{hostile}`\n")
    page = show(folder)
    node(page, "FR-001").get_by_role("button").click()
    expect(page.locator(".details")).to_contain_text(hostile)
    view(page, "Matrix")
    expect(page.locator("h2")).to_have_text(folder)
    expect(page.locator("img, b")).to_have_count(0)
    expect(page.locator("script")).to_have_count(1)
    assert set(page.locator("a").evaluate_all("links => links.map(link => link.protocol)")) == {"file:"}
    assert "\x1b" not in repository.read("trace.html")


def test_declared_dependencies_are_drawn_against_actual_ones(show, repository):
    repository.put(SOURCE, "from library.web import routes\n")
    repository.put("src/library/web/routes.py", "")
    page = show("docs/arch")
    declared, actual = page.locator(".dependencies svg").all()
    expect(declared.locator(".arc")).to_have_text(["library/web → library/rules: declared, not used"])
    expect(actual.locator(".arc")).to_have_text(["library/rules → library/web: breaks the spec"])
    breach = page.get_by_role("table", name="Dependencies").get_by_role("row", name="forbidden-import")
    expect(breach.get_by_role("link")).to_have_attribute("data-path", SOURCE)


def test_a_dependency_that_is_declared_and_used_is_no_gap(show):
    page = show("docs/arch")
    expect(page.locator(".arc")).to_have_text(["library/web → library/rules: as declared"] * 2)
    page.get_by_label("Gaps only").check()
    expect(page.locator("[data-view=architecture] tbody tr:visible")).to_have_count(0)


def test_a_short_column_starts_on_the_first_screen(show, repository):
    repository.put(TASKS, "\n".join(f"- [ ] Task #{n} implements: FR-011" for n in range(1, 101)))
    expect(node(show(LOANS), "FR-011")).to_be_in_viewport()


def test_beside_a_file_the_cards_show_their_text_and_do_not_overlap(show):
    page = show(LOANS)
    page.set_viewport_size(BESIDE_A_FILE)
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert not is_cut_off(page.locator(".node :is(a, button, span):visible"))
    assert_no_overlap(page)
    assert node(page, "FR-011").bounding_box()["width"] > node(page, "Decision-1").bounding_box()["width"]
    expect(node(page, "Task #1").get_by_text("done")).to_be_visible()


def test_a_cards_tooltip_has_the_text_that_it_has_no_room_for(show, repository):
    text = "A member can borrow " + "a map, an atlas, " * 12 + "or a globe."
    repository.put(PRD, f"- **FR-011**: {text}\n")
    card = node(show(LOANS), "FR-011")
    expect(card.get_by_role("button")).not_to_contain_text("globe")
    expect(card).to_have_attribute("title", re.compile(re.escape(text)))


def test_beside_a_file_the_coverage_and_the_dependencies_fit(show):
    page = show()
    page.set_viewport_size(BESIDE_A_FILE)
    page.get_by_role("button", name="library.arch.md").click()
    for part in (page.locator("#coverage thead th").last, page.locator(".dependencies svg").last):
        box = part.bounding_box()
        assert box["x"] + box["width"] <= BESIDE_A_FILE["width"]


def test_an_edit_keeps_the_view_the_filters_and_each_scroll_position(in_editor, repository):
    write_rules(repository, 80)
    page = in_editor(LOANS)
    page.locator("html").evaluate(SCROLL, [0, 900])
    assert in_editor(LOANS).locator("html").evaluate(OFFSETS) == [0, 900]

    view(page, "Matrix")
    page.get_by_label("Search").fill("keep")
    page.get_by_label("Inferred links").uncheck()
    page.locator(".matrix").evaluate(SCROLL, [300, 500])
    # For a moment there is nothing to scroll.
    for count in (2, 81):
        write_rules(repository, count)
        expect(in_editor(LOANS).locator(".matrix tbody tr")).to_have_count(count)
    assert page.locator(".matrix").evaluate(OFFSETS) == [300, 500]
    expect(page.get_by_label("Search")).to_have_value("keep")
    expect(page.get_by_label("Inferred links")).not_to_be_checked()


def test_an_edit_keeps_the_chosen_task_though_a_requirement_has_its_number(in_editor, repository):
    repository.write("""
        === .kiro/specs/fines/requirements.md
        ### Requirement 1
        #### Acceptance Criteria
        1. WHEN a book is late THEN the system SHALL charge a fine
    """)
    tasks = "- [ ] 1. Fines\n- [ ] {} Count the days\n  - _Requirements: 1.1_\n"
    repository.put(".kiro/specs/fines/tasks.md", tasks.format("1.1"))
    page = in_editor("fines")
    page.get_by_role("button", name="Count the days").click()
    for number in ("1.12", "1.1"):
        repository.put(".kiro/specs/fines/tasks.md", tasks.format(number))
        in_editor("fines")
    expect(page.get_by_role("button", pressed=True)).to_have_text("Count the days")
