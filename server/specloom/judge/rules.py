"""The rules of judgement that any format gets. One reading of the whole bundle answers them all."""

from specloom.judge.model_rule import CONSTITUTION_RULE, Query, read_for
from specloom.model import Bundle, Kind, Pass, Role, Severity, State, Unchecked
from specloom.model.documents import Constitution
from specloom.model.judgement import OwnScope


def _has_text(bundle: Bundle, *roles: Role) -> bool:
    return any(not each.is_blank_template and (not roles or each.role in roles) for each in bundle.documents)


_UNCOVERED = Query(
    "Take every requirement, success criterion, edge case and acceptance scenario, and everything that the design, "
    "data model or contracts introduce. Which task builds it, wholly? Go by what the tasks say that they do, not by "
    "the IDs that they cite. Report what no task builds; a clause, case, field or endpoint that its tasks leave out; a "
    "success criterion or a limit that no task checks; and, where the tasks list their tests, an edge case that has "
    "none. Quote it, then the closest task if there is one.",
    "Add a task for it, widen one, or take it out",
    rank=1,
)


@read_for("uncovered-behaviour", Pass.COVERAGE, Severity.MEDIUM, _UNCOVERED)
def uncovered_behaviour(bundle: Bundle) -> bool:
    """No task wholly builds a requirement, criterion, edge case or designed thing, in a language model's opinion.

    ## Why it matters
    A task can cite a requirement and build half of it. Every task is then ticked, and the feature is not done.

    ## Fix
    Add a task, widen one, or take the promise out.
    """
    return bool(bundle.of_kind(Kind.TASK)) and _has_text(bundle, Role.REQUIREMENTS, Role.DESIGN)


_CONTRADICTION = Query(
    "Where do two places disagree, in one document or across two: in meaning, a number, a name, the members of a list, "
    "a technology, a path or a status? Compare every value, type, name and list that is stated more than once. Hold "
    "each count, table, diagram, sample and header against what it stands for, and the spec's entities against the "
    "data model. Look for one thing under two names, one name for two things, and text that a later decision or "
    "clarification left behind. More detail, a rejected alternative and an account of how things were before are no "
    "disagreement. Quote both places, first the one that is likelier wrong.",
    "Decide which is right, and change the other",
    rank=2,
    rests_on_quotes=True,
)


@read_for("contradiction", Pass.INCONSISTENCY, Severity.HIGH, _CONTRADICTION)
def contradiction(bundle: Bundle) -> bool:
    """Two places disagree in meaning, a number, a name, a list, a path or a status, in a language model's opinion.

    ## Why it matters
    Whoever builds the feature follows one of them, and breaks the other.

    ## Fix
    Decide which is right, and change the other.
    """
    return _has_text(bundle)


_HIDDEN_PREREQUISITE = Query(
    "Which task needs what a later or a parallel task makes, or an access, service or data that the plan says is not "
    "there? Hold the stated dependencies and the marks of parallel work against what each task really uses and edits. "
    "A test written before its code is no fault. Quote the task, then the one that it needs.",
    "Reorder the tasks, or add one for the prerequisite",
    rank=3,
)


@read_for("hidden-prerequisite", Pass.INCONSISTENCY, Severity.HIGH, _HIDDEN_PREREQUISITE)
def hidden_prerequisite(bundle: Bundle) -> bool:
    """A task needs a later or parallel task, or something that no task provides, in a language model's opinion.

    ## Why it matters
    Whoever works down the list stops here, or builds on a guess.

    ## Fix
    Reorder the tasks, or add one for the prerequisite.
    """
    return any(task.state not in (State.DONE, State.SKIPPED) for task in bundle.of_kind(Kind.TASK))


_MISSING_DETAIL = Query(
    "What must an implementer guess? Report a behaviour, value, format, term or failure case that the work depends on "
    "and no document settles, where two sensible guesses give results that a user or a test can tell apart. Then take "
    "each requirement and success criterion alone: could a tester tell from its own words whether it is met? If it "
    "rests on a vague word, an unnamed value or an undefined baseline, report it, as a hint if only the design makes "
    "the choice. Quote the place that leaves it open.",
    "Say what it leaves open",
    rank=4,
)


@read_for("missing-detail", Pass.UNDERSPEC, Severity.MEDIUM, _MISSING_DETAIL)
def missing_detail(bundle: Bundle) -> bool:
    """An implementer must guess something that changes the result, in a language model's opinion.

    ## Why it matters
    The guess becomes the product's behaviour, and nobody has agreed to it.

    ## Fix
    Say what the text leaves open.
    """
    return _has_text(bundle)


_SCOPE_DRIFT = Query(
    "Which planned work is excluded, in any words, or is asked for by nothing? Set-up, tests, documentation, technical "
    "means to an agreed end and work marked as deferred are no fault. Quote the work, then the exclusion if there is "
    "one.",
    "Remove it, or add it to the scope",
    rank=5,
)


@read_for("scope-drift", Pass.DRIFT, Severity.MEDIUM, _SCOPE_DRIFT)
def scope_drift(bundle: Bundle) -> bool | Unchecked:
    """A task or the design adds behaviour that is excluded or that nothing asks for, in a language model's opinion.

    ## Why it matters
    Work in other words than the exclusion's gets past a comparison of text, and is built with nobody's agreement.

    ## Fix
    Remove the work, or widen the scope on purpose.
    """
    if not _has_text(bundle, Role.DESIGN, Role.TASKS):
        return False
    if own := bundle.fact(OwnScope):
        return own.is_written or Unchecked("no scope, goal or requirement is written yet")
    reason = None if bundle.scope_in or bundle.scope_out else bundle.why_missing(Role.REQUIREMENTS)
    return Unchecked(reason) if reason else True


_CONSTITUTION_VIOLATION = Query(
    "Take each principle of the project's constitution. Does something that is planned or required break it, or is a "
    "step that it demands of such work missing from the tasks? An exception that the plan justifies is no fault. Name "
    "the principle. Quote the breach, then the principle's words. Report no other fault of the constitution's own.",
    "Change the plan, or record a justified exception",
    rank=6,
)


@read_for(CONSTITUTION_RULE, Pass.INCONSISTENCY, Severity.HIGH, _CONSTITUTION_VIOLATION)
def constitution_violation(constitution: Constitution, bundle: Bundle) -> bool:
    """A spec, design or task breaks a principle of the project's constitution, in a language model's opinion.

    ## Why it matters
    The principles are what the project has agreed never to trade away in a single feature.

    ## Fix
    Change the plan, record a justified exception, or amend the constitution.
    """
    return constitution.is_written and _has_text(bundle)
