import pandas
from rota.cli.options import DELIMITER


def write_week(shifts, path):
    pandas.DataFrame(shifts, columns=["nurse", "day", "ward"]).to_csv(path, sep=DELIMITER, index=False)
