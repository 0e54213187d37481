from pathlib import Path

from specloom.judge.folder import watched_folder
from specloom.judge.scoring import cases
from tests.judge.server import claim, finds, placed, says

PLANTED = [case.planted for case in cases().values() if case.planted]


def among(request, pairs):
    return finds(*(claim(*placed(request.text, *pair)) for pair in pairs if all(x in request.text for x in pair)))


def score(cli):
    scores = cli("judge", "--score", "--format", "json").json
    return {name: scores[name] for name in ("found", "quiet", "false_alarms", "unanswered")}


def test_every_planted_pair_is_put_before_the_model(server, cli):
    server.answer = lambda request: among(request, PLANTED)
    assert score(cli) == {"found": 12, "quiet": 12, "false_alarms": 0, "unanswered": 0}
    assert not list(Path(watched_folder()).iterdir())


def test_a_model_that_finds_nothing_scores_nothing(server, cli):
    assert score(cli) == {"found": 0, "quiet": 12, "false_alarms": 0, "unanswered": 0}
    assert "Planted contradictions found: 0 of 12" in cli("judge", "--score").stdout
    assert not any(word in request.text for request in server.requests for word in ("planted", "control"))


def test_the_wrong_pair_is_a_false_alarm(server, cli):
    server.answer = lambda request: among(request, [("reset link MUST be valid", "The session store expires")])
    assert score(cli) == {"found": 0, "quiet": 11, "false_alarms": 2, "unanswered": 0}


def test_an_unanswered_control_is_not_clean(server, cli):
    server.answer = lambda request: says("No idea")
    assert score(cli) == {"found": 0, "quiet": 0, "false_alarms": 0, "unanswered": 24}
