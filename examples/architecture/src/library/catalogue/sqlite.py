import sqlite3

from library.loans.policy import Loan


class SqliteCatalogue:
    def __init__(self, path: str) -> None:
        self._database = sqlite3.connect(path, isolation_level=None)
        self._database.execute("CREATE TABLE IF NOT EXISTS loans (reader, book, due)")

    def count(self, reader: str) -> int:
        return self._database.execute("SELECT count(*) FROM loans WHERE reader = ?", [reader]).fetchone()[0]

    def record(self, loan: Loan) -> None:
        self._database.execute("INSERT INTO loans VALUES (?, ?, ?)", [loan.reader, loan.book, loan.due.isoformat()])
