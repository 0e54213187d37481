"""Judgement of code against its design, and of an architecture spec itself."""

from specloom.model.architecture import Architecture, CodeMap, Topic
from specloom.model.audit import Audit, Ban, MicroSpec, Mode, files_of
from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Severity
from specloom.model.judgement import Implementation
from specloom.rules.judgement.shared import judged


def built_specs(bundle: Bundle) -> list[MicroSpec]:
    """A group that is still being built is not judged."""
    audit = bundle.fact(Audit)
    return [each for each in audit.specs if each.group in audit.built_groups] if audit and not audit.missing else []


def described_bans(audit: Audit) -> list[Ban]:
    return [ban for ban in audit.bans if not ban.name]


def _describes(bundle: Bundle, topic: Topic) -> bool:
    built = bundle.fact(Implementation)
    return bool(built and built.architecture and topic in built.architecture.sections)


@judged("decision-not-honoured", Pass.ARCHITECTURE, Severity.HIGH, needs=Implementation)
def decision_not_honoured(bundle: Bundle) -> bool:
    """The code does something other than a design decision says, in a language model's opinion.

    ## Why it matters
    People rely on the decision, and on the reasons that it gives.

    ## Fix
    Change the code, or record the decision that was really taken.
    """
    built = bundle.fact(Implementation)
    return built is not None and bool(built.decisions)


@judged("data-flow-mismatch", Pass.ARCHITECTURE, Severity.MEDIUM, needs=Implementation)
def data_flow_mismatch(bundle: Bundle) -> bool:
    """Data takes another way through the code than the design shows, in a language model's opinion.

    ## Why it matters
    A step that is skipped or moved is often the one that validates, authorises or saves.

    ## Fix
    Change the code, or redraw the flow.
    """
    return _describes(bundle, Topic.FLOW)


@judged("communication-mismatch", Pass.ARCHITECTURE, Severity.MEDIUM, needs=Architecture)
def communication_mismatch(bundle: Bundle) -> bool:
    """Components talk by other means (calls, events, queues) than the spec says, in a language model's opinion.

    ## Why it matters
    A direct call in place of an event ties one component's speed and failures to another's.

    ## Fix
    Change the code, or the Communication Style section.
    """
    return _describes(bundle, Topic.COMMUNICATION)


@judged("error-strategy-mismatch", Pass.ARCHITECTURE, Severity.MEDIUM, needs=Architecture)
def error_strategy_mismatch(bundle: Bundle) -> bool:
    """The code handles errors in another way than the spec says, in a language model's opinion.

    ## Why it matters
    Callers handle the errors that the spec promises, and miss the rest.

    ## Fix
    Change the code, or the Error Handling Strategy section.
    """
    return _describes(bundle, Topic.ERRORS)


@judged("integration-mismatch", Pass.ARCHITECTURE, Severity.MEDIUM, needs=Architecture)
def integration_mismatch(bundle: Bundle) -> bool:
    """An external service is not reached the documented way (adapter, SDK, events), in a language model's opinion.

    ## Why it matters
    The service cannot be replaced or faked where the spec says that it can.

    ## Fix
    Change the code, or the integration's row.
    """
    built = bundle.fact(Implementation)
    return bool(built and built.architecture and built.architecture.integrations)


@judged("debt-comment-meaning", Pass.ARCHITECTURE, Severity.LOW, needs=Architecture)
def debt_comment_meaning(bundle: Bundle) -> bool:
    """A `TODO`, `FIXME` or `HACK` comment admits to a departure from the architecture, in a language model's opinion.

    ## Why it matters
    Most such comments are small chores. This one says that the spec is not true of the code.

    ## Fix
    Pay the debt, or record it in the spec.
    """
    code = bundle.fact(CodeMap)
    return bool(code and bundle.fact(Implementation) and any(each.debts and each.spot.names for each in code.modules))


@judged("weak-architecture-doc", Pass.UNDERSPEC, Severity.LOW, needs=Architecture)
def weak_architecture_doc(bundle: Bundle) -> bool:
    """A part of an architecture spec is there, but too weak to build from, in a language model's opinion.

    ## Why it matters
    A rationale that gives no reason, or two components with one job, pass every check of structure.

    ## Fix
    Say what the part leaves open.
    """
    return True


@judged("banned-dependency-meaning", Pass.AUDIT, Severity.CRITICAL, needs=Audit)
def banned_dependency_meaning(bundle: Bundle) -> bool:
    """The code uses a dependency of a kind that is banned ("no ORMs"), in a language model's opinion.

    ## Why it matters
    A ban that names no package is invisible to a comparison of names.

    ## Fix
    Remove the dependency, or lift the ban.
    """
    audit = bundle.fact(Audit)
    return bool(audit and audit.mode is not Mode.LOWFIELD and built_specs(bundle) and described_bans(audit))


@judged("unbuilt-behaviour", Pass.AUDIT, Severity.HIGH, needs=Audit)
def unbuilt_behaviour(bundle: Bundle) -> bool:
    """An implemented micro spec claims a requirement that its code does not meet, in a language model's opinion.

    ## Why it matters
    The ID is traced and the files exist, so nothing else shows that the behaviour is missing.

    ## Fix
    Build the behaviour, or correct the requirement or the claim.
    """
    return any(spec.claims for spec in built_specs(bundle))


@judged("unspecified-behaviour", Pass.AUDIT, Severity.MEDIUM, needs=Audit)
def unspecified_behaviour(bundle: Bundle) -> bool:
    """A file that a micro spec lists does something that no spec asks for, in a language model's opinion.

    ## Why it matters
    Nobody has agreed to the behaviour, and no criterion tests it.

    ## Fix
    Remove it, or specify it.
    """
    return bool(files_of(built_specs(bundle)))
