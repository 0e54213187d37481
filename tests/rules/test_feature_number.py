RULE = "duplicate-feature-number"


def feature(project, name, created="2031-03-01"):
    project.put(f"specs/{name}/spec.md", f"# A feature\n\n**Created**: {created}\n\n- **FR-001**: It MUST lend tools\n")


def test_the_newer_of_two_features_with_one_number_has_the_finding(project):
    feature(project, "001-fines", "2031-03-09")
    feature(project, "001-lending")
    (finding,) = project.findings(RULE)
    assert finding.message == "001-fines shares the number 001 with 001-lending"
    assert "002" in finding.suggestion
    assert finding.related[0].span.path == project.path("specs/001-lending/spec.md")


def test_a_habit_a_year_and_a_folder_with_no_spec_share_no_number(project):
    feature(project, "2031-fines")
    feature(project, "2031-lending")
    feature(project, "004-repairs")
    project.put("specs/004-pictures/notes.txt", "")
    assert not project.findings(RULE)
    for name in ("001-a", "001-b", "001-c"):
        feature(project, name)
    assert not project.findings(RULE)


def test_it_is_too_late_once_one_is_finished_or_a_higher_number_is_taken(project):
    feature(project, "001-fines")
    feature(project, "001-lending")
    project.put("specs/001-fines/tasks.md", "- [x] T001 Charge fines\n")
    assert not project.findings(RULE)
    project.put("specs/001-fines/tasks.md", "- [ ] T001 Charge fines\n")
    assert project.findings(RULE)
    feature(project, "002-repairs")
    assert not project.findings(RULE)


def test_the_finding_lapses_once_the_feature_is_left_behind(project):
    feature(project, "001-fines")
    feature(project, "001-lending")
    project.commit()
    assert project.findings(RULE)
    project.leave_behind()
    assert not project.findings(RULE)
