"""The published samples give the rules that a reader sees in them."""

import pytest

from specloom.boundaries.facts import Quality
from tests.formats.arch.specs import arrows, bans, read, short


def sample(corpus, pattern):
    (path,) = (corpus / "arch").rglob(pattern)
    return read(path.read_text(encoding="utf-8"))


def test_payments(corpus):
    architecture = sample(corpus, "example-payments-arch.md")
    assert short(architecture.components) == "handler,service,domain,repository,gateway,outbox"
    assert arrows(architecture) == [
        "gateway>domain",
        "handler>service",
        "outbox>domain",
        "repository>domain",
        "service>domain",
    ]
    assert set(bans(architecture)) == {
        "domain!handler,repository,gateway,outbox",
        "domain!repository,gateway,outbox",
        "domain!ext",
    }
    assert [short(each.adapters) for each in architecture.integrations] == ["gateway", "", ""]
    assert {claim[:2] for claim in architecture.claims} == {(Quality.UNIT_TESTABLE, "payments/domain")}
    assert (len(architecture.layout), len(architecture.todos), architecture.language) == (11, 1, "en-US")


@pytest.mark.parametrize("folder", ["arch.spec.create", "arch.ts.create"])
def test_notifications(corpus, folder):
    architecture = sample(corpus, f"{folder}/examples/example-notification-*")
    assert short(architecture.components) == "consumer,dispatcher,email,push,repository,preferences,domain"
    assert arrows(architecture) == [
        *("consumer>dispatcher", "dispatcher>domain", "dispatcher>preferences", "dispatcher>repository"),
        *("email>domain", "preferences>domain", "push>domain", "repository>domain"),
    ]
    assert set(bans(architecture)) == {"domain!*", "consumer!email,push,channels-dispatcher"}
    assert [short(each.adapters) for each in architecture.integrations] == ["", "", "email", "push", ""]
    assert [short([claim.subject]) for claim in architecture.claims] == ["dispatcher", "Channel"]
    assert len(architecture.todos) == 2


def test_support(corpus):
    architecture = sample(corpus, "support.arch.md")
    assert short(architecture.components) == "support,billing,notifications"
    assert set(bans(architecture)) == {"support!billing", "support!*-shared kernel"}
    assert [each.statement.span.line for each in architecture.unverified] == [15]
    assert architecture.fields["status"].value == "Approved"
