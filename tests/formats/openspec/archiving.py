"""Invented changes, each with what OpenSpec 1.13.2 does with it and what specloom says."""

from typing import NamedTuple

from tests.formats.openspec.plans import task
from tests.formats.openspec.samples import CHANGE, DELTA, MAIN, PROPOSAL, PURPOSE, TASKS, main, rename, req, section

META, RIVAL = f"{CHANGE}/.openspec.yaml", "openspec/changes/glow/specs/kiln/spec.md"
GLAZE, VENT, DRY = req("Glaze"), req("Vent"), req("Dry")
SCHEMA = "schema: spec-driven\n"
RETIRE, SKIP = SCHEMA + "retire_capabilities: true\n", SCHEMA + "skip_specs: true\n"
BASE = {
    MAIN: main(GLAZE),
    DELTA: section("ADDED", VENT),
    f"{CHANGE}/proposal.md": PROPOSAL,
    TASKS: task("1.1 Create `src/kiln.py`", spec=""),
}
DONE = {TASKS: "- [x] 1.1 Log the kiln's heat\n"}
MERGE, STRAY, MISREAD, BAD_SKIP = "unmergeable-delta", "stray-heading", "misread-delta", "invalid-skip-specs"
NOT_CHECKED = "not checked"


class Case(NamedTuple):
    files: dict
    refusal: str | None = None  # The rule that says why `openspec archive` fails. None where it succeeds.
    is_valid: bool = True  # To `openspec validate`.


def added(*blocks):
    return {DELTA: section("ADDED", *blocks)}


def modified(*blocks):
    return {DELTA: section("MODIFIED", *blocks)}


def removed(*names):
    return {DELTA: section("REMOVED", *(f"### Requirement: {name}\n" for name in names))}


def renamed(old, new, rest=""):
    return {DELTA: section("RENAMED", rename(old, new)) + rest}


def retired(spec, metadata=RETIRE):
    return removed("Glaze") | {MAIN: spec, META: metadata}


def skipping(metadata):
    return {DELTA: None, META: metadata}


BARE = req("Glaze", scenarios=())
CASES = {
    "an addition": Case({}),
    "a new capability": Case({MAIN: None}),
    "a new capability with a short purpose": Case({MAIN: None, DELTA: "## Purpose\nPots.\n" + section("ADDED", VENT)}),
    "no keyword": Case(added(req("Vent", "It vents."))),
    # Removing everything.
    "the last removed": Case(removed("Glaze"), MERGE),
    "the last two removed": Case(removed("Glaze", "Vent") | {MAIN: main(GLAZE, VENT)}, MERGE),
    "one of two removed": Case(removed("Glaze") | {MAIN: main(GLAZE, VENT)}),
    "the last replaced": Case({DELTA: removed("Glaze")[DELTA] + section("ADDED", VENT)}),
    "the last removed while another change adds": Case(removed("Glaze") | {RIVAL: section("ADDED", VENT)}, MERGE),
    "the last removed below a bare heading": Case(
        removed("Glaze") | {MAIN: main(VENT.replace("Requirement: ", ""), GLAZE)}
    ),
    "the last removed above a bare heading": Case(
        removed("Glaze") | {MAIN: main(GLAZE, VENT.replace("Requirement: ", ""))}, MERGE
    ),
    "removed from no spec": Case(removed("Glaze") | {MAIN: None}, MERGE),
    "removed from no spec, retired": Case(retired(None)),
    "removed and added in no spec": Case({MAIN: None, DELTA: removed("Glaze")[DELTA] + section("ADDED", VENT)}),
    "retired": Case(retired(main(GLAZE))),
    "retired with blank lines": Case(retired(main(GLAZE).replace("\n#", "\n\n#").replace("Hot\n", "Hot\n\n"))),
    "retired with a wrapped step": Case(retired(main(GLAZE, "  in the book\nof the studio\n"))),
    "retired with code": Case(retired(main(GLAZE, "\n```\nfire()\n```\n"))),
    "retired with a list in the statement": Case(retired(main(req("Glaze", "It SHALL log:\n\n- heat\n- smoke")))),
    "retired with a rule under the purpose": Case(retired(main(GLAZE).replace(PURPOSE, PURPOSE + "\n---\n"))),
    "retired with a section": Case(retired(main(GLAZE, "## Notes\nMind the flue.\n")), MERGE),
    "retired with a preamble": Case(retired(main("Mind the flue.\n", GLAZE)), MERGE),
    "retired with a byline": Case(retired(main(GLAZE).replace("# Kiln\n", "# Kiln\nBy Ann.\n")), MERGE),
    "retired with a note": Case(retired(main(GLAZE, "\n- Mind the flue.\n")), MERGE),
    "retired with a table": Case(retired(main(req("Glaze", "It SHALL log.\n\n| a |\n|---|"))), MERGE),
    "retired with steps in prose": Case(retired(main(GLAZE.replace("- **", "**"))), MERGE),
    "retired with no schema": Case(retired(main(GLAZE), "retire_capabilities: true\n"), MERGE),
    "retired by yes": Case(retired(main(GLAZE), RETIRE.replace("true", "yes")), MERGE),
    "not retired": Case(retired(main(GLAZE), RETIRE.replace("true", "false")), MERGE),
    "retired with a requirement left": Case(retired(main(GLAZE, VENT))),
    # Names.
    "added again": Case(added(GLAZE)),
    "added again with other text": Case(added(req("Glaze", "It MUST shine.")), MERGE),
    "added again above a rule": Case(added(GLAZE, "\n---\n"), MERGE),
    "added again with a trailing space": Case(added(GLAZE.replace("heat.", "heat. ")), MERGE),
    "added in another case": Case(added(req("glaze")), MERGE),
    "added in two cases": Case(added(VENT, req("vent")) | {MAIN: None}, MERGE),
    "added under a name that a rename frees": Case(renamed("Glaze", "Slip", section("ADDED", GLAZE))),
    "removed in another case": Case(removed("glaze"), MERGE),
    "removed already": Case(removed("Vent")),
    "modified and absent": Case(modified(VENT), "unknown-requirement"),
    "modified in no spec": Case(modified(VENT) | {MAIN: None}, "unknown-requirement"),
    "modified before it is added": Case(modified(VENT) | {RIVAL: section("ADDED", VENT)}, NOT_CHECKED),
    "finished before it is added": Case(modified(VENT) | {RIVAL: section("ADDED", VENT)} | DONE, MERGE),
    "renamed": Case(renamed("Glaze", "Slip")),
    "renamed already": Case(renamed("Slip", "Glaze")),
    "renamed in case": Case(renamed("Glaze", "GLAZE")),
    "renamed in case already": Case(renamed("glaze", "Glaze")),
    "renamed to itself": Case(renamed("Glaze", "Glaze"), MERGE),
    "renamed to a taken name": Case(renamed("Glaze", "Vent") | {MAIN: main(GLAZE, VENT)}, MERGE),
    "renamed to a taken name in another case": Case(renamed("Glaze", "vent") | {MAIN: main(GLAZE, VENT)}, MERGE),
    "renamed twice": Case(renamed("Glaze", "Slip", rename("Slip", "Coat"))),
    "renamed and absent": Case(renamed("Vent", "Flue", section("MODIFIED", req("Flue"))), "unknown-requirement"),
    "renamed, then removed": Case(renamed("Glaze", "Slip", removed("Slip")[DELTA]), MERGE),
    # Headings that are merged with a requirement.
    "a note below": Case(added(VENT, "### Notes\nMind the flue.\n"), STRAY),
    "a note below, finished": Case(modified(GLAZE, "### Notes\nMind the flue.\n") | DONE, STRAY),
    "a note above": Case(added("### Notes\nMind the flue.\n", VENT)),
    "a note in its own section": Case(added(VENT, "## Notes\nMind the flue.\n")),
    "a note with a subheading": Case(added(VENT, "### Notes\n##### Flue\nMind it.\n")),
    "a note under a removal": Case({DELTA: removed("Vent")[DELTA] + "### Notes\nGone.\n"}),
    "a heading between two": Case(added(VENT, "### Drying\n", DRY), STRAY),
    "a heading above the scenarios": Case(added(VENT.replace("####", "### Scenarios\n####")), STRAY),
    "a title above the scenarios": Case(added(VENT.replace("####", "# Scenarios\n####")), STRAY),
    "a second scenario too high": Case(added(VENT, "### Scenario: Cold\n- **WHEN** cold\n"), STRAY),
    "a second requirement with no label": Case(added(VENT, DRY.replace("Requirement: ", ""))),
    # The main spec.
    "no purpose": Case({MAIN: main(GLAZE).replace(PURPOSE, "")}, NOT_CHECKED),
    "no requirements section": Case({MAIN: f"# Kiln\n{PURPOSE}"}),
    "nothing to remove from": Case(removed("Glaze") | {MAIN: main()}, NOT_CHECKED),
    "a duplicate": Case({MAIN: main(GLAZE, GLAZE)}, NOT_CHECKED),
    "no scenario in the main spec": Case({MAIN: main(BARE)}, NOT_CHECKED),
    "no scenario in the main spec, mended": Case(modified(GLAZE) | {MAIN: main(BARE)}),
    "no statement in the main spec": Case({MAIN: main(req("Glaze", ""))}, NOT_CHECKED),
    "a note in the main spec, replaced": Case(modified(GLAZE) | {MAIN: main(GLAZE, "### Notes\nHot.\n")}),
    # What OpenSpec reads otherwise.
    "a full-width colon": Case(added(VENT.replace(":", "：")), MISREAD, False),
    "a full-width colon in a scenario": Case(added(VENT.replace("Scenario:", "Scenario："))),
    "a full-width colon in a rename": Case(
        {DELTA: renamed("Glaze", "Slip")[DELTA].replace("TO:", "TO：")}, MISREAD, False
    ),
    "a space before the colon": Case(added(VENT.replace("Requirement:", "Requirement :")), MISREAD, False),
    "an indented scenario": Case(added(VENT.replace("####", "  ####")), MISREAD, False),
    "an indented second scenario": Case(added(VENT, "  #### Scenario: Cold\n- **WHEN** cold\n")),
    "no space before a scenario": Case(added(VENT.replace("#### ", "####")), MISREAD, False),
    "a comment": Case(added(VENT, "<!-- ### Requirement: Dry -->\n")),
    "a sound requirement in a comment": Case(added(VENT, f"<!--\n{DRY}-->\n")),
    "a draft in a comment": Case(added(VENT, "<!--\n### Requirement: Dry\n-->\n"), MISREAD, False),
    "an absent name in a comment": Case(added(VENT, f"<!--\n{section('MODIFIED', DRY)}-->\n"), MERGE),
    "a scenario in the main spec's comment": Case(
        modified(GLAZE) | {MAIN: main(GLAZE, "<!--\n#### Scenario: Cold\n- cold\n-->\n")}, MISREAD, False
    ),
    "a draft in the main spec's comment": Case({MAIN: main(GLAZE, "<!--\n### Requirement: Dry\n-->\n")}, MERGE),
    "a draft in a code block": Case(added(VENT, "```\n### Requirement: Dry\n```\n")),
    "UTF-16": Case({DELTA: BASE[DELTA].encode("utf-16")}, MISREAD, False),
    "a capital in the file's name": Case(
        {DELTA: None, DELTA.replace("spec.md", "Spec.md"): BASE[DELTA]}, MISREAD, False
    ),
    # Metadata.
    "skipped": Case(skipping(SKIP + "created: 2026-01-02\ngoal: yes\ninitiative: {store: pots, id: kiln-2}\n")),
    "neither skipped nor a delta": Case(skipping(None), None, False),
    "skipped beside a delta": Case({META: SKIP}, BAD_SKIP, False),
    "skipped by yes": Case(skipping(SKIP.replace("true", "yes")), BAD_SKIP, False),
    "skipped in quotes": Case({META: SKIP.replace("true", '"false"')}, BAD_SKIP, False),
    "skipped twice": Case(skipping(SKIP + "skip_specs: true\n"), BAD_SKIP, False),
    "skipped with an empty goal": Case(skipping(SKIP + "goal:\n"), BAD_SKIP, False),
    "skipped with a number for an area": Case(skipping(SKIP + "affected_areas: [7]\n"), BAD_SKIP, False),
    "skipped with a bare initiative": Case(skipping(SKIP + "initiative: pots\n"), BAD_SKIP, False),
    "not skipped in broken YAML": Case({META: SKIP.replace("true", "false") + "goal: [\n"}, BAD_SKIP, False),
    "not skipped with no schema": Case({META: "skip_specs: false\n"}),
    "broken YAML with no flag": Case({META: "goal: [\n"}),
    # The other errors of `openspec validate`.
    "no scenario": Case(added(req("Vent", scenarios=())), "requirement-without-scenario", False),
    "no statement": Case(added(req("Vent", "")), "empty-requirement", False),
    "no section": Case({DELTA: VENT}, "empty-delta", False),
    "no entry": Case(added(), "empty-delta", False),
    "added twice": Case(added(VENT, VENT), "duplicate-requirement", False),
    "added and removed": Case({DELTA: BASE[DELTA] + removed("Vent")[DELTA]}, "conflicting-delta", False),
    "half a rename": Case({DELTA: section("RENAMED", "- TO: `### Requirement: Slip`\n")}, "unpaired-rename", False),
    "a lost scenario": Case(modified(req("Glaze", scenarios=["Cold"])), "dropped-scenario", False),
    "another file": Case({f"{CHANGE}/specs/flue.md": BASE[DELTA]}, "misplaced-delta", False),
}
