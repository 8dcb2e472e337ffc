"""The whole report, beside the summaries of libraries that give no intervals or tests."""

import numpy as np
from cases import Case, grows, job
from fairlearn.metrics import MetricFrame
from inputs import flags, labels
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from skore import EstimatorReport

from fourfold import evaluate

NOTE = (
    "Fourfold's time includes every confidence interval and paired test, and writing the HTML "
    "page. The other library gives only the values."
)


class Stored(ClassifierMixin, BaseEstimator):
    """skore takes a model and not its predictions, so this one hands back its input."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return X[:, 0]


def two_models(rng, actual, predicted):
    """The second model puts right some of the first one's mistakes, and makes others."""
    luck = rng.random(len(actual))
    second = np.where(luck < 0.3, actual, np.where(luck > 0.95, rng.permutation(actual), predicted))
    return {"current": predicted, "candidate": second}


def page(actual, models, **options):
    report = evaluate(actual, models, **options)
    assert report.to_html()
    return report


@job("A report on two models", rows=(1_000, 1_000_000), classes=(2, 1_000), draws=5, note=NOTE)
def report(rng, rows, classes):
    actual, predicted = labels(rng, rows, classes)
    models = two_models(rng, actual, predicted)
    fitted = Stored().fit(None, actual)

    def skore():
        reports = (
            EstimatorReport(fitted, X_test=p[:, None], y_test=actual) for p in models.values()
        )
        return [each.metrics.summarize().frame()["accuracy"] for each in reports]

    def ours():
        found = page(actual, models)
        return [found[name].accuracy for name in models]

    return Case(ours, {"skore": skore})


@job("A report by segment", rows=(1_000, 100_000), segments=(2, 300), draws=3, note=NOTE)
def by_segment(rng, rows, segments):
    actual, predicted = flags(rng, rows, 0.3)
    models, by = two_models(rng, actual, predicted), rng.integers(segments, size=rows)
    wanted = {"precision": metrics.precision_score, "recall": metrics.recall_score}

    def fairlearn():
        options = {"metrics": wanted, "y_true": actual, "sensitive_features": by}
        frames = (MetricFrame(y_pred=predicted, **options) for predicted in models.values())
        return [value for frame in frames for value in frame.by_group["recall"]]

    def ours():
        records = page(actual, models, by=by).to_records()
        recalls = (r for r in records if r["metric"] == "recall" and r["segment"] is not None)
        return [record["value"] or 0 for record in recalls]  # scikit-learn makes undefined 0

    return Case(ours, {"fairlearn": fairlearn})


grows("A report by segment", by_segment, 2_000_000, segments=100)
