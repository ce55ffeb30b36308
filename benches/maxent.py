#!/usr/bin/env python3
"""Time `ged train types` beside scikit-learn, on the same features, and compare their accuracy.

    cargo xtask build
    pip install scikit-learn
    benches/maxent.py TRAIN TEST [--features SET...] [--peers NAME...] [--parses FILE.conllu]

GERA's train and test files take about a minute. scikit-learn gets the features that ged exports,
and a model for each operation where ged has one. Only its `fit` is timed. ged's time is the whole
command's: reading the files, making the features, training, scoring and saving. With --parses it
includes ged's second model, for edits without a parse. All run on one thread, in CPU seconds.
The peers `lbfgs` and `newton-cg` fit ged's kind of model; `sgd` fits one binary model a type.
"""

import argparse
import json
import os
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from threadpoolctl import threadpool_limits
from timing import GED, run

PEERS: dict[str, Callable[[], BaseEstimator]] = {
    "lbfgs": LogisticRegression,
    "newton-cg": lambda: LogisticRegression(solver="newton-cg"),
    "sgd": lambda: SGDClassifier(loss="log_loss", random_state=0),
}

# Each operation's edits, as their features and their types.
Edits = dict[str | None, tuple[list[list[int]], list[str]]]


def read_edits(jsonl: bytes) -> Edits:
    edits: Edits = defaultdict(lambda: ([], []))
    for edit in map(json.loads, jsonl.splitlines()):
        features, types = edits[edit["operation"]]
        features.append(edit["features"])
        types.append(edit["old_type"])
    return edits


def run_peer(name: str, train: Edits, test: Edits) -> tuple[float, float]:
    """CPU seconds of fitting, and the accuracy."""
    seconds, right = 0.0, 0
    for operation, (features, types) in train.items():
        test_features, gold = test[operation]
        given = types[:1] * len(gold)
        if len(set(types)) > 1:
            vectorizer = CountVectorizer(analyzer=list, dtype=float)
            matrix = vectorizer.fit_transform(features)
            start = time.process_time()
            model = PEERS[name]().fit(matrix, types)
            seconds += time.process_time() - start
            given = list(model.predict(vectorizer.transform(test_features))) if gold else []
        right += sum(one == other for one, other in zip(given, gold, strict=True))
    return seconds, right / sum(len(types) for _, types in test.values())


def compare(args: argparse.Namespace, features: str, model: str) -> None:
    ged = args.ged.resolve()
    parses = [part for file in args.parses for part in ("--parses", file)] or ["--no-parse"]
    training = [ged, "train", "types", args.train, "--dev", args.test, "--features", features]
    ours = min(run([*training, "--out", model, *parses]).cpu_seconds for _ in range(args.rounds))
    scoring = [ged, "eval", "types", args.test, "--model", model, "--format", "json", *parses]
    scores = run(scoring).output
    print(f"{features:<10}{'ged':<11}{ours:8.2f} s{100 * json.loads(scores)['accuracy']:10.2f}")

    export = [ged, "classify", "--model", model, "--format", "features", *parses]
    train, test = (read_edits(run([*export, file]).output) for file in (args.train, args.test))
    for peer in args.peers:
        seconds, accuracy = run_peer(peer, train, test)
        print(f"{'':<10}{peer:<11}{seconds:8.2f} s{100 * accuracy:10.2f}{seconds / ours:8.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--features", nargs="+", default=["window1", "full"])
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--parses", action="append", default=[], type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="ged's, of which the best counts")
    parser.add_argument("--ged", type=Path, default=GED)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")

    os.environ["RAYON_NUM_THREADS"] = "1"
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(f"{'features':<10}{'learner':<11}{'training':>10}{'accuracy':>10}")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as model:
        for features in args.features:
            compare(args, features, model)


if __name__ == "__main__":
    main()
