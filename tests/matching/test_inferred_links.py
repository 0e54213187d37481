from specloom.model.items import LinkBasis

KIOSK = """
    === specs/001-kiosk/spec.md
    - **FR-001**: The kiosk MUST print a ticket after payment.
    - **FR-002**: The kiosk MUST refund a card within the grace period.
    - **FR-003**: The kiosk MUST call an attendant when paper runs out.
    === specs/001-kiosk/tasks.md
    - [ ] T001 Refund cards in src/refund.py
    - [ ] T002 Call the attendant when the paper runs out (FR-001)
    - [ ] T003 Pick a logo for the kiosk
"""


def inferred(trace):
    ids = {item["key"]: item["id"] for item in trace["items"]}
    return [(ids[link["source"]], ids[link["target"]]) for link in trace["links"] if link["basis"] == "inferred"]


def test_only_a_clear_likeness_is_linked_and_a_citation_wins(project):
    links = [(link.source.id, link.target.id, link.basis) for link in project.write(KIOSK).bundle().links]
    assert links == [("T002", "FR-001", LinkBasis.CITED), ("T001", "FR-002", LinkBasis.INFERRED)]


def test_a_decision_is_linked_too(project):
    design = "    === specs/001-kiosk/plan.md\n    ### Decision: Refund the card through the acquirer"
    bundle = project.write(KIOSK + design).bundle()
    assert [link.target.id for link in bundle.links if link.source.kind == "decision"] == ["FR-002"]


def test_a_subtask_borrows_its_parents_subject(project):
    bundle = project.write(
        """
        === .kiro/specs/kiosk/requirements.md
        ### Requirement 1: Tickets
        1. WHEN the printer jams THEN the kiosk SHALL show an error message
        ### Requirement 2: Refunds
        1. WHEN the bank declines THEN the kiosk SHALL show an error message
        === .kiro/specs/kiosk/tasks.md
        - [ ] 1. Refunds
        - [ ] 1.1 Show the error message
        """
    )
    assert next(pair for pair in inferred(bundle.json("trace", "--suggest", 1)) if pair[0] == "1.1") == ("1.1", "2.1")


def test_trace_marks_inferred_links(project):
    assert "T001 [pending] Refund cards in src/refund.py (inferred, 0." in project.write(KIOSK).run("trace").stdout


def test_suggest_lists_the_best_candidates_whatever_their_score(project):
    links = inferred(project.write(KIOSK).json("trace", "--suggest", 2))
    assert [source for source, _ in links if source != "T002"] == ["T001", "T001", "T003", "T003"]
    assert links[0] == ("T001", "FR-002")
    assert ("T002", "FR-003") in links
    assert project.run("trace", "--suggest", 0).returncode == 2
