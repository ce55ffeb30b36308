"""Times 10,000 paired bootstrap replicates of F1 in ged-metrics and in vectorised NumPy.

Run from the repository's root: python benches/bootstrap.py
Both sides get the same generated counts, and each time is the best of several runs.
"""

import io
import subprocess
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
REPLICATES = 10_000
# Groups, and errors in each: the writers of FCE test, and the sentences of W&I+LOCNESS dev.
CASES = [(97, 50.0), (4384, 1.7)]
# Resamples are drawn in batches of about this many indices, which stay in the cache.
BATCH = 200_000


def gather(counts: Ints, draws: Ints) -> Ints:
    """The usual way: index the table by the draws, and sum."""
    sums: Ints = counts[draws].sum(axis=1)
    return sums


def weigh(counts: Ints, draws: Ints) -> Ints:
    """The fastest way we found: count how often each group was drawn, and multiply with BLAS."""
    rows, groups = draws.shape
    draws += np.arange(rows)[:, None] * groups
    weights = np.bincount(draws.ravel(), minlength=rows * groups).reshape(rows, groups)
    return (weights.astype(np.float64) @ counts.astype(np.float64)).astype(np.int64)


def interval(counts: Ints, total: Callable[[Ints, Ints], Ints]) -> list[float]:
    rng = np.random.default_rng(1337)
    groups = len(counts)
    step = BATCH // groups
    sizes = [min(step, REPLICATES - done) for done in range(0, REPLICATES, step)]
    sums = np.concatenate([total(counts, rng.integers(groups, size=(n, groups))) for n in sizes])
    tp, fp, fn = sums.reshape(REPLICATES, 2, 3).T
    f1 = 2 * tp / (2 * tp + fp + fn)
    return [float(end) for end in np.percentile(f1[1] - f1[0], [2.5, 97.5])]


def generate(groups: int, errors: float) -> Ints:
    rng = np.random.default_rng(groups)
    gold = rng.poisson(errors, groups)
    columns = []
    for recall in (0.40, 0.42):
        tp = rng.binomial(gold, recall)
        columns += [tp, rng.poisson(errors / 4, groups), gold - tp]
    return np.stack(columns, axis=1)


def ours(counts: Ints) -> list[list[float]]:
    """Seconds and the interval's ends, on one thread and on all."""
    table = io.StringIO()
    np.savetxt(table, counts, fmt="%d")
    command = ["cargo", "bench", "-qp", "ged-metrics", "--bench", "bootstrap", "--", "--stdin"]
    output = subprocess.check_output(command, input=table.getvalue(), text=True)
    return [[float(field) for field in line.split()] for line in output.splitlines()]


def main() -> None:
    for groups, errors in CASES:
        counts = generate(groups, errors)
        (one, low, high), (every, _, _) = ours(counts)
        print(f"{groups} groups")
        print(f"  ged-metrics   {every * 1e3:8.2f} ms  [{low:+.4f}, {high:+.4f}]", end="")
        print(f"  one thread: {one * 1e3:.2f} ms")
        for total in (gather, weigh):
            run = partial(interval, counts, total)
            low, high = run()
            best = min(timeit.repeat(run, number=1, repeat=9 if groups < 1000 else 3))
            print(
                f"  NumPy {total.__name__:7} {best * 1e3:8.2f} ms  [{low:+.4f}, {high:+.4f}]",
                end="",
            )
            print(f"  {best / every:.1f}x; one thread: {best / one:.1f}x")


if __name__ == "__main__":
    main()
