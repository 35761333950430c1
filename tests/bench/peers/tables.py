"""Trains a peer with its default settings on one thread, and prints its test error as JSON.

Arguments: catboost, lightgbm or tfidf; the table's entry of suite.json; its training and test file.
"""

import json
import sys
import time

import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from sklearn.pipeline import make_pipeline, make_union
from threadpoolctl import threadpool_limits


def catboost(x, words, classifies):
    model = CatBoostClassifier if classifies else CatBoostRegressor
    return x, model(cat_features=words, thread_count=1, verbose=0, allow_writing_files=False)


def lightgbm(x, words, classifies):
    model = LGBMClassifier if classifies else LGBMRegressor
    # It refuses some characters in the names of columns.
    x = x.astype(dict.fromkeys(words, "category")).set_axis(range(x.shape[1]), axis=1)
    return x, model(n_jobs=1, verbose=-1)


def tfidf(x, words, classifies):
    """A linear model of words, pairs of words, and runs of 3 to 5 characters."""
    terms = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True),
    )
    model = LogisticRegression(C=10, max_iter=1000) if classifies else Ridge()
    return x[words].agg(" ".join, axis=1), make_pipeline(terms, model)


def error_of(model, x, y, classifies):
    if not classifies:
        return root_mean_squared_error(y, model.predict(x))
    probabilities = model.predict_proba(x)
    if len(model.classes_) == 2:
        return 1 - roc_auc_score(y == model.classes_[1], probabilities[:, 1])
    return log_loss(y, probabilities, labels=model.classes_)


def main(peer, table, train_file, test_file):
    table = json.loads(table)
    classifies = table["task"] == "classification"
    start = time.process_time()
    both = pd.concat({"train": pd.read_csv(train_file), "test": pd.read_csv(test_file)})
    both = both.dropna(subset=table["target"])
    y = both[table["target"]]
    x = both.drop(columns=[table["target"], *table.get("ignore", [])])
    words = list(x.select_dtypes(exclude=["number", "bool"]))
    x[words] = x[words].fillna("").astype(str)

    peers = {"catboost": catboost, "lightgbm": lightgbm, "tfidf": tfidf}
    x, model = peers[peer](x, words, classifies)
    with threadpool_limits(1):
        model.fit(x.loc["train"], y.loc["train"])
        error = error_of(model, x.loc["test"], y.loc["test"], classifies)
    print(json.dumps({"error": error, "seconds": time.process_time() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
