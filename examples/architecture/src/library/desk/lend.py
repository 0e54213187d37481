import sys
from datetime import date

from library.catalogue.sqlite import SqliteCatalogue
from library.loans.policy import LimitReachedError, lend


def main(reader: str, book: str) -> None:
    try:
        print("Due on", lend(SqliteCatalogue("loans.db"), reader, book, date.today()).due)
    except LimitReachedError as refusal:
        sys.exit(str(refusal))


if __name__ == "__main__":
    main(*sys.argv[1:])
