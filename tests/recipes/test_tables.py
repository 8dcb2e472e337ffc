"""The recipes for data frames, databases and clusters, and the model card's table."""

import math

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from scipy.special import expit
from sklearn import metrics

from fourfold import Confusion, Counts

COUNTING = "larger-than-memory#In SQL, with DuckDB"
SWEEPING = "larger-than-memory#Choosing a threshold"


def payments(path, scores, fraud=(True, True, False, False)):
    path.parent.mkdir(exist_ok=True)
    pl.DataFrame({"fraud": fraud, "score": scores}).write_parquet(path)
    return path


@pytest.mark.parametrize("name", ["run[1].parquet", "score=1/run.parquet"])
def test_the_database_counts_the_file_that_was_named(paste, tmp_path, name):
    payments(tmp_path / "run1.parquet", [0.0] * 4)
    ran = paste(COUNTING, path=payments(tmp_path / name, [0.9, 0.45, 0.5, 0.1]))
    counts = Counts.from_labels(ran.actual, ran.predicted, times=ran.times)
    assert counts == Counts(tp=2, fp=1, fn=0, tn=1)


def test_the_database_takes_named_classes_and_groups_as_advised(paste, tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "p.parquet"
    label, score, customer = rng.choice(["fraud", "ok"], 200), rng.random(200), np.arange(200) // 8
    pl.DataFrame({"label": label, "score": score, "customer": customer}).write_parquet(path)
    edits = {
        "SELECT fraud AS actual": "SELECT customer, label = 'fraud' AS actual",
        '"SELECT actual,': '"SELECT customer, actual,',
        "actual, predicted, times =": "groups, actual, predicted, times =",
    }
    ran = paste(COUNTING, edits, path=path)
    counts = Counts.from_labels(ran.actual, ran.predicted, times=ran.times, groups=ran.groups)
    assert str(counts) == str(Counts.from_labels(label == "fraud", score >= 0.45, groups=customer))


def test_the_database_refuses_an_empty_file(paste, tmp_path):
    path = payments(tmp_path / "p.parquet", np.zeros(0), np.zeros(0, bool))
    with pytest.raises(ValueError, match="no rows"):
        paste(COUNTING, path=path)


def swept(paste, path):
    """The second query, on the table of cases that the first section defines."""
    first = paste(
        COUNTING, {"print(Counts.from_labels(actual, predicted, times=times))": ""}, path=path
    )
    return paste(SWEEPING, cases=first.cases, files=first.files)


@pytest.mark.parametrize("missing", [math.nan, None])
def test_the_database_loses_no_missing_score(paste, tmp_path, missing):
    path = payments(tmp_path / "p.parquet", [0.9, missing, 0.5, 0.1])
    with pytest.raises(ValueError, match="is masked"):
        paste(COUNTING, path=path)
    with pytest.raises(ValueError, match="is masked"):
        swept(paste, path)


@pytest.mark.parametrize(
    "scale",
    [
        lambda z: expit(z - 20),
        lambda z: expit(z + 15),
        lambda z: expit(8 * z).astype(np.float32),
        lambda z: 0.5 + z * 1e-9,
        lambda z: np.round(z) * 1e6,
    ],
    ids=["near 0", "near 1", "saturated", "near a half", "tied"],
)
def test_the_databases_curve_holds_wherever_scores_are_crowded(paste, tmp_path, scale):
    rng = np.random.default_rng(0)
    fraud = rng.random(40_000) < 0.15
    scores = scale(rng.normal(2.5 * fraud))
    ran = swept(paste, payments(tmp_path / "p.parquet", scores, fraud))
    assert len(ran.sweep.thresholds) <= 4_001
    area = metrics.average_precision_score(fraud, scores)
    assert ran.sweep.average_precision == pytest.approx(area, abs=0.002)
    assert ran.sweep.roc_auc == pytest.approx(metrics.roc_auc_score(fraud, scores), abs=0.002)
    assert ran.choice.counts == Counts.from_labels(fraud, scores >= ran.choice.threshold)


def test_a_frame_and_its_parquet_file_give_one_result(paste, tmp_path, capsys):
    columns = {"actual": ["é", "01", "#x", "01"], "predicted": ["é", "01", "#x", "é"]}
    expected = Confusion.from_labels(*columns.values())
    pl.DataFrame(columns).write_parquet(path := tmp_path / "run[1].parquet")
    assert paste("data-frames", frame=pd.DataFrame(columns), path=path).result == expected
    assert str(expected) in capsys.readouterr().out


def test_a_missing_verdict_counts_as_wrong(paste):
    ran = paste("data-frames#Missing predictions")
    assert ran.judged.accuracy == (ran.truth == ran.judge).mean()
    expected = metrics.f1_score(
        ran.topic, ran.routed.fillna(""), labels=ran.topic.unique(), average="macro"
    )
    assert ran.topics.without(["no answer"]).macro.f1 == pytest.approx(expected)


ON_DASK = "larger-than-memory#On a Dask cluster"
ROWS = pd.DataFrame({"truth": list("aaabbbcc" * 6), "guess": list("abababca" * 6)})


def test_dask_reads_only_the_columns_that_it_needs(paste, tmp_path):
    ROWS.assign(text="long " * 50).to_parquet(path := tmp_path / "wide.parquet", compression=None)
    damaged = path.read_bytes()
    start = pq.read_metadata(path).row_group(0).column(2).dictionary_page_offset
    path.write_bytes(damaged[:start] + b"\xff" * 40 + damaged[start + 40 :])
    with pytest.raises(OSError, match="thrift"):
        dd.read_parquet(path).compute()
    assert paste(ON_DASK, frame=dd.read_parquet(path)).result == Confusion.from_labels(
        ROWS.truth, ROWS.guess
    )


def test_dask_takes_groups_that_span_partitions_and_drops_no_row(paste):
    rows = ROWS.assign(customer=ROWS.index % 12)
    edits = {
        '"guess"]\n': '"guess", "customer"]\n',
        '["times"]': '["times"], groups=pairs.customer',
    }
    result = paste(ON_DASK, edits, frame=dd.from_pandas(rows, npartitions=4)).result
    assert str(result) == str(Confusion.from_labels(rows.truth, rows.guess, groups=rows.customer))
    rows.loc[5, "truth"] = None
    with pytest.raises(ValueError, match="actual is missing"):
        paste(ON_DASK, frame=dd.from_pandas(rows, npartitions=4))
