from datetime import date, timedelta
from typing import NamedTuple, Protocol

MAX_LOANS = 5
LOAN_PERIOD = timedelta(weeks=3)


class Loan(NamedTuple):
    reader: str
    book: str
    due: date


class Catalogue(Protocol):
    def count(self, reader: str) -> int: ...

    def record(self, loan: Loan) -> None: ...


class LimitReachedError(Exception):
    pass


def lend(catalogue: Catalogue, reader: str, book: str, today: date) -> Loan:
    if catalogue.count(reader) >= MAX_LOANS:
        raise LimitReachedError(f"{reader} already has {MAX_LOANS} books")
    loan = Loan(reader, book, today + LOAN_PERIOD)
    catalogue.record(loan)
    return loan
