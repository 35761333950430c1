"""Writes metrics.json: made-up predictions, and scikit-learn's scores for them.

Run it with NumPy and scikit-learn installed. tests/core/metrics reads the result.
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier, DummyRegressor

random = np.random.default_rng(7)


def retrieval(actual, predicted, **options):
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        actual, predicted, zero_division=0, **options
    )
    return {"precision": precision, "recall": recall, "f1": f1}


def calibration(came_true, probabilities):
    observed, predicted = calibration_curve(came_true, probabilities, n_bins=10, strategy="uniform")
    brier = metrics.brier_score_loss(came_true, probabilities)
    return {"predicted": predicted, "observed": observed, "brier": brier}


def classification(name, shares, rows, skill, threshold=0.5, parts=64):
    """Probabilities are multiples of 1 / parts: exact in float32, and with many ties."""
    labels = range(len(shares))
    actual = random.choice(len(shares), rows, p=shares)
    hints = np.exp(skill * np.eye(len(shares))[actual] + random.normal(size=(rows, len(shares))))
    hints *= shares
    probabilities = random.multinomial(parts, hints / hints.sum(1, keepdims=True)) / parts
    binary = len(shares) == 2
    predicted = (probabilities[:, 1] >= threshold) * 1 if binary else probabilities.argmax(1)
    ranked = [1] if binary else sorted(set(actual))
    guess = DummyClassifier(strategy="constant", constant=0).fit(probabilities, actual)

    def against_the_rest(score, columns):
        return np.mean([score(actual == label, columns[:, label]) for label in ranked])

    each = metrics.precision_recall_fscore_support(
        actual, predicted, labels=labels, zero_division=0
    )
    case = {
        "name": name,
        "threshold": threshold,
        "actual": actual,
        "probabilities": probabilities,
        "scores": {
            "accuracy": metrics.accuracy_score(actual, predicted),
            **retrieval(actual, predicted, average="binary" if binary else "macro"),
            "auc": against_the_rest(metrics.roc_auc_score, probabilities),
            "averagePrecision": against_the_rest(metrics.average_precision_score, probabilities),
            "macro": retrieval(actual, predicted, average="macro"),
            "classes": [
                dict(zip(("precision", "recall", "f1", "support"), one, strict=True))
                for one in zip(*each, strict=True)
            ],
            "confusion": metrics.confusion_matrix(actual, predicted, labels=labels),
            "baseline": {
                "accuracy": guess.score(probabilities, actual),
                "averagePrecision": against_the_rest(
                    metrics.average_precision_score, np.ones_like(probabilities)
                ),
            },
        },
    }
    case["calibration"] = {
        "second": calibration(actual == 1, probabilities[:, 1]),
        "likeliest": calibration(actual == probabilities.argmax(1), probabilities.max(1)),
    }
    if binary:
        scores = probabilities[:, 1]
        rate, recall, _ = metrics.roc_curve(actual, scores, drop_intermediate=False)
        precision, _, cuts = metrics.precision_recall_curve(actual, scores)
        case["curves"] = {"falsePositiveRate": rate, "recall": recall, "precision": precision[::-1]}
        case["bestF1"] = max(metrics.f1_score(actual, scores >= cut) for cut in cuts)
    return case


def errors(actual, predicted):
    return {
        "r2": metrics.r2_score(actual, predicted),
        "rmse": metrics.root_mean_squared_error(actual, predicted),
        "mae": metrics.mean_absolute_error(actual, predicted),
    }


def regression(name, scales, offset):
    actual = np.round(random.normal(size=(30, len(scales))) * scales + offset, 3)
    predicted = np.round(actual + random.normal(size=actual.shape) * scales / 2, 3)
    guess = DummyRegressor().fit(actual[:10], actual[:10])
    guessed = guess.predict(actual).reshape(actual.shape)
    scores = {**errors(actual, predicted), "baseline": errors(actual, guessed)}
    if len(scales) > 1:
        scores["targets"] = {
            str(i): errors(actual[:, i], predicted[:, i]) for i in range(len(scales))
        }
    return {
        "name": name,
        "actual": actual,
        "predicted": predicted,
        "means": guessed[0],
        "scores": scores,
    }


def multi_label(name, shares, rows, thresholds):
    actual = (random.random((rows, len(shares))) < shares) * 1
    sums = 3 * actual - 2 + random.normal(size=actual.shape) * 1.5
    probabilities = np.round(64 / (1 + np.exp(-sums))) / 64
    predicted = (probabilities >= thresholds) * 1
    ranked = [label for label in range(len(shares)) if 0 < actual[:, label].sum() < rows]
    guessed = np.tile((np.array(shares) > 0.5) * 1, (rows, 1))
    each = metrics.precision_recall_fscore_support(actual, predicted, average=None, zero_division=0)

    def over_labels(score, columns):
        return score(actual[:, ranked], columns[:, ranked], average="macro")

    return {
        "name": name,
        "shares": shares,
        "thresholds": thresholds,
        "actual": actual,
        "probabilities": probabilities,
        "scores": {
            "accuracy": metrics.accuracy_score(actual, predicted),
            **retrieval(actual, predicted, average="macro"),
            "auc": over_labels(metrics.roc_auc_score, probabilities),
            "averagePrecision": over_labels(metrics.average_precision_score, probabilities),
            "macro": retrieval(actual, predicted, average="macro"),
            "micro": retrieval(actual, predicted, average="micro"),
            "hammingLoss": metrics.hamming_loss(actual, predicted),
            "classes": [
                dict(zip(("precision", "recall", "f1", "support"), one, strict=True))
                for one in zip(*each, strict=True)
            ],
            "baseline": {
                "accuracy": metrics.accuracy_score(actual, guessed),
                "f1": retrieval(actual, guessed, average="macro")["f1"],
                "averagePrecision": over_labels(
                    metrics.average_precision_score, np.ones_like(probabilities)
                ),
            },
        },
    }


cases = {
    "scikitLearn": sklearn.__version__,
    "classification": [
        classification("two classes", [0.6, 0.4], 60, 1.5),
        classification("a rare class at a low threshold", [0.92, 0.08], 120, 2, threshold=0.125),
        classification("the positive class is never predicted", [0.9, 0.1], 40, 0, threshold=1),
        classification("three classes", [0.5, 0.3, 0.2], 60, 1.5, parts=16),
        classification("one class is absent and one never predicted", [0.6, 0.35, 0.05, 0], 60, 0),
    ],
    "regression": [
        regression("one target far from zero", [2.0], 1e6),
        regression("three targets of different sizes", [1.0, 50.0, 0.1], 0),
    ],
    "multiLabel": [
        multi_label("three labels", [0.7, 0.4, 0.1], 50, [0.5, 0.5, 0.25]),
        multi_label("one label is absent and one never answered", [0.5, 0, 0.3], 30, [0.5, 0.5, 2]),
    ],
}
text = json.dumps(cases, default=lambda array: array.tolist(), separators=(",", ":"))
Path(__file__).with_suffix(".json").write_text(text + "\n")
