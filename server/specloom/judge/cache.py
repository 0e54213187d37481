"""Answers on disk, one file each, so that no run can lose another's."""

from collections.abc import Sequence
from functools import lru_cache

from specloom.judge.folder import Stamp, cache_folder, digest, read_entry, write_entry
from specloom.judge.question import Question
from specloom.judge.replies import Claim, MalformedReplyError, claims_of

Answer = tuple[Claim, ...]


def answer_key(model: str, question: Question) -> str:
    return digest(f"{model}\0{question.key}")


def read_answer(key: str) -> Answer | None:
    try:
        return claims_of(read_entry(_path(key)))
    except MalformedReplyError:
        return None


def write_answer(key: str, model: str, rule: str, claims: Sequence[Claim]) -> None:
    write_entry(_path(key), model=model, rule=rule, findings=[claim._asdict() for claim in claims])


def remembered_answer(key: str, stamp: Stamp) -> Answer | None:
    """Spares a keystroke the disk, for as long as the bundle is not judged again."""
    known = _memory(stamp)
    if key not in known and (answer := read_answer(key)) is not None:
        known[key] = answer
    return known.get(key)


@lru_cache(maxsize=16)
def _memory(stamp: Stamp) -> dict[str, Answer]:
    return {}


def _path(key: str) -> str:
    return f"{cache_folder()}/answers/{key[:2]}/{key[2:]}.json"
