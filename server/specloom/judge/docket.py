"""One bundle before the judge: what is due, and the keeping of what comes back."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from specloom.judge.changes import changes_since
from specloom.judge.dossier import dossier_of
from specloom.judge.errors import BadReplyError, FatalError
from specloom.judge.findings import sift
from specloom.judge.folder import cache_folder, read_own, saved_path
from specloom.judge.keeping import keep, misfit, record_of, saved_record, unusable_saved
from specloom.judge.model_rule import CONSTITUTION_RULE, ReadingRule, agenda_of, due
from specloom.judge.planning import Planner
from specloom.judge.prompt import Prompt, Sifted
from specloom.judge.question import Question
from specloom.judge.reading import Reading
from specloom.judge.record import NewerRecordError, Record
from specloom.judge.replies import Reply
from specloom.model import Analysis, Project, UserError
from specloom.model.saved import home_of
from specloom.rules.registry import Rule
from specloom.text import MAX_FILE_BYTES, Source, UnreadableError, paths
from specloom.text.cache import digest

_ID_LENGTH = 12


class Request(NamedTuple):
    docket: "Docket"
    content: Reading | Question

    @property
    def id(self) -> str:
        return digest(f"{self.docket.name}\0{self.content.key}")[:_ID_LENGTH]

    @property
    def prompt(self) -> Prompt:
        return self.content.prompt.followed_by(f"Request: {self.id}")


def name_of(bundle: str, project: Project) -> str:
    """The same in every checkout."""
    return paths.relative(bundle, home_of(bundle, project))


class Docket:
    def __init__(self, analysis: Analysis, project: Project, rules: Mapping[str, Rule], only: Collection[str]) -> None:
        bundle, self._analysis, self._project = analysis.bundle, analysis, project
        self.path, self.name = bundle.path, name_of(bundle.path, project)
        self._due = due(ReadingRule, bundle, rules)
        self._dossier = dossier_of(bundle, project, with_constitution=CONSTITUTION_RULE in self._due)[0]
        self._rules = {name: rule for name, rule in self._due.items() if name in only}
        entries = (each for own in agenda_of(bundle, project, rules).values() for each in own)
        self._questions = {each.key: each for each in entries if isinstance(each, Question)}
        self._only = only
        self.left_out: set[str] = set()  # The rules that the model's context is too small for.

    @property
    def record(self) -> Record:
        """Read each time, as another run may have added to it."""
        return record_of(self.path, self._project, read_own(self.path), self._dossier, self._due)

    def was_judged_by_other_than(self, model: str) -> bool:
        own = read_own(self.path)
        return bool(model and own and own.chosen and own.chosen != model)

    def requests(self, tokens: int, *, afresh: bool) -> tuple[list[Request], int]:
        """Those that are due, and how many have their answer."""
        record = self.record
        planner = Planner(self._analysis, self._dossier, record, self._rules, afresh=afresh)
        readings, self.left_out = list(planner.readings(tokens)), planner.left_out
        asked = [each for each in self._questions.values() if each.rule in self._only]
        questions = [each for each in asked if afresh or each.key not in record.answers]
        answered = len(asked) - len(questions) + bool(self._rules and not readings)
        contents: list[Reading | Question] = [*readings, *questions]
        return [Request(self, each) for each in contents], answered

    def take(self, content: Reading | Question, reply: Reply, chosen: str) -> Sifted:
        """Raises BadReplyError, and keeps nothing, if the reply is no review."""
        if isinstance(content, Reading):
            sifted, before = content.sift(reply), self.record
            record = content.merged(before, reply, sifted.kept)
            if misfit(record, self._dossier, self._due) > misfit(before, self._dossier, self._due):
                raise BadReplyError("The reply is about older text than the review that is kept, and is not needed")
        else:
            sifted, record = sift(reply, content), self.record
            answers = {key: claims for key, claims in record.answers.items() if key in self._questions}
            record = replace(record, model=reply.model, answers={**answers, content.key: tuple(sifted.kept)})
        self._keep(record, chosen)
        return sifted

    def has_text_of(self, reading: Reading) -> bool:
        return not changes_since({name: each.keys for name, each in reading.dossier.items()}, self._dossier).count

    @property
    def trouble(self) -> str:
        return unusable_saved(self.path, self._project)

    def dismiss(self, ids: Collection[str]) -> list[Source]:
        """Returns the saved review, if that has to change too."""
        return self._with_dismissed(lambda record: record.dismissed | record.finding_ids.intersection(ids))

    def restore(self) -> list[Source]:
        return self._with_dismissed(lambda record: frozenset())

    def _with_dismissed(self, dismissed: Callable[[Record], frozenset[str]]) -> list[Source]:
        record, saved = self.record, saved_record(self.path, self._project)
        shared = None
        if isinstance(saved, Record) and dismissed(saved) != saved.dismissed:
            shared = replace(saved, dismissed=dismissed(saved))
        if dismissed(record) != record.dismissed:
            self._keep(replace(record, dismissed=dismissed(record)), over=shared)
        return [self._source(shared)] if shared else []

    def to_save(self) -> Iterator[Source]:
        if (record := self.record).is_empty:
            return
        if isinstance(error := saved_record(self.path, self._project), UnreadableError):  # It may hold dismissals.
            remedy = "Upgrade specloom" if isinstance(error, NewerRecordError) else "Correct the file, or remove it"
            raise UserError(f"Did not save the review of {self.name}: its file {error.cause}. {remedy}")
        if len(record.text.encode(errors="replace")) > MAX_FILE_BYTES:
            raise UserError(f"Did not save the review of {self.name}: it is over 1 MB, and could not be read back")
        yield self._source(record)

    def _source(self, record: Record) -> Source:
        return Source(saved_path(self.path, self._project), record.text)

    def _keep(self, record: Record, chosen: str | None = None, over: Record | None = None) -> None:
        try:
            keep(self.path, record, chosen, over or saved_record(self.path, self._project))
        except OSError as error:
            raise cache_error(error) from None


def cache_error(error: OSError) -> FatalError:
    advice = "Make it writable, or set XDG_CACHE_HOME"
    return FatalError(f"Could not save an answer in {cache_folder()}: {error.strerror}. {advice}")
