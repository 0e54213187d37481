"""Adds the cached answers of `specloom judge`. For a bundle that was never judged, that is one failed `open`."""

from specloom.enrich.base import Enricher
from specloom.judge.folder import TOPIC, read_stamp
from specloom.model.bundle import Bundle
from specloom.model.project import Project


def add_judgement(bundle: Bundle, project: Project) -> None:
    project.depend_on(TOPIC)
    if not (stamp := read_stamp(bundle.path)):
        return
    from specloom.judge.cache import answer_key, remembered_answer
    from specloom.judge.findings import judgement_of
    from specloom.judge.questions import agenda_of

    model = project.options.llm_model or stamp.model
    agenda = agenda_of(bundle, project)
    bundle.add_fact(judgement_of(bundle, agenda, model, lambda each: remembered_answer(answer_key(model, each), stamp)))


ENRICHER = Enricher("contradiction", 90, add_judgement)
