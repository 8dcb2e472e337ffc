"""The recipes that read a table from a file."""

from pathlib import Path

import numpy as np
import pandas as pd
from cases import Case, grows, job
from inputs import FOLDER, labels

from fourfold.recipes import count_csv, read_table

COLUMNS = ["actual", "predicted"]
NAMED = {"words": "class {}", "numbers": "{}"}
NOTES = {"none": None, "one line": 'said "no", twice', "several lines": "Dear all,\nit broke."}
CHECKED = "pandas does not check the labels, the quotes, or that each row is whole."


def predictions(rng, rows, classes, named="class {}", notes=None):
    names = np.array([named.format(i) for i in range(classes)], object)
    actual, predicted = (names[side] for side in labels(rng, rows, classes))
    frame = pd.DataFrame({"id": np.arange(rows), "actual": actual, "predicted": predicted})
    frame["score"] = rng.random(rows).round(6)
    return frame.assign(note=notes) if notes else frame, list(names)


@job(
    "Counting a CSV file",
    rows=(200, 1_000_000),
    classes=(2, 1_000),
    named=NAMED,
    notes=NOTES,
    draws=6,
    goal=1,
    note=CHECKED,
)
def counting(rng, rows, classes, named="class {}", notes=None):
    frame, names = predictions(rng, rows, classes, named, notes)
    frame.to_csv(path := Path(FOLDER.name, f"{rows}.csv"), index=False)

    def theirs():
        pairs = pd.read_csv(path, usecols=COLUMNS).value_counts()
        return pairs.sum(), pairs.max()

    def ours():
        result = count_csv(path, labels=names)
        return result.total, result.matrix.max()

    return Case(ours, {"pandas": theirs})


def reading(rng, rows, suffix, write, read):
    frame, _ = predictions(rng, rows, 10)
    write(frame, path := Path(FOLDER.name, f"table.{suffix}"))

    def summary(table):
        return (table["actual"] == table["predicted"]).mean(), table["score"].mean()

    columns = [*COLUMNS, "score"]
    peers = {"pandas": lambda: summary(read(path, columns))}
    return Case(lambda: summary(read_table(path, columns)), peers)


READING = {"draws": 3, "goal": 1}


@job("Reading a table from CSV", rows=(200, 1_000_000), **READING, note=CHECKED)
def from_csv(rng, rows):
    def read(path, columns):
        return pd.read_csv(path, usecols=columns)

    return reading(rng, rows, "csv", pd.DataFrame.to_csv, read)


@job("Reading a table from xlsx", rows=(200, 30_000), **READING)
def from_workbook(rng, rows):
    def read(path, columns):
        return pd.read_excel(path, usecols=columns, engine="calamine")

    return reading(rng, rows, "xlsx", pd.DataFrame.to_excel, read)


@job("Reading a table from JSON Lines", rows=(200, 200_000), **READING)
def from_json_lines(rng, rows):
    def write(frame, path):
        frame.to_json(path, orient="records", lines=True)

    return reading(rng, rows, "jsonl", write, lambda path, _: pd.read_json(path, lines=True))


@job("Reading a table from Parquet", rows=(200, 1_000_000), **READING)
def from_parquet(rng, rows):
    def read(path, columns):
        return pd.read_parquet(path, columns=columns)

    return reading(rng, rows, "parquet", pd.DataFrame.to_parquet, read)


grows("a CSV file", counting, 100_000, classes=10)
